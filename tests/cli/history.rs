//! `--history`.

use super::*;

const BLINKER: &str = "x = 6, y = 1, rule = LifeHistory\nAEE2.D!";

#[test]
fn a_run_keeps_the_marks_unless_asked_not_to() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", BLINKER);
    sandbox
        .run("run a.rle --rule Life -g 1 -o a.rle")
        .failure(2, &["only the live cells", "is the input"]);
    assert_eq!(sandbox.run("run a.rle -g 1 -o a.mc").success().stderr, "");
    sandbox.run("run a.mc -g 1 -o a.rle").success();
    let expected = "#CXRLE Pos=0,-1 Gen=2\nx = 6, y = 3, rule = LifeHistory\n.B$AEC2.D$.B!\n";
    assert_eq!(sandbox.read("a.rle"), expected);
    assert_same_state(&sandbox.json("info a.rle --history"), &sandbox.json("info a.rle"));
}

#[test]
fn other_commands_look_at_the_live_cells() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", BLINKER);
    assert_eq!(sandbox.run("diff a.rle 3o! --history").success().stderr, "");
    assert_eq!(sandbox.json("analyze a.rle --history")["period"], "2");
}

#[test]
fn convert_moves_the_marks_and_mentions_those_that_it_loses() {
    let sandbox = Sandbox::new();
    let turned = sandbox.pipe(BLINKER, "convert - - --history --crop 1,0,9,1 --flip x").success();
    assert!(turned.stdout.ends_with("Pos=-5,0\nx = 5, y = 1, rule = LifeHistory\nD2.2E!\n"));
    assert_eq!(turned.stderr, "");
    sandbox.pipe(BLINKER, "convert - a.cells --history").failure(0, &["cannot hold trails"]);
    sandbox.write("a.rle", &BLINKER.replace("History", "History:P6,1"));
    sandbox
        .run("convert a.rle a.rle --history --translate 1,0")
        .failure(2, &["left out 1 of the dead cells with a trail or a mark", "is the input"]);
}
