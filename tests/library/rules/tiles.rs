//! Tiles and boxes on every kernel, rule family and grid, with the method changing in mid-run.

use std::ops::ControlFlow;

use proptest::prelude::*;
use proptest::sample::select;
use quadlife::{BigInt, BigUint, Kernel, Method, Settings};

use super::grids::start;
use super::model::{Grid, Shape, Table, UNBOUNDED, grid, step, table};
use crate::common::{self, assert_holds, naive, soup};

fn torus_of_whole_tiles() -> impl Strategy<Value = Grid> {
    (1..4i128, 1..4i128).prop_map(|(x, y)| Grid {
        shape: Shape::Torus,
        width: 32 * x,
        height: 32 * y,
    })
}

proptest! {
    #![proptest_config(common::seeded(400))]

    #[test]
    fn every_report_of_a_run_is_right(
        table in prop_oneof![Just(Table::life()), table(), table()],
        grid in prop_oneof![1 => Just(UNBOUNDED), 3 => grid(40), 2 => grid(130), 1 => torus_of_whole_tiles()],
        cells in prop_oneof![soup(12), soup(70)],
        (x, y) in (-66..40i128, -66..40i128),
        kernel in select(Kernel::available()),
        runs in prop::collection::vec(
            (select(&[Method::Tiles, Method::Tiles, Method::Boxes, Method::Boxes, Method::Auto, Method::Hash]), 1..45u64, 1..20u64),
            1..4,
        ),
    ) {
        let (x, y) = (x % (grid.width / 2 + 20), y % (grid.height / 2 + 20));
        let (mut universe, mut cells) = start(&table, grid, &naive::moved(&cells, x, y));
        let mut now = 0;
        for (method, generations, every) in runs {
            universe.set_settings(Settings::new().kernel(kernel).unwrap().method(method));
            let flow = universe.advance_each(&generations.into(), &every.into(), |report| {
                let reached = u64::try_from(report.generation()).unwrap();
                (now..reached).for_each(|at| cells = step(&table, grid, &cells, at));
                now = reached;
                assert_eq!(report.population(), BigUint::from(cells.len()));
                let bounds = report.bounding_box().map(|it| [it.x, it.y, it.width.into(), it.height.into()]);
                assert_eq!(bounds, naive::bounding_box(&cells).map(|sides| sides.map(BigInt::from)));
                if reached % 3 == 0 {
                    assert_holds(report, &cells);
                }
                ControlFlow::<()>::Continue(())
            });
            prop_assert!(flow.unwrap().is_continue());
            assert_holds(&universe, &cells);
            prop_assert!(method != Method::Tiles || universe.stats().methods.contains(&method));
        }
    }
}
