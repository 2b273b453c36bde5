//! `convert` with `--crop`, `--flip`, `--rotate` and `--translate`.

use quadlife::Universe;

use crate::Sandbox;

#[test]
fn changes_apply_in_a_fixed_order() {
    let sandbox = Sandbox::new();
    sandbox.write("two.rle", "o$3bo!");
    for (options, cells) in [
        ("--flip x", &[(0, 0), (-3, 1)][..]),
        ("--flip y", &[(0, 0), (3, -1)]),
        ("--rotate cw", &[(0, 0), (-1, 3)]),
        ("--rotate ccw", &[(0, 0), (1, -3)]),
        ("--rotate 180", &[(0, 0), (-3, -1)]),
        ("--translate -5,-5", &[(-5, -5), (-2, -4)]),
        ("--translate=+1e3,-2^2", &[(1000, -4), (1003, -3)]),
        ("--crop -2^70,-1,2^71,2", &[(0, 0)]),
        ("--crop 9,9,1,1", &[]),
        ("--translate 10,20 --rotate cw --flip x --crop 1,0,9,9", &[(9, 17)]),
    ] {
        let written = sandbox.run(&format!("convert two.rle - {options}")).success().stdout;
        let expected = Universe::from_iter(cells.iter().copied());
        assert_eq!(written.parse::<Universe>().unwrap(), expected, "{options}");
    }
}

#[test]
fn bad_numbers_are_usage_errors() {
    let sandbox = Sandbox::new();
    for (options, phrase) in [
        ("--translate 5", "expected DX,DY"),
        ("--translate 1,000", "1_000"),
        ("--translate --5,0", "DX must be a whole number"),
        ("--translate 0,1.5", "DY must be a whole number"),
        ("--translate 0,-9^9^9", "digits"),
        ("--translate 2^100000,0", "tree levels"),
        ("--crop 0,0,5", "expected X,Y,W,H"),
        ("--crop 0,0,0,5", "W: it must be at least 1"),
        ("--crop 0,0,5,-5", "H: it cannot be negative"),
        ("--rotate 90", "ccw"),
    ] {
        sandbox.run(&format!("convert glider.rle out.mc {options}")).failure(2, &[phrase]);
        assert!(!sandbox.path("out.mc").exists());
    }
}

#[test]
fn cells_pushed_off_a_grid_are_reported_and_the_input_is_kept() {
    let sandbox = Sandbox::new();
    let full = "x = 4, y = 1, rule = B3/S23:P4,1\n4o!";
    sandbox.write("full.rle", full);
    sandbox.run("convert full.rle out.rle --translate 3,0").failure(0, &["left out 3", "P4,1"]);
    assert_eq!(sandbox.json("info out.rle")["population"], "1");
    sandbox.run("convert full.rle full.rle --flip x").failure(2, &["left out 1", "is the input"]);
    assert_eq!(sandbox.read("full.rle"), full);

    let outcome = sandbox.run("convert full.rle out.rle --flip x --translate -1,0").success();
    assert_eq!(outcome.stderr, "");
    assert_eq!(sandbox.run("diff full.rle out.rle").success().stderr, "");
}

#[test]
fn every_option_takes_every_name_of_an_orientation() {
    let sandbox = Sandbox::new();
    for names in [["flip-x", "x", "flip_x"], ["ccw", "rot90", "rccw"]] {
        let turned = |option, name| sandbox.run(&format!("convert acorn - --{option} {name}"));
        let expected = turned("rotate", names[0]).success().stdout;
        assert_ne!(expected, sandbox.run("convert acorn -").stdout);
        for (option, name) in ["flip", "rotate"].into_iter().flat_map(|it| names.map(|n| (it, n))) {
            assert_eq!(turned(option, name).stdout, expected, "{option} {name}");
        }
    }
}
