//! `diff` and `same_cells`.

use proptest::prelude::*;
use quadlife::{BigInt, BigUint, Diff, Universe};

use super::{collected, pair, rect};
use crate::common::{Cells, assert_holds, coordinate, field_of_blocks, naive, placed_soup, seeded};

/// Checks the verdict on two universes against the sets that they hold.
fn check(a: &Cells, b: &Cells, other: &Universe) {
    let universe = collected(a);
    let offset = a.first().zip(b.first()).map(|(a, b)| (b.0 - a.0, b.1 - a.1));
    let offset = offset.filter(|&(dx, dy)| naive::moved(a, dx, dy) == *b);
    match universe.diff(other).unwrap() {
        Diff::Same => assert_eq!(a, b),
        Diff::Moved { dx, dy, .. } => {
            assert_ne!(a, b);
            assert_eq!(Some((dx, dy)), offset.map(|(dx, dy)| (dx.into(), dy.into())));
        }
        Diff::Different { only_in_a, only_in_b, bounding_box, .. } => {
            assert_eq!(offset, None);
            assert_eq!([only_in_a, only_in_b], [a - b, b - a].map(|only| only.len().into()));
            assert_eq!(Some(bounding_box), naive::bounding_box(&(a ^ b)).map(rect));
        }
    }
    assert_eq!(universe.same_cells(other), a == b);
    assert_holds(&universe, a);
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn unrelated_patterns((a, b) in pair()) {
        let none = Cells::new();
        for (a, b) in [(&a, &b), (&a, &none), (&none, &b), (&none, &none)] {
            check(a, b, &collected(b));
        }
    }

    #[test]
    fn copies_under_another_rule(a in placed_soup(40), dx in coordinate(), dy in coordinate()) {
        let mut other = collected(&a);
        other.set_rule("B2/S".parse()?)?;
        check(&a, &a, &other);
        other.translate(dx, dy)?;
        check(&a, &naive::moved(&a, dx, dy), &other);
    }

    #[test]
    fn a_copy_with_one_cell_out_of_place(a in placed_soup(40), pick: prop::sample::Index) {
        let mut b = a.clone();
        if let Some(&(x, y)) = a.iter().nth(pick.index(a.len().max(1))) {
            b.remove(&(x, y));
            b.insert((x ^ 1, y));
        }
        check(&a, &b, &collected(&b));
    }
}

#[test]
fn the_cost_follows_nodes_and_not_cells() {
    let field: Universe = field_of_blocks(200).parse().unwrap();
    let mut other = field.clone();
    let far = BigInt::from(3).pow(150);
    other.translate(far.clone(), -1).unwrap();
    let Diff::Moved { dx, dy, .. } = field.diff(&other).unwrap() else { panic!("not moved") };
    assert_eq!((dx, dy), (far.clone(), (-1).into()));

    other.translate(-far, 1).unwrap();
    other.xor_with(&Universe::from_iter([(5, 5)])).unwrap();
    let Diff::Different { only_in_a, only_in_b, bounding_box, .. } = field.diff(&other).unwrap()
    else {
        panic!("not different")
    };
    assert_eq!((only_in_a, only_in_b), (BigUint::ZERO, 1u8.into()));
    assert_eq!(bounding_box, rect([5, 5, 1, 1]));
}
