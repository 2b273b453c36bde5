//! Saving from the viewer.

use super::session::Session;
use crate::{Sandbox, assert_same_state};

#[test]
fn the_prompt_saves_and_shows_errors_and_warnings() {
    let sandbox = Sandbox::new();
    let mut viewer = Session::start(&sandbox, "glider.rle");
    viewer.press("g40\r").see("gen 40 ").press("sout\r").see("names no format");
    viewer.press("\x15absent/out.rle\r").see("cannot write");
    viewer.press("\x15./glider.rle\r").see("is the input");
    viewer.press("\x15out.cells\r").see("warning");
    viewer.press("sout.rle\rq").ends_with(0);
    assert_same_state(&sandbox.json("info out.rle"), &sandbox.json("run glider.rle -g 40"));
}

#[test]
fn no_file_is_replaced_without_a_yes() {
    let sandbox = Sandbox::new();
    sandbox.write("out.rle", "precious");
    let mut viewer = Session::start(&sandbox, "glider.rle -o out.rle");
    for keys in ["s", "Sout.rle\r"] {
        viewer.press(keys).see("out.rle exists").press("\r").see("not saved");
        assert_eq!(sandbox.read("out.rle"), "precious");
    }
    viewer.press("sy").see("saved generation 0 to out.rle");
    assert_same_state(&sandbox.json("info out.rle"), &sandbox.json("info glider.rle"));
}

#[test]
fn a_pattern_too_large_for_its_format_is_kept_as_macrocell() {
    let sandbox = Sandbox::new();
    let mut viewer = Session::start(&sandbox, "gosper-gun.rle -o out.rle");
    viewer.press("g1e30\r").see("gen 1.000e30").press("s").see("out.rle.mc.gz");
    assert_same_state(
        &sandbox.json("info out.rle.mc.gz"),
        &sandbox.json("run gosper-gun.rle -g 1e30"),
    );
    viewer.press("s").see("out.rle.mc.gz exists");
}
