//! `GameOfLife` against the naive stepper, with every cell born off the board removed.

use crate::common;
use crate::common::{Cells, GLIDER, assert_holds, naive};
use assert_cmd::Command;
use proptest::prelude::*;
use quadlife::GameOfLife;

/// A board beside the cells that it should hold, as (column, row).
struct Checked {
    board: GameOfLife,
    cells: Cells,
}

impl Checked {
    /// Cells off the board are offered to it too, and must be turned down.
    fn new(rows: usize, columns: usize, cells: &Cells) -> Self {
        let mut board = GameOfLife::with_size(rows, columns);
        let mut cells = cells.clone();
        cells.retain(|&(x, y)| {
            let on_board = is_on(&board, (x, y));
            assert_eq!(board.set_alive(y as usize, x as usize), on_board);
            on_board
        });
        Self { board, cells }
    }

    fn advance(&mut self, generations: u64) {
        let goal = self.board.generation() + generations;
        if generations == 1 {
            self.board.step();
        } else {
            self.board.advance(generations);
        }
        for _ in 0..generations {
            self.cells = naive::step(&self.cells);
            self.cells.retain(|&cell| is_on(&self.board, cell));
        }
        assert_eq!(self.board.generation(), goal);
        self.check();
    }

    fn check(&self) {
        let (rows, columns) = (self.board.rows(), self.board.columns());
        let mut expected: Vec<_> =
            self.cells.iter().map(|&(x, y)| (y as usize, x as usize)).collect();
        expected.sort_unstable();
        let listed: Vec<_> = self.board.live_cells().collect();
        assert_eq!(listed, expected, "{rows} by {columns}");
        assert!(expected.iter().all(|&(row, column)| self.board.is_alive(row, column)));
        assert_eq!(self.board.population(), expected.len() as u64);
        let centred = naive::moved(&self.cells, -(columns as i128 / 2), -(rows as i128 / 2));
        assert_holds(self.board.universe(), &centred);
    }
}

fn is_on(board: &GameOfLife, (x, y): (i128, i128)) -> bool {
    (0..board.columns() as i128).contains(&x) && (0..board.rows() as i128).contains(&y)
}

#[test]
fn the_example_prints_exactly_the_expected_boards() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--offline", "--example", "board"]);
    if !cfg!(debug_assertions) {
        cargo.arg("--release");
    }
    let example = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).assert();
    example.success().stdout(include_str!("../data/board-10x10.txt"));
}

#[test]
fn gliders_crash_into_each_corner_of_any_board() {
    let glider = common::cells_of(&GLIDER.parse().unwrap());
    for side in [20, 33, 64, 1001, 2_000_000_000] {
        let last = side as i128 - 1;
        let near_corner = naive::moved(&glider, last - 8, last - 7);
        let mirrored = near_corner
            .iter()
            .flat_map(|&(x, y)| [(x, y), (last - x, y), (x, last - y), (last - x, last - y)]);
        let mut checked = Checked::new(side, side, &mirrored.collect());
        [10, 50].into_iter().for_each(|generations| checked.advance(generations));
    }
}

#[test]
fn cells_off_the_board_are_ignored() {
    let mut board = GameOfLife::with_size(2, 3);
    for (row, column) in [(2, 0), (0, 3), (2, 3), (usize::MAX, 0), (0, usize::MAX)] {
        assert!(!board.set_alive(row, column));
        assert!(!board.is_alive(row, column));
        assert!(!board.set_dead(row, column));
    }
    assert_eq!(board, GameOfLife::with_size(2, 3));
}

#[test]
fn a_board_shows_its_rows_and_names_its_grid() {
    let mut board = GameOfLife::with_size(2, 3);
    board.set_alive(0, 2);
    board.set_alive(1, 0);
    board.set_alive(1, 1);
    assert!(board.set_dead(1, 1));
    assert_eq!(board.to_string(), "0 0 1 \n1 0 0 \n");
    assert_eq!(board.universe().rule().to_string(), "B3/S23:P3,2");

    let before = board.clone();
    board.clear();
    assert_eq!(board.to_string(), "0 0 0 \n0 0 0 \n");
    assert_ne!(board, before);
    assert_ne!(board, GameOfLife::with_size(3, 2));
}

#[test]
fn impossible_sizes_are_refused() {
    for side in [0, 2_000_000_001, usize::MAX] {
        assert!(GameOfLife::try_with_size(side, 5).is_err());
        assert!(GameOfLife::try_with_size(5, side).is_err());
        assert!(std::panic::catch_unwind(|| GameOfLife::new(side)).is_err());
    }
}

proptest! {
    #![proptest_config(common::seeded(3))]

    #[test]
    fn every_small_shape(alive in prop::collection::vec(prop::bool::ANY, 18 * 18)) {
        let cells = (0..18 * 18).filter(|&i| alive[i as usize]).map(|i| (i % 18, i / 18)).collect();
        for (rows, columns) in (1..=18).flat_map(|rows| (1..=18).map(move |other| (rows, other))) {
            let mut checked = Checked::new(rows, columns, &cells);
            [0, 1, 1, 5].into_iter().for_each(|generations| checked.advance(generations));
        }
    }
}

proptest! {
    #![proptest_config(common::seeded(64))]

    #[test]
    fn soups_anywhere_on_larger_boards(
        (rows, columns) in (1..100usize, 1..100usize),
        (across, down) in (0.0..1.0, 0.0..1.0),
        soup in common::soup(24),
        steps in prop::collection::vec(0..60u64, 1..5),
    ) {
        let (x, y) = (across * columns as f64, down * rows as f64);
        let cells = naive::moved(&soup, x as i128 - 8, y as i128 - 8);
        let mut checked = Checked::new(rows, columns, &cells);
        steps.into_iter().for_each(|generations| checked.advance(generations));
    }
}
