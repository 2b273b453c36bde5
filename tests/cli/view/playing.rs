//! Moving through time.

use super::session::Session;
use super::{dots, shape, shape_of};
use crate::{Sandbox, noise};

fn generation(screen: &str) -> Option<u64> {
    screen.split_once("gen ")?.1.split(' ').next()?.replace(',', "").parse().ok()
}

#[test]
fn steps_can_be_taken_sped_up_and_taken_back() {
    let sandbox = Sandbox::new();
    let mut viewer = Session::start(&sandbox, "r-pentomino.rle");
    viewer.press("n").see("gen 1  pop 6 ").press("]]]n").see("gen 9 ").see("step 8 ");
    viewer.press("[[[[").see("step 1 (16/s)");
    viewer.press("g1,103\r").see("gen 1,103  pop 116 ");
    let earlier = shape_of("r-pentomino", 32);
    viewer.press("--g2^5\r").see("gen 32 ").until("its cells", |text| shape(dots(text)) == earlier);
    viewer.press("r").see("gen 0  pop 5 ");
    for generation in ["32", "1,103", "9", "1", "0"] {
        viewer.press("b").see(&format!("gen {generation} "));
    }
    viewer.press("b").see("nothing further back");
}

#[test]
fn play_goes_on_until_it_is_paused() {
    let sandbox = Sandbox::new();
    let mut viewer = Session::start(&sandbox, "diehard.rle");
    viewer.press("]]]] ").see("playing").see("pop 0 ").press(" ").see("paused");
}

#[test]
fn a_generation_that_cannot_be_reached_is_explained() {
    let sandbox = Sandbox::new();
    sandbox.write("late.rle", "#CXRLE Gen=70\nx = 3, y = 1\n3o!");
    let mut viewer = Session::start(&sandbox, "late.rle");
    viewer.press("g7x\r").see("expected a whole number");
    viewer.press("\x7f\r").see("starts at generation 70");
}

#[test]
fn an_endless_step_leaves_the_keys_working_and_can_be_cancelled() {
    let sandbox = Sandbox::new();
    sandbox.write("noise.rle", &noise(16));
    let mut viewer = Session::start(&sandbox, "noise.rle --rule B2/S --threads 1 --memory 1G");
    viewer.press("g1e30\r").see("Esc cancels");
    // Only the worker knows that the pattern has outgrown the window.
    viewer
        .until("growth", |text| generation(text) > Some(100))
        .press("f")
        .see("zoom 1:")
        .see("working");
    viewer.press("\x1b").see("paused").press("b").see("gen 0 ");
    viewer.press("g1e30\r").see("working").press("q").ends_with(0);
}

#[test]
fn the_history_keeps_to_the_memory_cap() {
    let sandbox = Sandbox::new();
    sandbox.write("noise.rle", &noise(1400));
    let expected = sandbox.json("run noise.rle -g 80 -o expected.mc");
    let mut viewer = Session::start(&sandbox, "noise.rle --memory 32M -o out.mc");
    viewer.press(&"n".repeat(80)).see("gen 80 ").press("s").see("saved generation 80");
    assert!(
        viewer.peak_memory_kib() <= crate::common::PEAK_UNDER_32M >> 10,
        "{} KiB",
        viewer.peak_memory_kib()
    );
    crate::assert_same_state(&sandbox.json("info out.mc"), &expected);
}
