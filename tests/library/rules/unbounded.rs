//! Random rules on the unbounded grid, on every kernel.

use proptest::prelude::*;
use quadlife::Universe;

use super::model::{UNBOUNDED, step, table};
use crate::common::{self, assert_holds, on_every_kernel, placed_soup, soup, universe_of};

proptest! {
    #![proptest_config(common::seeded(64))]

    #[test]
    fn any_rule_from_any_generation(
        table in table(),
        cells in prop_oneof![placed_soup(12), soup(130)],
        start in 0..2u64,
        steps in prop::collection::vec(prop_oneof![1..4u64, 1..24u64], 1..4),
    ) {
        let (mut cells, mut generation) = (cells, start);
        let mut universes = on_every_kernel(&cells);
        for universe in &mut universes {
            universe.set_rule(table.map().parse().unwrap()).unwrap();
            universe.set_generation(start.into());
        }
        for generations in steps {
            cells = (generation..generation + generations).fold(cells, |it, at| step(&table, UNBOUNDED, &it, at));
            generation += generations;
            for universe in &mut universes {
                universe.advance(generations).unwrap();
                assert_holds(universe, &cells);
            }
        }
    }

    /// The same cells and the same step, so that any result left over would be found.
    #[test]
    fn no_result_outlives_its_rule(tables in [table(), table()], cells in soup(40), generations in 1..20u64) {
        let mut universe = universe_of(&cells);
        let mut starts = Vec::new();
        for table in &tables {
            universe.set_rule(table.map().parse().unwrap()).unwrap();
            starts.push(universe.snapshot());
        }
        for which in [1, 0, 1] {
            universe.restore(&starts[which]).unwrap();
            universe.advance(generations).unwrap();
            let expected = (0..generations).fold(cells.clone(), |it, at| step(&tables[which], UNBOUNDED, &it, at));
            assert_holds(&universe, &expected);
        }
    }
}

#[test]
fn life_with_its_colours_swapped_runs_as_life() {
    let mut universe: Universe =
        "x = 3, y = 3, rule = B0123478/S01234678\nb2o$2o$bo!".parse().unwrap();
    universe.advance(1103).unwrap();
    assert_eq!(universe.population(), 116u64.into());
}

#[test]
fn a_replicator_rule_leaps() {
    let mut universe: Universe = "x = 1, y = 1, rule = B1357/S1357\no!".parse().unwrap();
    universe.advance(1 << 60).unwrap();
    assert_eq!(universe.population(), 8u64.into());
}
