//! The cells that have been in plane 0.
//!
//! Each tile gathers its own. They move to a set of tiles apart before any are dropped, so that a long trail
//! costs nothing in each generation.

use super::field::{FIRST, Tiles};
use crate::Rule;
use crate::kernel::{Phase, Tile, bits};
use crate::step::layout::Layout;
use crate::store::{CapacityError, Store};

impl Tiles {
    /// Call after each pass. The tiles that it left alone hold what they held two generations ago.
    pub(super) fn sweep(&mut self) {
        let (half, planes) = (&mut self.halves[self.phase as usize], self.layout.states);
        let counts =
            &mut self.counts.get_mut().expect("counting does not panic")[self.phase as usize];
        for (group, (computed, spoilt)) in
            self.computed.iter_mut().zip(&mut *counts.spoilt).enumerate()
        {
            *spoilt |= *computed;
            for number in bits(std::mem::take(computed)).map(|at| 64 * group + at) {
                half.swept[number] = &half.swept[number] | &half.cells[number * planes];
            }
        }
    }

    /// Moves what the tiles have gathered to the trail.
    pub(super) fn gather_sweep(&mut self, store: &Store) -> Result<(), CapacityError> {
        if self.layout.sweeps == 0 {
            return Ok(());
        }
        if self.trail.is_none() {
            self.trail = Some(Tiles::new(store, &Rule::default(), Layout::PLAIN)?.into());
        }
        for phase in Phase::BOTH {
            for number in FIRST..self.places.len() {
                let counts = self.counts.lock().expect("counting does not panic");
                let swept = self
                    .on_grid(&counts, phase, number, |it| &self.halves[phase as usize].swept[it]);
                let corner = self.corner(self.places[number], self.shown_phase(phase));
                if let Some(trail) = self.trail.as_mut().filter(|_| !swept.is_empty()) {
                    trail.paste(0, &swept, corner)?;
                }
            }
            self.halves[phase as usize].swept.fill(Tile::EMPTY);
        }
        Ok(())
    }

    /// Call once the sweep is in a tree that will last.
    pub fn forget_sweep(&mut self) {
        self.trail = None;
    }
}
