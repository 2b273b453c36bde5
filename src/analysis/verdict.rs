//! What an analysis finds.

use num_bigint::{BigInt, BigUint};

use serde::Serialize;

use crate::{CensusEntry, Rule, StopReason, json};

/// What a pattern does, from [`Pattern::analyze`](crate::Pattern::analyze). It displays as a sentence,
/// and serialises as the keys that `quadlife analyze --json` adds to the summary.
///
/// Generations count from the one that the pattern was at. Fields that do not apply are `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The verdict.
    pub kind: Kind,
    /// Whether it is certain, rather than observed for a while.
    pub proved: bool,
    /// How many generations were looked at.
    #[serde(serialize_with = "json::text")]
    pub searched_to: BigUint,
    /// Why the search ended early, if it did. The rest is then the best verdict so far.
    #[serde(skip)]
    pub interruption: Option<StopReason>,
    /// The least period of a pattern that repeats as a whole, now or later, or the period of the
    /// mechanism of one that grows linearly.
    #[serde(serialize_with = "json::some_text", skip_serializing_if = "Option::is_none")]
    pub period: Option<BigUint>,
    /// How far a pattern that repeats, or such a mechanism, moves in one period, in x and y.
    #[serde(serialize_with = "json::some_offset", skip_serializing_if = "Option::is_none")]
    pub displacement: Option<(BigInt, BigInt)>,
    /// The first generation from which there is only periodic ash and escaping spaceships.
    #[serde(serialize_with = "json::some_text", skip_serializing_if = "Option::is_none")]
    pub lifespan: Option<BigUint>,
    /// The population at that generation.
    #[serde(serialize_with = "json::some_text", skip_serializing_if = "Option::is_none")]
    pub final_population: Option<BigUint>,
    /// The cells gained in each period, if that is always the same number.
    #[serde(serialize_with = "json::some_text", skip_serializing_if = "Option::is_none")]
    pub growth_per_period: Option<BigUint>,
    /// The objects that the mechanism puts out in each period, the commonest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub emits: Option<Vec<CensusEntry>>,
    /// If the population keeps coming back down, as a sawtooth's does, the last time that it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fall: Option<Fall>,
    /// If growth is not exactly linear, the population goes as the generation to this power.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub growth_exponent: Option<f64>,
    /// Catagolue's name for a small periodic pattern, or for one that grows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apgcode: Option<String>,
    /// The objects that the pattern is made of in the end, the commonest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub census: Option<Vec<CensusEntry>>,
    /// The figures of a still life, an oscillator or a spaceship, unless its period times its size
    /// is too great, or the memory cap has no room to work them out.
    #[serde(flatten)]
    pub figures: Option<Figures>,
}

/// What a wiki entry says of a periodic pattern, with LifeWiki's definitions.
///
/// ```
/// let blinker: quadlife::Pattern = "3o!".parse()?;
/// let figures = blinker.analyze().figures.unwrap();
/// assert_eq!((figures.heat, figures.volatility), (4.0, Some(0.8)));
/// assert_eq!(figures.min_rule.unwrap().to_string(), "B3i/S2i");
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// How many cells are born or die in a generation, on average.
    #[serde(skip_serializing_if = "is_infinite")]
    pub heat: f64,
    /// The *mod*: the fewest generations after which it is back in any orientation that the rule
    /// treats alike. There is none on a bounded grid, and may be none under a hexagonal rule for a
    /// pattern that has more than 2^18 cells or is about 2^60 across.
    #[serde(
        rename = "mod",
        serialize_with = "json::some_text",
        skip_serializing_if = "Option::is_none"
    )]
    pub modulus: Option<BigUint>,
    /// The least population of any phase.
    #[serde(serialize_with = "json::text")]
    pub min_population: BigUint,
    /// The greatest population of any phase.
    #[serde(serialize_with = "json::text")]
    pub max_population: BigUint,
    /// The isotropic rule with the fewest births and survivals under which it has the same phases.
    /// There is none on a bounded grid, or if its own rule is not isotropic on the square grid.
    #[serde(serialize_with = "json::some_text", skip_serializing_if = "Option::is_none")]
    pub min_rule: Option<Rule>,
    /// Likewise, the one with the most.
    #[serde(serialize_with = "json::some_text", skip_serializing_if = "Option::is_none")]
    pub max_rule: Option<Rule>,
    /// Of an oscillator's cells that are ever alive, the share that change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volatility: Option<f64>,
    /// Of those same cells, the share that have the full period.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strict_volatility: Option<f64>,
}

/// The kinds of thing that a pattern can do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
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
    #[default]
    Unknown,
}

/// A fall of the population. It was counted only now and then, so it may have gone further each way.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Fall {
    /// The greatest population seen before it.
    #[serde(serialize_with = "json::text")]
    pub from: BigUint,
    /// The least population seen since.
    #[serde(serialize_with = "json::text")]
    pub to: BigUint,
    /// The generation of that.
    #[serde(serialize_with = "json::text")]
    pub generation: BigUint,
}

impl Analysis {
    pub(super) fn of(kind: Kind) -> Analysis {
        Analysis {
            kind,
            proved: !matches!(kind, Kind::Grows | Kind::Unknown),
            ..Analysis::default()
        }
    }
}

fn is_infinite(number: &f64) -> bool {
    number.is_infinite()
}
