//! Reading and writing patterns, and what is left behind when that fails.

use std::fs;

use quadlife::Universe;

use crate::{Sandbox, assert_same_state, common, json};

#[test]
fn a_saved_run_carries_on_like_an_unbroken_one() {
    let sandbox = Sandbox::new();
    let unbroken = sandbox.json("run r-pentomino.rle -g 1103");
    for out in ["out.rle", "out.mc", "out.rle.gz", "out.mc.gz"] {
        sandbox.run(&format!("run r-pentomino.rle -g 500 -o {out}")).success();
        sandbox.run(&format!("run {out} --to 1103 -o {out}")).success();
        let bytes = fs::read(sandbox.path(out)).unwrap();
        assert_eq!(bytes.starts_with(b"\x1f\x8b"), out.ends_with(".gz"));
        let resumed = json(&sandbox.pipe(bytes, "info - --json").success().stdout);
        assert_same_state(&resumed, &unbroken);
    }
}

#[test]
fn convert_takes_its_output_either_way() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("convert gosper-gun.rle a.mc").success().stdout, "");
    assert_eq!(sandbox.json("convert gosper-gun.rle -o b.rle --format mc")["population"], "36");
    let printed = sandbox.run("convert gosper-gun.rle - --format mc").success().stdout;
    assert!(printed.starts_with("[M2]"));
    assert_eq!(sandbox.read("a.mc"), printed);
    assert_eq!(sandbox.read("b.rle"), printed);
}

#[test]
fn a_pattern_on_standard_output_moves_the_summary_aside() {
    let outcome = Sandbox::new().pipe(common::GLIDER, "run - -g 4 -o - --json").success();
    assert!(outcome.stdout.starts_with("#CXRLE Pos=1,1 Gen=4\n"), "{outcome:?}");
    assert!(outcome.stdout.ends_with("\nbo$2bo$3o!\n"), "{outcome:?}");
    assert_eq!(json(&outcome.stderr)["generation"], "4");
}

#[test]
fn warnings_go_to_standard_error() {
    let outcome = Sandbox::new().run("run glider.rle -g 2^40 -o far.rle --json").success();
    assert!(outcome.stderr.starts_with("warning: "), "{outcome:?}");
    assert_eq!(json(&outcome.stdout)["population"], "5");
}

#[test]
fn an_apgcode_stands_for_a_file_unless_there_is_one() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("run xq4_153 -g 400")["population"], "5");
    sandbox.write("xq4_153", "3o!");
    assert_eq!(sandbox.json("info xq4_153")["population"], "3");
    for (code, cause) in [
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "no cells"),
        ("zz_LINEAR", "no cells"),
        ("ov_s1234", "no cells"),
        ("xs4_33_11", "multistate"),
        ("xs4_33.rle", "os error 2"),
    ] {
        sandbox.run(&format!("info {code}")).failure(1, &[cause]);
    }
}

#[test]
fn a_simple_format_says_what_it_cannot_hold() {
    let sandbox = Sandbox::new();
    let run = |out| sandbox.run(&format!("run glider.rle -g 4 --rule HighLife -o {out}"));
    run("a.cells").failure(0, &["rule in plaintext", "position 1,1", "generation 4"]);
    assert_eq!(sandbox.read("a.cells"), "!Rule: B36/S23\n.O\n..O\nOOO\n");
    assert!(!run("a.lif").failure(0, &["generation"]).stderr.contains("position"));
    assert_eq!(sandbox.read("a.lif"), "#Life 1.06\n#R B36/S23\n2 1\n3 2\n1 3\n2 3\n3 3\n");
}

#[cfg(unix)]
#[test]
fn an_input_that_was_read_in_part_is_not_overwritten() {
    for text in
        ["x = 3, y = 1, rule = LifeSuper:P1,1\nABG!", "x = 9, y = 1, rule = B3/S23:P4,4\n9o!"]
    {
        let sandbox = Sandbox::new();
        sandbox.write("in.rle", text);
        fs::hard_link(sandbox.path("in.rle"), sandbox.path("hard.rle")).unwrap();
        for link in ["soft.mc", "big.rle.mc.gz"] {
            std::os::unix::fs::symlink("in.rle", sandbox.path(link)).unwrap();
        }
        for arguments in [
            "convert in.rle ./in.rle",
            "convert in.rle hard.rle",
            "convert in.rle big.rle",
            "run soft.mc -g 1 -o in.rle",
            "run in.rle -g 1 -o soft.mc --checkpoint-every 1s",
            "convert - in.rle < in.rle",
        ] {
            sandbox.run_after("true", arguments).failure(2, &["warning: ", "is the input"]);
            assert_eq!(sandbox.read("in.rle"), text);
        }
        sandbox.run("convert in.rle glider.rle").failure(0, &["warning: "]);
    }
    let sandbox = Sandbox::new();
    sandbox.write("in.rle", "x = 3, y = 1, rule = LifeHistory\n3A!");
    assert_eq!(sandbox.run("convert in.rle in.rle").success().stderr, "");
}

