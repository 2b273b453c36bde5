//! `search` and `soup`: hauls, stopping and going on.

use std::io::Write;
use std::process::Stdio;

use crate::{Outcome, Sandbox, json};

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
    let stopped = stopped.failure(3, &["time limit", &format!("--first {}", 5 + soups)]);
    sandbox.run(&format!("search --seed k_stop --first 5 --soups {soups} -o b.txt")).success();
    assert_eq!(sandbox.read("a.txt"), sandbox.read("b.txt"));

    let advice = stopped.stderr.lines().find_map(|line| line.strip_prefix("to go on: quadlife "));
    let left = (10u64.pow(15) - soups).to_string();
    sandbox.run(&advice.unwrap().replace(&left, "7")).success();
    assert!(sandbox.read("a.txt").contains(&format!("@RANGE 5 {}\n", soups + 7)));
}

#[test]
fn a_search_adds_to_a_haul_and_skips_what_it_covers() {
    let sandbox = Sandbox::new();
    sandbox.run("search --seed k_x --soups 100 -o whole.txt").success();
    sandbox.write("h.txt", "");
    for (options, soups) in [
        ("--seed k_x --first 10 --soups 10", 10),
        ("--seed k_x --first 40 --soups 10", 20),
        ("--soups 10", 30),
        ("--seed k_x --soups 70", 70),
        ("--seed k_x --soups 70", 70),
        ("--first 65 --soups 15", 80),
        ("--soups 20 --checkpoint-every 1ms", 100),
    ] {
        assert_eq!(sandbox.json(&format!("search {options} -o h.txt"))["soups"], soups);
    }
    assert_eq!(sandbox.read("h.txt"), sandbox.read("whole.txt"));
}

#[test]
fn a_haul_is_resumed_however_its_rule_is_spelt() {
    let map =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    for rule in ["LifeHistory", "23/36", "B2/S34H", "B3/S23V", "B01367/S012", "W0", map] {
        let sandbox = Sandbox::new();
        let search = format!("search --rule {rule} --soups 2 -o h.gz");
        sandbox.run(&search).success();
        assert_eq!(sandbox.json(&search)["soups"], 4, "{rule}");
    }
}

#[test]
fn an_output_that_would_be_lost_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("search --seed k_x --soups 20 -o h.txt").success();
    sandbox.run("search --seed k_x --soups 15 -o fewer.txt").success();
    sandbox.run("search --seed k_y --soups 30 -o other.txt").success();
    sandbox.write("cut.txt", sandbox.read("h.txt").trim_end());
    for (options, file, code, cause) in [
        ("--soups 1e15 --seed k_y", "h.txt", 2, "roots differ"),
        ("--soups 1e15 --rule B36/S23", "h.txt", 2, "rules differ"),
        ("--soups 1e15 --symmetry D8_1", "h.txt", 2, "symmetries differ"),
        ("--soups 1e15 --seed k_x", "cut.txt", 1, "cut short"),
        ("--soups 1e15", "glider.rle", 1, "haul"),
        ("--merge fewer.txt", "h.txt", 2, "15 to 19 would be lost"),
        ("--merge other.txt", "h.txt", 2, "of the root k_x"),
        ("--merge h.txt", "glider.rle", 1, "haul"),
    ] {
        let before = sandbox.read(file);
        sandbox.run(&format!("search {options} -o {file}")).failure(code, &[file, cause]);
        assert_eq!(sandbox.read(file), before);
    }
    sandbox.run("search --merge h.txt -o fewer.txt").success();
    assert_eq!(sandbox.read("fewer.txt"), sandbox.read("h.txt"));
}

#[cfg(unix)]
#[test]
fn a_device_or_a_descriptor_is_simply_written() {
    let sandbox = Sandbox::new();
    sandbox.run("search --soups 1 -o /dev/null").success();
    sandbox.write("log", "before\n");
    sandbox.run_after("exec 3>>log", "search --soups 1 -o /dev/fd/3").success();
    assert!(sandbox.read("log").starts_with("before\n@VERSION"));
}

#[test]
fn a_haul_that_another_job_writes_meanwhile_is_kept() {
    let sandbox = Sandbox::new();
    let haul = sandbox.run("search --seed k_x --soups 5 -o -").success().stdout;
    let mut merge = sandbox.command("search --merge - -o h.txt");
    let mut merge =
        merge.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so it has looked at its output by the time that this is written.
    let padded = haul.clone() + &"\n".repeat(2 << 20);
    merge.stdin.as_mut().unwrap().write_all(padded.as_bytes()).unwrap();
    sandbox.run("search --seed k_other --soups 5 -o h.txt").success();
    let outcome = Outcome::from(merge.wait_with_output().unwrap()).failure(1, &["has changed"]);
    assert!(sandbox.read("h.txt").contains("k_other"));
    let place = outcome.stderr.split_once("result is in ").unwrap().1.replace(" instead\n", "");
    assert_eq!(sandbox.read(&place), haul);
}

/// In this rule nearly every soup is a new still life.
const VARIED: &str = "--seed a --rule B5678/S012345678";

