//! Patterns of very many objects, for `analyze`.

use quadlife::Universe;

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const BLOCK: [(i64, i64); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

fn of(cells: impl Iterator<Item = (i64, i64)>) -> Universe {
    let lines: String = cells.map(|(x, y)| format!("{x} {y}\n")).collect();
    format!("#Life 1.06\n{lines}").parse().unwrap()
}

/// Four rows of gliders that fly apart. Run backwards, every two rows would collide.
pub fn fleets(length: i64) -> Universe {
    let row = (0..length).flat_map(|at| GLIDER.map(|(x, y)| (20 + 9 * at + x, 20 + y)));
    of(row.flat_map(|(x, y)| [(x, y), (-x, y), (x, -y), (-x, -y)]))
}

/// A row of gliders that fly away from a row of blocks.
pub fn gliders_and_blocks(length: i64) -> Universe {
    let pair = || GLIDER.into_iter().chain(BLOCK.map(|(x, y)| (x, y - 30)));
    of((0..length).flat_map(|at| pair().map(move |(x, y)| (20 * at + x, y))))
}

/// One long still life.
pub fn barge(length: i64) -> Universe {
    of((0..length).flat_map(|at| [(at + 1, at), (at, at + 1)]))
}
