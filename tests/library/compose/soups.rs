//! Seeded random soups.

use num_traits::ToPrimitive;
use proptest::prelude::*;
use quadlife::{BigUint, Error, Universe};

use super::{collected, rect, split};
use crate::common::{assert_holds, cells_of, naive, placed_soup, seeded};

fn soup(width: i128, height: i128, density: f64, seed: u64) -> Universe {
    let mut universe = Universe::new();
    universe.fill_random(&rect([0, 0, width, height]), density, seed).unwrap();
    universe
}

/// These come from a separate program. People keep seeds, so they must never change.
#[test]
fn the_cells_for_a_seed_are_fixed() {
    let half = ["OOOO.O.O", "..O.OOOO", "OOOO..O.", "..OO.OOO"];
    let thin = [
        "O.OO..OO.O..O.OO.O..O..O..O...OO.......O..OO...O.OO.....OO.O.....O....",
        "O...O.O......OO.............O..O....OOOO..OOO...O.OO..O..O...O...O....",
    ];
    for (soup, rows) in [(soup(8, 4, 0.5, 0), &half[..]), (soup(70, 2, 0.3, u64::MAX), &thin)] {
        let cells = rows
            .iter()
            .zip(0..)
            .flat_map(|(row, y)| row.match_indices('O').map(move |(x, _)| (x as i128, y)));
        assert_holds(&soup, &cells.collect());
    }
}

#[test]
fn the_density_is_kept() {
    for density in [0.0, 0.001, 0.3, 0.5, 0.999, 1.0] {
        let population = soup(500, 400, density, 7).population().to_u64().unwrap() as f64;
        let deviation = (200_000.0 * density * (1.0 - density)).sqrt();
        assert!((population - 200_000.0 * density).abs() <= 4.0 * deviation, "{density}");
    }
}

#[test]
fn impossible_soups_are_refused_and_empty_ones_do_nothing() {
    let start = soup(9, 9, 0.5, 1);
    let mut universe = start.clone();
    for (side, density) in [(9, -0.1), (9, 50.0), (9, f64::NAN), (1 << 19, 0.5), (1 << 99, 0.5)] {
        let outcome = universe.fill_random(&rect([0, 0, side, side]), density, 2);
        assert!(matches!(outcome, Err(Error::Setting { .. })), "{side} {density}");
    }
    assert_eq!(universe.fill_random(&rect([0, 0, 0, 1 << 99]), 0.5, 2).unwrap(), BigUint::ZERO);
    assert_eq!(universe, start);
}

#[test]
fn cells_off_a_grid_are_counted() {
    let mut universe = Universe::new();
    universe.set_rule("B3/S23:T10,10".parse().unwrap()).unwrap();
    assert_eq!(universe.fill_random(&rect([0, 0, 6, 6]), 1.0, 0).unwrap(), 11u8.into());
    assert_eq!(universe.population(), 25u64.into());
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_soup_replaces_its_rectangle_and_is_the_same_anywhere(
        cells in placed_soup(40),
        [dx, dy, width, height] in [-20..20i128, -20..20i128, 1..140i128, 1..30i128],
        density in 0.0..1.0,
        seed: u64,
    ) {
        let (x, y) = cells.first().copied().unwrap_or_default();
        let area = [x + dx, y + dy, width, height];
        let mut universe = collected(&cells);
        universe.fill_random(&rect(area), density, seed)?;
        let noise = naive::moved(&cells_of(&soup(width, height, density, seed)), area[0], area[1]);
        assert_holds(&universe, &(&split(&noise, area).0 | &split(&cells, area).1));
    }
}
