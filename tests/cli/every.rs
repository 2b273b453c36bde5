//! The tables that `--every` prints.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use num_traits::ToPrimitive;
use quadlife::Universe;

use crate::common::{self, naive};
use crate::{Outcome, Sandbox, json};

#[test]
fn csv_follows_the_oracle_and_moves_the_summary_aside() {
    let outcome = Sandbox::new().run("run r-pentomino.rle -g 200 --every 1").success();
    let mut cells = common::cells_of(&common::pattern("r-pentomino"));
    let mut expected = String::from("generation,population\n");
    for generation in 0..=200 {
        expected += &format!("{generation},{}\n", cells.len());
        cells = naive::step(&cells);
    }
    assert_eq!(outcome.stdout, expected);
    assert!(outcome.stderr.contains("Population"));
}

#[test]
fn the_start_and_the_end_are_each_reported_once() {
    let sandbox = Sandbox::new();
    sandbox.run("run glider.rle -g 3 -o three.rle").success();
    for (arguments, generations) in [
        ("glider.rle -g 0 --every 5", &["0"][..]),
        ("glider.rle -g 3 --every 5", &["0", "3"]),
        ("glider.rle -g 10 --every 5", &["0", "5", "10"]),
        ("three.rle --to 14 --every 5", &["3", "8", "13", "14"]),
        ("glider.rle -g 2^64 --every 1e19", &["0", "10000000000000000000", "18446744073709551616"]),
    ] {
        let csv = sandbox.run(&format!("run {arguments}")).success().stdout;
        let rows: Vec<_> = generations.iter().map(|n| format!("{n},5")).collect();
        assert_eq!(csv.lines().skip(1).collect::<Vec<_>>(), rows);

        let lines = sandbox.run(&format!("run {arguments} --json")).success().stdout;
        let reported: Vec<_> = lines.lines().map(|line| json(line)["generation"].take()).collect();
        assert_eq!(reported, generations);
    }
}

#[test]
fn json_lines_end_with_the_whole_summary() {
    let outcome = Sandbox::new().run("run glider.rle -g 8 --every 4 --json").success();
    let lines: Vec<_> = outcome.stdout.lines().map(json).collect();
    let middle = serde_json::json!({
        "generation": "4", "population": "5",
        "bounding_box": {"x": "1", "y": "1", "width": "3", "height": "3"},
    });
    assert_eq!(lines[1], middle);
    assert_eq!(lines[2]["digest"], "3e870c90f19878d99b2066f514b75cb3");
    assert_eq!(outcome.stderr, "");
}

#[test]
fn an_endless_run_stops_quietly_and_saves_when_its_reader_leaves() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("run glider.rle -g 1e30 --every 1 -o out.mc");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let third = BufReader::new(child.stdout.take().unwrap()).lines().nth(2);
    let outcome = Outcome::from(child.wait_with_output().unwrap());
    assert_eq!(third.unwrap().unwrap(), "1,5");
    assert_eq!(outcome.failure(141, &[]).stderr, "");

    let saved = Universe::load(sandbox.path("out.mc")).unwrap();
    assert!(saved.generation().to_u64() >= Some(1));
    let mut expected: Universe = common::GLIDER.parse().unwrap();
    expected.advance_to(&saved.generation()).unwrap();
    assert_eq!(saved, expected);
}
