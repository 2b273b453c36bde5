//! Puts the oracle and the library through the same random actions, and compares them after each.

use proptest::prelude::*;
use quadlife::{BigUint, Settings, Universe};

use super::{Cells, assert_holds, naive, narrow, on_every_kernel};

#[derive(Clone, Debug)]
pub enum Action {
    Step,
    Advance(u64),
    AdvanceBig(u64),
    AdvanceTo(u64),
    /// Sets a cell, counted from the corner of the starting pattern.
    Set(i128, i128, bool),
}

pub fn step_size() -> impl Strategy<Value = u64> {
    prop_oneof![0..10u64, 0..70u64, (0..7u32).prop_map(|log| 1 << log)]
}

pub fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        1 => Just(Action::Step),
        3 => step_size().prop_map(Action::Advance),
        1 => step_size().prop_map(Action::AdvanceBig),
        1 => step_size().prop_map(Action::AdvanceTo),
        3 => (-4..20i128, -4..20i128, prop::bool::ANY).prop_map(|(x, y, on)| Action::Set(x, y, on)),
    ]
}

/// The oracle and a universe for each kernel, all put through the same actions.
pub struct Lockstep {
    cells: Cells,
    corner: (i128, i128),
    generation: u64,
    universes: Vec<Universe>,
}

impl Lockstep {
    /// With one universe, which has these settings.
    pub fn with_settings(cells: Cells, settings: Settings) -> Self {
        let mut lockstep = Self::new(cells);
        lockstep.universes.truncate(1);
        lockstep.universes[0].set_settings(settings);
        lockstep
    }

    pub fn new(cells: Cells) -> Self {
        let [x, y, ..] = naive::bounding_box(&cells).unwrap_or_default();
        Self { universes: on_every_kernel(&cells), cells, corner: (x, y), generation: 0 }
    }

    pub fn apply(&mut self, action: &Action) {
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
            assert_eq!(universe.generation(), self.generation.into());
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
