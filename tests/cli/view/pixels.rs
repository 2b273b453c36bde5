//! Shading by density, and real pixels.

use super::session::Session;
use crate::Sandbox;

#[test]
fn a_pattern_that_is_zoomed_out_is_shaded_by_density() {
    let sandbox = Sandbox::new();
    sandbox.run("run max -g 1000 -o dense.mc").success();
    sandbox.write("parts.csv", "object,x,y\ndense.mc,0,0\nblock,3000,0\n");
    sandbox.run("compose parts.csv -o both.mc").success();
    let mut viewer = Session::start(&sandbox, "both.mc");
    assert!(viewer.see("zoom 1:32").colours_of_dots() >= 3);
}

#[test]
fn a_terminal_that_has_real_pixels_gets_an_image() {
    let sandbox = Sandbox::new();
    sandbox.run("run acorn -g 3000 -o ash.mc").success();
    for (variable, start) in [
        ("TERM=xterm-kitty", "\x1b_G"),
        ("TERM_PROGRAM=iTerm.app", "\x1b]1337;File="),
        ("QUADLIFE_PIXELS=sixel", "\x1bP"),
    ] {
        let mut viewer = Session::launch(&sandbox, variable, "ash.mc --memory 1G");
        viewer.prints(start).see("pop 565 ").press("q").ends_with(0);
    }
    let mut viewer = Session::launch(&sandbox, "TERM=xterm-kitty QUADLIFE_PIXELS=none", "ash.mc");
    viewer.see("pop 565 ").press("q").ends_with(0);
    assert!(!String::from_utf8_lossy(&viewer.printed).contains("\x1b_G"));
}
