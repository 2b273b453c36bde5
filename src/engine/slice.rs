//! One slice of an advance by hashing, from one committed root to the next.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::One;

use super::layers::Reached;
use super::leap::{Abandoned, Advance};
use super::shortcuts::Shortcuts;
use crate::Error;
use crate::store::CapacityError;

/// A leap has work to do at every level, however regular the pattern, and cutting it up would
/// multiply that. So it gets another short slice's work for this many bits of its length.
const LEVELS_PER_SLICE: u64 = 1024;

impl Advance<'_> {
    /// The pattern after `generations`, unless the stepper's work passes `work_limit` first.
    pub(super) fn slice(
        &mut self,
        generations: &BigUint,
        work_limit: u64,
    ) -> Result<Reached, Abandoned> {
        self.check_cancelled()?;
        let (odd, work_before) = (self.is_odd(), self.core.stepper.context.work);
        if generations.is_one() {
            let cells = self.leap_in_rule(self.root(), generations, odd, work_limit)?;
            let cells = self.core.commit(cells)?;
            let layers = self.layers_after(|advance, lived| {
                advance.combine(lived.operation(), [&advance.run.state.cells.clone(), &cells])
            })?;
            return Ok(Reached { cells, layers });
        }
        let each_level = self.core.options.tuning.slice_work / LEVELS_PER_SLICE;
        let work_limit = work_limit.saturating_add(generations.bits() * each_level);
        // Sweeps come first, because they leave the results that the leap needs.
        let layers = self.layers_after(|advance, lived| {
            advance.sweep(lived, &advance.run.state.cells.clone(), generations, odd, work_limit)
        })?;
        let work_limit = work_limit.saturating_add(self.core.stepper.context.work - work_before);
        let cells = self.leap_in_rule(self.root(), generations, odd, work_limit)?;
        Ok(Reached { cells: self.core.commit(cells)?, layers })
    }

    /// Moves on to the end of some of the remaining generations.
    pub(super) fn reach(&mut self, reached: Reached, generations: &BigUint) {
        let state = Arc::make_mut(&mut self.run.state);
        (state.cells, state.layers) = (reached.cells, reached.layers);
        *Arc::make_mut(&mut state.generation) += generations;
        self.remaining -= generations;
        self.note_slice(generations);
    }

    /// A cancelled slice of `amount` generations has done `work`, and got about 2^`log` of them done.
    /// Those results are remembered, so a little more work makes a pattern of them.
    pub(super) fn keep_start_of_slice(&mut self, amount: &BigUint, log: u64, work: u64) {
        /// The guess may be too high. Each try may take this part of the slice's work.
        const TRIES: usize = 3;
        const WORK_DIVISOR: u64 = 12;
        self.is_stopping = true;
        let work = work.min(self.core.options.tuning.slice_work) / WORK_DIVISOR;
        let logs = (1..=log).rev().map(|log| BigUint::one() << log).filter(|part| part < amount);
        for part in logs.take(if work > 0 { TRIES } else { 0 }) {
            if let Ok(reached) = self.slice(&part, self.core.stepper.context.work + work) {
                self.reach(reached, &part);
                return self.report(true);
            }
        }
    }

    /// Skips some of the remaining generations if it can. If that takes too much memory or work,
    /// the slices just go on.
    pub(super) fn take_shortcut(
        &mut self,
        shortcuts: &mut Shortcuts,
        slice: &BigUint,
    ) -> Result<(), Error> {
        match shortcuts.find(self, slice, &self.remaining.clone()) {
            Ok(Some((generations, reached))) => self.reach(reached, &generations),
            Err(Abandoned::Entered) => self.remaining = BigUint::ZERO,
            Err(Abandoned::Capacity(CapacityError::Depth)) => return Err(Error::TooDeep {}),
            Ok(None) | Err(_) => self.abandon(),
        }
        Ok(())
    }
}
