use proptest::prelude::*;
use quadlife::{Error, Pattern};

use super::{around, cells_of, far, naive_matches, parsed, pattern_of};
use crate::common::{self, Cells, naive, soup};

/// A few cells, near each other or spread over many of the squares that shapes are cut into.
fn shape() -> impl Strategy<Value = Cells> {
    let within = |reach: i128| prop::collection::btree_set((-reach..reach, -reach..reach), 1..5);
    prop_oneof![within(3), within(10), within(40)]
}

proptest! {
    #![proptest_config(common::seeded(96))]

    #[test]
    fn matches_are_those_of_a_naive_matcher(cells in soup(90), (x, y) in (-70..9i128, -70..9i128), live in shape(), dead in shape()) {
        let cells = naive::moved(&cells, x, y);
        let found = pattern_of(&cells).matches(&pattern_of(&live), &pattern_of(&dead)).unwrap();
        prop_assert_eq!(cells_of(&found), naive_matches(&cells, &live, &dead));
    }

    #[test]
    fn a_large_shape_is_matched(shape in soup(60), other in soup(60), (x, y) in (61..99i128, -99..99i128)) {
        prop_assume!(!shape.is_empty());
        let cells: Cells = [shape.clone(), naive::moved(&shape, x, y), naive::moved(&other, -x, y)].into_iter().flatten().collect();
        let dead = super::rim(&shape);
        let found = pattern_of(&cells).matches(&pattern_of(&shape), &pattern_of(&dead)).unwrap();
        prop_assert_eq!(cells_of(&found), naive_matches(&cells, &shape, &dead));
    }

    #[test]
    fn convolution_adds_every_pair_of_cells(a in soup(40), b in shape(), (x, y) in (-40..9i128, -40..9i128)) {
        let a = naive::moved(&a, x, y);
        let sums: Cells = b.iter().flat_map(|&(dx, dy)| naive::moved(&a, dx, dy)).collect();
        let (a, b) = (pattern_of(&a), pattern_of(&b));
        prop_assert_eq!(cells_of(&a.convolve(&b).unwrap()), sums.clone());
        let distant = b.translate(far(), 0).unwrap().convolve(&a).unwrap();
        prop_assert_eq!(cells_of(&distant.translate(-far(), 0).unwrap()), sums);
    }

    #[test]
    fn components_are_those_of_a_flood_fill(cells in soup(50)) {
        let (mut left, mut expected) = (cells.clone(), Vec::new());
        while let Some(seed) = left.pop_first() {
            let (mut component, mut waiting) = (Cells::new(), vec![seed]);
            while let Some(cell) = waiting.pop() {
                component.insert(cell);
                waiting.extend(around(cell).filter(|near| left.remove(near)));
            }
            expected.push(component);
        }
        let mut found: Vec<_> = pattern_of(&cells).components().map(|it| cells_of(&it.unwrap())).collect();
        found.sort();
        prop_assert_eq!(found, expected);
    }
}

#[test]
fn components_may_lie_any_distance_apart_and_across_any_cut() {
    let line = parsed("9o!");
    for gap in (0..12).map(|less| (quadlife::BigInt::from(1) << 62) - less).chain([far()]) {
        let parts = [0.into(), gap.clone(), 2 * gap].map(|x| line.translate(x, 0).unwrap());
        let all = parts.iter().fold(line.clone(), |all, it| all | it);
        assert_eq!(all.components().collect::<Result<Vec<Pattern>, _>>().unwrap(), parts);
    }
}

#[test]
fn there_must_be_something_to_match() {
    let block = parsed("2o$2o!");
    for dead in [block.engine().empty(), block.clone()] {
        assert!(matches!(
            block.matches(&block.engine().empty(), &dead),
            Err(Error::Setting { .. })
        ));
    }
}
