//! What an analysis finds.

use num_bigint::{BigInt, BigUint};

use crate::Error;

/// What a pattern does, from [`Universe::analyze`](crate::Universe::analyze). It displays as a sentence.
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
    /// Why the search ended early, if it did. The rest is then the best verdict so far.
    pub interruption: Option<Interruption>,
    /// The least period of a pattern that repeats as a whole, now or later, or the period of the
    /// mechanism of one that grows linearly.
    pub period: Option<BigUint>,
    /// How far a pattern that repeats, or such a mechanism, moves in one period, in x and y.
    pub displacement: Option<(BigInt, BigInt)>,
    /// The first generation from which there is only periodic ash and escaping spaceships.
    pub lifespan: Option<BigUint>,
    /// The population at that generation.
    pub final_population: Option<BigUint>,
    /// The cells gained in each period, if that is always the same number.
    pub growth_per_period: Option<BigUint>,
    /// The objects that the mechanism puts out in each period, the commonest first.
    pub emits: Option<Vec<CensusEntry>>,
    /// If the population keeps coming back down, as a sawtooth's does, the last time that it did.
    pub fall: Option<Fall>,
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

/// A fall of the population. It was counted only now and then, so it may have gone further each way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Fall {
    /// The greatest population seen before it.
    pub from: BigUint,
    /// The least population seen since.
    pub to: BigUint,
    /// The generation of that.
    pub generation: BigUint,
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
    pub(super) fn of(kind: Kind) -> Analysis {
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
            emits: None,
            fall: None,
            growth_exponent: None,
            apgcode: None,
            census: None,
        }
    }
}
