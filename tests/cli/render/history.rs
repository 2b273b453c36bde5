//! Pictures of history and of the envelope.

use std::collections::BTreeSet;

use super::decoded::{gif, png};
use crate::Sandbox;

#[test]
fn each_state_has_its_own_colour_at_any_zoom() {
    let sandbox = Sandbox::new();
    sandbox.write("near.rle", "x = 6, y = 1, rule = LifeHistory\n.ABCDE!");
    sandbox.write("far.rle", "x = 1, y = 1, rule = LifeHistory\nA9999.B9999.C9999.D9999.E9999.B!");
    for theme in ["light", "dark"] {
        let render = |what| {
            sandbox.run(&format!("render {what} --history --theme {theme} -o a.png")).success();
            png(&sandbox.path("a.png"))
        };
        let near = render("near.rle --region 0,0,6,1 --cell-size 8");
        let states = BTreeSet::from_iter((0..6).map(|x| near.at(8 * x + 3, 3)));
        assert_eq!(states.len(), 6);
        let far = render("far.rle --size 200");
        assert!(states.is_subset(&far.pixels.iter().copied().collect()));
        let trail = far.pixels.iter().filter(|&&pixel| pixel == near.at(19, 3));
        assert_eq!(trail.count(), 2, "the frame holds the furthest cell of the trail");
    }
}

#[test]
fn the_envelope_grows_under_the_cells_from_the_loaded_generation() {
    let sandbox = Sandbox::new();
    let view = "glider.rle --region 0,0,12,12 --cell-size 1";
    let still = |options: String| {
        sandbox.run(&format!("render {view} {options} -o a.png")).success();
        png(&sandbox.path("a.png")).pixels
    };
    sandbox.run(&format!("render {view} --envelope -g 2 --frames 3 --step 3 -o a.gif")).success();
    let plain: Vec<_> = (0..=8).map(|generation| still(format!("-g {generation}"))).collect();
    let (dead, frames) = (plain[0][0], gif(&sandbox.path("a.gif")));
    assert_eq!(frames.len(), 3);
    for ((frame, _), now) in frames.iter().zip([2, 5, 8]) {
        assert_eq!(frame.pixels, still(format!("--envelope -g {now}")));
        for (at, &pixel) in frame.pixels.iter().enumerate() {
            assert_eq!(pixel != dead, plain[..=now].iter().any(|earlier| earlier[at] != dead));
            assert_eq!(pixel == plain[0][1], plain[now][at] != dead);
        }
    }
}

#[test]
fn a_spaceship_with_a_trail_makes_no_loop() {
    let sandbox = Sandbox::new();
    for (pattern, frames) in [("glider", 100), ("blinker", 2)] {
        sandbox.run(&format!("render {pattern} --envelope --size 64 -o a.gif")).success();
        assert_eq!(gif(&sandbox.path("a.gif")).len(), frames);
    }
}
