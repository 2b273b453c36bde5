//! Files that releases have saved must open, whole, in every later one.
//!
//! Each folder holds one version of the formats. Its files are never changed or saved again, and
//! `expected.jsonl` has what the release that saved them read from each.

use std::fs;
use std::path::Path;

use quadlife::Loader;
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
    let folders =
        fs::read_dir(&root).unwrap().filter_map(|it| fs::read_dir(it.unwrap().path()).ok());
    assert_eq!(folders.flatten().count(), expected.lines().count(), "a file has no line");
}
