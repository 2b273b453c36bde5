//! Advancing to the first generation at which a condition holds.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::condition::Condition;
use crate::{Diff, Error, Pattern, Rect, Universe};

/// Populations are followed for this many generations, and then twice as many each time, before
/// looking for a cycle. The common periods divide it.
const FIRST_LAP: u32 = 840;

impl Universe {
    /// Advances to the first generation at which a condition holds, the present one included, and
    /// returns true. If there is none within `bound` generations, it goes that far and returns false.
    ///
    /// [`Condition::LiveIn`] goes at HashLife's speed. The others look at every generation.
    ///
    /// ```
    /// let mut glider: quadlife::Universe = "bo$2bo$3o!".parse()?;
    /// let far_away = "live-in=1e12,1e12,10,10".parse()?;
    /// assert!(glider.advance_until(&far_away, &u64::MAX.into())?);
    /// assert_eq!(glider.generation_u64(), Some(3_999_999_999_992));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Universe::advance_big`]. The universe is then not past the generation sought.
    pub fn advance_until(&mut self, condition: &Condition, bound: &BigUint) -> Result<bool, Error> {
        match condition {
            Condition::PopulationAbove(count) => self.until_population(bound, |it| it > count),
            Condition::PopulationBelow(count) => self.until_population(bound, |it| it < count),
            Condition::LiveIn(area) => self.until_live_in(area, bound),
        }
    }

    fn until_population(
        &mut self,
        bound: &BigUint,
        holds: impl Fn(&BigUint) -> bool,
    ) -> Result<bool, Error> {
        let (mut remaining, mut lap) = (bound.clone(), BigUint::from(FIRST_LAP));
        loop {
            let (before, amount) = (self.pattern().clone(), (&lap).min(&remaining).clone());
            let flow = self.advance_each(&amount, &BigUint::one(), |report| {
                if holds(&report.population()) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            })?;
            remaining -= amount;
            if flow.is_break() || remaining.is_zero() {
                return Ok(flow.is_break());
            }
            // A pattern that is back, even elsewhere, has shown every population that it will have.
            // An edge could still get in the way of one that moves.
            let is_back = match before.diff(self.pattern()) {
                Ok(Diff::Same) => true,
                Ok(Diff::Moved { .. }) => self.rule().grid().is_none(),
                // With no room to compare them, the run can still go on.
                _ => false,
            };
            if is_back {
                return self.advance_big(&remaining).map(|()| false);
            }
            lap <<= 1;
        }
    }

    fn until_live_in(&mut self, area: &Rect, bound: &BigUint) -> Result<bool, Error> {
        if !self.pattern().crop(area)?.is_empty() {
            return Ok(true);
        }
        let area = Arc::new(area.clone());
        // Steps grow, so that the work follows the answer and not the bound. Long ones more than
        // double, which keeps them few.
        let (mut remaining, mut step) = (bound.clone(), BigUint::one());
        let mut window = BigUint::ZERO;
        while window.is_zero() {
            if remaining.is_zero() {
                return Ok(false);
            }
            let amount = (&step).min(&remaining).clone();
            window = self.advance_short_of(&area, &amount)?;
            remaining -= amount;
            step <<= 1 + step.bits() / 32;
        }
        // The answer is one of the next `window` generations.
        while !window.is_one() {
            let half = BigUint::one() << ((&window - 1u8).bits() - 1);
            let left = self.advance_short_of(&area, &half)?;
            window = if left.is_zero() { window - half } else { left };
        }
        self.step().map(|()| true)
    }

    /// Advances only while an area stays dead. Returns how many of the generations are left, in one
    /// of which a cell there is alive.
    fn advance_short_of(
        &mut self,
        area: &Arc<Rect>,
        generations: &BigUint,
    ) -> Result<BigUint, Error> {
        let goal = self.generation() + generations;
        self.pattern.state.layers.watched = Some(Arc::clone(area));
        let advanced = self.advance_big(generations);
        self.pattern.state.layers.watched = None;
        advanced.map(|()| goal - self.generation())
    }
}

impl Pattern {
    /// The pattern at the first generation at which a condition holds, this one included, if there
    /// is one within `bound` generations.
    ///
    /// ```
    /// let diehard = quadlife::Pattern::load("patterns/diehard.rle")?;
    /// let gone = diehard.advance_until(&"population<1".parse()?, &1000u32.into())?;
    /// assert_eq!(gone.unwrap().generation_u64(), Some(130));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Pattern::advance_big`].
    pub fn advance_until(
        &self,
        condition: &Condition,
        bound: &BigUint,
    ) -> Result<Option<Pattern>, Error> {
        let mut later = Universe::around(self.clone());
        Ok(later.advance_until(condition, bound)?.then(|| later.into()))
    }
}
