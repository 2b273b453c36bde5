//! Advancing to the first generation at which a condition holds.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::{Analysis, Kind};
use crate::{Condition, Error, Pattern, Rect, Settings, Universe};

/// Populations are followed for this many generations, and then twice as many each time. After each
/// lap, an analysis looks this part of a lap ahead, which takes little of the time.
const FIRST_LAP: u32 = 1 << 12;
const PART_ANALYSED: u8 = 64;

/// Within how many generations a pattern has shown every population that it will ever have.
fn populations_end(analysis: Analysis) -> Option<BigUint> {
    let period_of = |code: &str| -> Option<u64> {
        let digits = code.trim_start_matches("ov_").trim_start_matches('x').split('_').next()?;
        if digits.starts_with('s') { Some(1) } else { digits[1..].parse().ok() }
    };
    let period = match analysis.kind {
        Kind::Grows | Kind::Unknown => return None,
        Kind::Dies => BigUint::one(),
        _ if analysis.period.is_some() => analysis.period?,
        _ => (analysis.census?.iter()).try_fold(BigUint::from(2u8), |all, it| {
            Some(all.lcm(&period_of(&it.apgcode)?.into()))
        })?,
    };
    Some(analysis.lifespan.unwrap_or_default() + period)
}

impl Universe {
    /// Advances to the first generation at which a condition holds, the present one included, and
    /// returns true. If there is none within `bound` generations, it goes that far and returns false.
    ///
    /// [`Condition::LiveIn`] goes at HashLife's speed. The others look at every generation,
    /// until the pattern is seen to repeat or to have settled.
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
        let mut is_last_lap = false;
        loop {
            let amount = (&lap).min(&remaining).clone();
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
            if is_last_lap {
                return self.advance_big(&remaining).map(|()| false);
            }
            // The analysis looks ahead, which is not the run's own progress.
            let settings = self.settings().clone();
            self.set_settings(Settings { watcher: None, ..settings.clone() });
            let end = populations_end(self.analyze_within(&(&lap / PART_ANALYSED)));
            self.set_settings(settings);
            is_last_lap = end.is_some();
            lap = end.unwrap_or(lap << 1);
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