/// A haul of one soup, with this many made-up codes of 300 characters.
fn large_haul(soup: u64, codes: usize) -> String {
    let lines = |number: u64| -> String {
        (0..codes).map(|at| format!("xs1_{soup}z{at:0294} {number}\n")).collect()
    };
    format!(
        "@MD5 0cc175b9c0f1b6a831c399e269772661\n@ROOT a\n@RULE b5678s012345678\n@SYMMETRY C1\n\
         @NUM_SOUPS 1\n@NUM_OBJECTS {codes}\n@RANGE {soup} 1\n@CENSUS TABLE\n{}@SAMPLE_SOUPIDS\n{}",
        lines(1),
        lines(soup)
    )
}

#[test]
fn a_search_stops_at_the_cap_with_a_haul_that_opens_under_it() {
    let sandbox = Sandbox::new();
    let capped = |options: &str, code: i32, phrases: &[&str]| {
        let outcome = sandbox.run(&format!("search {options} --memory 32M --json"));
        let report = json(&outcome.failure(code, phrases).stdout);
        let peak = report["stats"]["peak_memory_bytes"].as_u64();
        assert!(peak <= Some(crate::common::PEAK_UNDER_32M), "{options}: {peak:?}");
        report["soups"].as_u64().unwrap()
    };
    for name in ["h.txt", "free.txt"] {
        sandbox.write(name, &large_haul(0, 29_000));
    }
    let search = format!("{VARIED} --soups 1e6 -o h.txt");
    let soups = capped(&search, 4, &["the census does not fit", "-o h.txt"]);
    assert!(soups > 1000 && sandbox.read("h.txt").len() > 16 << 20, "{soups}");
    assert_eq!(capped(&search, 4, &["the census does not fit"]), soups);
    assert_eq!(capped("--merge h.txt -o h.txt", 0, &[]), soups);
    sandbox.run(&format!("search {VARIED} --soups {soups} -o free.txt")).success();
    assert!(sandbox.read("h.txt") == sandbox.read("free.txt"));
}

