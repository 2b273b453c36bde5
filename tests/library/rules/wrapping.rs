//! Moves and turns on grids whose edges are joined.

use proptest::prelude::*;
use quadlife::{BigInt, Orientation, Pattern};

use crate::common::{self, soup};

const GRIDS: [&str; 9] =
    ["T12,9", "T12+5,9", "T12,9-2", "T0,9", "K12*,9", "K12,9*", "K12*+1,10", "C12,9", "S9"];

fn on(grid: &str, cells: &str) -> Pattern {
    format!("#CXRLE Pos=-1,-1\nx = 3, y = 3, rule = B3/S23:{grid}\n{cells}").parse().unwrap()
}

#[test]
fn a_move_takes_a_glider_where_it_would_fly() {
    // A glider that meets the corner of a cross-surface or a sphere meets itself.
    for grid in &GRIDS[..7] {
        let glider = on(grid, common::GLIDER);
        for steps in [1, 5, 9, 14, 31, 1000] {
            let flown = glider.advance(4 * steps).unwrap();
            assert_eq!(glider.translate(steps, steps).unwrap(), flown, "{grid} {steps}");
        }
    }
}

proptest! {
    #![proptest_config(common::seeded(64))]

    #[test]
    fn no_move_loses_a_cell(grid in prop::sample::select(&GRIDS[..]), cells in soup(9), dx: i64, dy: i8) {
        let cells = cells.iter().map(|&(x, y)| (x as i64 - 4, y as i64 - 4));
        let start = on(grid, "b!").with_all_alive(cells).with_history().step().unwrap();
        let moved = start.translate(BigInt::from(dx) << 70, dy).unwrap();
        let counts = |it: &Pattern| [it.population(), it.history().unwrap().touched.population()];
        // Under a twist or a shift, the whole grid does not go onto itself by every move.
        if grid.starts_with('T') {
            prop_assert_eq!(counts(&moved), counts(&start));
            prop_assert_eq!(moved.step().unwrap(), start.step().unwrap().translate(BigInt::from(dx) << 70, dy).unwrap());
        }
        let dot = on(grid, "o!").translate(BigInt::from(dx) << 70, dy).unwrap();
        prop_assert_eq!(dot.population(), 1u8.into());
    }
}

#[test]
fn a_turn_wraps_and_so_does_a_part_far_larger_than_the_grid() {
    let corner = on("T10,10", "b!").with_cell(-5, -5, true);
    assert_eq!(corner.orient(Orientation::Rotate180).unwrap(), corner);
    let list = "object,x,y,rule\no999999998bo!,10^30,3,\"B3/S23:T10,10\"";
    let (universe, _) = quadlife::Loader::new().compose(list.as_bytes(), ".", |_| {}).unwrap();
    assert_eq!(universe.pattern(), &on("T10,10", "b!").with_all_alive([(0, 3), (-1, 3)]));
}
