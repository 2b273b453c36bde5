//! Rules with more than two states.

use serde_json::json;

use super::*;

/// State 1 moves east, and leaves state 2 behind.
const SHIFT: &str = "@RULE Shift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
    var a={0,1,2}\nvar b={0,1,2}\n0,1,a,1\n1,a,b,2\n@COLORS\n0 1 2 3\n1 250 0 0\n2 0 0 250\n";

fn with_rule_folder() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("rules")).unwrap();
    sandbox.write("rules/Shift.rule", SHIFT);
    sandbox.write("a.rle", "x = 1, y = 1, rule = Shift\nA!");
    sandbox
}

#[test]
fn a_rule_file_is_found_in_each_way_and_goes_with_the_saved_pattern() {
    let sandbox = with_rule_folder();
    sandbox.run("info a.rle").failure(1, &["Shift", "--rules"]);
    let listed = sandbox.command("run a.rle -g 9 --json").env("QUADLIFE_RULES", "rules").output();
    let expected = json!({"1": "1", "2": "9"});
    assert_eq!(json(&Outcome::from(listed.unwrap()).success().stdout)["states"], expected);
    for (options, saved) in [("--rules rules", "b.rle"), ("--rule rules/Shift.rule", "b.mc")] {
        sandbox.run(&format!("run a.rle {options} -g 4 -o {saved}")).success();
        assert_eq!(sandbox.json(&format!("run {saved} --to 9"))["states"], expected);
    }
    assert_eq!(sandbox.json("info b.mc --rule Shift:T20,20")["rule"], "Shift:T20,20");
    assert_eq!(sandbox.json("run b.mc --to 1e30")["states"]["2"], format!("1{}", "0".repeat(30)));
}

#[test]
fn a_mistake_in_a_rule_file_names_its_line() {
    let sandbox = with_rule_folder();
    sandbox.write("rules/Shift.rule", &SHIFT.replace("1,a,b,2", "1,a,c,2"));
    sandbox.run("info a.rle --rules rules").failure(1, &["Shift.rule", "line 9"]);
}

#[test]
fn a_picture_has_the_colours_of_the_rule() {
    let sandbox = with_rule_folder();
    sandbox
        .run("render a.rle --rules rules -g 1 --region 0,0,3,1 --cell-size 1 -o a.png")
        .success();
    let picture = render::decoded::png(&sandbox.path("a.png"));
    assert_eq!(picture.pixels, [[0, 0, 250], [250, 0, 0], [1, 2, 3]]);
}

#[test]
fn a_command_that_needs_two_states_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", "x = 2, y = 1, rule = WireWorld\nAB!");
    for command in [
        "objects a.rle",
        "find a.rle A!",
        "info a.rle --history",
        "search --soups 1 --rule 345/2/4",
    ] {
        let outcome = sandbox.run(command);
        assert!(outcome.code != Some(0) && outcome.stderr.contains("two states"), "{outcome:?}");
    }
}

#[test]
fn figures_are_only_for_two_states() {
    let verdict = Sandbox::new().json("analyze 2A$2B! --rule /2/3");
    assert_eq!(
        (&verdict["kind"], verdict.get("heat"), verdict.get("min_rule")),
        (&json!("spaceship"), None, None)
    );
}

#[test]
fn a_table_that_outgrows_the_cap_ends_with_its_exit_code() {
    let sandbox = Sandbox::new();
    let rows = String::from_iter((1..9).map(|state| format!("{state},1,2,3,4,5,6,7,8,2\n")));
    sandbox.write(
        "Large.table",
        &format!("n_states:9\nneighborhood:Moore\nsymmetries:permute\n{rows}"),
    );
    sandbox.run("info A! --rule Large.table --memory 32M").failure(4, &["Large.table", "--memory"]);
}
