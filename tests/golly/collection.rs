//! Every file in the Patterns folder of Golly 3.3.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use quadlife::{Error, Loader, Universe};

use crate::quadtree::Quadtree;
use crate::{assert_cells, bgolly, check_all};

const GENERATIONS: [u64; 4] = [0, 1, 100, 1000];

/// How many cells of one macrocell file are looked up one by one. Some have a hundred million.
const MOST_LISTED: u64 = 200_000;

/// What a file holds, judged from its text alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    TwoState,
    Generations,
    LargerThanLife,
    RuleTable,
    Zip,
    Script,
}

struct Pattern {
    path: PathBuf,
    is_macrocell: bool,
    rule: String,
    kind: Kind,
}

#[test]
#[ignore = "needs Golly"]
fn two_state_patterns_give_the_same_cells() {
    let mut patterns = collection();
    patterns.retain(|pattern| pattern.kind == Kind::TwoState);
    assert_eq!(patterns.len(), 206);
    check_all(&patterns, Pattern::name, |pattern| {
        let loaded = Loader::new().load(&pattern.path).unwrap();
        if pattern.rule.contains("History") {
            compare_trees(loaded.universe, &pattern.path, "RuleLoader");
        } else if pattern.is_macrocell {
            compare_trees(loaded.universe, &pattern.path, "HashLife");
        } else {
            compare_lists(loaded.universe, pattern);
        }
    });
}

#[test]
#[ignore = "needs Golly"]
fn other_files_are_refused_with_their_reason() {
    let mut patterns = collection();
    patterns.retain(|pattern| pattern.kind != Kind::TwoState);
    let reasons = BTreeMap::from([
        (Kind::Generations, (17, "Generations")),
        (Kind::LargerThanLife, (18, "Larger than Life")),
        (Kind::RuleTable, (100, "rule table")),
        (Kind::Zip, (10, "zip")),
        (Kind::Script, (2, "no pattern format")),
    ]);
    for (kind, (count, _)) in &reasons {
        let found = patterns.iter().filter(|pattern| pattern.kind == *kind).count();
        assert_eq!(found, *count, "{kind:?}");
    }
    check_all(&patterns, Pattern::name, |pattern| {
        // From a stream, so that the file's name cannot pass for the reason.
        let error = Loader::new().read(fs::File::open(&pattern.path).unwrap()).unwrap_err();
        let message = error.to_string();
        assert!(matches!(error, Error::Parse { .. }) && !message.contains('\n'), "{message}");
        assert!(message.contains(reasons[&pattern.kind].1), "{:?}: {message}", pattern.kind);
    });
}

#[test]
#[ignore = "needs Golly"]
#[cfg(all(feature = "cli", target_os = "linux"))]
fn analyze_keeps_to_the_memory_cap() {
    let mut patterns = collection();
    patterns.retain(|pattern| pattern.kind == Kind::TwoState);
    check_all(&patterns, Pattern::name, |pattern| {
        // This one frees large lists and then fills the cap again, which takes a few seconds.
        let is_slow = pattern.path.to_string_lossy().contains("linear-propagator");
        let limit = if is_slow { "5s" } else { "1s" };
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_quadlife"))
            .args(["analyze", "--memory", "32M", "--time-limit", limit, "--json"])
            .arg(&pattern.path)
            .output()
            .unwrap();
        let (code, complaint) = (output.status.code(), String::from_utf8_lossy(&output.stderr));
        assert!(matches!(code, Some(0 | 3 | 4)), "{}: {complaint}", output.status);
        // There is no report on a pattern that a limit kept from being loaded.
        if code == Some(0) || !output.stdout.is_empty() {
            let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
            let peak = report["stats"]["peak_memory_bytes"].as_u64().unwrap();
            assert!(peak <= 32 << 20, "the peak was {peak} bytes");
        }
    });
}

fn compare_lists(mut universe: Universe, pattern: &Pattern) {
    let lists = bgolly::cells(&pattern.path, "QuickLife", pattern.rule.contains(':'), &GENERATIONS);
    for (generation, cells) in GENERATIONS.into_iter().zip(lists) {
        universe.advance_to(&generation.into()).unwrap();
        assert_cells(&universe, &cells);
    }
}

/// Equality through our own reader covers every cell, but would pass if the reader misplaced both
/// sides alike. The second reader's cells, all of them or an even spread, rule that out.
fn compare_trees(mut universe: Universe, file: &Path, algorithm: &str) {
    for generation in GENERATIONS {
        universe.advance_to(&generation.into()).unwrap();
        let text = bgolly::macrocell(file, algorithm, generation);
        let theirs: Universe = text.parse().unwrap();
        assert_eq!(theirs.generation(), universe.generation());
        assert!(theirs == universe, "generation {generation} differs");

        let tree = Quadtree::parse(&text);
        assert_eq!(universe.population(), (tree.population()).into(), "generation {generation}");
        let stride = tree.population().div_ceil(MOST_LISTED).max(1);
        for index in (0..tree.population()).step_by(stride as usize) {
            let (x, y) = tree.cell(index);
            assert!(universe.is_alive(x, y), "generation {generation} lacks {x},{y}");
        }
    }
}

fn collection() -> Vec<Pattern> {
    let (mut pending, mut patterns) = (vec![bgolly::patterns()], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else {
            patterns.push(Pattern::at(path));
        }
    }
    assert_eq!(patterns.len(), 353, "this is not the collection of Golly 3.3");
    patterns
}

impl Pattern {
    fn at(path: PathBuf) -> Pattern {
        let text = unpacked(&path);
        let rule = stated_rule(&text).to_owned();
        let numbered = |letters: &[char]| {
            rule.strip_prefix(letters).is_some_and(|it| it.starts_with(|c: char| c.is_numeric()))
        };
        let kind = match path.extension().and_then(|extension| extension.to_str()) {
            Some("zip") => Kind::Zip,
            Some("lua") => Kind::Script,
            _ if rule.matches('/').count() == 2 => Kind::Generations,
            _ if numbered(&['R']) => Kind::LargerThanLife,
            _ if rule.contains('/') || numbered(&['B', 'w']) => Kind::TwoState,
            _ if rule.starts_with("LifeHistory") => Kind::TwoState,
            _ => Kind::RuleTable,
        };
        Pattern { is_macrocell: text.starts_with("[M2]"), path, rule, kind }
    }

    fn name(&self) -> String {
        self.path.display().to_string()
    }
}

fn unpacked(path: &Path) -> String {
    let mut bytes = fs::read(path).unwrap();
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let packed = std::mem::take(&mut bytes);
        MultiGzDecoder::new(&packed[..]).read_to_end(&mut bytes).unwrap();
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn stated_rule(text: &str) -> &str {
    let lines = || text.split(['\r', '\n']);
    let marked = |mark| lines().find_map(|line| line.strip_prefix(mark));
    let rule = match lines().find(|line| line.starts_with("x =") || line.starts_with("x=")) {
        Some(header) => header.splitn(4, '=').nth(3),
        None => ["#GOLLY ", "#RULE ", "#R "].into_iter().find_map(marked),
    };
    rule.map_or("B3/S23", str::trim)
}
