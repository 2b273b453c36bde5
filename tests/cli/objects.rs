//! `objects`, `find` and `replace`: their lists, their exit codes, and their work on the tree.

use serde_json::json;

use crate::{Sandbox, json};

#[test]
fn a_list_has_the_same_rows_as_csv_and_as_json() {
    let sandbox = Sandbox::new();
    let table = sandbox.run("objects r-pentomino -g 1103").success().stdout;
    let lines = sandbox.run("objects r-pentomino -g 1103 --json").success().stdout;
    let (header, rows) = table.split_once('\n').unwrap();
    assert_eq!(header, "object,x,y,orientation,phase,name,period,dx,dy");
    assert_eq!((rows.lines().count(), lines.lines().count()), (25, 25));
    for (row, line) in rows.lines().zip(lines.lines().map(json)) {
        let fields = header.split(',').map(|key| line[key].as_str().unwrap());
        assert_eq!(fields.collect::<Vec<_>>().join(","), row);
    }
}

#[test]
fn find_exits_like_grep() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run("find gosper-gun block").success().stdout,
        "object,x,y,orientation,phase\nblock,34,2,identity,0\nblock,0,4,identity,0\n"
    );
    let none = sandbox.run("find gosper-gun beehive --count").failure(1, &[]);
    assert_eq!((none.stdout.as_str(), none.stderr.as_str()), ("0\n", ""));
    sandbox.run("find gosper-gun missing.rle").failure(2, &["missing.rle"]);
    sandbox.run("find missing.rle block").failure(2, &["missing.rle"]);
    sandbox.run("find gosper-gun b!").failure(2, &["no live cells"]);
    sandbox.run("find - -").failure(2, &["standard input"]);
}

#[test]
fn copies_are_counted_and_removed_without_being_listed() {
    let sandbox = Sandbox::new();
    let gliders = "3".repeat(29);
    sandbox.run("run gosper-gun -g 10^30 -o gun.mc").success();
    assert_eq!(sandbox.json("find gun.mc glider --count --memory 32M"), json!({"count": gliders}));
    let summary = sandbox.json("replace gun.mc glider b! -o bare.mc --memory 32M");
    assert_eq!((&summary["replaced"], &summary["population"]), (&json!(gliders), &json!("48")));
    sandbox.run("find bare.mc glider").failure(1, &[]);
}

#[test]
fn an_endless_list_stops_at_the_time_limit_with_whole_rows() {
    let sandbox = Sandbox::new();
    for (command, columns) in [("objects gosper-gun", 9), ("find gosper-gun glider", 5)] {
        let outcome = sandbox.run(&format!("{command} -g 10^30 --time-limit 1s --memory 32M"));
        let rows = outcome.failure(3, &["time limit"]).stdout;
        assert!(rows.lines().all(|row| row.split(',').count() == columns));
    }
}

#[test]
fn a_file_s_name_cannot_become_a_formula() {
    let sandbox = Sandbox::new();
    for name in ["=1+1.rle", "+a.rle", "@b.rle"] {
        sandbox.write(name, "2o$2o!");
        let rows = sandbox.run(&format!("find gosper-gun {name}")).success().stdout;
        assert_eq!(rows.lines().nth(1), Some("2o$2o!,34,2,identity,0"));
    }
}

#[test]
fn replacing_nothing_says_so() {
    let sandbox = Sandbox::new();
    sandbox.run("replace gosper-gun beehive tub -o out.rle").failure(0, &["no copy"]);
    sandbox.run("diff gosper-gun out.rle").success();
}
