//! What must hold for any input, shared by the fuzz targets.

use std::fmt::Display;

use num_traits::ToPrimitive;
use quadlife::{Error, Format, Loaded, Loader, Settings, Universe, Warning};

const MEMORY_CAP: usize = 16 << 20;

/// Formats other than macrocell grow with the cells, so only small patterns are written in them.
const MOST_CELLS: u64 = 5000;

/// Plaintext grows with the bounding box too.
const LONGEST_SIDE: u32 = 256;

/// Loads `input` behind the `opening` that sends it to one reader, and checks what comes out.
pub fn check_file(opening: &str, input: &[u8]) -> Option<Universe> {
    let loaded = load(&[opening.as_bytes(), input].concat(), MEMORY_CAP);
    let Loaded { universe, warnings, .. } = loaded.inspect_err(assert_one_line).ok()?;
    warnings.iter().for_each(assert_one_line);
    check_whole_round_trip(&universe, Format::Macrocell);
    let counts = universe.cells_by_state().ok()?.into_iter().map(|(_, cells)| cells.population());
    if counts.sum::<quadlife::BigUint>() <= MOST_CELLS.into() {
        check_whole_round_trip(&universe, Format::Rle);
        if universe.rule().states() == 2 {
            check_life_106(&universe);
            check_plaintext(&universe);
        }
    }
    Some(universe)
}

/// Like [`check_file`] with history kept, which must not change the live cells.
pub fn check_history(opening: &str, input: &[u8]) {
    let file = [opening.as_bytes(), input].concat();
    let loaded = loader(MEMORY_CAP).history(true).read(&file[..]);
    let Ok(Loaded { universe, warnings, .. }) = loaded.inspect_err(assert_one_line) else { return };
    warnings.iter().for_each(assert_one_line);
    assert!(load(&file, 8 * MEMORY_CAP).unwrap().universe == universe, "history changed the cells");
    let Some(history) = universe.pattern().history() else { return };
    let is_small = history.touched.population().to_u64().is_some_and(|cells| cells <= MOST_CELLS);
    for format in [Format::Macrocell].into_iter().chain(is_small.then_some(Format::Rle)) {
        if let Some(copy) = round_trip(&universe, format) {
            assert!(copy == universe, "{format} changed the cells or the rule");
            assert!(copy.pattern().history().unwrap() == history, "{format} changed the states");
        }
    }
}

/// A message is one line, with nothing in it that a terminal would obey.
pub fn assert_one_line(message: &impl Display) {
    let message = message.to_string();
    assert!(!message.is_empty() && !message.contains(char::is_control), "{message:?}");
}

fn load(bytes: &[u8], cap: usize) -> Result<Loaded, Error> {
    loader(cap).read(bytes)
}

fn loader(cap: usize) -> Loader {
    Loader::new().settings(Settings::new().memory_cap(cap))
}

/// For a format that keeps the cells, their position, the rule and the generation.
fn check_whole_round_trip(universe: &Universe, format: Format) {
    if let Some(copy) = round_trip(universe, format) {
        assert!(copy == *universe, "{format} changed the cells or the rule");
        assert_eq!(copy.generation(), universe.generation(), "{format}");
        assert_eq!(copy.digest(), universe.digest(), "{format}");
    }
}

/// Life 1.06 keeps the cells where they are.
fn check_life_106(universe: &Universe) {
    if let Some(mut copy) = round_trip(universe, Format::Life106) {
        assert_eq!(copy.set_rule(universe.rule().clone()).unwrap(), 0u8.into());
        assert!(copy == *universe, "Life 1.06 changed the cells");
    }
}

/// Plaintext keeps the cells, but not their position.
fn check_plaintext(universe: &Universe) {
    let Some(bounds) = universe.bounding_box() else { return };
    if bounds.width.max(bounds.height) > LONGEST_SIDE.into() {
        return;
    }
    let copy = round_trip(universe, Format::Plaintext).unwrap();
    assert_eq!((copy.digest(), copy.rule()), (universe.digest(), universe.rule()));
}

/// What is read back from the written pattern, unless it is too large for the format.
fn round_trip(universe: &Universe, format: Format) -> Option<Universe> {
    let mut file = Vec::new();
    match universe.write(&mut file, format) {
        Err(Error::TooLarge { .. }) if format != Format::Macrocell => return None,
        written => written.unwrap().iter().for_each(assert_one_line),
    }
    // Another reader may need more room for the same pattern.
    let Loaded { universe: copy, warnings, .. } = loader(8 * MEMORY_CAP)
        .read(&file[..])
        .unwrap_or_else(|error| panic!("{error}, in\n{}", String::from_utf8_lossy(&file)));
    // RLE keeps the later patterns of a file.
    let is_expected = |it: &Warning| matches!(it, Warning::SeveralPatterns { .. });
    assert!(warnings.iter().all(|it| format == Format::Rle && is_expected(it)), "{warnings:?}");
    Some(copy)
}
