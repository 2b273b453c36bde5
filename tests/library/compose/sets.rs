//! Each operation does to a universe what it does to a set.

use proptest::prelude::*;
use quadlife::{BigUint, Error, Orientation, Universe};

use super::{collected, pair, rect, split};
use crate::common::{self, Cells, assert_holds, coordinate, naive, placed_soup, seeded, soup};

fn turned(cells: &Cells, orientation: Orientation) -> Cells {
    let turn = |&(x, y): &(i128, i128)| match orientation {
        Orientation::Identity => (x, y),
        Orientation::FlipX => (-x, y),
        Orientation::FlipY => (x, -y),
        Orientation::Rotate180 => (-x, -y),
        Orientation::Transpose => (y, x),
        Orientation::RotateCw => (-y, x),
        Orientation::RotateCcw => (y, -x),
        Orientation::AntiTranspose => (-y, -x),
    };
    cells.iter().map(turn).collect()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn translating(cells in placed_soup(40), dx in coordinate(), dy in coordinate()) {
        let mut universe = collected(&cells);
        prop_assert_eq!(universe.translate(dx, dy)?, BigUint::ZERO);
        assert_holds(&universe, &naive::moved(&cells, dx, dy));
        universe.translate(-dx, -dy)?;
        prop_assert_eq!(universe, collected(&cells));
    }

    #[test]
    fn orienting(cells in placed_soup(30)) {
        for orientation in Orientation::ALL {
            let mut universe = collected(&cells);
            universe.orient(orientation)?;
            assert_holds(&universe, &turned(&cells, orientation));
        }
    }

    #[test]
    fn cropping_and_clearing(
        cells in placed_soup(40),
        [dx, dy] in [-20..30i128, -20..30i128],
        [width, height] in [(); 2].map(|()| prop_oneof![1 => Just(0), 6 => 1..50i128, 1 => Just(1 << 80)]),
    ) {
        let (x, y) = cells.first().copied().unwrap_or_default();
        let area = [x + dx, y + dy, width, height];
        let (inside, outside) = split(&cells, area);
        let [mut cropped, mut cleared] = [(); 2].map(|()| collected(&cells));
        cropped.crop(&rect(area))?;
        cleared.clear_rect(&rect(area))?;
        assert_holds(&cropped, &inside);
        assert_holds(&cleared, &outside);
    }

    #[test]
    fn combining((a, b) in pair()) {
        let mut other = collected(&b);
        other.set_rule("B36/S23".parse()?)?;
        let [mut union, mut both, mut rest, mut xor] = [(); 4].map(|()| collected(&a));
        union.union_with(&other)?;
        both.intersect_with(&other)?;
        rest.subtract(&other)?;
        xor.xor_with(&other)?;
        for (universe, cells) in [(union, &a | &b), (both, &a & &b), (rest, &a - &b), (xor, &a ^ &b)] {
            assert_holds(&universe, &cells);
            prop_assert_eq!(universe, collected(&cells));
        }
    }

    #[test]
    fn extending(start in placed_soup(10), items in prop::collection::vec((coordinate(), coordinate()), 0..40)) {
        let items: Vec<_> = items.into_iter().filter_map(common::narrow).collect();
        let mut universe = common::universe_of(&start);
        universe.extend(items.iter().chain(&items).copied());
        let added = items.iter().map(|&(x, y)| (x.into(), y.into()));
        assert_holds(&universe, &start.into_iter().chain(added).collect());
    }

    #[test]
    fn cells_that_leave_a_grid_are_counted(
        cells in soup(30),
        other in soup(30),
        shape in prop::sample::select(vec!["P", "T"]),
        [width, height] in [1..40i128, 1..40i128],
        [dx, dy] in [-20..20i128, -20..20i128],
    ) {
        let grid = [-(width / 2), -(height / 2), width, height];
        let (cells, other) = (split(&naive::moved(&cells, -15, -15), grid).0, naive::moved(&other, dx, dy));
        let mut start = collected(&cells);
        start.set_rule(format!("B3/S23:{shape}{width},{height}").parse()?)?;
        let check = |expected: Cells, edit: &dyn Fn(&mut Universe) -> Result<BigUint, Error>| {
            let (mut universe, (kept, lost)) = (start.clone(), split(&expected, grid));
            assert_eq!(edit(&mut universe).unwrap(), lost.len().into());
            assert_holds(&universe, &kept);
            assert_eq!(universe.rule(), start.rule());
        };
        let wrap = |at: i128, side: i128| (at + side / 2).rem_euclid(side) - side / 2;
        let check_move = |expected: Cells, edit: &dyn Fn(&mut Universe) -> Result<BigUint, Error>| {
            if shape == "P" {
                return check(expected, edit);
            }
            let wrapped: Cells = expected.iter().map(|&(x, y)| (wrap(x, width), wrap(y, height))).collect();
            let mut universe = start.clone();
            assert_eq!(edit(&mut universe).unwrap(), (expected.len() - wrapped.len()).into());
            assert_holds(&universe, &wrapped);
        };
        check_move(naive::moved(&cells, dx, dy), &|it| it.translate(dx, dy));
        check_move(turned(&cells, Orientation::RotateCw), &|it| it.orient(Orientation::RotateCw));
        check(&cells | &other, &|it| it.union_with(&collected(&other)));
        check(&cells ^ &other, &|it| it.xor_with(&collected(&other)));
        check(&cells | &other, &|it| Ok(it.set_all_alive(collected(&other).live_cells()).into()));
    }
}

#[test]
fn a_long_iterator_is_collected_whole() {
    // 7 and 600,000 have no common factor, so this visits each cell once, out of order.
    let cells = (0..600_000).map(|at| at * 7 % 600_000).map(|at| (at % 1000 - 500, at / 1000 - 9));
    let universe: Universe = cells.collect();
    assert_eq!(universe.population(), 600_000u64.into());
    assert_eq!(universe.bounding_box(), Some(rect([-500, -9, 1000, 600])));
}
