//! Advancing in equal steps, with a report after each.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::Pattern;
use crate::Error;

impl Pattern {
    /// Advances in place by `generations`, `step` at a time, and calls `report` at the start and after
    /// each step. The last step is shorter if `step` does not divide `generations`.
    ///
    /// If `report` breaks, the pattern stays at that generation and the break is returned.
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
    /// [`Error::Setting`] if `step` is 0, and those of [`Pattern::advance_big`]. The pattern may
    /// then be partway through a step, at a generation that was not reported.
    pub fn advance_each<B>(
        &mut self,
        generations: &BigUint,
        step: &BigUint,
        mut report: impl FnMut(&Pattern) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, Error> {
        if step.is_zero() {
            let cause = "the step between reports must be at least one generation".into();
            return Err(Error::Setting { cause });
        }
        let mut remaining = generations.clone();
        loop {
            let flow = report(self);
            if flow.is_break() || remaining.is_zero() {
                return self.advance_in_place(&BigUint::ZERO).map(|()| flow);
            }
            let last;
            let amount = if *step <= remaining {
                remaining -= step;
                step
            } else {
                last = std::mem::take(&mut remaining);
                &last
            };
            self.engine.advance(&mut self.state, amount, remaining.to_f64().unwrap_or(f64::MAX))?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The generations reported for a glider that starts at 3, and the one that it ends at.
    fn follow(generations: u8, step: u8, stop_at: u64) -> Result<(Vec<u64>, u64), Error> {
        let mut glider: crate::Universe = "bo$2bo$3o!".parse()?;
        glider.advance(3)?;
        let mut seen = Vec::new();
        let flow = glider.advance_each(&generations.into(), &step.into(), |report| {
            seen.push(u64::try_from(report.generation()).unwrap());
            if seen.contains(&stop_at) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        assert_eq!(flow.is_break(), seen.contains(&stop_at));
        Ok((seen, glider.generation().to_u64().unwrap()))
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
