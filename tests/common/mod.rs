//! What the integration tests share: the oracle, random patterns, and ways to compare the two.

// Each test binary uses its own part of this module.
#![allow(dead_code)]

pub mod boxes;
pub mod crowds;
pub mod hashlife;
pub mod history;
pub mod lockstep;
pub mod naive;
pub mod ships;

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use quadlife::{BigInt, BigUint, Kernel, Method, Pattern, Settings, Universe};

pub use naive::Cells;

/// A glider that moves by (1, 1) every 4 generations.
pub const GLIDER: &str = "bo$2bo$3o!";

/// The same cases on every run. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` explore others.
pub fn seeded(cases: u32) -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if matches!(config.rng_seed, RngSeed::Random) {
        config.rng_seed = RngSeed::Fixed(1970);
    }
    config
}

/// A random rectangle of cells of any density, up to `side` each way, with its corner at 0,0.
pub fn soup(side: usize) -> impl Strategy<Value = Cells> {
    (1..=side, 1..=side, 0.15..0.85)
        .prop_flat_map(|(width, height, density)| {
            let cells = prop::collection::vec(prop::bool::weighted(density), width * height);
            (Just(width), cells)
        })
        .prop_map(|(width, cells)| {
            (0..cells.len())
                .filter(|&index| cells[index])
                .map(|index| ((index % width) as i128, (index / width) as i128))
                .collect()
        })
}

/// A coordinate, most often near the origin, a seam of the tree or the end of an integer type.
pub fn coordinate() -> impl Strategy<Value = i128> {
    let seam = (3..63u32, prop::bool::ANY)
        .prop_map(|(level, negative)| if negative { -1i128 << level } else { 1 << level });
    let end = prop::sample::select(vec![-1i128 << 63, -1 << 31, 1 << 31, 1 << 32, 1 << 63]);
    let anywhere = any::<i64>().prop_map(i128::from);
    let landmark = prop_oneof![3 => Just(0), 2 => seam, 3 => end, 1 => anywhere];
    (landmark, -24..8i128).prop_map(|(landmark, offset)| landmark + offset)
}

/// A soup at any position, cut to the cells that `i64` can address.
pub fn placed_soup(side: usize) -> impl Strategy<Value = Cells> {
    (soup(side), coordinate(), coordinate()).prop_map(|(cells, x, y)| {
        let mut cells = naive::moved(&cells, x, y);
        cells.retain(|&cell| narrow(cell).is_some());
        cells
    })
}

/// The cell as the library addresses it, if it can.
pub fn narrow((x, y): (i128, i128)) -> Option<(i64, i64)> {
    Some((x.try_into().ok()?, y.try_into().ok()?))
}

/// The path of a bundled pattern.
pub fn pattern_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("patterns/{name}.rle"))
}

/// Loads a bundled pattern.
pub fn pattern(name: &str) -> Universe {
    Universe::load(pattern_path(name)).unwrap()
}

/// A universe with these cells, set one at a time.
pub fn universe_of(cells: &Cells) -> Universe {
    let mut universe = Universe::new();
    for &cell in cells {
        let (x, y) = narrow(cell).unwrap();
        assert!(universe.set_alive(x, y));
    }
    universe
}

/// Settings for each kernel that this CPU has, with plain hashing, boxes and tiles.
pub fn every_kernel_and_method() -> impl Iterator<Item = Settings> {
    let kernels = Kernel::available().into_iter().map(|it| Settings::new().kernel(it).unwrap());
    kernels.flat_map(|it| {
        [Method::Hash, Method::Boxes, Method::Tiles].map(|method| it.clone().method(method))
    })
}

/// A universe with these cells for each of those settings.
pub fn on_every_kernel(cells: &Cells) -> Vec<Universe> {
    let start = universe_of(cells);
    let universes = every_kernel_and_method().map(|settings| {
        let mut universe = start.clone();
        universe.set_settings(settings);
        universe
    });
    universes.collect()
}

pub fn by(method: Method) -> Settings {
    Settings::new().method(method)
}

/// A copy of a universe, after some steps with these settings.
pub fn advanced(start: &Universe, settings: Settings, steps: &[u64]) -> Universe {
    let mut universe = start.clone();
    universe.set_settings(settings);
    steps.iter().for_each(|&generations| universe.advance(generations).unwrap());
    universe
}

/// The cells that a universe lists.
pub fn cells_of(universe: &Pattern) -> Cells {
    let cells = universe.live_cells();
    cells.map(|(x, y)| (x.into(), y.into())).collect()
}

/// A universe's bounding box as x, y, width and height.
pub fn bounds_of(universe: &Pattern) -> Option<[BigInt; 4]> {
    let rect = universe.bounding_box()?;
    Some([rect.x, rect.y, rect.width.into(), rect.height.into()])
}

/// Checks every query against the oracle's cells, at absolute coordinates.
///
/// Cells beyond `i64` cannot be listed, but the bounding box and the digest pin them down.
#[track_caller]
pub fn assert_holds(universe: &Pattern, expected: &Cells) {
    let context =
        format!("generation {}, {:?}", universe.generation(), universe.engine().settings());
    let mut listed: Vec<_> = universe.live_cells().collect();
    listed.sort_unstable();
    let listable: Vec<_> = expected.iter().copied().filter_map(narrow).collect();
    assert_eq!(listed, listable, "{context}");
    assert_eq!(universe.population(), BigUint::from(expected.len()), "{context}");
    let bounds = naive::bounding_box(expected).map(|sides| sides.map(BigInt::from));
    assert_eq!(bounds_of(universe), bounds, "{context}");
    assert_eq!(universe.digest().to_string(), naive::digest(expected), "{context}");
}

/// A macrocell file of a few lines: a square 2^`level` wide, with one block in each 8 by 8 tile.
pub fn field_of_blocks(level: usize) -> String {
    let mut text = String::from("[M2]\n$.**$.**$\n");
    for (level, child) in (4..=level).zip(1..) {
        text += &format!("{level} {child} {child} {child} {child}\n");
    }
    text
}

/// The most resident memory that the binary may take under `--memory 32M`. Some kernels count nearly all of a
/// program's code as resident, and a debug build has more of that than the cap allows for.
pub const PEAK_UNDER_32M: u64 = if cfg!(debug_assertions) { 35 << 20 } else { 32 << 20 };
