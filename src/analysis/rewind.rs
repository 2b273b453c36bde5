//! Going back in time.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::ash::Ash;
use super::timeline::Timeline;
use super::{Kind, search};
use crate::pattern::Edit;
use crate::rule::Marks;
use crate::{Diff, Error, Pattern};

/// A pattern with more cells is not taken apart, and one that is not made of small objects must be back as a whole
/// within this many generations.
const MOST_CELLS: u32 = 1 << 26;
const LONGEST_PERIOD: u32 = 1 << 17;

/// Under a rule with more states, each object must be back within this many.
const LONGEST_WITH_STATES: u64 = 64;

impl Pattern {
    /// The pattern some generations earlier. Each of its objects must be periodic by itself, as those of a glider
    /// synthesis are, and the earlier pattern must run forward to this one. The generation goes down by that much, and
    /// stops at 0. Under a B0 rule it stops at 1 if the background is then alive.
    ///
    /// ```
    /// let synthesis: quadlife::Pattern = "bo$2bo2bo$3obo$4b3o!".parse()?;
    /// assert_eq!(synthesis.rewind(&40u8.into())?.advance(40)?, synthesis);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`], which says why it cannot go back, and those of [`Pattern::advance_big`].
    pub fn rewind(&self, generations: &BigUint) -> Result<Pattern, Error> {
        if generations.is_zero() {
            return Ok(self.clone());
        }
        let refusal = |cause: &str| Error::Setting {
            cause: format!("cannot go back by {generations}: {cause}"),
        };
        if self.rule().marks() == Some(Marks::Super)
            && self.cells_by_state()?.iter().any(|&(state, _)| state > 5 && state % 2 == 1)
        {
            return Err(refusal("the colours of its live cells would be lost"));
        }
        let now = self.generation();
        let then = match now >= *generations {
            true => now - generations,
            false => u8::from(self.rule().alternates() && now.bit(0) != generations.bit(0)).into(),
        };
        // Looking back and ahead is not a run's own progress.
        let pattern = self.for_analysis().with_control(self.engine.control.unwatched());
        let with_cells = |cells: &Pattern| {
            let earlier = self.try_difference(&self.try_difference(cells)?)?;
            Ok::<_, Error>(
                earlier.try_union(&cells.try_difference(self)?)?.with_generation(then.clone()),
            )
        };
        let cause = if pattern.population() > MOST_CELLS.into() {
            "the pattern is not periodic".into()
        } else if self.rule().is_multistate() {
            match pattern.each_piece_earlier(generations)? {
                Some(cells) => return Ok(self.try_difference(self)?.try_union(&cells)?.with_generation(then)),
                None => "the objects are not periodic by themselves, or would have met on their way here".into(),
            }
        } else {
            match pattern.counted().each_object_earlier(generations)? {
                Err([x, y]) => format!("the cells at {x},{y} are not periodic by themselves"),
                Ok(cells) => {
                    let earlier = with_cells(&cells.onto_grid_of(self, Edit::WRAP)?.0)?;
                    let again = earlier
                        .for_analysis()
                        .with_control(pattern.engine.control.clone())
                        .advance_big(generations)?;
                    if again.same_cells(&pattern) {
                        return Ok(earlier);
                    }
                    "the objects would have met, or reached an edge, on their way here".to_owned()
                }
            }
        };
        let earlier = pattern.whole_earlier(generations)?.ok_or_else(|| refusal(&cause))?;
        match self.rule().is_multistate() {
            true => Ok(earlier.with_control(self.engine.control.clone()).with_generation(then)),
            false => with_cells(&earlier.counted()),
        }
    }

    /// The earlier cells under a rule with more states, if it is made of small objects that have not met since.
    fn each_piece_earlier(&self, generations: &BigUint) -> Result<Option<Pattern>, Error> {
        let Some(time) = generations.to_u32() else { return Ok(None) };
        let ash = Ash::find(&mut Timeline::new(self), LONGEST_WITH_STATES, |_, _| Ok(true))?;
        let Some(earlier) = ash.map_or(Ok(None), |it| it.states_at(-i64::from(time)))? else {
            return Ok(None);
        };
        Ok((earlier.advance(time.into())?.diff(self)? == Diff::Same).then_some(earlier))
    }

    /// The earlier cells of a pattern that is periodic as a whole.
    fn whole_earlier(&self, generations: &BigUint) -> Result<Option<Pattern>, Error> {
        let analysis = search::run_briefly(Timeline::new(self), LONGEST_PERIOD.into());
        analysis.interruption.map_or(Ok(()), |why| Err(Error::from(why)))?;
        let is_periodic =
            matches!(analysis.kind, Kind::StillLife | Kind::Oscillator | Kind::Spaceship);
        let Some((period, (dx, dy))) =
            analysis.period.zip(analysis.displacement).filter(|_| is_periodic)
        else {
            return Ok(None);
        };
        let (laps, phase) = (-BigInt::from(generations.clone())).div_mod_floor(&period.into());
        self.advance_big(phase.magnitude())?.translate(&laps * dx, &laps * dy).map(Some)
    }
}
