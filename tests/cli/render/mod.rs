//! Pictures, decoded and compared with the cells.

pub mod decoded;
mod history;

use std::collections::BTreeSet;

use quadlife::{Rect, Universe};
use serde_json::Value;

use self::decoded::Image;
use crate::{Sandbox, common, json, noise};

const WHITE: [u8; 3] = [255; 3];

fn number(picture: &Value, key: &str) -> usize {
    picture[key].as_u64().unwrap() as usize
}

fn corner(picture: &Value) -> [i64; 2] {
    ["x", "y"].map(|key| picture["area"][key].as_str().unwrap().parse().unwrap())
}

fn draw(sandbox: &Sandbox, arguments: &str) -> (Image, Value) {
    let summary = sandbox.json(&format!("render {arguments} -o out.png"));
    (decoded::png(&sandbox.path("out.png")), summary["picture"].clone())
}

fn film(sandbox: &Sandbox, arguments: &str) -> (Vec<(Image, u16)>, Value) {
    let summary = sandbox.json(&format!("render {arguments} -o out.gif"));
    (decoded::gif(&sandbox.path("out.gif")), summary["picture"].clone())
}

/// Checks every pixel of an image that begins on a cell's corner, and that no cell is left out.
#[track_caller]
fn assert_shows(image: &Image, picture: &Value, universe: &Universe) {
    let (side, [left, top]) = (number(picture, "cell_size"), corner(picture));
    let cells: BTreeSet<_> = universe.live_cells().collect();
    let body = if side >= 5 { side - 1 } else { side };
    for (x, y) in (0..image.height).flat_map(|y| (0..image.width).map(move |x| (x, y))) {
        let alive = cells.contains(&(left + (x / side) as i64, top + (y / side) as i64));
        assert_eq!(image.is_dark(x, y), alive && x % side < body && y % side < body, "{x},{y}");
    }
    assert_eq!(image.dark_pixels(), cells.len() * body * body);
}

#[test]
fn every_pixel_matches_its_cell() {
    let sandbox = Sandbox::new();
    let mut universe = common::pattern("r-pentomino");
    universe.advance(150).unwrap();
    for options in ["", "--size 300", "--cell-size 1", "--cell-size 5", "--region -70,-61,150,99"] {
        let (image, picture) = draw(&sandbox, &format!("r-pentomino.rle --to 150 {options}"));
        assert_shows(&image, &picture, &universe);
    }
}

#[test]
fn sizes_themes_and_edges_are_as_asked() {
    let sandbox = Sandbox::new();
    let (image, _) = draw(&sandbox, "glider.rle --size 301x200 --theme dark");
    assert_eq!((image.width, image.height), (301, 200));
    assert!(image.is_dark(0, 100));
    let (image, _) = draw(&sandbox, "glider.rle -g 4e30 --region 1e30,1e30,3,4 --cell-size 2");
    assert_eq!((image.width, image.height, image.dark_pixels()), (6, 8, 20));
    let (image, _) = draw(&sandbox, "glider.rle --rule B3/S23:T30,20 --cell-size 1");
    assert_eq!(image.pixels.iter().filter(|&&it| it != image.at(0, 0)).count(), 30 * 20);
    assert_eq!(draw(&sandbox, "diehard.rle -g 130").0.dark_pixels(), 0);
    sandbox.write("line.rle", "100000o!");
    let (image, _) = draw(&sandbox, "line.rle");
    assert!((700..=1400).contains(&image.width) && image.height * 5 > image.width);
}

#[test]
fn zoomed_out_every_cell_shows_and_lone_ones_are_dots() {
    let sandbox = Sandbox::new();
    let mut universe = common::pattern("r-pentomino");
    universe.advance(100_000).unwrap();
    let (image, picture) = draw(&sandbox, "r-pentomino.rle -g 100000 --size 200");
    let (zoom, [left, top]) = (number(&picture, "zoom"), corner(&picture));
    let pixel = |(x, y): (i64, i64)| (((x - left) >> zoom) as usize, ((y - top) >> zoom) as usize);
    let lit: BTreeSet<_> = universe.live_cells().map(pixel).collect();
    for (x, y) in (0..image.height).flat_map(|y| (0..image.width).map(move |x| (x, y))) {
        let is_near = lit.iter().any(|it| it.0.abs_diff(x) <= 2 && it.1.abs_diff(y) <= 2);
        assert!(is_near || image.at(x, y) == WHITE, "{x},{y}");
    }
    assert!(lit.iter().all(|&(x, y)| image.at(x, y) != WHITE));
    let &(x, y) = lit.first().unwrap();
    assert!(image.is_dark(x, y) && image.at(x - 1, y) != WHITE);

    let options = "r-pentomino.rle -g 100000 --size 200 --no-dots";
    let frame = film(&sandbox, &format!("{options} --frames 1")).0.remove(0).0;
    for image in [draw(&sandbox, options).0, frame] {
        let pixels = (0..image.height).flat_map(|y| (0..image.width).map(move |x| (x, y)));
        assert_eq!(BTreeSet::from_iter(pixels.filter(|&(x, y)| image.at(x, y) != WHITE)), lit);
    }
}

