//! A whole pattern as one periodic object.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::cells::{listed_in, normalised};
use super::code;
use super::orbit::{self, Course, LONGEST_PERIOD, MOST_CELLS, Orbit};
use super::stepping::Stepping;
use crate::pattern::{Reservation, if_it_fits};
use crate::{Error, Pattern};

/// A pattern that is too large for lists is given up once it has this many times its cells, or this many if that is more.
const MOST_SWELLING: u32 = 16;
const MOST_SWOLLEN_CELLS: u32 = 1 << 14;

/// How a still life, an oscillator or a spaceship comes back. See [`Pattern::cycle`].
#[non_exhaustive]
pub struct Cycle {
    /// The least period.
    pub period: u64,
    /// How far it moves in that time, in x and y.
    pub displacement: (i64, i64),
    /// If it is small enough for lists.
    orbit: Option<(Orbit, Stepping, Reservation)>,
}

impl Cycle {
    /// Catagolue's code for it, unless it is too large to have one.
    pub fn apgcode(&self) -> Option<String> {
        self.orbit.as_ref().and_then(|(orbit, rule, _)| code::of(orbit, rule))
    }
}

impl Pattern {
    /// How the live cells come back, if they do within `longest` generations, and at most 4,096, on an unbounded grid.
    /// For a small object this is far quicker than [`Pattern::analyze`], which also finds any longer period.
    ///
    /// ```
    /// let cycle = "bo$2bo$3o!".parse::<quadlife::Pattern>()?.cycle(100)?.unwrap();
    /// assert_eq!((cycle.period, cycle.displacement), (4, (1, 1)));
    /// assert_eq!(cycle.apgcode().unwrap(), "xq4_153");
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Pattern::advance`].
    pub fn cycle(&self, longest: u64) -> Result<Option<Cycle>, Error> {
        let (pattern, longest) = (self.without_inert_states()?, longest.min(LONGEST_PERIOD));
        let (rule, mut room) = (Stepping::of(&pattern), Reservation::beside(&pattern));
        let mut on_lists = || {
            let is_small = pattern.population() <= MOST_CELLS.into();
            let Some(cells) =
                is_small.then(|| listed_in(&pattern, &mut room)).transpose()?.flatten()
            else {
                return Ok(None);
            };
            orbit::follow(&normalised(cells).0, &rule, longest, &mut room)
                .map(|(course, _)| Some(course))
        };
        Ok(match if_it_fits(on_lists())? {
            Some(Course::Periodic(orbit)) => Some(Cycle {
                period: orbit.period() as u64,
                displacement: orbit.displacement.into(),
                orbit: Some((orbit, rule, room)),
            }),
            Some(Course::TooLarge) | None => pattern.off_grid().cycle_on_trees(longest)?,
            Some(_) => None,
        })
    }

    /// The apgcode of a whole pattern, if it is small and has this period on an unbounded grid too.
    pub(crate) fn apgcode_for(&self, period: u64) -> Option<String> {
        // Some phase must fit in a code, and each cell of this one is within reach of a cell of that.
        let reach = period.saturating_mul(2).saturating_sub(1).saturating_pow(2);
        let most =
            reach.saturating_mul(crate::format::apgcode::MOST_CELLS as u64).min(MOST_CELLS as u64);
        if period > LONGEST_PERIOD || self.population() > most.into() {
            return None;
        }
        let (rule, mut room) = (Stepping::of(self), Reservation::beside(self));
        let orbit =
            Orbit::of(&listed_in(self, &mut room).ok()??, &rule, period, &mut room).ok()??;
        code::of(&orbit, &rule).filter(|_| orbit.period() as u64 == period)
    }

    fn cycle_on_trees(&self, longest: u64) -> Result<Option<Cycle>, Error> {
        let (mut later, population) = (self.clone(), self.population());
        let most: BigUint = (&population * MOST_SWELLING).max(MOST_SWOLLEN_CELLS.into());
        for period in 1..=longest {
            later = later.step()?;
            let now = later.population();
            if later.is_dead() || now > most {
                break;
            } else if now == population
                && later.is_odd() == self.is_odd()
                && let Some([Some(dx), Some(dy)]) =
                    self.offset_to(&later)?.map(|offset| offset.map(|it| it.to_i64()))
            {
                return Ok(Some(Cycle { period, displacement: (dx, dy), orbit: None }));
            }
        }
        Ok(None)
    }
}
