//! The cursor: its coordinates, the names it shows, and selections.

use super::session::Session;
use crate::{Sandbox, assert_same_state};

#[test]
fn the_cursor_tells_where_it_is_and_what_is_there() {
    let sandbox = Sandbox::new();
    // Two blocks and a blinker. The blocks make one cluster.
    sandbox.write("ash.rle", "2ob2o5b3o$2ob2o!");
    let mut viewer = Session::start(&sandbox, "ash.rle");
    viewer.see(" x 6  y 1 ").press("44").see(" x 4  y 1  block (still life)");
    viewer.hover((50, 10)).see(" x 11  y 0  blinker (period 2 oscillator)");
    viewer.hover((0, 0)).see(" x -14  y -10    ");
    viewer.select((50, 10), (50, 10)).see("selected 1 by 1  blinker");
    viewer.press("x").see("pop 10 ").until("no name", |text| !text.contains("blinker"));
}

#[test]
fn a_selection_can_be_copied_pasted_erased_and_undone() {
    let sandbox = Sandbox::new();
    sandbox.write("in.rle", "bo$2bo$3o!");
    sandbox.write("expected.rle", "bo4bo$2bo4bo$5b3o!");
    let mut viewer = Session::start(&sandbox, "in.rle -o out.rle");
    viewer.press("p").see("nothing has been copied").press("x").see("nothing is selected");
    viewer.press("48v6622").see("selecting 3 by 3").press("c").see("copied 5 live cells");
    viewer.press("66688p").see("pop 10 ").press("b").see("pop 5 ").press("p").see("pop 10 ");
    viewer.select((42, 12), (38, 12)).press("x").see("pop 7 ");
    // Going back a generation keeps the edits.
    viewer.press("n").see("gen 1 ").press("g0\r").see("gen 0 ").press("sq").ends_with(0);
    assert_same_state(&sandbox.json("info out.rle"), &sandbox.json("info expected.rle"));
}

#[test]
fn a_selection_can_hold_a_googol_of_cells() {
    let sandbox = Sandbox::new();
    let mut viewer = Session::start(&sandbox, "gosper-gun.rle");
    viewer.press("g10^100\r").see("pop 1.666e99 ").press("f").see("zoom 1:2^324");
    viewer.select((0, 0), (79, 21)).press("c").see("copied 1.666e99 live cells");
    viewer.press("x").see("pop 0 ").hover((9, 0)).press("p").see("pop 1.666e99 ");
    viewer.hover((0, 0)).press("p").see("pop 3.333e99 ").press("bb").see("pop 0 ");
}

#[test]
fn a_paste_that_would_lose_cells_is_refused() {
    let sandbox = Sandbox::new();
    let mut viewer = Session::start(&sandbox, "glider.rle --rule B3/S23:P10,8");
    viewer.select((0, 0), (79, 21)).press("cp").see("nothing was pasted").see("pop 5 ");
    viewer.press("b").see("nothing further back");
}

#[test]
fn cells_are_shown_and_drawn_in_the_states_of_the_rule() {
    let sandbox = Sandbox::new();
    sandbox.write("in.rle", "x = 3, y = 1, rule = WireWorld\n3A!");
    let colours = "WireWorld".parse::<quadlife::Rule>().unwrap().colours();
    let mut viewer = Session::start(&sandbox, "in.rle -o out.rle");
    assert!(viewer.shows_colour(colours[1]) && !viewer.shows_colour(colours[3]));
    viewer.press("dd").click((4, 4)).see("pop 4 ").hover((60, 4)).press("s").see("saved");
    assert!(viewer.shows_colour(colours[3]));
    assert_eq!(sandbox.json("info out.rle")["states"], serde_json::json!({"1": "3", "3": "1"}));
}