#[test]
fn frames_hold_the_whole_motion() {
    let sandbox = Sandbox::new();
    let (frames, picture) =
        film(&sandbox, "r-pentomino.rle --frames 12 --step 9 --fps 30 --size 250");
    let mut universe = common::pattern("r-pentomino");
    for (image, _) in &frames {
        assert_shows(image, &picture, &universe);
        universe.advance(9).unwrap();
    }
    assert_eq!((frames.len(), frames.iter().map(|it| it.1).sum()), (12, 40u16));
}

#[test]
fn periodic_patterns_loop_seamlessly() {
    let sandbox = Sandbox::new();
    for (pattern, length) in [
        ("xp2_7", 2),
        ("xs4_33", 1),
        ("glider.rle", 4),
        ("xq4_6frc --step 3", 4),
        ("glider.rle --rule B3/S23:T8,8", 32),
    ] {
        let (once, _) = film(&sandbox, &format!("{pattern} --size 150"));
        let (more, _) =
            film(&sandbox, &format!("{pattern} --size 150 --follow --frames {}", length + 1));
        assert_eq!(once.len(), length, "{pattern}");
        assert!(once.iter().zip(&more).all(|(a, b)| a.0.pixels == b.0.pixels), "{pattern}");
        assert!(more[length].0.pixels == once[0].0.pixels, "{pattern}");
    }
}

#[test]
fn a_gun_loops_with_its_stream_already_out_of_the_window() {
    let sandbox = Sandbox::new();
    for (name, options, length, step) in [
        ("gosper-gun", "", 30, 1),
        ("simkin-gun", "", 120, 1),
        ("gosper-gun", "--step 4 --size 300x100", 15, 4),
        ("gosper-gun", "--region 200,186,30,30", 30, 1),
    ] {
        let (frames, picture) = film(&sandbox, &format!("{name} --cell-size 1 {options}"));
        assert_eq!(frames.len(), length, "{name} {options}");
        let ([left, top], first) = (corner(&picture), &frames[0].0);
        let window = Rect::new(left, top, first.width, first.height);
        let mut universe = common::pattern(name);
        if options.is_empty() {
            assert!(universe.pattern().crop(&window).unwrap().same_cells(universe.pattern()));
        }
        universe.advance(120_000).unwrap();
        for (image, _) in frames.iter().chain(&frames[..1]) {
            assert!(image.dark_pixels() > 0);
            assert_shows(image, &picture, &universe.pattern().crop(&window).unwrap().into());
            universe.advance(step).unwrap();
        }
    }
}

#[test]
fn growth_that_is_no_gun_starts_at_once_and_gets_the_usual_frames() {
    let sandbox = Sandbox::new();
    for name in ["max", "block-layer", "acorn"] {
        let (frames, picture) = film(&sandbox, &format!("{name} --cell-size 1"));
        assert_eq!(frames.len(), 100, "{name}");
        assert_shows(&frames[0].0, &picture, &common::pattern(name));
    }
}

#[test]
fn refusals_come_before_the_work_and_stops_keep_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("noise.rle", &noise(300));
    sandbox.write("old.gif", "old");
    for (options, code, phrase) in [
        ("-g 1e30 --size 60000x60000", 2, "too large"),
        ("-g 1e30 --cell-size 1000", 2, "too large"),
        ("-g 1e30 --region 0,0,1e40,1 --cell-size 1", 2, "too large"),
        ("-g 1e30 --frames 1e6", 2, "too large"),
        ("-g 1e30 --size 5000x5000 --memory 32M", 2, "memory cap"),
        ("-g 1e30 --fps nan", 2, "frames a second"),
        ("--format png --follow", 2, "--follow"),
        ("--frames 10000 --step 99 --time-limit 0.05s", 3, "was not written"),
    ] {
        sandbox.run(&format!("render noise.rle -o old.gif {options}")).failure(code, &[phrase]);
        assert_eq!(sandbox.read("old.gif"), "old");
    }
    sandbox.run("render noise.rle -g 1e30 -o no/such.png").failure(1, &["cannot write"]);
    sandbox.run("render noise.rle -o out.jpg").failure(2, &[".png or .gif"]);
    sandbox.run("render noise.rle -o noise.rle --format png").failure(2, &["is the input"]);
}

#[test]
fn standard_output_gets_the_same_bytes() {
    let sandbox = Sandbox::new();
    draw(&sandbox, "glider.rle");
    let output = sandbox.command("render glider.rle -o - --json").output().unwrap();
    assert_eq!(output.stdout, std::fs::read(sandbox.path("out.png")).unwrap());
    assert_eq!(json(&String::from_utf8(output.stderr).unwrap())["population"], "5");
}
