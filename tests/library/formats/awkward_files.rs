//! The files in `tests/inputs`, against the answers in its `expected.tsv`. Those come from a naive
//! simulator, or from bgolly for dblife.

use std::path::{Path, PathBuf};

use super::*;

fn input(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs").join(name)
}

fn rows(outcome: &str) -> Vec<Vec<&'static str>> {
    let rows: Vec<Vec<_>> = include_str!("../../inputs/expected.tsv")
        .lines()
        .map(|line| line.split('\t').collect::<Vec<_>>())
        .filter(|row| row[1] == outcome)
        .collect();
    assert!(!rows.is_empty());
    rows
}

#[test]
fn good_files_give_the_expected_answers() {
    for row in rows("ok") {
        let Loaded { mut universe, warnings, .. } = Loader::new().load(input(row[0])).unwrap();
        let mut found = vec![
            universe.rule().to_string(),
            universe.generation().to_string(),
            universe.population().to_string(),
            bounds(&universe),
        ];
        universe.advance(30).unwrap();
        found.push(universe.population().to_string());
        assert_eq!(found, row[2..7], "{}", row[0]);
        assert_eq!(warnings, [], "{}", row[0]);
    }
}

#[test]
fn bad_files_get_one_line_with_the_file_the_line_and_the_cause() {
    for row in rows("refuse") {
        let (line, cause) = match row[0] {
            "refuse-unknown-rule.rle" => (1, "\"B3/S239\": 9 is not"),
            "refuse-mc-forward-reference.mc" => (3, "node 2 does not exist"),
            "refuse-mc-out-of-range.mc" => (4, "node 4294967297 does not exist"),
            "refuse-mc-level-mismatch.mc" => (5, "level-4 children, but node 1 has level 3"),
            "refuse-truncated.rle.gz" => (8, "gzip data ends early"),
            "refuse-binary-junk.rle" => (3, "binary data"),
            "refuse-web-page.rle" => (1, "no pattern format was recognised"),
            "refuse-zero-bytes.rle" => (1, "empty"),
            other => panic!("no expected message for {other}"),
        };
        let message = Universe::load(input(row[0])).unwrap_err().to_string();
        assert!(message.contains(&format!("{}: line {line}: ", row[0])), "{message}");
        assert!(message.contains(cause) && !message.contains('\n'), "{message}");
    }
}

#[test]
fn comments_may_be_latin_1_or_utf_8() {
    let latin = Universe::load(input("latin1-comment.rle")).unwrap();
    assert_eq!(latin.metadata().author.as_deref(), Some("Renée Müller"));
    let unicode = Universe::load(input("utf8-bom.rle")).unwrap();
    assert_eq!(unicode.metadata().comments, ["Diehard – gone at 130"]);
}

#[test]
fn a_missing_file_is_named() {
    let error = Universe::load(input("absent.rle")).unwrap_err();
    assert!(matches!(error, Error::Read { .. }));
    assert!(error.to_string().contains("absent.rle"));
}
