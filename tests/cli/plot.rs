//! Charts, compared with known populations.

use std::fs;

use num_traits::ToPrimitive;
use quadlife::Universe;
use resvg::tiny_skia::Pixmap;

use crate::drawing::{Drawing, logarithm, plain};
use crate::limits::mosaic;
use crate::{Sandbox, common, json, noise};

fn sandbox_with(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::copy(common::pattern_path(name), sandbox.path(&format!("{name}.rle"))).unwrap();
    sandbox
}

#[test]
fn a_short_run_shows_every_generation() {
    let drawing = Drawing::of(&Sandbox::new(), "diehard.rle -g 140");
    let mut diehard = Universe::load(common::pattern_path("diehard")).unwrap();
    let curve = drawing.whole_curve();
    assert_eq!((curve.len(), curve[0], curve[129], curve[130]), (141, (0, 7), (129, 2), (130, 0)));
    for point in curve {
        assert_eq!(
            point,
            (diehard.generation().to_u64().unwrap(), diehard.population().to_u64().unwrap())
        );
        diehard.step().unwrap();
    }
    assert_eq!(drawing.texts("x-name"), ["Generation"]);
    assert_eq!(drawing.texts("y-name"), ["Population"]);
}

#[test]
fn thinning_keeps_the_peak_and_the_end() {
    let drawing = Drawing::of(&Sandbox::new(), "r-pentomino.rle -g 9000");
    let curve = drawing.whole_curve();
    assert!(curve.len() < 4000);
    assert_eq!(curve.iter().max_by_key(|point| point.1), Some(&(821, 319)));
    assert_eq!(curve.last(), Some(&(9000, 116)));
    assert!(drawing.texts("x-tick").contains(&"8,000".into()));
}

#[test]
fn a_gun_grows_by_a_sixth_out_to_a_googol() {
    let drawing = Drawing::of(&Sandbox::new(), "gosper-gun.rle -g 10^100 --log --samples 100");
    assert_eq!(drawing.texts("x-tick").last().unwrap(), "10¹⁰⁰");
    let curve = drawing.curve(logarithm);
    assert!((curve.last().unwrap().0 - 100.0).abs() < 0.01);
    let late: Vec<_> = curve.into_iter().filter(|point| point.0 > 5.0).collect();
    assert!(late.len() > 50);
    for (generation, population) in late {
        assert!((generation - population - 6f64.log10()).abs() < 0.01, "at 10^{generation}");
    }
}

#[test]
fn both_kinds_of_axis_go_beyond_a_double() {
    let sandbox = Sandbox::new();
    let log = Drawing::of(&sandbox, "gosper-gun.rle -g 6e400 --log --samples 4");
    let (generation, population) = *log.curve(logarithm).last().unwrap();
    assert!((generation - 400.778).abs() < 0.05 && (population - 400.0).abs() < 0.05);

    let linear = Drawing::of(&sandbox, "gosper-gun.rle -g 6e400 --samples 4");
    let curve = linear.curve(|label| 10f64.powf(logarithm(label) - 400.0));
    assert!(curve.len() > 2 && (curve.last().unwrap().0 - 6.0).abs() < 0.001);
    assert!(curve.iter().all(|point| (point.0 / 6.0 - point.1).abs() < 0.001), "{curve:?}");
}

#[test]
fn long_strides_do_not_hide_an_oscillation() {
    let sandbox = sandbox_with("pentadecathlon");
    sandbox.write("beacon.rle", "2o$2o$2b2o$2b2o!");
    for (file, range) in [("beacon.rle", (6, 8)), ("pentadecathlon.rle", (12, 40))] {
        let curve = Drawing::of(&sandbox, &format!("{file} -g 2^20 --samples 16")).whole_curve();
        for stride in 0..16 {
            let near = curve.iter().filter(|point| (point.0 + 1000) >> 16 == stride);
            let populations = near.map(|point| point.1);
            assert_eq!((populations.clone().min().unwrap(), populations.max().unwrap()), range);
        }
    }
}

