//! Bounded grids: single steps, leaps, and generations that only a cycle can reach.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use num_traits::ToPrimitive;
use proptest::prelude::*;
use quadlife::{BigInt, BigUint, GameOfLife, Method, Settings, Universe};

use super::model::{Grid, Shape, Table, grid, step, table};
use crate::common::{self, Cells, GLIDER, assert_holds, cells_of, naive, soup, universe_of};

/// A universe of the cells that fall on the grid, and those cells.
pub fn start(table: &Table, grid: Grid, cells: &Cells) -> (Universe, Cells) {
    let mut universe = universe_of(cells);
    let dropped = universe.set_rule((table.map() + &grid.suffix()).parse().unwrap()).unwrap();
    let kept: Cells = cells.iter().copied().filter(|&cell| grid.contains(cell)).collect();
    assert_eq!(dropped, BigUint::from(cells.len() - kept.len()));
    (universe, kept)
}

fn glider_at(x: i128, y: i128) -> Cells {
    naive::moved(&cells_of(&GLIDER.parse().unwrap()), x, y)
}

/// The cells at any generation, by stepping until they repeat.
fn by_cycle(table: &Table, grid: Grid, mut cells: Cells, goal: u64) -> Cells {
    let (mut seen, mut history) = (HashMap::new(), Vec::new());
    for generation in 0.. {
        if let Some(first) = seen.insert((cells.clone(), generation % 2), generation) {
            return history.swap_remove((first + (goal - first) % (generation - first)) as usize);
        }
        let next = step(table, grid, &cells, generation);
        history.push(std::mem::replace(&mut cells, next));
    }
    unreachable!("a finite grid repeats")
}

proptest! {
    #![proptest_config(common::seeded(256))]

    #[test]
    fn any_rule_on_any_grid(
        table in prop_oneof![Just(Table::life()), table()],
        grid in grid(40),
        cells in soup(24),
        (x, y) in (-22..4i128, -22..4i128),
        steps in prop::collection::vec(prop_oneof![1..4u64, 1..50u64], 1..4),
    ) {
        let (mut universe, mut cells) = start(&table, grid, &naive::moved(&cells, x, y));
        universe.set_settings(Settings::new().method(Method::Hash));
        for generations in steps {
            let now = universe.generation().to_u64().unwrap();
            cells = (now..now + generations).fold(cells, |it, at| step(&table, grid, &it, at));
            universe.advance(generations).unwrap();
            assert_holds(&universe, &cells);
        }
    }

    #[test]
    fn a_small_grid_reaches_any_generation(table in table(), grid in grid(4), cells in soup(5), goal in 1u64 << 40..) {
        prop_assume!((1..=16).contains(&(grid.width * grid.height)));
        let (mut universe, cells) = start(&table, grid, &naive::moved(&cells, -2, -2));
        universe.advance(goal).unwrap();
        assert_holds(&universe, &by_cycle(&table, grid, cells, goal));
    }
}

proptest! {
    #![proptest_config(common::seeded(24))]

    #[test]
    fn a_glider_goes_round_any_grid_for_ever(grid in grid(24), goal in 1u64 << 40..) {
        prop_assume!(grid.width >= 6 && grid.height >= 6);
        let (mut universe, cells) = start(&Table::life(), grid, &glider_at(-2, -1));
        universe.advance(goal).unwrap();
        assert_holds(&universe, &by_cycle(&Table::life(), grid, cells, goal));
    }

    /// Stepping one generation at a time takes no shortcut, and the tests above vouch for it.
    #[test]
    fn ash_at_the_edge_changes_nothing_about_the_leaps(
        ash in soup(6),
        (x, y) in (-600..600i128, 588..598i128),
        middle in soup(5),
        goal in 1500..3000u64,
    ) {
        let grid = Grid { shape: Shape::Plane, width: 1200, height: 1200 };
        let cells = [naive::moved(&ash, x, y), middle, glider_at(x - 400, y - 400)];
        let (mut leaping, _) = start(&Table::life(), grid, &cells.into_iter().flatten().collect());
        let mut stepping = leaping.clone();
        leaping.advance(goal).unwrap();
        (0..goal).for_each(|_| stepping.step().unwrap());
        prop_assert_eq!(leaping, stepping);
    }
}

#[test]
fn a_glider_crosses_the_widest_grids() {
    const WIDEST: i128 = 2_000_000_000;
    let goal = 10u64.pow(12) + 4 * 77;
    for (width, height) in
        [(WIDEST, WIDEST), (WIDEST - 1, WIDEST - 3), (WIDEST, 11), (0, 11), (13, 0)]
    {
        let (mut universe, _) =
            start(&Table::life(), Grid { shape: Shape::Torus, width, height }, &glider_at(0, 0));
        universe.advance(goal).unwrap();
        let wrapped =
            |at: i128, side: i128| if side == 0 { at } else { (at + side / 2) % side - side / 2 };
        let far = glider_at((goal / 4).into(), (goal / 4).into());
        assert_holds(
            &universe,
            &far.iter().map(|&(x, y)| (wrapped(x, width), wrapped(y, height))).collect(),
        );
    }
}

#[test]
fn a_still_life_at_the_edge_does_not_slow_a_board() {
    let side = 2_000_000_000;
    let mut board = GameOfLife::new(side);
    let block = [(0, 0), (0, 1), (1, 0), (1, 1)];
    for (x, y) in glider_at(1000, 1000).into_iter().chain(block) {
        board.set_alive(y as usize, x as usize);
    }
    board.advance(10u64.pow(12));
    let in_far_corner =
        block.map(|(row, column)| (side - 2 + row as usize, side - 2 + column as usize));
    assert_eq!(board.live_cells().skip(4).collect::<Vec<_>>(), in_far_corner);
}

/// Each crash crawls for a while, which must not slow the approach of the gliders behind it.
#[test]
fn gliders_reach_a_littered_edge_in_few_slices() {
    const EDGE: i128 = 1_000_000_000;
    let slices = Arc::new(AtomicU64::new(0));
    let counter = slices.clone();
    let settings = Settings::new().on_progress(move |progress| {
        counter.fetch_add(progress.checkpoint().is_some().into(), Relaxed);
    });
    let gliders = (1..=3).flat_map(|at| glider_at(-EDGE, EDGE - at * 300_000_000));
    let block: Cells = [(0, -EDGE), (1, -EDGE), (0, 1 - EDGE), (1, 1 - EDGE)].into();
    let grid = Grid { shape: Shape::Plane, width: 2 * EDGE, height: 2 * EDGE };
    let (mut universe, _) = start(&Table::life(), grid, &gliders.chain(block).collect());
    universe.set_settings(settings);
    universe.advance(10u64.pow(12)).unwrap();
    assert_eq!(universe.population(), (4u8 * 4).into(), "each glider leaves a block");
    assert!((1..10_000).contains(&slices.load(Relaxed)), "{slices:?}");
}

#[test]
fn a_spaceship_leaps_along_a_narrow_strip() {
    let mut ship = common::pattern("lwss");
    let mut free = ship.clone();
    ship.set_rule("B3/S23:P0,20".parse().unwrap()).unwrap();
    let goal = BigUint::from(10u8).pow(40) + 3u8;
    ship.advance_big(&goal).unwrap();
    free.advance_big(&goal).unwrap();
    assert!(free.bounding_box().unwrap().x.magnitude() > BigInt::from(u64::MAX).magnitude());
    assert_eq!((ship.bounding_box(), ship.digest()), (free.bounding_box(), free.digest()));
}
