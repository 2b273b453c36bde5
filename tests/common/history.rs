//! The oracle for LifeHistory: six states on a plain map, sharing no code with the library.

use std::collections::BTreeMap;
use std::fmt::Write;

use quadlife::{Loader, Pattern, Settings, Universe};

/// The state of each cell that is not in state 0.
pub type States = BTreeMap<(i64, i64), u8>;

/// A square of cells in all six states, with its top-left cell at `corner`.
pub fn soup(seed: u64, side: i64, corner: (i64, i64)) -> States {
    let mut word = seed;
    let cells = (0..side * side).map(|at| {
        word = word.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (
            (corner.0 + at % side, corner.1 + at / side),
            [0, 0, 0, 1, 2, 3, 4, 5][(word >> 61) as usize],
        )
    });
    cells.filter(|&(_, state)| state != 0).collect()
}

/// One generation, with these counts for birth and survival. `wrap` says where a neighbour lies on
/// the grid, if it does.
pub fn step(
    states: &States,
    [birth, survival]: [&[u8]; 2],
    wrap: impl Fn(i64, i64) -> Option<(i64, i64)>,
) -> States {
    let mut counts: States = states.keys().map(|&cell| (cell, 0)).collect();
    for (&(x, y), _) in states.iter().filter(|(_, state)| *state % 2 == 1) {
        for (dx, dy) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
            if let Some(cell) = wrap(x + dx, y + dy) {
                *counts.entry(cell).or_default() += 1;
            }
        }
    }
    let next = counts.into_iter().map(|(cell, count)| {
        let state = states.get(&cell).copied().unwrap_or(0);
        let lives = if state % 2 == 1 { survival } else { birth }.contains(&count);
        (cell, set(state, lives))
    });
    next.filter(|&(_, state)| state != 0).collect()
}

/// What a state becomes when its cell is made alive or dead.
pub fn set(state: u8, alive: bool) -> u8 {
    let next = if alive { [1, 1, 1, 3, 3, 5] } else { [0, 2, 2, 4, 4, 4] };
    next[usize::from(state)]
}

/// The states as RLE under `rule`, a cell at a time.
pub fn rle(states: &States, rule: &str) -> String {
    let left = states.keys().map(|cell| cell.0).min().unwrap_or(0);
    let top = states.keys().map(|cell| cell.1).min().unwrap_or(0);
    let rows: States =
        states.iter().map(|(&(x, y), &state)| ((y - top, x - left), state)).collect();
    let width = rows.keys().map(|cell| cell.1 + 1).max().unwrap_or(0);
    let height = rows.keys().map(|cell| cell.0 + 1).max().unwrap_or(0);
    let mut text = format!("#CXRLE Pos={left},{top}\nx = {width}, y = {height}, rule = {rule}\n");
    let mut pen = (0, 0);
    for ((y, x), state) in rows {
        if y > pen.0 {
            writeln!(text, "{}$", y - pen.0).unwrap();
            pen = (y, 0);
        }
        if x > pen.1 {
            write!(text, "{}.", x - pen.1).unwrap();
        }
        text.push(char::from(b'@' + state));
        pen.1 = x + 1;
    }
    text + "!\n"
}

/// Loads a file that must give no warning, with its history.
pub fn load(text: impl AsRef<[u8]>, settings: Settings) -> Universe {
    let loaded = Loader::new().settings(settings).history(true).read(text.as_ref()).unwrap();
    assert_eq!(loaded.warnings, []);
    loaded.universe
}

/// The states that a pattern holds. Its layers must lie within one another as they promise to.
#[track_caller]
pub fn states_of(pattern: &Pattern) -> States {
    let history = pattern.history().expect("the pattern keeps history");
    let mut states: States = history.touched.live_cells().map(|cell| (cell, 2)).collect();
    let layers = [(&history.marked, 4), (pattern, 0), (&history.never_died, 5)];
    for (layer, becomes) in layers {
        for cell in layer.live_cells() {
            let state = states.get_mut(&cell).expect("the cell is among the touched");
            assert!(becomes != 5 || *state == 3, "{cell:?} never died, but is in state {state}");
            *state = if becomes == 0 { *state - 1 } else { becomes };
        }
    }
    states
}
