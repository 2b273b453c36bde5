//! Random patterns, positions, step sizes and edits, compared with the naive stepper.

mod common;

use common::{Cells, assert_holds, naive, narrow, on_every_kernel, placed_soup, soup, universe_of};
use proptest::prelude::*;
use quadlife::{BigUint, Universe};

#[derive(Clone, Debug)]
enum Action {
    Step,
    Advance(u64),
    AdvanceBig(u64),
    AdvanceTo(u64),
    /// Sets a cell, counted from the corner of the starting pattern.
    Set(i128, i128, bool),
}

fn step_size() -> impl Strategy<Value = u64> {
    prop_oneof![0..10u64, 0..70u64, (0..7u32).prop_map(|log| 1 << log)]
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        1 => Just(Action::Step),
        3 => step_size().prop_map(Action::Advance),
        1 => step_size().prop_map(Action::AdvanceBig),
        1 => step_size().prop_map(Action::AdvanceTo),
        3 => (-4..20i128, -4..20i128, prop::bool::ANY).prop_map(|(x, y, on)| Action::Set(x, y, on)),
    ]
}

/// The oracle and a universe for each kernel, all put through the same actions.
struct Lockstep {
    cells: Cells,
    corner: (i128, i128),
    generation: u64,
    universes: Vec<Universe>,
}

impl Lockstep {
    fn new(cells: Cells) -> Self {
        let [x, y, ..] = naive::bounding_box(&cells).unwrap_or_default();
        Self { universes: on_every_kernel(&cells), cells, corner: (x, y), generation: 0 }
    }

    fn apply(&mut self, action: &Action) {
        match *action {
            Action::Step => self.advance(1, |universe| universe.step().unwrap()),
            Action::Advance(n) => self.advance(n, |universe| universe.advance(n).unwrap()),
            Action::AdvanceBig(n) => {
                self.advance(n, |universe| universe.advance_big(&n.into()).unwrap());
            }
            Action::AdvanceTo(n) => {
                let target = BigUint::from(self.generation + n);
                self.advance(n, |universe| universe.advance_to(&target).unwrap());
            }
            Action::Set(x, y, alive) => self.set((self.corner.0 + x, self.corner.1 + y), alive),
        }
        for universe in &self.universes {
            assert_holds(universe, &self.cells);
            assert_eq!(universe.generation_u64(), Some(self.generation));
        }
    }

    fn advance(&mut self, generations: u64, advance: impl FnMut(&mut Universe)) {
        self.cells = naive::advance(&self.cells, generations);
        self.generation += generations;
        self.universes.iter_mut().for_each(advance);
    }

    fn set(&mut self, cell: (i128, i128), alive: bool) {
        let Some((x, y)) = narrow(cell) else { return };
        self.cells.remove(&cell);
        self.cells.extend(alive.then_some(cell));
        for universe in &mut self.universes {
            assert!(if alive { universe.set_alive(x, y) } else { universe.set_dead(x, y) });
            assert_eq!(universe.is_alive(x, y), alive);
        }
    }
}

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
