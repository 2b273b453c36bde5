//! The recipes page: its commands are run in order, and must print what it shows.

use std::process::Command;

use crate::{Outcome, Sandbox};

const PAGE: &str = include_str!("../../docs/recipes.md");

/// Printed before each command, to tell their outputs apart.
const MARK: &str = "<next>";

#[test]
fn each_recipe_prints_what_the_page_shows() {
    let blocks = PAGE.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
    let steps: Vec<(&str, &str)> = blocks
        .flat_map(|block| block.split("\n$ ").skip(1))
        .map(|step| step.split_once('\n').unwrap_or((step, "")))
        .collect();
    assert_eq!(steps.len(), PAGE.matches("\n$ ").count());

    let mut script = String::from("quadlife() { \"$0\" \"$@\"; }\n");
    script.extend(steps.iter().map(|(command, _)| format!("echo '{MARK}'; {command}\n")));
    let sandbox = Sandbox::new();
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_quadlife")]).current_dir(sandbox.path(""));
    let outcome = Outcome::from(shell.output().unwrap()).success();

    let outputs: Vec<&str> = outcome.stdout.split(MARK).skip(1).map(str::trim).collect();
    assert_eq!(outputs.len(), steps.len());
    for ((command, shown), printed) in steps.into_iter().zip(outputs) {
        match shown.strip_suffix("...") {
            Some(start) => assert!(printed.starts_with(start), "{command}\n{printed}"),
            None => assert_eq!(printed, shown, "{command}"),
        }
    }
}