#[test]
fn a_bad_file_gets_one_line_and_leaves_the_output_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.rle", "x = 3, y = 3\nbo$\n2b?$3o!");
    sandbox.write("out.rle", "precious");
    for (file, cause) in [("bad.rle", "3"), ("missing.rle", "os error 2")] {
        let outcome =
            sandbox.run(&format!("run {file} -g 1 -o out.rle")).failure(1, &[file, cause]);
        assert_eq!(outcome.stderr.lines().count(), 1);
        assert_eq!(outcome.stdout, "");
    }
    sandbox.pipe("", "run - -g 1 -o out.rle").failure(1, &["standard input"]);
    assert_eq!(sandbox.read("out.rle"), "precious");
}

#[test]
fn a_run_that_is_refused_leaves_the_output_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("out.mc", "precious");
    let far = format!("run glider.rle -g 1e{} -o out.mc", quadlife::MAX_DIGITS - 1);
    sandbox.run(&far).failure(2, &["levels"]);
    assert_eq!(sandbox.read("out.mc"), "precious");
}

#[test]
fn the_output_is_checked_before_the_run_starts() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("folder.rle")).unwrap();
    for out in ["missing/out.rle", "folder.rle"] {
        let outcome = sandbox.run(&format!("run glider.rle -g 2 --every 1 -o {out}"));
        assert_eq!(outcome.failure(1, &[out]).stdout, "");
    }
}

#[test]
fn a_result_too_large_for_rle_is_kept_as_macrocell() {
    let sandbox = Sandbox::new();
    sandbox.write("field.mc", &common::field_of_blocks(52));
    sandbox.write("out.rle", "precious");
    let field = Universe::load(sandbox.path("field.mc")).unwrap();

    for out in ["out.cells", "out.lif"] {
        sandbox.run(&format!("convert field.mc {out}")).failure(1, &["too large"]);
        assert!(!sandbox.path(out).exists());
        assert_eq!(Universe::load(sandbox.path(&format!("{out}.mc.gz"))).unwrap(), field);
    }
    sandbox.run("convert field.mc out.rle").failure(1, &["out.rle.mc.gz"]);
    assert_eq!(sandbox.read("out.rle"), "precious");
    assert_eq!(Universe::load(sandbox.path("out.rle.mc.gz")).unwrap(), field);

    let printed = sandbox.run("run field.mc -g 0 -o -").failure(1, &["macrocell"]);
    assert_eq!(printed.stdout.parse::<Universe>().unwrap(), field);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_a_failure() {
    for arguments in [
        "run glider.rle -g 1",
        "run glider.rle -g 1 -o -",
        "run glider.rle -g 1 --every 1",
        "info glider.rle",
        "convert glider.rle -",
        "--help",
    ] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let sandbox = Sandbox::new();
        let output = sandbox.command(arguments).stdout(full).output();
        crate::Outcome::from(output.unwrap()).failure(1, &["No space left"]);
    }
}

#[cfg(unix)]
#[test]
fn a_save_that_fails_midway_exits_1_and_keeps_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("out.rle", "precious");
    sandbox.write("noise.rle", &crate::noise(128));
    let file_count = || fs::read_dir(sandbox.path("")).unwrap().count();
    let before = file_count();
    for command in ["run noise.rle -g 1", "run noise.rle -g 1 --time-limit 0s", "convert noise.rle"]
    {
        let outcome = sandbox.run_after("ulimit -f 1", &format!("{command} -o out.rle"));
        outcome.failure(1, &["out.rle", "too large"]);
    }
    assert_eq!(sandbox.read("out.rle"), "precious");
    assert_eq!(file_count(), before);
}

#[test]
fn a_closed_pipe_ends_any_command_quietly() {
    for arguments in ["run glider.rle -g 1", "info glider.rle", "convert glider.rle -"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let sandbox = Sandbox::new();
        let output = sandbox.command(arguments).stdout(writer).output();
        assert_eq!(crate::Outcome::from(output.unwrap()).failure(141, &[]).stderr, "");
    }
}
