//! Advancing in equal steps, with a report after each.

use std::fmt;
use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::summary::Sample;
use crate::engine::Lead;
use crate::universe::Present;
use crate::{Error, Rect, Universe};

/// The pattern at one of the generations that [`Universe::advance_each`] reports.
///
/// Nothing is computed until it is asked for.
// This is not a plain `&Universe`, so that the cells need not be a tree at every report.
pub struct StepReport<'a> {
    universe: &'a mut Universe,
    lead: Lead,
}

impl fmt::Debug for StepReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("StepReport").field(&self.sample()).finish()
    }
}

impl StepReport<'_> {
    fn present(&self) -> Present<'_> {
        Present(self.universe, &self.lead)
    }

    /// The generation reached.
    pub fn generation(&self) -> BigUint {
        self.present().generation()
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.present().population()
    }

    /// The smallest rectangle that holds every live cell, if there is one.
    pub fn bounding_box(&self) -> Option<Rect> {
        self.present().bounding_box()
    }

    /// The generation, population and bounding box together.
    pub fn sample(&self) -> Sample {
        Sample {
            generation: self.generation(),
            population: self.population(),
            bounding_box: self.bounding_box(),
        }
    }

    /// The whole universe, to draw or save. Prefer the other methods where they are enough.
    ///
    /// # Errors
    /// Those of [`Universe::advance_big`]: a run may keep its cells in another form between reports,
    /// and must convert them here.
    pub fn universe(&mut self) -> Result<&Universe, Error> {
        self.universe.catch_up(&mut self.lead)?;
        Ok(self.universe)
    }
}

impl Universe {
    /// Advances by `generations`, `step` at a time, and calls `report` at the start and after each
    /// step. The last step is shorter if `step` does not divide `generations`.
    ///
    /// If `report` breaks, the universe stays at that generation and the break is returned.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let mut diehard = quadlife::Universe::load("patterns/diehard.rle")?;
    /// let end = diehard.advance_each(&1000u32.into(), &1u8.into(), |report| {
    ///     match report.bounding_box() {
    ///         Some(_) => ControlFlow::Continue(()),
    ///         None => ControlFlow::Break(report.generation()),
    ///     }
    /// })?;
    /// assert_eq!(end, ControlFlow::Break(130u8.into()));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`] if `step` is 0, and those of [`Universe::advance_big`]. The universe may
    /// then be partway through a step, at a generation that was not reported.
    pub fn advance_each<B>(
        &mut self,
        generations: &BigUint,
        step: &BigUint,
        mut report: impl FnMut(&mut StepReport<'_>) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, Error> {
        if step.is_zero() {
            let cause = "the step between reports must be at least one generation".into();
            return Err(Error::Setting { cause });
        }
        let mut remaining = generations.clone();
        let mut run = StepReport { universe: self, lead: Lead::default() };
        loop {
            let flow = report(&mut run);
            if flow.is_break() || remaining.is_zero() {
                return run.universe().map(|_| flow);
            }
            let last;
            let amount = if *step <= remaining {
                remaining -= step;
                step
            } else {
                last = std::mem::take(&mut remaining);
                &last
            };
            run.universe.follow(&mut run.lead, amount, remaining.to_f64().unwrap_or(f64::MAX))?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The generations reported for a glider that starts at 3, and the one that it ends at.
    fn follow(generations: u8, step: u8, stop_at: u64) -> Result<(Vec<u64>, u64), Error> {
        let mut glider: Universe = "bo$2bo$3o!".parse()?;
        glider.advance(3)?;
        let mut seen = Vec::new();
        let flow = glider.advance_each(&generations.into(), &step.into(), |report| {
            seen.push(u64::try_from(report.generation()).unwrap());
            if seen.contains(&stop_at) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        assert_eq!(flow.is_break(), seen.contains(&stop_at));
        Ok((seen, glider.generation_u64().unwrap()))
    }

    #[test]
    fn the_start_each_step_and_the_end_are_reported_once() {
        assert_eq!(follow(0, 5, 99).unwrap(), (vec![3], 3));
        assert_eq!(follow(10, 5, 99).unwrap(), (vec![3, 8, 13], 13));
        assert_eq!(follow(11, 5, 99).unwrap(), (vec![3, 8, 13, 14], 14));
    }

    #[test]
    fn a_break_leaves_the_universe_at_its_report() {
        assert_eq!(follow(11, 5, 3).unwrap(), (vec![3], 3));
        assert_eq!(follow(11, 5, 8).unwrap(), (vec![3, 8], 8));
        assert_eq!(follow(6, 5, 9).unwrap(), (vec![3, 8, 9], 9));
    }

    #[test]
    fn a_step_of_zero_is_refused() {
        assert!(matches!(follow(10, 0, 99), Err(Error::Setting { .. })));
    }
}
