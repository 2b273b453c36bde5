//! Moving a pattern forward in time, a slice after another.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::leap::{Abandoned, Advance};
use super::shortcuts::Shortcuts;
use super::slicer::Slicer;
use super::{Engine, Lead, State};
use crate::store::CapacityError;
use crate::{Error, MAX_DIGITS, Method};

impl Engine {
    /// Advances one of this engine's patterns. After an error it is at the end of the last slice.
    pub(crate) fn advance(&self, state: &mut State, generations: &BigUint) -> Result<(), Error> {
        self.run(state, &mut Lead::default(), generations, None)
    }

    /// Takes one step of a run, with about `later` more generations to come. The state may be left
    /// behind, with the present cells in `lead`, but not after an error.
    pub(crate) fn follow(
        &self,
        state: &mut State,
        lead: &mut Lead,
        generations: &BigUint,
        later: f64,
    ) -> Result<(), Error> {
        self.run(state, lead, generations, Some(later))
    }

    /// Brings a state up to its run, which can then go on.
    pub(crate) fn catch_up(&self, state: &mut State, lead: &mut Lead) -> Result<(), Error> {
        self.run(state, lead, &BigUint::ZERO, None)
    }

    fn run(
        &self,
        state: &mut State,
        lead: &mut Lead,
        generations: &BigUint,
        later: Option<f64>,
    ) -> Result<(), Error> {
        let near_limit = state.generation.bits().max(generations.bits()) > 3 * MAX_DIGITS as u64;
        if near_limit
            && &*state.generation + generations + lead.generations()
                >= BigUint::from(10u8).pow(MAX_DIGITS as u32)
        {
            return self.catch_up(state, lead).and(Err(Error::TooManyDigits {}));
        }
        // Cells that only the lead holds must not be left there.
        let (_turn, watcher) = (self.take_turn(lead.generations() == 0)?, self.watcher());
        let mut advance = Advance::new(self, state, watcher.as_deref());
        let work_before = advance.core.stepper.context.nodes_computed;
        let outcome = advance.by_any_method(lead, generations.clone(), later);
        if outcome.is_err() {
            advance.abandon();
            advance.leave_tiles(lead);
            advance.core.restore_room();
        }
        if lead.generations() == 0 {
            let work = advance.core.stepper.context.nodes_computed - work_before;
            advance.core.collect_after_advance(work);
        }
        outcome
    }
}

impl Advance<'_> {
    fn by_any_method(
        &mut self,
        lead: &mut Lead,
        mut remaining: BigUint,
        later: Option<f64>,
    ) -> Result<(), Error> {
        if !remaining.is_zero() {
            self.core.chooser.tiles.begin_step(remaining.bits());
        }
        if later.is_none() && self.core.chooser.tiles.most_tiles.is_none() {
            // Tiles would have to make a tree here, and to be made first unless a run has them.
            self.core.chooser.tiles.recent.conversions +=
                if remaining.is_zero() { 1.0 } else { 2.0 };
        }
        loop {
            while !remaining.is_zero() {
                if let Some(most) = self.tiles_wanted(lead, &remaining) {
                    self.step_tiles(lead, most, &mut remaining, later.unwrap_or(0.0))?;
                } else {
                    remaining += self.leave_tiles(lead);
                    self.hash(lead, &mut remaining)?;
                }
            }
            if later.is_none() {
                remaining += self.update_tree(lead);
            }
            if remaining.is_zero() {
                return Ok(());
            }
        }
    }

    /// Hashes in slices until no generations remain, or tiles are to take over.
    fn hash(&mut self, lead: &Lead, remaining: &mut BigUint) -> Result<(), Error> {
        self.begin_hashing(remaining, lead.may_have_tiles());
        let mut slicer = Slicer::new(self.core.options.tuning.slice_work);
        let grid = self.rule.grid();
        let mut shortcuts = grid.filter(|_| !remaining.is_one()).map(|it| Shortcuts::new(self, it));
        while !remaining.is_zero() && self.tiles_wanted(lead, remaining).is_none() {
            let amount = slicer.next(match grid {
                // Results are remembered for even generations, so an odd one goes alone.
                _ if self.is_odd() => BigUint::one(),
                Some(grid) => self.longest_slice(grid, remaining),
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
                    *remaining -= &amount;
                    if let Some(shortcuts) = &mut shortcuts {
                        self.take_shortcut(shortcuts, &amount, remaining)?;
                    }
                    self.review_slices();
                    self.report(true);
                }
                // A watched area has stopped the advance short.
                Err(Abandoned::Entered) => remaining.set_zero(),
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
