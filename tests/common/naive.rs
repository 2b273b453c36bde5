//! The oracle: Life on a plain set of cells, sharing no code with the library.
//!
//! Coordinates are `i128`, so a pattern can be followed across the ends of `i64`.

use std::collections::{BTreeSet, HashMap};

/// Live cells as (x, y).
pub type Cells = BTreeSet<(i128, i128)>;

/// One generation of B3/S23.
pub fn step(cells: &Cells) -> Cells {
    let mut neighbours = HashMap::<_, u8>::new();
    for &(x, y) in cells {
        for (dx, dy) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
            *neighbours.entry((x + dx, y + dy)).or_default() += 1;
        }
    }
    neighbours
        .into_iter()
        .filter(|(cell, count)| *count == 3 || (*count == 2 && cells.contains(cell)))
        .map(|(cell, _)| cell)
        .collect()
}

/// Any number of generations, one at a time.
pub fn advance(cells: &Cells, generations: u64) -> Cells {
    (0..generations).fold(cells.clone(), |cells, _| step(&cells))
}

/// The same shape elsewhere.
pub fn moved(cells: &Cells, dx: i128, dy: i128) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

/// The x, y, width and height of the smallest rectangle that holds the cells.
pub fn bounding_box(cells: &Cells) -> Option<[i128; 4]> {
    let xs = cells.iter().map(|cell| cell.0);
    let ys = cells.iter().map(|cell| cell.1);
    let (x, y) = (xs.clone().min()?, ys.clone().min()?);
    Some([x, y, xs.max()? - x + 1, ys.max()? - y + 1])
}

/// The digest by its definition: two sums of a^x b^y, taken a cell at a time.
pub fn digest(cells: &Cells) -> String {
    let [left, top, ..] = bounding_box(cells).unwrap_or_default();
    let sum = |modulus: u128, a: u128, b: u128| {
        cells.iter().fold(0, |sum, (x, y)| {
            (sum + power(a, x - left, modulus) * power(b, y - top, modulus)) % modulus
        })
    };
    let first = sum((1 << 64) - 1469, 0x243F_6A88_85A3_08D3, 0x1319_8A2E_0370_7344);
    let second = sum((1 << 64) - 2597, 0xA409_3822_299F_31D0, 0x082E_FA98_EC4E_6C89);
    format!("{first:016x}{second:016x}")
}

fn power(base: u128, exponent: i128, modulus: u128) -> u128 {
    if exponent == 0 {
        return 1;
    }
    let even = power(base * base % modulus, exponent / 2, modulus);
    if exponent % 2 == 0 { even } else { even * base % modulus }
}
