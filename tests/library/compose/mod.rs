//! Composing and comparing patterns, checked against plain sets of cells.

mod diff;
mod limits;
mod sets;
mod soups;

use crate::common;
use crate::common::{Cells, naive, placed_soup, soup};
use proptest::prelude::*;
use quadlife::{Rect, Universe};

/// Two soups that usually overlap, anywhere that `i64` can address, and sometimes far apart.
fn pair() -> impl Strategy<Value = (Cells, Cells)> {
    let near = (placed_soup(40), soup(40), -20..20i128, -20..20i128).prop_map(|(a, b, dx, dy)| {
        let (x, y) = a.first().copied().unwrap_or_default();
        let mut b = naive::moved(&b, x + dx, y + dy);
        b.retain(|&cell| common::narrow(cell).is_some());
        (a, b)
    });
    prop_oneof![3 => near, 1 => (placed_soup(20), placed_soup(20))]
}

fn collected(cells: &Cells) -> Universe {
    cells.iter().map(|&cell| common::narrow(cell).unwrap()).collect()
}

fn rect([x, y, width, height]: [i128; 4]) -> Rect {
    Rect::new(x, y, width as u128, height as u128)
}

/// The cells inside a rectangle, and those outside it.
fn split(cells: &Cells, [x, y, width, height]: [i128; 4]) -> (Cells, Cells) {
    cells.iter().partition(|it| (x..x + width).contains(&it.0) && (y..y + height).contains(&it.1))
}
