//! Advancing to the first generation at which a condition holds.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use super::{Analysis, Kind, far_apart};
use crate::objects::{REACH, Target};
use crate::{Condition, Error, Pattern, Rect};

/// Populations are followed for this many generations, and then twice as many each time. After each
/// lap, an analysis looks this part of a lap ahead, which takes little of the time.
const FIRST_LAP: u32 = 1 << 12;
const PART_ANALYSED: u8 = 64;

/// An analysis finds no ash in a pattern that is much wider than 2 to this power.
const WIDEST_LOG: u64 = 59;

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

/// Within this many generations, looking at each is quicker than sweeping them.
const FEW_GENERATIONS: u8 = 64;

impl Pattern {
    /// Puts the first pattern that meets a condition, or else the one at the bound, in place of this one. Returns whether the
    /// condition holds there. See [`Pattern::advance_until`].
    ///
    /// # Errors
    /// As for [`Pattern::advance_in_place`]. It is then not past the generation sought.
    pub fn advance_in_place_until(
        &mut self,
        condition: &Condition,
        bound: &BigUint,
    ) -> Result<bool, Error> {
        match condition {
            Condition::PopulationAbove(count) => self.until_population(bound, |it| it > count),
            Condition::PopulationBelow(count) => self.until_population(bound, |it| it < count),
            Condition::Appears(object) => self.until_appears(object, bound),
            Condition::LiveIn(area) if *bound <= FEW_GENERATIONS.into() => {
                self.until_seen(bound, |it| it.has_live_in(area))
            }
            Condition::LiveIn(area) => self.until_live_in(area, bound),
        }
    }

    /// Looks at every generation.
    fn until_seen(
        &mut self,
        bound: &BigUint,
        holds: impl Fn(&Pattern) -> Result<bool, Error>,
    ) -> Result<bool, Error> {
        let flow = self.advance_each(bound, &BigUint::one(), |now| match holds(now) {
            Ok(false) => ControlFlow::Continue(()),
            outcome => ControlFlow::Break(outcome),
        })?;
        flow.break_value().unwrap_or(Ok(false))
    }

    fn until_population(
        &mut self,
        bound: &BigUint,
        holds: impl Fn(&BigUint) -> bool,
    ) -> Result<bool, Error> {
        self.until_nothing_is_new(
            bound,
            |now| Ok(holds(&now.population())),
            Pattern::populations_end,
        )
    }

    fn until_appears(&mut self, object: &Pattern, bound: &BigUint) -> Result<bool, Error> {
        self.expect_two_states("finding objects")?;
        let targets = [false, self.rule().alternates()].map(|is_odd| {
            Target::new(&self.blank().with_generation(u8::from(is_odd).into()), object)
        });
        let [even, odd] = targets;
        let targets = [even?, odd?];
        let is_connected =
            object.clusters(REACH as u64).nth(1).is_none() || object.objects().nth(1).is_none();
        let holds = |now: &Pattern| {
            Ok(!targets[usize::from(now.is_odd())].copies_in(now)?.count().is_zero())
        };
        // Ships that never meet still pass each other, and may then look like an object of several parts.
        let end = |now: &Pattern, _: &BigUint, ahead: &BigUint| {
            let analysis = now
                .for_analysis()
                .with_control(now.engine.control.unwatched())
                .analyze_within(ahead);
            let is_enough =
                is_connected || analysis.period.is_some() || analysis.kind == Kind::Dies;
            Ok(populations_end(analysis).filter(|_| is_enough).map(|end| end + ahead))
        };
        self.until_nothing_is_new(bound, holds, end)
    }

    /// Looks at every generation, until `end` tells within how many more it will have seen all that there is to see. That is
    /// given how many remain, and how far it may look ahead.
    fn until_nothing_is_new(
        &mut self,
        bound: &BigUint,
        holds: impl Fn(&Pattern) -> Result<bool, Error>,
        end: impl Fn(&Pattern, &BigUint, &BigUint) -> Result<Option<BigUint>, Error>,
    ) -> Result<bool, Error> {
        let (mut remaining, mut lap) = (bound.clone(), BigUint::from(FIRST_LAP));
        let mut is_last_lap = false;
        loop {
            let amount = (&lap).min(&remaining);
            let is_met = self.until_seen(amount, &holds)?;
            if is_met || *amount == remaining {
                return Ok(is_met);
            }
            remaining -= &lap;
            if is_last_lap {
                return self.advance_in_place(&remaining).map(|()| false);
            }
            let end = end(self, &remaining, &(&lap / PART_ANALYSED))?;
            is_last_lap = end.is_some();
            lap = end.unwrap_or(lap << 1);
        }
    }

    /// Within how many generations it will have shown every population that it has in the next `bound`, if
    /// looking `ahead` that far tells.
    fn populations_end(&self, bound: &BigUint, ahead: &BigUint) -> Result<Option<BigUint>, Error> {
        // Looking ahead is not the run's own progress.
        let mut pattern = self.for_analysis().with_control(self.engine.control.unwatched());
        if pattern.cannot_reach_edges(bound) {
            pattern = pattern.off_grid();
        }
        let bits = pattern.bounding_box().map_or(0, |it| it.width.max(it.height).bits());
        if bits > WIDEST_LOG && pattern.rule().grid().is_none() && pattern.rule().states() == 2 {
            return far_apart::period_of_population(&pattern, ahead);
        }
        Ok(populations_end(pattern.analyze_within(ahead)))
    }

    /// Whether the grid makes no difference for this many generations.
    fn cannot_reach_edges(&self, generations: &BigUint) -> bool {
        let (Some(grid), Some(cells)) = (self.rule().grid(), self.bounding_box()) else {
            return false;
        };
        let (reach, ends) = (BigInt::from(generations + 1u8), [cells.right(), cells.bottom()]);
        (grid.ranges().into_iter().zip([cells.x, cells.y]).zip(ends)).all(
            |((range, first), last)| {
                range.is_none_or(|it| {
                    first - &reach > (*it.start()).into() && last + &reach < (*it.end()).into()
                })
            },
        )
    }

    fn until_live_in(&mut self, area: &Rect, bound: &BigUint) -> Result<bool, Error> {
        if self.has_live_in(area)? {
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
        self.advance_in_place(&BigUint::one()).map(|()| true)
    }

    /// Advances only while an area stays dead. Returns how many of the generations are left, in one
    /// of which a cell there is alive.
    fn advance_short_of(
        &mut self,
        area: &Arc<Rect>,
        generations: &BigUint,
    ) -> Result<BigUint, Error> {
        let goal = self.generation() + generations;
        self.tree_state_mut().watched = Some(Arc::clone(area));
        let advanced = self.advance_in_place(generations);
        self.tree_state_mut().watched = None;
        advanced.map(|()| goal - self.generation())
    }

    /// The pattern at the first generation at which a condition holds, this one included, if there
    /// is one within `bound` generations.
    ///
    /// [`Condition::LiveIn`] goes at HashLife's speed. The others look at every generation,
    /// until the pattern is seen to repeat or to have settled.
    ///
    /// ```
    /// let diehard = quadlife::Pattern::load("patterns/diehard.rle")?;
    /// let gone = diehard.advance_until(&"population<1".parse()?, &1000u32.into())?;
    /// assert_eq!(gone.unwrap().generation(), 130u64.into());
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
        let mut later = self.clone();
        Ok(later.advance_in_place_until(condition, bound)?.then_some(later))
    }
}
