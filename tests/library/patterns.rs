//! Every file in `patterns/` does what its comments say.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use num_traits::ToPrimitive;
use quadlife::Universe;

/// What a file's comments tell the reader to expect.
enum Claim {
    /// The least period, and how far the pattern moves in it.
    Repeats(u64, (i64, i64)),
    /// The populations of the first generations.
    Starts(&'static [u64]),
    /// The population at this generation and long after, which it lacked shortly before.
    Settles(u64, u64),
    /// The first generation with no cells.
    Dies(u64),
    /// The population after n periods of this length, once the pattern is under way.
    Grows(u64, fn(u64) -> u64),
}
use Claim::{Dies, Grows, Repeats, Settles, Starts};

const CLAIMS: &[(&str, Claim)] = &[
    ("acorn.rle", Starts(&[7])),
    ("acorn.rle", Settles(5206, 633)),
    ("blinker.rle", Starts(&[3, 3])),
    ("blinker.rle", Repeats(2, (0, 0))),
    ("block-layer.rle", Starts(&[10])),
    ("block-layer.rle", Grows(288, |n| 45 + 32 * n)),
    ("block.rle", Starts(&[4])),
    ("block.rle", Repeats(1, (0, 0))),
    ("copperhead.rle", Repeats(10, (0, -1))),
    ("diehard.rle", Starts(&[7])),
    ("diehard.rle", Dies(130)),
    ("glider.rle", Repeats(4, (1, 1))),
    ("gosper-gun.rle", Grows(30, |n| 36 + 5 * n)),
    ("lwss.rle", Repeats(4, (2, 0))),
    ("max.rle", Grows(4, |n| 4 * n * n + 38 * n + 195)),
    ("pentadecathlon.rle", Repeats(15, (0, 0))),
    ("pulsar.rle", Starts(&[48, 56, 72])),
    ("pulsar.rle", Repeats(3, (0, 0))),
    ("r-pentomino.rle", Starts(&[5])),
    ("r-pentomino.rle", Settles(1103, 116)),
    ("rabbits.rle", Starts(&[9])),
    ("rabbits.rle", Settles(17331, 1744)),
    ("simkin-gun.rle", Grows(120, |n| 36 + 5 * n)),
    ("switch-engine.rle", Settles(3911, 842)),
];

/// The patterns with no known discoverer.
const ANONYMOUS: [&str; 2] = ["block.rle", "diehard.rle"];

fn directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("patterns")
}

fn load(file: &str) -> Universe {
    Universe::load(directory().join(file)).unwrap()
}

fn files() -> BTreeSet<String> {
    let entries = fs::read_dir(directory()).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn assert_populations(file: &str, expected: impl IntoIterator<Item = (u64, u64)>) {
    for (generation, population) in expected {
        let found = population_at(file, generation);
        assert_eq!(found, population, "{file} at generation {generation}");
    }
}

fn population_at(file: &str, generation: u64) -> u64 {
    let mut universe = load(file);
    universe.advance(generation).unwrap();
    universe.population().to_u64().unwrap()
}

fn assert_repeats(file: &str, period: u64, (dx, dy): (i64, i64)) {
    let mut universe = load(file);
    let (shape, start) = (universe.digest(), universe.bounding_box().unwrap());
    let first_return = (1..=period).find(|_| {
        universe.advance(1).unwrap();
        universe.digest() == shape
    });
    assert_eq!(first_return, Some(period), "{file}");
    let end = universe.bounding_box().unwrap();
    let moved = (&end.x - &start.x, &end.y - &start.y);
    assert_eq!(moved, (dx.into(), dy.into()), "{file}");
}

#[test]
fn every_claim_holds() {
    for (file, claim) in CLAIMS {
        match *claim {
            Repeats(period, displacement) => assert_repeats(file, period, displacement),
            Starts(populations) => assert_populations(file, (0..).zip(populations.iter().copied())),
            Settles(at, population) => {
                assert_ne!(population_at(file, at - 2), population, "{file}");
                assert_populations(file, [at, at + 1, 1_000_000].map(|g| (g, population)));
            }
            Dies(at) => {
                assert_ne!(population_at(file, at - 1), 0, "{file}");
                assert_populations(file, [(at, 0)]);
            }
            Grows(period, formula) => {
                assert_populations(file, [5, 6, 1_000_000].map(|n| (n * period, formula(n))));
            }
        }
    }
}

#[test]
fn no_file_is_left_unchecked() {
    let checked = CLAIMS.iter().map(|(file, _)| file.to_string()).collect();
    assert_eq!(files(), checked);
}

#[test]
fn every_pattern_has_its_name_and_credit() {
    for file in files() {
        let universe = load(&file);
        let metadata = universe.metadata();
        assert!(metadata.name.is_some(), "{file} has no name");
        let anonymous = ANONYMOUS.contains(&file.as_str());
        assert_eq!(metadata.author.is_none(), anonymous, "credit in {file}");
    }
}
