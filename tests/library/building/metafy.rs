use proptest::prelude::*;
use quadlife::{BigUint, Pattern};

use super::parsed;
use crate::common::{self, Cells, naive, soup};

proptest! {
    #![proptest_config(common::seeded(32))]

    #[test]
    fn each_cell_gets_its_unit(cells in soup(11), off in soup(5), on in soup(5), pitch in 1..9u8, border in 0..3u8) {
        let cells = naive::moved(&cells, -7, 3);
        prop_assume!(!cells.is_empty());
        let span = |of: fn(&(i128, i128)) -> i128| {
            let (all, border) = (cells.iter().map(of), i128::from(border));
            all.clone().min().unwrap() - border..=all.max().unwrap() + border
        };
        let mut expected = Cells::new();
        for (x, y) in span(|it| it.0).flat_map(|x| span(|it| it.1).map(move |y| (x, y))) {
            let unit = if cells.contains(&(x, y)) { &on } else { &off };
            expected.extend(naive::moved(unit, x * i128::from(pitch), y * i128::from(pitch)));
        }
        let mut universe = common::universe_of(&cells);
        let [off, on] = [&off, &on].map(|unit| Pattern::from(common::universe_of(unit)));
        universe.metafy(&off, &on, pitch, border).unwrap();
        prop_assert_eq!(common::cells_of(&universe), expected);
    }
}

#[test]
fn a_vast_area_costs_its_distinct_parts() {
    let side = BigUint::from(10u8).pow(30);
    let large = parsed("o!").metafy(&parsed("o!"), &parsed("2o!"), 5u8, side.clone()).unwrap();
    assert_eq!(large.population(), (side * 2u8 + 1u8).pow(2) + 1u8);
}

#[test]
fn the_units_give_the_rule() {
    let (high, block) = (parsed("x = 1, y = 1, rule = B36/S23\no!"), parsed("2o$2o!"));
    let large = high.metafy(&block, &block, 4u8, 0u8).unwrap();
    assert_eq!(large.advance(9).unwrap(), block);
    let refusal = |outcome: Result<Pattern, quadlife::Error>| outcome.unwrap_err().to_string();
    assert!(refusal(block.metafy(&high, &block, 4u8, 0u8)).contains("different rules"));
    assert!(refusal(block.metafy(&block, &block, 0u8, 0u8)).contains("pitch"));
    assert!(
        refusal(block.engine().empty().metafy(&block, &block, 4u8, 0u8)).contains("no live cells")
    );
}
