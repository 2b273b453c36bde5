//! The viewer, and the picture from `info --show`.

mod cursor;
mod editing;
mod leaving;
mod looking;
mod pixels;
mod playing;
mod saving;
mod session;

use std::collections::BTreeSet;

use quadlife::Universe;

type Dots = BTreeSet<(i64, i64)>;

/// The pixels in text, where a character is 2 by 4 of braille or 1 by 2 of blocks.
fn dots(text: &str) -> Dots {
    const BRAILLE: [(i64, i64); 8] =
        [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
    let mut dots = Dots::new();
    for (row, line) in (0..).zip(text.lines()) {
        for (column, character) in (0..).zip(line.chars()) {
            dots.extend("▀█".contains(character).then_some((column, 2 * row)));
            dots.extend("▄█".contains(character).then_some((column, 2 * row + 1)));
            if ('\u{2800}'..='\u{28ff}').contains(&character) {
                let raised = (0..).zip(BRAILLE).filter(|(bit, _)| character as u32 >> bit & 1 == 1);
                dots.extend(raised.map(|(_, (x, y))| (2 * column + x, 4 * row + y)));
            }
        }
    }
    dots
}

/// The same dots, wherever they lie.
fn shape(dots: Dots) -> Dots {
    let (left, top) = dots.first().copied().unwrap_or_default();
    dots.into_iter().map(|(x, y)| (x - left, y - top)).collect()
}

fn shape_of(name: &str, generation: u64) -> Dots {
    let mut universe: Universe = crate::common::pattern(name);
    universe.advance(generation).unwrap();
    shape(universe.live_cells().collect())
}
