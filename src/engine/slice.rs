//! One slice of an advance by hashing, from one committed root to the next.

use num_bigint::BigUint;
use num_traits::One;

use super::leap::{Abandoned, Advance};
use super::shortcuts::Shortcuts;
use super::sweeps::Reached;
use crate::Error;
use crate::store::CapacityError;
use crate::tree::{self, Planes};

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
        let each_level = self.core.options.tuning.slice_work / LEVELS_PER_SLICE;
        let work_limit = work_limit.saturating_add(generations.bits() * each_level);
        let stepped = self.leap_in_rule(self.stepped(), generations, self.is_odd(), work_limit)?;
        self.accept(stepped)
    }

    /// The pattern for what has become of the stepped planes, unless they have entered a watched area.
    pub(super) fn accept(&mut self, mut stepped: Planes) -> Result<Reached, Abandoned> {
        let (state, layout) = (&self.run.state, self.run.layout);
        if let Some(area) = &state.watched {
            let inside;
            (stepped, inside) = self.core.with_room(stepped, |store, planes| {
                Ok((planes, tree::crop(store, planes[layout.states], area)?))
            })?;
            if !inside.id.is_empty() {
                return Err(Abandoned::Entered);
            }
        }
        Ok(self.core.later(state, (self.rule, layout), stepped)?)
    }

    /// Moves on to the end of some of the remaining generations.
    pub(super) fn reach(&mut self, reached: Reached, generations: &BigUint) {
        self.run.state.reach(reached, generations);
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
