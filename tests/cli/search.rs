//! `search` and `soup`: hauls, stopping and going on.

use crate::{Sandbox, json};

#[test]
fn merged_jobs_give_the_haul_of_one_run() {
    let sandbox = Sandbox::new();
    let whole = sandbox.json("search --seed k_small --soups 300 -o whole.txt");
    assert_eq!((whole["soups"].as_u64(), whole["objects"].as_u64()), (Some(300), Some(7152)));
    assert_eq!(whole["census"][0]["name"], "block");
    sandbox.run("search --seed k_small --soups 100 --threads 1 -o a.txt").success();
    sandbox.run("search --seed k_small --first 100 --soups 2e2 -o b.txt").success();
    sandbox.run("search --merge b.txt a.txt -o a.txt").success();
    assert_eq!(sandbox.read("a.txt"), sandbox.read("whole.txt"));
    sandbox.run("search --merge a.txt b.txt -o c.txt").failure(2, &["b.txt", "counted twice"]);
    sandbox.run("search --merge glider.rle -o c.txt").failure(1, &["glider.rle"]);
    assert!(!sandbox.path("c.txt").exists());
}

#[test]
fn a_stopped_search_leaves_a_haul_of_a_whole_range() {
    let sandbox = Sandbox::new();
    let stopped = sandbox
        .run("search --seed k_stop --first 5 --soups 1e15 --time-limit 0.3s -o a.txt --json");
    let soups = json(&stopped.stdout)["soups"].as_u64().unwrap();
    stopped.failure(3, &["time limit", &format!("--first {}", 5 + soups), "--merge a.txt"]);
    sandbox.run(&format!("search --seed k_stop --first 5 --soups {soups} -o b.txt")).success();
    assert_eq!(sandbox.read("a.txt"), sandbox.read("b.txt"));
}

#[test]
fn a_soup_is_the_one_that_the_search_saw() {
    let sandbox = Sandbox::new();
    let searched = sandbox.json("search --seed k_one --first 7 --soups 1 --symmetry d2_+1");
    sandbox.run("soup k_one7 --symmetry D2_+1 -o soup.rle").success();
    let counts = |it: &serde_json::Value| {
        let entries = it["census"].as_array().unwrap().iter();
        Vec::from_iter(entries.map(|entry| (entry["apgcode"].clone(), entry["count"].clone())))
    };
    assert_eq!(counts(&searched), counts(&sandbox.json("analyze soup.rle")));
    assert!(!counts(&searched).is_empty());
}

#[test]
fn a_fresh_root_is_printed_and_bad_requests_are_refused() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.run("search --soups 1 --json");
    let root = json(&outcome.stdout)["seed"].as_str().unwrap().to_owned();
    outcome.failure(0, &[&root]);
    sandbox.run("search --soups 1 --symmetry C3").failure(2, &["D8_4"]);
    sandbox.run("search --soups 1 --rule B3/S23:T8,8").failure(2, &["unbounded"]);
    sandbox.run("search --soups 1e30").failure(2, &["2^64"]);
}

#[test]
fn a_rule_that_explodes_is_reported_early() {
    let outcome = Sandbox::new().run("search --seed k --soups 10 --rule B2/S");
    outcome.failure(0, &["explode", "quadlife soup --rule B2/S k0"]);
}
