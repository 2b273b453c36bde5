//! Hashing's turn in an advance, a slice after another.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::leap::{Abandoned, Advance};
use super::scheduler::Slicer;
use super::shortcuts::Shortcuts;
use crate::store::CapacityError;
use crate::{Error, Method};

impl Advance<'_> {
    /// Hashes until no generations remain, or tiles are to take over.
    pub(super) fn hash(&mut self) -> Result<(), Error> {
        self.begin_hashing();
        let mut slicer = Slicer::new(self.core.options.tuning.slice_work);
        slicer.align_after(self.core.scheduler.generations_to_align(self.outlook()));
        let grid = self.rule.grid();
        let mut shortcuts =
            grid.filter(|_| !self.remaining.is_one()).map(|it| Shortcuts::new(self, it));
        while !self.remaining.is_zero() && !self.wants_tiles() {
            let amount = slicer.next(match grid {
                // Results are remembered for even generations, so an odd one goes alone.
                _ if self.is_odd() => BigUint::one(),
                Some(grid) => self.longest_slice(grid, &self.remaining),
                None => self.remaining.clone(),
            });
            let work_before = self.core.stepper.context.work;
            let outcome =
                self.slice(&amount, work_before.saturating_add(slicer.work_limit(&amount)));
            let stepper = &self.core.stepper;
            let (log, work) = (stepper.log_generations_done(), stepper.context.work - work_before);
            match outcome {
                Ok(cells) => {
                    slicer.finished(&amount, work);
                    self.reach(cells, &amount);
                    if let Some(shortcuts) = &mut shortcuts {
                        self.take_shortcut(shortcuts, &amount)?;
                    }
                    self.review_hashing(0.0);
                    self.report(true);
                }
                // A watched area has stopped the advance short.
                Err(Abandoned::Entered) => self.remaining.set_zero(),
                Err(Abandoned::TooLong) => slicer.shorten(&amount, log),
                // Each slice of boxes converts the whole tree, so they start with one for all the rest.
                Err(Abandoned::OtherMethod) if self.hashing_method(false) == Method::Boxes => {
                    slicer = Slicer::new(self.core.options.tuning.slice_work)
                }
                Err(Abandoned::Displaced | Abandoned::OtherMethod) => {}
                // Pairs and faces take more room than plain nodes do.
                Err(Abandoned::Capacity(CapacityError::Memory))
                    if self.last_method != Method::Hash =>
                {
                    match (self.method, std::mem::replace(&mut self.last_method, Method::Hash)) {
                        (Method::Auto, Method::Boxes) => {
                            self.core.scheduler.among_hashing.give_up_boxes()
                        }
                        _ => self.method = Method::Hash,
                    }
                }
                Err(Abandoned::Capacity(CapacityError::Memory))
                    if self.core.stepper.context.shorten_runs() => {}
                Err(Abandoned::Capacity(CapacityError::Memory)) if !amount.is_one() => {
                    slicer.shorten(&amount, log.saturating_sub(1));
                }
                Err(Abandoned::Capacity(error)) => return Err(error.into()),
                Err(Abandoned::Cancelled(reason)) => {
                    self.keep_start_of_slice(&amount, log, work);
                    return Err(reason.into());
                }
            }
            self.abandon();
        }
        Ok(())
    }
}
