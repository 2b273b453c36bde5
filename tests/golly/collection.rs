//! Every file in the Patterns folder of Golly 3.3.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use quadlife::{Error, Loaded, Loader, Universe};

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
        if pattern.rule.contains("History") || pattern.is_macrocell {
            compare_trees(loaded.universe, &pattern.path, &GENERATIONS);
        } else {
            compare_lists(loaded.universe, pattern);
        }
    });
}

#[test]
#[ignore = "needs Golly"]
fn multistate_patterns_give_the_same_states_and_golly_reads_what_we_save() {
    let mut patterns = collection();
    patterns.retain(|pattern| [Kind::Generations, Kind::RuleTable].contains(&pattern.kind));
    assert_eq!(patterns.len(), 117);
    check_all(&patterns, Pattern::name, |pattern| {
        let universe = Loader::new().load(&pattern.path).unwrap().universe;
        let (folder, later) =
            (tempfile::tempdir().unwrap(), compare_trees(universe, &pattern.path, &[0, 1, 300]));
        let names = if later.population() > MOST_LISTED.into() {
            &["a.mc"][..]
        } else {
            &["a.mc", "a.rle"]
        };
        for path in names.iter().map(|name| folder.path().join(name)) {
            later.with_generation(0u8.into()).save(&path).unwrap();
            compare_trees(later.with_generation(0u8.into()).into(), &path, &[0]);
        }
    });
}

#[test]
#[ignore = "needs Golly"]
fn archives_give_the_same_states() {
    let mut archives = collection();
    archives.retain(|it| it.kind == Kind::Zip);
    assert_eq!(archives.len(), 10);
    check_all(&archives, Pattern::name, |archive| {
        let folder = tempfile::tempdir().unwrap();
        let (mut zip, mut files) =
            (zip::ZipArchive::new(fs::File::open(&archive.path).unwrap()).unwrap(), Vec::new());
        for number in 0..zip.len() {
            let mut file = zip.by_index(number).unwrap();
            let path = folder.path().join(file.enclosed_name().unwrap().file_name().unwrap());
            std::io::copy(&mut file, &mut fs::File::create(&path).unwrap()).unwrap();
            files.extend(
                path.extension().is_some_and(|it| it == "rle" || it == "mc").then_some(path),
            );
        }
        let ours: Result<Vec<Loaded>, _> =
            Loader::new().load_each(&archive.path).unwrap().collect();
        if files.is_empty() {
            return assert!(ours.unwrap_err().to_string().contains("no pattern file"));
        }
        assert_eq!(ours.as_ref().unwrap().len(), files.len());
        for (ours, file) in ours.unwrap().into_iter().zip(files) {
            // Golly heeds a position only on the first line, and one file has it below its comments.
            let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
            if let Some(position) = text.lines().find(|line| line.starts_with("#CXRLE")) {
                fs::write(&file, format!("{position}\n{text}")).unwrap();
            }
            compare_trees(ours.universe, &file, &[0, 1, 300]);
        }
    });
}

#[test]
#[ignore = "needs Golly"]
fn other_files_are_refused_with_their_reason() {
    let mut patterns = collection();
    patterns.retain(|pattern| [Kind::LargerThanLife, Kind::Script].contains(&pattern.kind));
    // One of them has range 1.
    patterns.retain(|pattern| !pattern.rule.starts_with("R1,"));
    let reasons = BTreeMap::from([
        (Kind::LargerThanLife, (17, "only range 1")),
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
            // Some kernels count nearly all the code of a debug build as resident.
            assert!(
                peak <= if cfg!(debug_assertions) { 35 << 20 } else { 32 << 20 },
                "the peak was {peak} bytes"
            );
        }
    });
}

/// Under some caps, a collection used to leave room for only a few boxes before the next.
#[test]
#[ignore = "needs Golly"]
fn no_cap_makes_a_run_spend_its_time_collecting() {
    let caps = Vec::from_iter((22..=34).step_by(2));
    check_all(
        &caps,
        |mib| format!("{mib} MiB"),
        |mib: &usize| {
            let loader = Loader::new().settings(quadlife::Settings::new().memory_cap(mib << 20));
            let mut primes =
                loader.load(bgolly::patterns().join("WireWorld/primes.mc")).unwrap().universe;
            let (handle, watcher) =
                (quadlife::CancelHandle::new(), |it: &quadlife::Stats| it.collections > 30);
            let control = quadlife::Control::new().cancel_with(handle.clone());
            *primes = primes.with_control(control.on_progress(move |it| {
                if watcher(&it.stats()) {
                    handle.cancel();
                }
            }));
            drop(primes.advance(1 << 22));
            let stats = primes.stats();
            assert!(stats.nodes_computed > 5000 * stats.collections, "{stats:?}");
        },
    );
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
fn compare_trees(mut universe: Universe, file: &Path, generations: &[u64]) -> Universe {
    let rule = universe.rule().without_grid().to_string();
    let algorithm = match rule.matches('/').count() {
        _ if ["JvN29", "Nobili32", "Hutton32"].contains(&&*rule) => "JvN",
        _ if universe.rule().states() == 2 && rule.starts_with('W') => "HashLife",
        0 => "RuleLoader",
        1 => "HashLife",
        _ => "Generations",
    };
    let start = u64::try_from(universe.generation()).unwrap();
    for steps in generations {
        let generation = start + steps;
        universe.advance_to(&generation.into()).unwrap();
        let text = bgolly::macrocell(file, algorithm, generation, *steps);
        let theirs = universe.engine().parse(&text).unwrap();
        assert_eq!(theirs.generation(), universe.generation());
        let [ours, theirs] = [universe.pattern(), &theirs].map(|it| it.cells_by_state().unwrap());
        assert!(theirs == ours, "generation {generation} differs");

        let tree = Quadtree::parse(&text);
        let occupied: quadlife::BigUint = ours.iter().map(|(_, cells)| cells.population()).sum();
        assert_eq!(occupied, tree.population().into(), "generation {generation}");
        let stride = tree.population().div_ceil(MOST_LISTED).max(1);
        for index in (0..tree.population()).step_by(stride as usize) {
            let (x, y, state) = tree.cell(index);
            assert_eq!(universe.state(x, y), state, "generation {generation} at {x},{y}");
        }
    }
    universe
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
