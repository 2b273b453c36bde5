//! Moving a pattern forward in time, a slice after another.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::leap::{Abandoned, Advance};
use super::shortcuts::Shortcuts;
use super::slicer::Slicer;
use super::{Engine, State};
use crate::store::CapacityError;
use crate::{Error, MAX_DIGITS, Method};

impl Engine {
    /// Advances one of this engine's patterns. After an error it is at the end of the last slice.
    pub(crate) fn advance(&self, state: &mut State, generations: &BigUint) -> Result<(), Error> {
        let near_limit = state.generation.bits().max(generations.bits()) > 3 * MAX_DIGITS as u64;
        if near_limit
            && &*state.generation + generations >= BigUint::from(10u8).pow(MAX_DIGITS as u32)
        {
            return Err(Error::TooManyDigits {});
        }
        let (_turn, watcher) = (self.take_turn(), self.watcher());
        let mut advance = Advance::new(self, state, watcher.as_deref(), generations);
        let core = &mut *advance.core;
        let work_before = core.stepper.context.nodes_computed;
        if work_before > 0 {
            core.stepper.context.note_reuse();
        }
        core.stepper.context.fit_runs_to(core.store.cap());
        let outcome = advance.in_slices(generations.clone());
        if outcome.is_err() {
            advance.abandon();
            advance.core.restore_room();
        }
        let work = advance.core.stepper.context.nodes_computed - work_before;
        advance.core.collect_after_advance(work);
        outcome
    }
}

impl Advance<'_> {
    fn in_slices(&mut self, mut remaining: BigUint) -> Result<(), Error> {
        let mut slicer = Slicer::new(self.core.options.tuning.slice_work);
        let grid = self.rule.grid();
        let mut shortcuts = grid.filter(|_| !remaining.is_one()).map(|it| Shortcuts::new(self, it));
        while !remaining.is_zero() {
            let amount = slicer.next(match grid {
                // Results are remembered for even generations, so an odd one goes alone.
                _ if self.is_odd() => BigUint::one(),
                Some(grid) => self.longest_slice(grid, &remaining),
                None => remaining.clone(),
            });
            let work_before = self.core.stepper.context.work;
            let outcome =
                self.slice(&amount, work_before.saturating_add(slicer.work_limit(&amount)));
            let stepper = &mut self.core.stepper;
            match outcome {
                Ok(cells) => {
                    slicer.finished(&amount, stepper.context.work - work_before);
                    self.reach(cells, &amount);
                    remaining -= &amount;
                    if let Some(shortcuts) = &mut shortcuts {
                        self.take_shortcut(shortcuts, &amount, &mut remaining)?;
                    }
                    self.report(true);
                }
                Err(Abandoned::Entered) => return Ok(()),
                Err(Abandoned::TooLong) => slicer.shorten(&amount, stepper.log_generations_done()),
                Err(Abandoned::Displaced | Abandoned::OtherMethod) => {}
                // Pairs take more room than plain nodes do.
                Err(Abandoned::Capacity(CapacityError::Memory))
                    if self.last_method == Method::Streams =>
                {
                    (self.method, self.last_method) = (Method::Hash, Method::Hash)
                }
                Err(Abandoned::Capacity(CapacityError::Memory))
                    if stepper.context.shorten_runs() => {}
                Err(Abandoned::Capacity(CapacityError::Memory)) if !amount.is_one() => {
                    slicer.shorten(&amount, stepper.log_generations_done().saturating_sub(1));
                }
                Err(Abandoned::Capacity(error)) => return Err(error.into()),
                Err(Abandoned::Cancelled) => {
                    let (log, work) =
                        (stepper.log_generations_done(), stepper.context.work - work_before);
                    self.keep_start_of_slice(&amount, log, work);
                    return Err(Error::Cancelled {});
                }
            }
            self.abandon();
        }
        Ok(())
    }
}
