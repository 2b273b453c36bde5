//! `compose` and `metafy` on the real binary.

use std::fs;
use std::path::Path;
use std::process::Command;

use quadlife::Pattern;
use serde_json::Value;
use tempfile::tempdir;

fn parsed(text: &str) -> Pattern {
    text.parse().unwrap()
}

/// Runs a command that must exit with `code`, and returns its standard output and error.
fn run(folder: &Path, arguments: &str, code: i32) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_quadlife"));
    let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(output.status.code(), Some(code), "{arguments}: {stderr}");
    (stdout, stderr)
}

#[test]
fn objects_and_then_compose_give_back_the_same_cells() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    for (start, rule) in [
        ("acorn -g 5206", "B3/S23"),
        ("acorn -g 777", "B3/S23"),
        ("gosper-gun -g 1001", "B3/S23"),
        ("glider -g 1e40", "B3/S23"),
        ("acorn -g 300", "B3/S23:T40,40"),
        ("rabbits -g 90", "B36/S23"),
        ("gosper-gun -g 20", "B2/S34H"),
        ("gosper-gun -g 7", "B026/S1"),
    ] {
        run(folder, &format!("run {start} --rule {rule} -o before.mc"), 0);
        let (list, _) = run(folder, "objects before.mc", 0);
        fs::write(folder.join("parts.csv"), &list).unwrap();
        let (json, warnings) =
            run(folder, &format!("compose parts.csv --rule {rule} -o after.mc --json"), 0);
        let [before, after] =
            ["before.mc", "after.mc"].map(|it| Pattern::load(folder.join(it)).unwrap());
        assert_eq!(after, before, "{start} {rule}");
        assert!(!warnings.contains("overlaps"), "{warnings}");
        let json: Value = serde_json::from_str(&json).unwrap();
        assert_eq!(json["parts"], (list.lines().count() - 1).to_string());
    }
}

#[test]
fn files_are_found_beside_the_list_and_trouble_is_told() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir(folder.join("gun")).unwrap();
    for (name, text) in [
        ("block", "5o!"),
        ("gun/line.rle", "3o!"),
        ("gun/parts.csv", "object,x,y\nline.rle,3,0\nblock,0,0"),
        ("gun/bad.csv", "object,x,y\n\nblock,0,zero"),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    let (cells, warnings) = run(folder, "compose gun/parts.csv --rule B3/S23:P10,10 -o -", 0);
    assert!(parsed(&cells).same_cells(&parsed("2ob2o$2o!")), "{cells}");
    assert!(warnings.contains("1 live cell lies outside"), "{warnings}");
    assert!(run(folder, "compose gun/bad.csv -o out.rle", 1).1.contains("bad.csv: line 3: y "));
    assert!(run(folder, "compose none.csv -o out.rle", 1).1.contains("none.csv: cannot read"));
    assert!(!folder.join("out.rle").exists());
}

#[test]
fn metafy_writes_the_units() {
    let folder = tempdir().unwrap();
    let command = "metafy o! --off o! --on 2o! --pitch 3 --border 1 -o out.rle --json";
    let json: Value = serde_json::from_str(&run(folder.path(), command, 0).0).unwrap();
    assert_eq!(json["population"], "10");
    let expected = parsed("o2bo2bo3$o2b2obo3$o2bo2bo!").translate(-3, -3).unwrap();
    assert_eq!(Pattern::load(folder.path().join("out.rle")).unwrap(), expected);
}
