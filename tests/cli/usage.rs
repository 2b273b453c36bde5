//! Help, and command lines that are refused.

use crate::Sandbox;

#[test]
fn every_help_page_has_examples() {
    for command in ["", "run", "info", "convert"] {
        let help = Sandbox::new().run(&format!("{command} --help")).success();
        assert!(help.stdout.contains(&format!("Examples:\n  quadlife {command}")));
    }
}

#[test]
fn wrong_usage_exits_2_and_says_what_is_wrong() {
    let sandbox = Sandbox::new();
    for (arguments, phrase) in [
        ("", "Usage"),
        ("run glider.rle", "--generations"),
        ("run glider.rle -g 1 --to 2", "cannot be used with"),
        ("run glider.rle --to -5", "negative"),
        ("run glider.rle -g 1.25e1", "whole number"),
        ("run glider.rle -g 9^9^9", "100000 digits"),
        ("run glider.rle --to 1e999999999999", "100000 digits"),
        ("run glider.rle -g 1 --every 0", "at least 1"),
        ("run glider.rle -g 1 --every 1 -o -", "standard output"),
        ("run glider.rle -g 1 --format mc", "-o"),
        ("run glider.rle -g 1 -o out.xyz", "--format"),
        ("run glider.rle -g 1 --kernel sse9", "portable"),
        ("run glider.rle -g 1 --rule NoSuchRule", "NoSuchRule"),
        ("run glider.rle -g 1 --memory 31M", "32M"),
        ("info glider.rle --memory 512", "32M"),
        ("convert glider.rle a.rle --memory lots", "512M"),
        ("run glider.rle -g 1 --time-limit -1s", "90s"),
        ("run glider.rle -g 1 --checkpoint-every 1m", "-o"),
        ("run glider.rle -g 1 --checkpoint-every 1m -o -", "file"),
        ("run missing.rle -g 1 --checkpoint-every 1m -o a.cells", "no generation"),
        ("run glider.rle -g 1 --checkpoint-every 1m -o a.mc --format life106", "life106"),
        ("convert glider.rle", "OUT"),
        ("convert glider.rle a.rle -o b.rle", "cannot be used with"),
    ] {
        assert_eq!(sandbox.run(arguments).failure(2, &[phrase]).stdout, "");
    }
}

#[test]
fn to_counts_from_generation_zero_and_cannot_go_back() {
    let sandbox = Sandbox::new();
    sandbox.run("run glider.rle -g 1,000 -o later.rle").success();
    assert_eq!(sandbox.json("run later.rle -g 2^10")["generation"], "2024");
    assert_eq!(sandbox.json("run later.rle --to 2^10")["generation"], "1024");
    assert_eq!(sandbox.json("run later.rle --to 1e3")["generation"], "1000");
    sandbox.run("run later.rle --to 999").failure(2, &["999", "1,000"]);
}