#[test]
fn hauls_that_do_not_fit_are_named_as_such() {
    let sandbox = Sandbox::new();
    sandbox.write("large.txt", &large_haul(0, 43_000));
    for options in ["--merge large.txt".into(), format!("{VARIED} --soups 9 -o large.txt")] {
        let outcome = sandbox.run(&format!("search {options} --memory 32M"));
        outcome.failure(4, &["large.txt: the haul does not fit", "--memory 64M"]);
    }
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

#[test]
fn hauls_of_several_roots_add_up_in_any_order() {
    let sandbox = Sandbox::new();
    for (haul, options) in
        [("a", "k_b --soups 9"), ("b", "k:a --soups 7 --first 3"), ("c", "k:a --soups 3")]
    {
        sandbox.run(&format!("search --seed {options} -o {haul}")).success();
    }
    sandbox.run("search --merge a b -o ab").success();
    let all = sandbox.json("search --merge ab c -o abc");
    sandbox.run("search --merge c b a -o cba").success();
    assert_eq!(sandbox.read("abc"), sandbox.read("cba"));
    assert!(sandbox.read("abc").contains("@RANGE 0 10 k:a\n@RANGE 0 9 k_b\n"));
    assert_eq!(all["ranges"][1], serde_json::json!({"root": "k_b", "first": 0, "count": 9}));
    let samples = all["census"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| it["soups"].as_array().unwrap().iter().map(move |soup| (it, soup)));
    for (tally, soup) in samples.step_by(7) {
        let alone = sandbox.json(&format!(
            "search --seed {} --first {} --soups 1",
            soup["root"].as_str().unwrap(),
            soup["number"]
        ));
        assert!(
            alone["census"].as_array().unwrap().iter().any(|it| it["apgcode"] == tally["apgcode"])
        );
    }
    sandbox.run("search --merge abc b").failure(2, &["counted twice"]);
    sandbox.run("search --merge a c -o abc").failure(2, &["would be lost"]);
    sandbox.run("search --soups 1 -o abc").failure(2, &["several roots"]);
}

#[test]
fn the_patterns_of_a_file_have_the_census_of_the_same_soups() {
    let sandbox = Sandbox::new();
    let soups = String::from_iter(
        (0..12).map(|at| sandbox.run(&format!("soup k_file{at} --rule B36/S23")).stdout),
    );
    sandbox.write("soups.rle", &soups);
    let expected = sandbox.json("search --seed k_file --soups 12 --rule B36/S23");
    for _ in 0..2 {
        let found = sandbox.json("search soups.rle -o haul --memory 32M");
        assert_eq!((&found["census"], &found["rule"]), (&expected["census"], &expected["rule"]));
    }
    let ships = sandbox
        .pipe(
            "x = 2, y = 2\n2o$2o!\n".to_owned() + &sandbox.run("convert copperhead -").stdout,
            "search -",
        )
        .success();
    assert!(
        ships.stderr.contains("found xq10_") && ships.stderr.contains("pattern 2"),
        "{ships:?}"
    );
    assert!(!ships.stderr.contains("xs4_33"));
    sandbox
        .pipe(soups + "x = 1, y = 1, rule = B2/S\no!", "search -")
        .failure(1, &["pattern 13", "B2/S"]);
}

#[test]
fn a_time_limit_needs_no_count() {
    let sandbox = Sandbox::new();
    sandbox.run("search --time-limit 50ms -o haul").failure(3, &["to go on"]);
    sandbox.run("search --merge haul").success();
}

#[test]
fn a_symmetry_that_the_rule_lacks_is_refused() {
    let sandbox = Sandbox::new();
    for (rule, symmetry) in [
        ("B2/S34H", "D2_+1"),
        ("B2/S34H", "iC4_1"),
        ("Life", "D2_+1_gO1s1"),
        ("B36/S23", "D2_+1_gO1s0"),
    ] {
        sandbox
            .run(&format!("search --soups 1 --rule {rule} --symmetry {symmetry}"))
            .failure(2, &["does not have", symmetry]);
    }
    for (rule, symmetry) in [("B2/S34H", "D4_x1"), ("Life", "D2_+1_gO1s0"), ("Life", "iiC1")] {
        sandbox
            .run(&format!("search --soups 1 --seed k_a --rule {rule} --symmetry {symmetry}"))
            .success();
    }
}

#[test]
fn a_haul_with_an_older_spelling_of_its_rule_merges() {
    let sandbox = Sandbox::new();
    sandbox.run("search --seed k_a --soups 2 --rule B2om/S2H -o old").success();
    assert!(sandbox.read("old").contains("@RULE b2-ps2h\n"));
    sandbox.write("old", &sandbox.read("old").replace("b2-ps2h", "b2oms2h"));
    assert_eq!(sandbox.json("search --seed k_a --soups 3 --rule B2-p/S2H -o old")["soups"], 3);
}

#[test]
fn growth_has_the_codes_that_catagolue_gives() {
    let sandbox = Sandbox::new();
    for (rule, soup, code) in [
        ("B368/S245", 192, "yl170_1_8_4a9d539b04cbe36bc88b71b4c04b0035"),
        ("B36/S23", 382, "zz_LINEAR"),
    ] {
        let found = sandbox
            .run(&format!("search --seed k_a --first {soup} --soups 1 --rule {rule}"))
            .success();
        assert!(found.stdout.contains(code) && found.stderr.contains(code), "{found:?}");
    }
}

#[test]
fn a_haul_counts_the_patterns_of_a_file_once() {
    let sandbox = Sandbox::new();
    sandbox.write("some.rle", "x = 2, y = 2\n2o$2o!\n");
    for _ in 0..2 {
        assert_eq!(sandbox.json("search some.rle -o haul")["soups"], 1);
    }
    sandbox.write("some.rle", "x = 3, y = 1\n3o!\n");
    sandbox.run("search some.rle -o haul").failure(2, &["other patterns", "--merge"]);
    sandbox.pipe("3o!", "search - -o haul").failure(2, &["other patterns"]);

    sandbox.run("search some.rle --seed mine -o named").success();
    sandbox.pipe("2o$2o!", "search - --seed mine -o named").failure(2, &["--first 1"]);
    sandbox.pipe("2o$2o!", "search - --seed mine --first 1 -o named").success();
    let merged = sandbox.run("search --merge haul named").success().stdout;
    assert!(merged.contains("(xp2_7), first in pattern 1 of mine"), "{merged}");
}

#[test]
fn states_that_act_on_live_cells_are_not_passed_over_in_a_census() {
    let sandbox = Sandbox::new();
    for (rule, cells) in [("History", "2A$2AF!"), ("Super", "2A$2AF!"), ("Investigator", "2A$2AB!")]
    {
        sandbox.write("some.rle", &format!("x = 3, y = 2, rule = B3/S23{rule}\n{cells}"));
        let refused = sandbox.run("search some.rle");
        assert!(refused.stderr.contains("act on its live cells"), "{refused:?}");
        assert_eq!(sandbox.json("search some.rle --rule Life")["objects"], 1);
    }
    sandbox.write("some.rle", "x = 3, y = 2, rule = LifeHistory\nAC$2AD!");
    assert_eq!(sandbox.json("search some.rle")["objects"], 1);
}

#[test]
fn things_that_grow_apart_are_counted_one_by_one() {
    let sandbox = Sandbox::new();
    let puffer = "3b5o$8b2o$5o$8b2o$3b5o!";
    for (object, rule, code, places) in [
        (puffer, "B2-a/S12", "yl3_1_2_", ["-300,0,flip-x", "0,1000,identity"]),
        ("gosper-gun", "B3/S23", "yl30_1_5_", ["-200,0,flip-x", "0,300,identity"]),
    ] {
        for place in places {
            let list = format!("object,x,y,orientation\n{object},0,0,identity\n{object},{place}\n");
            sandbox.pipe(list, &format!("compose - --rule {rule} -o two.rle")).success();
            let found = sandbox.json("search two.rle");
            let first = &found["census"][0];
            assert!(first["apgcode"].as_str().unwrap().starts_with(code), "{found}");
            assert_eq!(first["count"], 2, "{found}");
        }
    }
}
