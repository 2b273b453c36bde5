//! What `run` and `info` print.

use quadlife::Kernel;
use serde_json::{Value, json};

use crate::common::{self, GLIDER, naive};
use crate::{Outcome, Sandbox};

#[test]
fn the_json_summary_has_exactly_the_documented_keys() {
    let mut summary = Sandbox::new().json("run r-pentomino.rle -g 1103");
    let stats = summary["stats"].take();
    let cells = naive::advance(&common::cells_of(&common::pattern("r-pentomino")), 1103);
    let [x, y, ..] = naive::bounding_box(&cells).unwrap().map(|n| n.to_string());
    let expected = json!({
        "rule": "B3/S23", "generation": "1103", "population": "116",
        "bounding_box": {"x": x, "y": y, "width": "501", "height": "525"},
        "digest": naive::digest(&cells), "stopped": null, "stats": null,
    });
    assert_eq!(summary, expected);

    let keys: Vec<_> = stats.as_object().unwrap().keys().collect();
    assert_eq!(
        keys,
        [
            "collections",
            "kernel",
            "methods",
            "parallel_seconds",
            "peak_memory_bytes",
            "seconds",
            "threads"
        ]
    );
    assert!(stats["seconds"].is_f64() && stats["collections"].is_u64());
    assert!(stats["threads"].as_u64() >= Some(1));
    assert_eq!(stats["peak_memory_bytes"].is_u64(), cfg!(target_os = "linux"));
}

#[test]
fn an_empty_pattern_has_no_bounding_box() {
    let summary = Sandbox::new().json("run diehard.rle -g 130");
    assert_eq!(summary["population"], "0");
    assert_eq!(summary.get("bounding_box"), Some(&Value::Null));
}

#[test]
fn the_plain_summary_groups_digits() {
    let outcome = Sandbox::new().pipe("3o$o$bo!", "run - -g 4e6").success();
    for fact in ["B3/S23", "4,000,000", "3 by 3", "x = -1,000,000"] {
        assert!(outcome.stdout.contains(fact), "{outcome:?}");
    }
    assert_eq!(outcome.stderr, "");
}

#[test]
fn huge_numbers_are_printed_in_full() {
    let summary = Sandbox::new().json("run glider.rle -g 10^1000");
    assert_eq!(summary["generation"], format!("1{}", "0".repeat(1000)));
    assert_eq!(summary["bounding_box"]["x"], format!("25{}", "0".repeat(998)));
}

#[test]
fn the_kernel_can_be_forced_by_option_or_environment() {
    let sandbox = Sandbox::new();
    for kernel in Kernel::available().iter().map(Kernel::to_string) {
        let by_option = sandbox.json(&format!("run glider.rle -g 9 --kernel {kernel}"));
        assert_eq!(by_option["stats"]["kernel"], kernel);

        let mut command = sandbox.command("run glider.rle -g 9 --json");
        let outcome = Outcome::from(command.env("QUADLIFE_KERNEL", &kernel).output().unwrap());
        assert_eq!(crate::json(&outcome.stdout)["stats"]["kernel"], kernel);
    }
}

#[test]
fn the_rule_option_replaces_the_files() {
    let sandbox = Sandbox::new();
    sandbox.write("other.rle", &format!("x = 3, y = 3, rule = NoSuchRule\n{GLIDER}"));
    sandbox.run("run other.rle -g 4").failure(1, &["other.rle", "NoSuchRule"]);
    let summary = sandbox.json("run other.rle -g 4 --rule b3/s23");
    assert_eq!([&summary["rule"], &summary["population"]], ["B3/S23", "5"]);
}

#[test]
fn info_shows_the_name_author_and_comments() {
    let sandbox = Sandbox::new();
    let header = "#N Glider\n#O Richard K. Guy\n#C Found in 1969.\n#C Moves at c/4.\nx = 3, y = 3";
    sandbox.write("named.rle", &format!("{header}\n{GLIDER}"));
    let plain = sandbox.run("info named.rle").success().stdout;
    for fact in ["Glider", "Richard K. Guy", "Found in 1969.", "Moves at c/4."] {
        assert!(plain.contains(fact), "{plain}");
    }
    let summary = sandbox.json("info named.rle");
    assert_eq!([&summary["name"], &summary["author"]], ["Glider", "Richard K. Guy"]);
    assert_eq!(summary["comments"], json!(["Found in 1969.", "Moves at c/4."]));
    assert_eq!([&summary["generation"], &summary["population"]], ["0", "5"]);
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    const TEXT: &str = "a\x1b]0;b\x07c\u{9b}d\u{202e}e";
    let sandbox = Sandbox::new();
    sandbox.write("odd.rle", &format!("#N {TEXT}\n#O {TEXT}\n#C {TEXT}\nx = 3, y = 3\n{GLIDER}"));
    for arguments in [
        "info odd.rle".into(),
        "info odd.rle --json".into(),
        format!("info {TEXT}.rle"),
        format!("convert odd.rle {TEXT}/out.rle"),
        format!("run odd.rle -g {TEXT}"),
    ] {
        let outcome = sandbox.run(&arguments);
        let shown = outcome.stdout + &outcome.stderr;
        assert!(!shown.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{shown:?}");
        assert!(shown.contains("202e"), "{shown:?}");
    }
    assert_eq!(sandbox.json("info odd.rle")["name"], TEXT);
}
