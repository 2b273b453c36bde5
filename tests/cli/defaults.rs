//! With no options, nothing that a command is given gets lost or changed.

use std::fs;

use crate::{Sandbox, json};

const MARKS: &str = "x = 8, y = 6, rule = LifeHistory\n.C$2.A.B$3A3$5.3D!\n";
const THREE: &str = "x = 3, y = 3\nbo$2bo$3o!\n#C second\nx = 2, y = 2\n2o$2o!\nx = 3, y = 1, rule = B36/S23\n3o!\n";

#[test]
fn every_command_that_saves_keeps_marks() {
    let sandbox = Sandbox::new();
    sandbox.write("marks.rle", MARKS);
    sandbox.write("one.csv", "object,x,y\nmarks.rle,0,0");
    for command in [
        "run marks.rle -g 4",
        "convert marks.rle",
        "compose one.csv",
        "replace marks.rle block tub",
        "replace block block marks.rle",
        "metafy o! --off b! --on marks.rle --pitch 9",
    ] {
        let saved = sandbox.run(&format!("{command} -o -")).success().stdout;
        assert!(saved.contains("rule = LifeHistory") && saved.contains("3D"), "{command}: {saved}");
        let plain = sandbox.run(&format!("{command} --rule Life -o -")).success().stdout;
        assert!(plain.contains("rule = B3/S23\n"), "{command}: {plain}");
    }
    let started = sandbox.run("run glider --rule LifeHistory -g 8 -o -").success().stdout;
    assert!(started.contains("rule = LifeHistory") && started.contains('B'));
    for command in ["info", "analyze", "run -g 4"] {
        let outcome = sandbox.run(&format!("{command} marks.rle --json")).success();
        assert_eq!((&json(&outcome.stdout)["rule"], &*outcome.stderr), (&"LifeHistory".into(), ""));
    }
}

#[test]
fn later_patterns_can_be_read_and_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("three.rle", THREE);
    sandbox.run("run three.rle -g 4 -o three.rle").success();
    assert_eq!(sandbox.json("info three.rle --pattern 2")["comments"][0], "second");
    for command in ["info", "analyze"] {
        let lines = sandbox.run(&format!("{command} three.rle --each")).success().stdout;
        let populations = Vec::from_iter(lines.lines().map(|it| json(it)["population"].clone()));
        assert_eq!(populations, ["5", "4", "3"]);
    }
    let before = sandbox.read("three.rle");
    sandbox.run("convert three.rle a.mc").failure(0, &["holds one pattern"]);
    sandbox.run("convert three.rle three.rle --format mc").failure(2, &["is the input"]);
    sandbox.run("convert three.rle three.rle --pattern 3").failure(2, &["is the input"]);
    sandbox.run("info three.rle --pattern 4").failure(1, &["no pattern 4"]);
    assert_eq!(sandbox.read("three.rle"), before);
}

#[test]
fn a_resumed_run_has_the_envelope_of_an_unbroken_one() {
    let sandbox = Sandbox::new();
    let run = |arguments: &str| {
        sandbox.run(&format!("run {arguments} --envelope e.mc")).success();
        sandbox.json("info e.mc")["population"].clone()
    };
    sandbox.run("convert r-pentomino a.mc").success();
    run("a.mc --to 300 -o a.mc");
    fs::copy(sandbox.path("a.mc"), sandbox.path("before.mc")).unwrap();
    run("a.mc --to 700 -o a.mc");
    // As if the process had been killed between saving the envelope and the result.
    fs::copy(sandbox.path("before.mc"), sandbox.path("a.mc")).unwrap();
    for _ in 0..2 {
        assert_eq!(run("a.mc --to 1103 -o a.mc"), "8403");
    }
    // The envelope of another run cannot be continued, and is not lost.
    sandbox.run("run block -g 1103 -o b.mc").success();
    sandbox.run("run b.mc -g 5 --envelope e.mc").failure(2, &["e.mc"]);
    assert_eq!(sandbox.json("info e.mc")["population"], "8403");
    fs::remove_file(sandbox.path("e.mc")).unwrap();
    assert_eq!(run("b.mc -g 5"), "4");
    sandbox.run("run a.mc -g 1 -o a.mc --envelope e.cells").failure(2, &["use .rle or .mc"]);
}

#[test]
fn a_list_has_the_rule_of_its_objects() {
    let sandbox = Sandbox::new();
    for pattern in ["xq5_27/b3s2-i34q -g 3", "glider --rule B36/S23:T20,20 -g 3"] {
        sandbox.run(&format!("run {pattern} -o b.rle")).success();
        for command in ["objects b.rle", "find b.rle b.rle"] {
            let list = sandbox.run(command).success().stdout;
            assert!(list.lines().next().unwrap().ends_with(",rule"));
            sandbox.pipe(list, "compose - -o a.rle").success();
            assert!(!sandbox.run("diff a.rle b.rle").success().stderr.contains("rules"));
        }
    }
    let compose = |rows: &str, options: &str| {
        sandbox.pipe(format!("object,x,y,rule\n{rows}"), &format!("compose - -o - {options}"))
    };
    assert!(compose("b.rle,0,0\nblock,9,9", "").success().stdout.contains("B36/S23\n"));
    compose("block,0,0,Life\nblock,9,9,Seeds", "").failure(1, &["line 3", "B2/S"]);
    compose("block,0,0\nb.rle,9,9", "").failure(1, &["line 3", "--rule"]);
    assert!(compose("block,0,0,Life\nb.rle,9,9,Seeds", "--rule B1/S").stdout.contains("B1/S\n"));
}

#[test]
fn a_list_names_only_files_in_its_own_folder_or_an_included_one() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("lists/parts")).unwrap();
    sandbox.write("lists/parts/block.rle", "2o$2o!");
    let mut outside = vec!["../glider.rle".into(), "parts/../../glider.rle".into()];
    outside.push(sandbox.path("glider.rle").display().to_string());
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../glider.rle", sandbox.path("lists/link")).unwrap();
        outside.push("link".into());
    }
    for object in outside {
        sandbox.write("lists/a.csv", &format!("object,x,y\nparts/block.rle,9,9\n{object},0,0"));
        sandbox.run("compose lists/a.csv -o a.rle").failure(1, &["line 3", "--include"]);
        assert_eq!(sandbox.json("compose lists/a.csv -o a.rle --include .")["population"], "9");
    }
    sandbox.write("lists/a.csv", "object,x,y\n../missing.rle,0,0");
    sandbox.run("compose lists/a.csv -o a.rle").failure(1, &["--include"]);
}

#[test]
fn a_condition_on_the_population_ends_once_the_pattern_has_settled() {
    let sandbox = Sandbox::new();
    sandbox.write("lap.rle", "x = 3, y = 3, rule = B3/S23:T11,13\nbo$2bo$3o!");
    for arguments in [
        "acorn --until population>2000",
        "r-pentomino --until population<5",
        "lap.rle --until population>5",
    ] {
        let outcome =
            sandbox.run(&format!("run {arguments} -g 1e30 --json")).failure(6, &["not met"]);
        assert_eq!(json(&outcome.stdout)["generation"], format!("1{}", "0".repeat(30)));
    }
}
