//! Files that releases have saved must open, whole, in every later one.
//!
//! Each folder holds one version of the formats. Its files are never changed or saved again, and
//! `expected.jsonl` has what the release that saved them read from each pattern.

use std::fs;
use std::path::Path;

use quadlife::{Census, Loader, Settings, Universe};
use serde_json::{Value, json};

#[test]
fn every_released_file_opens_whole() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
    let expected = fs::read_to_string(root.join("expected.jsonl")).unwrap();
    for line in expected.lines() {
        let expected: Value = serde_json::from_str(line).unwrap();
        let file = expected["file"].as_str().unwrap();
        let loaded = Loader::new().load(root.join(file)).unwrap();
        assert!(loaded.warnings.is_empty(), "{file}: {:?}", loaded.warnings);
        let (universe, metadata) = (&loaded.universe, loaded.universe.metadata());
        let bounding_box = universe.bounding_box().map(|it| {
            json!({
                "x": it.x.to_string(),
                "y": it.y.to_string(),
                "width": it.width.to_string(),
                "height": it.height.to_string(),
            })
        });
        let found = json!({
            "file": file,
            "name": metadata.name,
            "author": metadata.author,
            "comments": metadata.comments,
            "rule": universe.rule().to_string(),
            "generation": universe.generation().to_string(),
            "population": universe.population().to_string(),
            "bounding_box": bounding_box,
            "digest": universe.digest().to_string(),
        });
        assert_eq!(found, expected);
    }
    let folders = fs::read_dir(&root)
        .unwrap()
        .map(Result::unwrap)
        .filter(|it| it.file_name().to_string_lossy().starts_with("version-"))
        .map(|it| fs::read_dir(it.path()).unwrap());
    assert_eq!(folders.flatten().count(), expected.lines().count(), "a file has no line");
}

#[test]
fn a_released_haul_and_parts_list_open_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/hauls-and-parts-1");
    let census = Census::load(folder.join("haul.txt"), &Settings::new()).unwrap();
    let mut expected = Census::new(Default::default(), Default::default(), "k_small").unwrap();
    for soups in [0..100, 200..300] {
        expected.search(soups, &Settings::new(), |_, _| {}).unwrap();
    }
    assert_eq!(census, expected);

    let mut parts = Universe::new();
    parts.compose(fs::File::open(folder.join("parts.csv")).unwrap(), &folder, |_| {}).unwrap();
    let mut pentomino: Universe = "b2o$2o$bo!".parse().unwrap();
    pentomino.advance(1000).unwrap();
    assert_eq!(parts.digest(), pentomino.digest());
}

/// `later` has what the release made of each file in three more generations.
#[test]
fn every_released_history_opens_whole_and_runs_as_it_did() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/history-1");
    for name in ["life.rle", "life.mc", "b0-torus.rle", "wolfram.mc.gz", "hexagonal.mc"] {
        let (mut universe, mut text) = (Universe::load(folder.join(name)).unwrap(), Vec::new());
        universe.advance(3).unwrap();
        universe.write(&mut text, quadlife::Format::Rle).unwrap();
        let expected = fs::read_to_string(folder.join(format!("later/{name}.rle"))).unwrap();
        assert_eq!(String::from_utf8(text).unwrap(), expected, "{name}");
    }
}
