//! A universe as a value: cloning, comparing, snapshots and digests.

use crate::common;
use std::collections::HashSet;

use crate::common::{GLIDER, assert_holds, naive, placed_soup, soup, universe_of};
use num_traits::ToPrimitive;
use proptest::prelude::*;
use quadlife::{Error, GameOfLife, Universe};

#[test]
fn universes_and_boards_can_cross_threads() {
    let universe: Universe = GLIDER.parse().unwrap();
    let board = GameOfLife::default();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(universe.population().to_u64(), Some(5)));
            scope.spawn(|| assert_eq!(board.population(), 0));
        }
    });
}

#[test]
fn the_gliders_digest_is_the_documented_one() {
    let glider: Universe = GLIDER.parse().unwrap();
    assert_eq!(glider.digest().to_string(), "3e870c90f19878d99b2066f514b75cb3");
}

#[test]
fn digests_tell_apart_distances_that_are_powers_of_two() {
    let pairs = (0..63).flat_map(|log| [(1 << log, 0), (0, 1 << log)]);
    let digests: HashSet<_> =
        pairs.map(|far| universe_of(&[(0, 0), far].into()).digest()).collect();
    assert_eq!(digests.len(), 126);
}

#[test]
fn equality_ignores_the_generation_but_not_the_rule() {
    let mut later = common::pattern("blinker");
    later.advance(2).unwrap();
    assert_eq!(later, common::pattern("blinker"));
    assert_ne!(&Universe::new(), GameOfLife::default().universe());
}

#[test]
fn going_back_in_time_is_refused_and_changes_nothing() {
    let mut universe: Universe = GLIDER.parse().unwrap();
    universe.advance(10).unwrap();
    let before = universe.clone();
    let outcome = universe.advance_to(&9u8.into());
    assert!(matches!(outcome, Err(Error::AlreadyPassed { .. })));
    assert_eq!(universe.generation(), 10u64.into());
    assert_eq!(universe, before);
}

#[test]
fn a_snapshot_of_another_universe_is_copied() {
    let snapshot = common::pattern("pulsar").snapshot();
    let mut glider: Universe = GLIDER.parse().unwrap();
    glider.restore(&snapshot).unwrap();
    glider.advance(3).unwrap();
    assert_eq!(glider.snapshot(), snapshot.advance(3).unwrap());
    assert_eq!(glider.population(), 48u8.into());
}

proptest! {
    #![proptest_config(common::seeded(48))]

    #[test]
    fn a_clone_goes_its_own_way(cells in placed_soup(16), first in 0..20u64, second in 1..20u64) {
        let mut original = universe_of(&cells);
        original.advance(first).unwrap();
        let mut clone = original.clone();
        prop_assert_eq!(&clone, &original);
        clone.advance(second).unwrap();
        prop_assert_eq!(clone.generation(), (first + second).into());
        assert_holds(&original, &naive::advance(&cells, first));
        drop(original);
        assert_holds(&clone, &naive::advance(&cells, first + second));
    }

    #[test]
    fn equality_is_by_cells_in_place(cells in soup(24), far: i64, shift in 1..40i128) {
        let plain = universe_of(&cells);
        let mut edited = universe_of(&cells);
        edited.set_alive(far, -1);
        prop_assert_ne!(&edited, &plain);
        edited.set_dead(far, -1);
        prop_assert_eq!(&edited, &plain);

        let moved = universe_of(&naive::moved(&cells, shift, -shift));
        prop_assert_eq!(moved == plain, cells.is_empty());
        prop_assert_eq!(moved.digest(), plain.digest());
    }

    #[test]
    fn snapshots_restore_in_any_order(cells in placed_soup(16), generations in 1..30u64) {
        let later = naive::advance(&cells, generations);
        let mut universe = universe_of(&cells);
        let start = universe.snapshot();
        universe.advance(generations).unwrap();
        let end = universe.snapshot();
        universe.clear();
        assert_holds(&universe, &[].into());

        for (snapshot, cells, generation) in
            [(&start, &cells, 0), (&end, &later, generations), (&start, &cells, 0)]
        {
            universe.restore(snapshot).unwrap();
            prop_assert_eq!(universe.generation(), generation.into());
            assert_holds(&universe, cells);
            universe.advance(3).unwrap();
            assert_holds(&universe, &naive::advance(cells, 3));
        }
    }
}
