//! Random patterns, positions, step sizes and edits, compared with the naive stepper.

use crate::common;
use crate::common::lockstep::{Action, Lockstep, action, step_size};
use crate::common::{naive, narrow, placed_soup, soup, universe_of};
use num_traits::ToPrimitive;
use proptest::prelude::*;
use quadlife::BigUint;

proptest! {
    #![proptest_config(common::seeded(96))]

    #[test]
    fn mixed_steps_and_edits_anywhere(
        cells in placed_soup(20),
        actions in prop::collection::vec(action(), 1..10),
    ) {
        let mut lockstep = Lockstep::new(cells);
        actions.iter().for_each(|action| lockstep.apply(action));
    }

    #[test]
    fn far_apart_patterns_share_one_tree(
        soups in prop::collection::vec(placed_soup(10), 2..5),
        generations in step_size(),
    ) {
        Lockstep::new(soups.into_iter().flatten().collect()).apply(&Action::Advance(generations));
    }

    #[test]
    fn a_rectangle_lists_exactly_its_cells(
        cells in placed_soup(40),
        (left, top, width, height) in (-8..30i64, -8..30i64, 0..40i64, 0..40i64),
    ) {
        let [x, y, ..] = naive::bounding_box(&cells).unwrap_or_default();
        let (x, y) = narrow((x, y)).unwrap();
        let xs = x.saturating_add(left)..=x.saturating_add(left + width);
        let ys = y.saturating_add(top)..=y.saturating_add(top + height);
        let universe = universe_of(&cells);
        let mut listed: Vec<_> = universe.live_cells_in(xs.clone(), ys.clone()).collect();
        listed.sort_unstable();
        let mut expected: Vec<_> = cells.into_iter().filter_map(narrow).collect();
        expected.retain(|(x, y)| xs.contains(x) && ys.contains(y));
        prop_assert_eq!(listed, expected);
    }
}

proptest! {
    #![proptest_config(common::seeded(12))]

    #[test]
    fn wide_soups(cells in soup(160), generations in 1..40u64) {
        Lockstep::new(cells).apply(&Action::Advance(generations));
    }

    #[test]
    fn long_runs(cells in placed_soup(12), generations in 250..1100u64) {
        Lockstep::new(cells).apply(&Action::Advance(generations));
    }

    /// These runs are too long for the oracle, so the engine is held to agree with itself.
    #[test]
    fn huge_steps_add_up(cells in soup(8), first: u64, second: u64) {
        let mut whole = universe_of(&cells);
        whole.advance_big(&(BigUint::from(first) + second)).unwrap();
        let mut split = universe_of(&cells);
        split.advance(first).unwrap();
        split.advance(second).unwrap();
        prop_assert_eq!(whole.generation(), split.generation());
        prop_assert_eq!(whole, split);
    }
}

proptest! {
    #![proptest_config(common::seeded(6))]

    #[test]
    fn huge_steps_match_plain_hashlife(cells in soup(7), logs in prop::collection::vec(0..96u32, 1..4)) {
        let generations = logs.iter().fold(0u128, |sum, log| sum | 1 << log);
        let mut universe = common::universe_of(&cells);
        universe.advance_big(&generations.into()).unwrap();
        // The oracle lists cells, so growth without end is no case for it.
        prop_assume!(universe.population().to_u64().is_some_and(|cells| cells < 2000));
        let expected = common::hashlife::HashLife::default().advance(&cells, generations);
        common::assert_holds(&universe, &expected);
    }
}

#[test]
fn plain_hashlife_matches_the_naive_stepper() {
    let cells = common::cells_of(&common::pattern("r-pentomino"));
    let expected = common::naive::advance(&cells, 157);
    assert_eq!(common::hashlife::HashLife::default().advance(&cells, 157), expected);
}

/// The stress tests share tiny passes. This soup is large enough to be shared as shipped.
#[cfg(feature = "threads")]
#[test]
fn many_threads_give_the_cells_of_one() {
    let run = |threads| {
        let mut universe =
            quadlife::Universe::with_settings(quadlife::Settings::new().threads(threads));
        universe.fill_random(&quadlife::Rect::new(-300, -200, 900u32, 700u32), 0.4, 5).unwrap();
        universe.advance(777).unwrap();
        assert_eq!(universe.stats().parallel_time.is_zero(), threads == 1);
        universe
    };
    let alone = run(1);
    [2, 3, 8].into_iter().for_each(|threads| assert_eq!(run(threads), alone));
}
