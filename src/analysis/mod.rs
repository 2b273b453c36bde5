//! Finding out what a pattern does.
//!
//! [`search`] follows the pattern forward in rounds that each go four times as far. A round looks
//! for a repeat of the whole pattern ([`cycle`]), then for ash and escaping ships ([`ash`]), then
//! for growth ([`growth`]). Digests and populations only suggest; the cells decide.

mod ash;
mod census;
mod cycle;
mod growth;
mod names;
mod orbit;
mod piece;
mod search;
mod sentence;
mod timeline;

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use self::timeline::Timeline;
use crate::{Error, Universe};

/// What a pattern does, from [`Universe::analyze`]. It displays as a sentence.
///
/// Generations count from the one that the pattern was at. Fields that do not apply are `None`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The verdict.
    pub kind: Kind,
    /// Whether it is certain, rather than observed for a while.
    pub proved: bool,
    /// How many generations were looked at.
    pub searched_to: BigUint,
    /// Why the search ended early, if it did. The kind is then [`Kind::Unknown`].
    pub interruption: Option<Interruption>,
    /// The least period of a pattern that repeats as a whole, now or later, or the period of the
    /// mechanism of one that grows linearly.
    pub period: Option<BigUint>,
    /// How far a pattern that repeats moves in one period, in x and y.
    pub displacement: Option<(BigInt, BigInt)>,
    /// The first generation from which there is only periodic ash and escaping spaceships.
    pub lifespan: Option<BigUint>,
    /// The population at that generation.
    pub final_population: Option<BigUint>,
    /// The cells gained in each period.
    pub growth_per_period: Option<BigUint>,
    /// If growth is not exactly linear, the population goes as the generation to this power.
    pub growth_exponent: Option<f64>,
    /// Catagolue's name for a small periodic pattern.
    pub apgcode: Option<String>,
    /// The objects that the pattern is made of in the end, the commonest first.
    pub census: Option<Vec<CensusEntry>>,
}

/// The kinds of thing that a pattern can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// It never changes.
    StillLife,
    /// It comes back in the same place.
    Oscillator,
    /// It comes back elsewhere.
    Spaceship,
    /// No cell is left.
    Dies,
    /// It becomes periodic ash and escaping spaceships.
    Stabilizes,
    /// Its population kept rising for as long as it was followed.
    Grows,
    /// None of these could be shown.
    Unknown,
}

/// What cut an analysis short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interruption {
    /// The universe's [`CancelHandle`](crate::CancelHandle).
    Cancelled,
    /// The memory cap.
    OutOfMemory,
}

/// The error that an advance would have returned.
impl From<Interruption> for Error {
    fn from(interruption: Interruption) -> Error {
        match interruption {
            Interruption::Cancelled => Error::Cancelled {},
            Interruption::OutOfMemory => Error::OutOfMemory {},
        }
    }
}

/// One kind of object in a census.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CensusEntry {
    /// Its apgcode. One too large to spell out is `ov_s`, `ov_p` or `ov_q` and a number.
    pub apgcode: String,
    /// Its common name, if the rule is Life and it has one.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
}

impl Analysis {
    fn of(kind: Kind) -> Analysis {
        Analysis {
            kind,
            proved: !matches!(kind, Kind::Grows | Kind::Unknown),
            searched_to: BigUint::ZERO,
            interruption: None,
            period: None,
            displacement: None,
            lifespan: None,
            final_population: None,
            growth_per_period: None,
            growth_exponent: None,
            apgcode: None,
            census: None,
        }
    }
}

impl Universe {
    /// Finds out what the pattern does, and leaves it as it was. It gives up after a fixed amount
    /// of work, a minute or two for a pattern that keeps the engine busy. The settings apply.
    ///
    /// ```
    /// use quadlife::{Kind, Universe};
    ///
    /// let glider = "bo$2bo$3o!".parse::<Universe>()?.analyze();
    /// assert_eq!(glider.to_string(), "spaceship, period 4, moves (1,1), c/4 diagonal");
    ///
    /// let r_pentomino = "b2o$2o$bo!".parse::<Universe>()?.analyze();
    /// assert_eq!(r_pentomino.kind, Kind::Stabilizes);
    /// assert_eq!(r_pentomino.lifespan, Some(1103u32.into()));
    /// assert_eq!(r_pentomino.census.unwrap()[0].name, Some("block"));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn analyze(&mut self) -> Analysis {
        search::run(Timeline::new(self), None)
    }

    /// Like [`Universe::analyze`], but looks this many generations ahead, however much work that
    /// is, and no further. It never looks beyond 2^60.
    ///
    /// ```
    /// let mut r_pentomino: quadlife::Universe = "b2o$2o$bo!".parse()?;
    /// assert_eq!(r_pentomino.analyze_within(&1000u32.into()).kind, quadlife::Kind::Unknown);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn analyze_within(&mut self, generations: &BigUint) -> Analysis {
        search::run(Timeline::new(self), Some(generations.to_u64().unwrap_or(u64::MAX)))
    }

    /// Checks that the pattern is back after `period` generations, and leaves it as it was.
    /// Returns `None` if it is not, and otherwise the analysis, which has the least period.
    ///
    /// ```
    /// let mut blinker: quadlife::Universe = "3o!".parse()?;
    /// assert_eq!(blinker.check_period(&1000u32.into())?.unwrap().period, Some(2u8.into()));
    /// assert!(blinker.check_period(&1001u32.into())?.is_none());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`] if the period is 0, and those of [`Universe::advance_big`].
    pub fn check_period(&mut self, period: &BigUint) -> Result<Option<Analysis>, Error> {
        if period.is_zero() {
            return Err(Error::Setting { cause: "a period must be at least 1".into() });
        }
        let mut timeline = Timeline::new(self);
        let analysis = cycle::conclude(&mut timeline, period)?;
        Ok(analysis.map(|analysis| Analysis { searched_to: period.clone(), ..analysis }))
    }
}