#[test]
fn zero_has_a_place_on_logarithmic_axes() {
    let drawing = Drawing::of(&Sandbox::new(), "diehard.rle -g 1000 --log");
    let zero = |class: &str, axis: &str| {
        assert_eq!(drawing.texts(class)[..2], ["0", "1"]);
        drawing.each(class, |node| plain(node.attribute(axis).unwrap()))[0]
    };
    let places = drawing.places();
    assert_eq!(places[0].0, zero("x-tick", "x"));
    assert_eq!(places.last().unwrap().1, zero("y-tick", "y") - 5.0);
}

#[test]
fn a_late_start_is_labelled_truly() {
    let sandbox = Sandbox::new();
    sandbox.run("run glider.rle -g 1e6 -o late.rle").success();
    let curve = Drawing::of(&sandbox, "late.rle --to 1,000,100").whole_curve();
    assert_eq!((curve[0], curve[100]), ((1_000_000, 5), (1_000_100, 5)));
    let log = Drawing::of(&sandbox, "late.rle -g 100 --log");
    assert_eq!(log.texts("x-name"), ["Generations after 1,000,000"]);

    sandbox.write("later.rle", &format!("#CXRLE Gen=1{}\nx = 3, y = 1\n3o!", "0".repeat(400)));
    let later = Drawing::of(&sandbox, "later.rle -g 100");
    assert_eq!(later.texts("x-name"), ["Generations after 10⁴⁰⁰"]);
    assert_eq!(later.whole_curve()[100], (100, 3));
}

#[test]
fn odd_runs_stay_on_the_page_at_any_size() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.rle", "x = 0, y = 0\n!");
    sandbox.write("cell.rle", "o!");
    for run in ["empty.rle", "cell.rle", "glider.rle", "gosper-gun.rle"] {
        for goal in ["0", "1", "11", "1e9", "1e30"] {
            // The smallest chart is one of 560 by 350, reduced.
            for (options, width, height) in [
                ("--size 320x200", 560.0, 350.0),
                ("--log --size 320x200", 560.0, 350.0),
                ("--log", 1000.0, 600.0),
            ] {
                let case = format!("{run} -g {goal} --samples 3 {options}");
                let drawing = Drawing::of(&sandbox, &case);
                for (x, y) in drawing.places() {
                    assert!((40.0..width).contains(&x) && (40.0..height).contains(&y), "{case}");
                }
                for class in ["x-tick", "y-tick"] {
                    assert!(drawing.texts(class).len() >= 2, "{case}");
                }
            }
        }
    }
}

#[test]
fn the_name_stays_plain_text_on_one_line() {
    let sandbox = Sandbox::new();
    let title = |name: &str| {
        let mut command = sandbox.command("plot glider.rle -g 4 -o - --title");
        let svg = String::from_utf8(command.arg(name).output().unwrap().stdout).unwrap();
        Drawing(svg).texts("title").concat()
    };
    for name in ["</text><b a='1'>&amp; \"x\" ]]>", "Gödel Жизнь 生命"] {
        assert_eq!(title(name), name);
    }
    assert_eq!(title("a\u{1}b\u{ffff}\u{202e}c\r\n\td"), "abc d");
    for letter in ["W", "生"] {
        let cut = title(&letter.repeat(5000));
        assert!(cut.ends_with('…') && (30..50).contains(&cut.chars().count()), "{cut}");
    }
    sandbox.write("named.rle", "#N A <b> & c\n3o!");
    sandbox.write("nameless.rle", "3o!");
    assert_eq!(Drawing::of(&sandbox, "named.rle -g 1").texts("title"), ["A <b> & c"]);
    assert_eq!(Drawing::of(&sandbox, "nameless.rle -g 1").texts("title"), ["nameless.rle"]);
}

