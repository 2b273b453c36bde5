//! `run --until`, `--envelope` and `--snapshots`.

use std::fs;

use num_traits::ToPrimitive;
use quadlife::Universe;

use crate::common::{self, Cells, assert_holds, naive};
use crate::{Sandbox, assert_same_state, json};

fn r_pentomino_at(generation: u64) -> Cells {
    naive::advance(&common::cells_of(&common::pattern("r-pentomino")), generation)
}

fn envelope_to(generation: u64) -> Cells {
    let future = std::iter::successors(Some(r_pentomino_at(0)), |it| Some(naive::step(it)));
    future.take(generation as usize + 1).flatten().collect()
}

fn load(sandbox: &Sandbox, name: &str) -> Universe {
    Universe::load(sandbox.path(name)).unwrap()
}

#[test]
fn a_run_stops_where_its_condition_first_holds() {
    let sandbox = Sandbox::new();
    for (arguments, generation) in [
        ("diehard.rle -g 1e9 --until population<1", "130"),
        ("diehard.rle -g 130 --until population<1", "130"),
        ("diehard.rle -g 0 --until population>6", "0"),
        ("glider.rle -g 10^100 --until live-in=1e12,1e12,10,10", "3999999999992"),
    ] {
        let summary = sandbox.json(&format!("run {arguments}"));
        assert_eq!(summary["generation"], generation);
        assert_eq!(summary["until_met"], true);
    }
}

#[test]
fn reaching_the_bound_first_saves_and_exits_with_6() {
    let sandbox = Sandbox::new();
    let run = "run r-pentomino.rle -g 50 --until live-in=-900,0,5,5 -o out.rle";
    let outcome = sandbox.run(run).failure(6, &["not met by generation 50"]);
    assert!(outcome.stdout.contains("Condition     not met"), "{outcome:?}");
    assert_holds(&load(&sandbox, "out.rle"), &r_pentomino_at(50));
    let outcome = sandbox.run(&format!("{run} --json")).failure(6, &[]);
    assert_eq!(json(&outcome.stdout)["until_met"], false);
}

#[test]
fn the_options_combine() {
    let sandbox = Sandbox::new();
    let end = (0..).find(|&at| r_pentomino_at(at).len() > 60).unwrap();
    let run = "run r-pentomino.rle -g 1e6 --until population>60 --every 20 --envelope all.mc \
               --snapshots at-{gen}.mc.gz -o out.mc --checkpoint-every 1ms --time-limit 1h";
    let mut table = String::from("generation,population\n");
    let outcome = sandbox.run(run).success();
    for at in (0..end).step_by(20).chain([end]) {
        table += &format!("{at},{}\n", r_pentomino_at(at).len());
        assert_holds(&load(&sandbox, &format!("at-{at}.mc.gz")), &r_pentomino_at(at));
    }
    assert_eq!(outcome.stdout, table);
    assert_holds(&load(&sandbox, "all.mc"), &envelope_to(end));
    assert_holds(&load(&sandbox, "out.mc"), &r_pentomino_at(end));
    let lines = sandbox.run(&format!("{run} --json")).success().stdout;
    assert_eq!(lines.lines().count(), table.lines().count() - 1);
}

#[test]
fn a_stopped_run_saves_the_envelope_up_to_there() {
    let sandbox = Sandbox::new();
    sandbox.write("noise.rle", &crate::noise(600));
    let run = "run noise.rle --rule B34/S34 --json --envelope";
    let stopped = format!("{run} a.mc -g 1e9 --until live-in=1e9,0,1,1 --time-limit 200ms");
    let summary = json(&sandbox.run(&stopped).failure(3, &[]).stdout);
    assert_eq!(summary["until_met"], false);
    sandbox.run(&format!("{run} b.mc -g {}", summary["generation"].as_str().unwrap())).success();
    assert_same_state(&sandbox.json("info a.mc"), &sandbox.json("info b.mc"));
}

#[test]
fn the_envelope_can_go_to_standard_output() {
    let outcome = Sandbox::new().run("run r-pentomino.rle -g 77 --envelope -").success();
    assert_holds(&outcome.stdout.parse().unwrap(), &envelope_to(77));
}

#[test]
fn a_run_that_carries_on_from_a_snapshot_leaves_it_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("g-0.rle", common::GLIDER);
    sandbox.run("run g-0.rle -g 5 --every 4 --snapshots g-{gen}.rle").success();
    assert_eq!(sandbox.read("g-0.rle"), common::GLIDER);
    assert_eq!(
        [4, 5],
        ["g-4.rle", "g-5.rle"].map(|it| load(&sandbox, it).generation().to_u64().unwrap())
    );
}

#[test]
fn a_snapshot_that_fails_ends_the_run_with_its_result_saved() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("at-20.rle")).unwrap();
    let run = "run r-pentomino.rle -g 50 --every 10 --snapshots at-{gen}.rle -o out.rle";
    sandbox.run(run).failure(1, &["at-20.rle"]);
    assert_holds(&load(&sandbox, "out.rle"), &r_pentomino_at(20));
}

#[test]
fn a_template_given_to_the_output_gets_a_pointer() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.run("run glider.rle -g 4 --every 2 -o snap-%d.mc").success();
    assert!(outcome.stderr.contains("--snapshots 'snap-{gen}.mc'"), "{outcome:?}");
    assert_eq!(load(&sandbox, "snap-%d.mc").generation(), 4u64.into());
}

#[test]
fn mistakes_are_refused_before_the_run() {
    let sandbox = Sandbox::new();
    for (arguments, code, phrase) in [
        ("--until population", 2, "in quotes"),
        ("--until population>=5", 2, "expected population>N"),
        ("--until population<-1", 2, "N: it cannot be negative"),
        ("--until live-in=1,2,3", 2, "X,Y,W,H"),
        ("--until live-in=1,2,0,3", 2, "W: it must be at least 1"),
        ("--snapshots a-{gen}.mc", 2, "--every"),
        ("--every 1e299 --snapshots a.mc", 2, "{gen}"),
        ("--every 1e299 --snapshots {gen}/a.mc", 2, "folder"),
        ("--every 1e299 --snapshots a-{gen}.png", 2, "--snapshots"),
        ("--every 1e299 --snapshots missing/a-{gen}.mc", 1, "missing"),
        ("--every 1e299 --snapshots a-{gen}.mc", 1, "cannot write"),
        ("--envelope a.png", 2, "--envelope"),
        ("--envelope missing/a.mc", 1, "missing"),
        ("--envelope ./a.mc -o a.mc", 2, "same place"),
        ("--envelope - -o -", 2, "same place"),
        ("--envelope - --every 1e299", 2, "standard output"),
        ("--envelope glider.rle", 2, "overwrite the input"),
    ] {
        let outcome = sandbox.run(&format!("run glider.rle -g 1e300 {arguments}"));
        assert_eq!(outcome.failure(code, &[phrase]).stdout, "");
    }
}

#[test]
fn a_run_stops_when_an_object_first_appears() {
    let sandbox = Sandbox::new();
    let has_one =
        |at: &u32| sandbox.run(&format!("find r-pentomino glider -g {at}")).code == Some(0);
    let first = (0..100).find(has_one).unwrap().to_string();
    for object in ["glider", "xq4_153", "glider.rle"] {
        let found = sandbox.json(&format!("run r-pentomino -g 1000 --until appears={object}"));
        assert_eq!(found["generation"], first, "{object}");
    }
    sandbox.run("run r-pentomino -g 1e30 --until appears=loafer").failure(6, &[]);
}
