//! The calls that start an analysis.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::timeline::Timeline;
use super::{Analysis, Kind, cycle, search};
use crate::{Error, Pattern};

/// Before this generation, a rise with no rhythm may be just a methuselah's.
const YOUNG: u32 = 1 << 20;

/// Takes back a verdict of growth that an interruption has left with too little behind it.
fn founded(analysis: Analysis) -> Analysis {
    let Analysis { kind: Kind::Grows, period: None, interruption: Some(_), .. } = analysis else {
        return analysis;
    };
    if analysis.searched_to >= YOUNG.into() {
        return analysis;
    }
    Analysis { kind: Kind::Unknown, growth_exponent: None, ..analysis }
}

impl Pattern {
    /// Finds out what the pattern does. It gives up after a fixed amount
    /// of work, a minute or two for a pattern that keeps the engine busy.
    ///
    /// ```
    /// use quadlife::{Kind, Pattern};
    ///
    /// let glider = "bo$2bo$3o!".parse::<Pattern>()?.analyze();
    /// assert_eq!(glider.to_string(), "spaceship, period 4, moves (1,1), c/4 diagonal");
    ///
    /// let r_pentomino = "b2o$2o$bo!".parse::<Pattern>()?.analyze();
    /// assert_eq!(r_pentomino.kind, Kind::Stabilizes);
    /// assert_eq!(r_pentomino.lifespan, Some(1103u32.into()));
    /// assert_eq!(r_pentomino.census.unwrap()[0].name, Some("block"));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn analyze(&self) -> Analysis {
        founded(search::run(Timeline::new(self), None))
    }

    /// Like [`Pattern::analyze`], but looks this many generations ahead, however much work that
    /// is, and no further. It never looks beyond 2^60.
    ///
    /// ```
    /// let r_pentomino: quadlife::Pattern = "b2o$2o$bo!".parse()?;
    /// assert_eq!(r_pentomino.analyze_within(&1000u32.into()).kind, quadlife::Kind::Unknown);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn analyze_within(&self, generations: &BigUint) -> Analysis {
        founded(search::run(Timeline::new(self), Some(generations.to_u64().unwrap_or(u64::MAX))))
    }

    /// Checks that the pattern is back after `period` generations.
    /// Returns `None` if it is not, and otherwise the analysis, which has the least period. Once the
    /// pattern is known to be back, an [interruption](Analysis::interruption) is no error.
    ///
    /// ```
    /// let blinker: quadlife::Pattern = "3o!".parse()?;
    /// assert_eq!(blinker.check_period(&1000u32.into())?.unwrap().period, Some(2u8.into()));
    /// assert!(blinker.check_period(&1001u32.into())?.is_none());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`] if the period is 0, and those of [`Pattern::advance_big`].
    pub fn check_period(&self, period: &BigUint) -> Result<Option<Analysis>, Error> {
        if period.is_zero() {
            return Err(Error::Setting { cause: "a period must be at least 1".into() });
        }
        let mut timeline = Timeline::new(self);
        let analysis = cycle::conclude(&mut timeline, period)
            .or_else(|error| timeline.interrupted_by(&error).map(Some).ok_or(error))?;
        Ok(analysis.map(|analysis| Analysis { searched_to: period.clone(), ..analysis }))
    }
}