#[test]
fn a_png_shows_the_same_curve_and_has_lettering() {
    let sandbox = Sandbox::new();
    for (options, zoom, background) in [("", 1, 255), ("--theme dark --size 2000x1200", 2, 13)] {
        let run = format!("diehard.rle -g 140 {options}");
        assert_eq!(sandbox.json(&format!("plot {run} -o d.PNG"))["generation"], "140");
        let image = Pixmap::load_png(sandbox.path("d.PNG")).unwrap();
        assert_eq!((image.width(), image.height()), (1000 * zoom, 600 * zoom));
        let pixel = |x: u32, y: u32| image.pixel(x, y).unwrap();
        let is_curve = |x, y| pixel(x, y).blue().saturating_sub(pixel(x, y).red()) > 100;
        assert_eq!(pixel(0, 0).red(), background);

        let places = Drawing::of(&sandbox, &run).places();
        let scaled = |length: f64| (length * f64::from(zoom)) as u32;
        assert!(places.iter().all(|&(x, y)| is_curve(scaled(x), scaled(y))));
        let (x, y) = places[135];
        let mut column = (0..image.height()).filter(|&row| is_curve(scaled(x), row));
        assert!(column.all(|row| row.abs_diff(scaled(y)) <= 2 * zoom));

        let heading = (0..40 * zoom).flat_map(|y| (0..200 * zoom).map(move |x| (x, y)));
        assert!(
            heading.filter(|&(x, y)| pixel(x, y).red().abs_diff(background) > 128).count() > 100
        );
    }
}

#[test]
fn a_stop_draws_what_was_reached() {
    let sandbox = Sandbox::new();
    sandbox.write("noise.rle", &noise(100));
    // Under this rule it never settles.
    let outcome =
        sandbox.run("plot noise.rle --rule B2/S -g 1e9 --log --time-limit 1s -o n.svg --json");
    let summary = json(&outcome.failure(3, &["time limit"]).stdout);
    assert_eq!(summary["stopped"], "time_limit");
    let drawing = Drawing(sandbox.read("n.svg"));
    let subtitle = drawing.texts("subtitle").concat().replace(',', "");
    let [population, generation] =
        ["population", "generation"].map(|it| summary[it].as_str().unwrap());
    let expected = format!("Stopped early · {population} cells at generation {generation} ·");
    assert!(subtitle.starts_with(&expected), "{subtitle}");
    let drawn = drawing.curve(logarithm).last().unwrap().1;
    assert!((drawn - logarithm(population)).abs() < 0.001);
}

#[test]
fn the_memory_cap_leaves_a_chart_too() {
    let sandbox = Sandbox::new();
    sandbox.write("big.mc", &mosaic(256, 14));
    sandbox.run("plot big.mc -g 1000 --memory 32M -o m.svg").failure(4, &["--memory"]);
    assert!(Drawing(sandbox.read("m.svg")).texts("subtitle")[0].starts_with("Stopped early"));
}

#[test]
fn bad_requests_are_refused_and_leave_the_old_chart() {
    let sandbox = Sandbox::new();
    sandbox.write("old.svg", "3o!");
    for (arguments, code, phrase) in [
        ("glider.rle -g 1", 2, "--output"),
        ("glider.rle -g 1 -o chart.gif", 2, ".svg or .png"),
        ("glider.rle -g 1 -o old.svg --size 9x9", 2, "320"),
        ("glider.rle -g 1 -o old.svg --size 500x99999", 2, "4096"),
        ("glider.rle -g 1 -o old.svg --size big", 2, "1000x600"),
        ("glider.rle -g 1 -o old.svg --samples 0", 2, "at least 1"),
        ("glider.rle -g 1 -o old.svg --samples 1e6", 2, "100000"),
        ("glider.rle -g 1 -o old.svg --theme pink", 2, "light or dark"),
        ("glider.rle -g 1e50000 --log -o old.svg", 2, "too many generations"),
        ("old.svg -g 1 -o old.svg", 2, "is the input"),
        ("missing.rle -g 1 -o old.svg", 1, "missing.rle"),
        ("glider.rle -g 1 -o nowhere/chart.png", 1, "cannot write"),
    ] {
        assert_eq!(sandbox.run(&format!("plot {arguments}")).failure(code, &[phrase]).stdout, "");
        assert_eq!(sandbox.read("old.svg"), "3o!");
    }
}
