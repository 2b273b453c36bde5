//! Matching, convolution, components, and finding, replacing and listing objects, against naive
//! versions of each.

mod copies;
mod hard_cases;
mod listing;
mod shapes;

use crate::common;
use proptest::prelude::*;
use quadlife::{BigInt, Orientation, Pattern, Placement};

use crate::common::{Cells, naive};

const OBJECTS: [&str; 8] =
    ["xs4_33", "xs6_696", "xs7_178c", "xp2_7", "xp2_318c", "xq4_153", "xq4_6frc", "xp15_4r4z4r4"];

fn pattern_of(cells: &Cells) -> Pattern {
    common::universe_of(cells).into()
}

fn cells_of(pattern: &Pattern) -> Cells {
    pattern.live_cells().map(|(x, y)| (x.into(), y.into())).collect()
}

fn parsed(text: &str) -> Pattern {
    text.parse().unwrap()
}

/// Further out than any machine integer reaches.
fn far() -> BigInt {
    BigInt::from(3) << 200
}

/// Common objects thrown about across the seams of the tree, so that some touch or overlap.
fn scattered() -> impl Strategy<Value = Cells> {
    let one = (0..OBJECTS.len(), -45..45i64, -45..45i64, 0..8usize, 0..15u64);
    prop::collection::vec(one, 1..50).prop_map(|objects| {
        let engine = quadlife::Engine::default();
        let placed = objects.into_iter().map(|(object, x, y, turn, phase)| {
            let object = engine.parse(OBJECTS[object]).unwrap();
            Placement::new(x, y, Orientation::ALL[turn], phase).apply(&object).unwrap()
        });
        placed.flat_map(|it| cells_of(&it)).collect()
    })
}

/// The moves that put `live` on cells and `dead` off them.
fn naive_matches(cells: &Cells, live: &Cells, dead: &Cells) -> Cells {
    let (left, top) = *live.first().unwrap();
    let fits = |&(dx, dy): &(i128, i128)| {
        let is_alive = |(x, y): &(i128, i128)| cells.contains(&(x + dx, y + dy));
        live.iter().all(is_alive) && !dead.iter().any(is_alive)
    };
    cells.iter().map(|(x, y)| (x - left, y - top)).filter(fits).collect()
}

fn around((x, y): (i128, i128)) -> impl Iterator<Item = (i128, i128)> {
    (0..9).map(move |at| (x + at % 3 - 1, y + at / 3 - 1))
}

fn rim(cells: &Cells) -> Cells {
    cells.iter().flat_map(|&cell| around(cell)).filter(|cell| !cells.contains(cell)).collect()
}

/// The object after some generations, turned.
fn form(object: &Cells, placement: &Placement) -> Cells {
    cells_of(
        &pattern_of(&naive::advance(object, placement.phase))
            .orient(placement.orientation)
            .unwrap(),
    )
}
