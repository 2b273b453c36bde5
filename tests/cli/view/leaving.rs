//! Starting, and giving the terminal back.

use super::session::Session;
use crate::Sandbox;

#[test]
fn every_way_out_restores_the_terminal() {
    let sandbox = Sandbox::new();
    let playing = || {
        let mut viewer = Session::start(&sandbox, "glider.rle");
        viewer.press(" ").see("playing");
        viewer
    };
    for (keys, code) in [("q", 0), ("\x03", 130), ("g12\x03", 130)] {
        playing().press(keys).ends_with(code);
    }
    // In the background these start out ignored, and only a handler here spares the viewer that.
    for signal in [libc::SIGINT, libc::SIGQUIT] {
        let fatal = std::sync::Arc::new(true.into());
        signal_hook::flag::register_conditional_default(signal, fatal).unwrap();
    }
    for (signal, code) in [("HUP", 129), ("INT", 130), ("QUIT", 131), ("TERM", 143)] {
        playing().signal(signal).ends_with(code);
    }
}

#[test]
fn the_pattern_can_come_from_standard_input() {
    let sandbox = Sandbox::new();
    let mut viewer = Session::start(&sandbox, "- < r-pentomino.rle");
    viewer.press("n").see("gen 1  pop 6 ").press("q").ends_with(0);
}

#[test]
fn a_lack_of_a_terminal_is_said_plainly() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("view glider.rle").failure(2, &["needs a terminal"]).stdout, "");
    sandbox.run("view glider.rle -o -").failure(2, &["give -o a file name"]);
}
