//! What people type in place of a file, and the suggestions that they get.

use std::fs;

use crate::{Outcome, Sandbox, assert_same_state};

#[test]
fn every_classic_is_built_in_under_its_stem_and_its_name() {
    let (sandbox, mut count) = (Sandbox::new(), 0);
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/patterns")).unwrap() {
        let path = entry.unwrap().path();
        fs::copy(&path, sandbox.path("copy.rle")).unwrap();
        let convert = |file: &str| {
            let output = sandbox.command("convert -o -").arg(file).output().unwrap();
            Outcome::from(output).success().stdout
        };
        let text = sandbox.read("copy.rle");
        let name = text.lines().next().unwrap().strip_prefix("#N ").unwrap();
        for typed in [path.file_stem().unwrap().to_str().unwrap(), name] {
            assert_eq!(convert(typed), convert("copy.rle"), "{typed}");
        }
        count += 1;
    }
    assert!(count >= 16);
}

#[test]
fn names_ignore_case_spaces_and_hyphens() {
    let sandbox = Sandbox::new();
    for (name, code) in
        [("Long-Boat", "xs7_25ac"), ("boattie", "xs10_g8o652z01"), ("HWSS", "xq4_27deee6")]
    {
        sandbox.run(&format!("diff {name} {code}")).success();
    }
    assert_eq!(sandbox.json("info BEEHIVE")["name"], "beehive");
}

#[test]
fn a_name_or_rle_text_runs_like_the_file() {
    let sandbox = Sandbox::new();
    let expected = sandbox.json("run glider.rle -g 4");
    for typed in ["glider", "bo$2bo$3o!", "bo$2bo$3o", "x=3,y=3 bo$2bo$3o!"] {
        let output = sandbox.command("run -g 4 --json").arg(typed).output().unwrap();
        assert_same_state(&crate::json(&Outcome::from(output).success().stdout), &expected);
    }
    assert_eq!(sandbox.json("info 3o! --rule LeapLife")["rule"], "B2n3/S23-q");
    sandbox.run("info bo$2z$3o!").failure(1, &["no such file", "RLE"]);
}

#[test]
fn a_file_wins_and_a_missing_one_is_not_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("glider", "3o!");
    assert_eq!(sandbox.json("info glider")["population"], "3");
    for missing in ["bob", "gliders", "old$copy.rle", "hello!", "xs4_33/a.rle"] {
        let outcome = sandbox.run(&format!("info {missing}")).failure(1, &[missing, "os error 2"]);
        assert!(!outcome.stderr.contains("built-in"));
    }
    sandbox.run("info patterns/acorn.rle").failure(1, &["os error 2", "give just \"acorn\""]);
}

#[test]
fn an_apgcode_with_a_rule_reaches_the_reader() {
    Sandbox::new().run("info xs5_33/b36s23").failure(1, &["no such file, and the apgcode"]);
}

#[test]
fn a_pattern_in_place_of_the_command_suggests_view_and_info() {
    let sandbox = Sandbox::new();
    for typed in ["acorn.rle", "acorn"] {
        let view = format!("quadlife view {typed}");
        let outcome = sandbox.run(typed).failure(2, &[&view, "quadlife info"]);
        assert!(!outcome.stderr.contains("'man'"));
    }
    sandbox.run("analyse").failure(2, &["'analyze'"]);
}

#[test]
fn a_size_with_no_unit_suggests_one() {
    let sandbox = Sandbox::new();
    sandbox.run("info glider --memory 2000").failure(2, &["did you mean 2000M?"]);
    sandbox.run("info glider --memory 8").failure(2, &["did you mean 8G?"]);
    assert!(!sandbox.run("info glider --memory 8M").failure(2, &["32M"]).stderr.contains("mean"));
}

#[test]
fn an_empty_kernel_variable_is_unset() {
    let sandbox = Sandbox::new();
    let run = |value| {
        Outcome::from(
            sandbox.command("info glider").env("QUADLIFE_KERNEL", value).output().unwrap(),
        )
    };
    run("").success();
    run("sse9").failure(2, &["sse9"]);
}
