//! Hashing's turn in an advance, a slice after another.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::leap::{Abandoned, Advance};
use super::scheduler::Slicer;
use super::shortcuts::Shortcuts;
use crate::step::Layout;
use crate::store::CapacityError;
use crate::{Error, Method};

impl Advance<'_> {
    /// Hashes until no generations remain, or tiles are to take over.
    pub(super) fn hash(&mut self) -> Result<(), Error> {
        self.begin_hashing();
        let mut slicer = Slicer::new(self.core.options.tuning.slice_work);
        let outlook = self.outlook();
        slicer.align_after(self.core.scheduler.generations_to_align(outlook), outlook.has_planes);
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
                Ok(reached) => {
                    slicer.finished(&amount, work);
                    self.reach(reached, &amount);
                    if let Some(shortcuts) = &mut shortcuts {
                        self.take_shortcut(shortcuts, &amount)?;
                    }
                    self.review_layout(&mut shortcuts)?;
                    self.review_hashing(0.0);
                    self.report(true);
                }
                // A watched area has stopped the advance short.
                Err(Abandoned::Entered) => self.remaining.set_zero(),
                Err(Abandoned::TooLong) => slicer.shorten(&amount, log),
                // Each slice of boxes converts the whole tree, so they start with one for all the rest.
                Err(Abandoned::OtherMethod) if self.hashing_method() == Method::Boxes => {
                    slicer = Slicer::new(self.core.options.tuning.slice_work)
                }
                Err(Abandoned::Displaced | Abandoned::OtherMethod) => {}
                // Pairs and faces take more room than plain nodes do.
                Err(Abandoned::Capacity(CapacityError::Memory))
                    if self.last_method != Method::Hash && self.run.layout == Layout::PLAIN =>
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

    /// Once the marks that needed stepping are gone, less is stepped.
    fn review_layout(&mut self, shortcuts: &mut Option<Shortcuts>) -> Result<(), Error> {
        if self.run.state.marks.is_some() && self.run.layout.planes() > 2 {
            let layout = self.core.layout_of(&self.run.state, self.rule)?;
            if std::mem::replace(&mut self.run.layout, layout) != layout {
                *shortcuts =
                    shortcuts.as_ref().and(self.rule.grid()).map(|it| Shortcuts::new(self, it));
            }
        }
        Ok(())
    }
}
