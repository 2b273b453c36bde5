//! Trying things out: the terminal's clipboard, editing from the keyboard, and not losing edits.

use quadlife::Pattern;

use super::session::Session;
use crate::Sandbox;

fn saved(sandbox: &Sandbox) -> Pattern {
    Pattern::load(sandbox.path("out.rle")).unwrap()
}

fn at(text: &str, x: i64, y: i64) -> Pattern {
    text.parse::<Pattern>().unwrap().translate(x, y).unwrap()
}

#[test]
fn pasted_rle_goes_to_the_cursor() {
    let sandbox = Sandbox::new();
    let mut viewer = Session::start(&sandbox, "block -o out.rle");
    viewer.press("G100,-7\r").see(" x 100  y -7 ");
    viewer.paste("#C A glider\rx = 3, y = 3, rule = B3/S23\rbo$2bo$\r3o!\r").see("pop 9 ");
    // The letters of what is not a pattern are not keys.
    viewer.paste("quite a lot of prose").see("not").press("s").see("saved");
    assert_eq!(saved(&sandbox), at("2o$2o!", 0, 0) | at("bo$2bo$3o!", 100, -7));
    viewer.press("b").see("pop 4 ");
    viewer.paste("x = 1, y = 1, rule = LifeHistory\rD!").see("its own rule is LifeHistory");
}

#[test]
fn a_selection_that_cannot_turn_stays_as_it_is() {
    let sandbox = Sandbox::new();
    let mut viewer = Session::start(&sandbox, "9o! --rule B3/S23:P10,4");
    viewer.press("G-5,-2\r").see(" x -5  y -2 ").press("v666666666222v").see("selected 10 by 4");
    viewer.press("o").see("not turned").press("G0,0\r").see(" x 0  y 0 ").see("selected 10 by 4");
}

#[test]
fn a_selection_is_copied_to_the_terminal_as_rle() {
    let sandbox = Sandbox::new();
    let mut viewer = Session::start(&sandbox, "glider");
    viewer.select((0, 0), (79, 21)).press("c").see("copied 5").prints("\x1b]52;c;");
    viewer.press("q").ends_with(0);
    let printed = String::from_utf8_lossy(&viewer.printed);
    let encoded = printed.split("\x1b]52;c;").nth(1).unwrap().split('\x1b').next().unwrap();
    sandbox.write("copied", encoded);
    let decoded =
        std::process::Command::new("base64").arg("-d").arg(sandbox.path("copied")).output();
    let copied: Pattern = String::from_utf8(decoded.unwrap().stdout).unwrap().parse().unwrap();
    assert_eq!(copied.digest(), at("bo$2bo$3o!", 0, 0).digest());
}

#[test]
fn cells_are_toggled_turned_and_mirrored_from_the_keyboard() {
    let sandbox = Sandbox::new();
    sandbox.write("in.rle", "3o$o$o!");
    let mut viewer = Session::start(&sandbox, "in.rle -o out.rle");
    viewer.press("G1,0\r").see(" x 1  y 0 ").press("t").see("pop 4 ");
    viewer.press("4v6622v").see("selected 3 by 3");
    for (keys, expected) in
        [("o", "3o2$2bo!"), ("m", "3o2$o!"), ("M", "o2$3o!"), ("O", "2bo$2bo$obo!")]
    {
        viewer
            .press(keys)
            .press("s")
            .see("saved")
            .press("\x1b")
            .until("no notice", |it| !it.contains("saved"));
        assert_eq!(saved(&sandbox), at(expected, 0, 0), "{keys}");
        std::fs::remove_file(sandbox.path("out.rle")).unwrap();
        viewer.press("G0,0\r").see(" x 0  y 0 ").press("v6622v").see("selected 3 by 3");
    }
}

#[test]
fn quitting_asks_first_if_edits_would_be_lost() {
    let sandbox = Sandbox::new();
    let edited = || {
        let mut viewer = Session::start(&sandbox, "block -o out.rle");
        viewer.press("G5,0\r").see(" x 5 ").press("t").see("pop 5 ").press("q").see("Quit anyway?");
        viewer
    };
    let mut viewer = edited();
    viewer.press("n").until("no question", |it| !it.contains("Quit")).press("qy").ends_with(0);
    assert!(!sandbox.path("out.rle").exists());
    edited().press("s").see("saved").press("q").ends_with(0);
    assert_eq!(saved(&sandbox), at("2o3bo$2o!", 0, 0));
}

#[test]
fn the_cursor_jumps_any_distance() {
    let sandbox = Sandbox::new();
    let mut viewer = Session::start(&sandbox, "glider");
    viewer.press("g4e30\r").see("gen 4.000e30").press("G1e30,1e30\r").see("glider (period 4");
    viewer.press("Gnear\r").see("expected x and y");
}
