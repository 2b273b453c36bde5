//! `diff`: its verdicts, and the exit codes of diff(1).

use serde_json::json;

use crate::{Sandbox, json};

#[test]
fn formats_rules_and_generations_do_not_count() {
    let sandbox = Sandbox::new();
    sandbox.run("run gosper-gun.rle -g 99 -o a.mc.gz").success();
    sandbox.run("convert a.mc.gz b.lif").success();
    sandbox.run("convert b.lif c.rle --rule B36/S23").success();
    let outcome = sandbox.run("diff a.mc.gz c.rle").success();
    assert_eq!(outcome.stdout, "Result        same\n");
    outcome.failure(0, &["B3/S23 and B36/S23", "99 and 0"]);
    let same = json!({"result": "same", "offset": {"x": "0", "y": "0"},
        "only_in_a": "0", "only_in_b": "0", "bounding_box": null});
    assert_eq!(sandbox.json("diff a.mc.gz b.lif"), same);
}

#[test]
fn a_moved_copy_gives_its_offset() {
    let sandbox = Sandbox::new();
    sandbox.run("convert glider.rle far.mc --translate -2^70,3").success();
    let outcome = sandbox.run("diff far.mc glider.rle").failure(1, &[]);
    assert!(outcome.stdout.contains("x = 1,180,591,620,717,411,303,424, y = -3"), "{outcome:?}");
    assert_eq!(outcome.stderr, "");
    let verdict = sandbox.json("diff glider.rle far.mc --ignore-position");
    assert_eq!(verdict["result"], "moved");
    assert_eq!(verdict["offset"], json!({"x": "-1180591620717411303424", "y": "3"}));
}

#[test]
fn a_difference_is_counted_and_located() {
    let arguments = "diff glider.rle - --json --ignore-position";
    let outcome = Sandbox::new().pipe("bo$2bo$2o2b2o!", arguments).failure(1, &[]);
    let different = json!({"result": "different", "offset": null, "only_in_a": "1",
        "only_in_b": "2", "bounding_box": {"x": "2", "y": "2", "width": "4", "height": "1"}});
    assert_eq!(json(&outcome.stdout), different);
}

#[test]
fn any_trouble_gives_2_and_no_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.rle", "x = 3, y = 1\n3k!");
    for (arguments, phrase) in [
        ("missing.rle glider.rle", "missing.rle"),
        ("glider.rle bad.rle", "bad.rle: line 2"),
        ("- -", "only one"),
        ("glider.rle", "<B>"),
    ] {
        assert_eq!(sandbox.run(&format!("diff {arguments}")).failure(2, &[phrase]).stdout, "");
    }
}

#[test]
fn both_patterns_share_one_memory_cap() {
    let sandbox = Sandbox::new();
    let mut universe = quadlife::Universe::new();
    universe.fill_random(&quadlife::Rect::new(0, 0, 9000u32, 9000u32), 0.02, 1).unwrap();
    universe.save(sandbox.path("large.rle")).unwrap();
    sandbox.run("info large.rle --memory 32M").success();
    sandbox.run("diff large.rle large.rle --memory 32M").failure(2, &["--memory 64M"]);
}
