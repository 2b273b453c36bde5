//! What a run came to, and what it cost.

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use serde::{Serialize, Serializer};

use super::Pattern;
use crate::{Digest, Rect, Rule, Stats, StopReason, json};

/// How large a pattern is at one generation.
///
/// It serialises as a line of `quadlife run --every N --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sample {
    /// The generation.
    #[serde(serialize_with = "json::text")]
    pub generation: BigUint,
    /// The number of live cells.
    #[serde(serialize_with = "json::text")]
    pub population: BigUint,
    /// The smallest rectangle that holds every live cell, if there is one.
    pub bounding_box: Option<Rect>,
}

impl Sample {
    /// Measures a pattern as it is now.
    pub fn of(pattern: &Pattern) -> Sample {
        Sample {
            generation: pattern.generation(),
            population: pattern.population(),
            bounding_box: pattern.bounding_box(),
        }
    }
}

/// The state of a pattern after a run, and what it cost to get there.
///
/// It serialises as the object that `quadlife run --json` prints.
/// Generations, populations and coordinates are decimal strings there, as they can outgrow a double.
///
/// ```
/// use quadlife::{Summary, Universe};
///
/// let started = std::time::Instant::now();
/// let mut r_pentomino: Universe = "b2o$2o$bo!".parse()?;
/// r_pentomino.advance(1103)?;
/// let summary = Summary::of(&r_pentomino, started);
/// assert_eq!(summary.sample.population, 116u8.into());
/// assert_eq!(serde_json::to_value(&summary).unwrap()["generation"], "1103");
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The rule.
    #[serde(serialize_with = "json::text")]
    pub rule: Rule,
    /// The generation, population and bounding box.
    #[serde(flatten)]
    pub sample: Sample,
    /// The digest of the cells.
    #[serde(serialize_with = "json::text")]
    pub digest: Digest,
    /// The pattern, if it has more than two states. They are counted only when this is serialised.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "count_states")]
    states: Option<Pattern>,
    /// Why the run ended early. It is `None` until the caller sets it.
    pub stopped: Option<StopReason>,
    /// Whether the condition that the run waited for holds. It is `None`, and is not serialised,
    /// until the caller sets it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until_met: Option<bool>,
    /// The part that differs from one run to the next.
    pub stats: Cost,
}

/// The time and memory that a run took.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// The time from the start of the run to this summary.
    #[serde(rename = "seconds", serialize_with = "json::seconds")]
    pub elapsed: Duration,
    /// The most memory that the whole process has had resident. It is `None` until the caller
    /// sets it.
    pub peak_memory_bytes: Option<u64>,
    /// The engine's own counts of memory and work.
    #[serde(flatten)]
    pub engine: Stats,
}

impl Summary {
    /// Describes a pattern, for a run that began at `started`.
    pub fn of(pattern: &Pattern, started: Instant) -> Summary {
        Summary {
            rule: pattern.rule().clone(),
            sample: Sample::of(pattern),
            digest: pattern.digest(),
            states: (pattern.rule().states() > 2).then(|| pattern.clone()),
            stopped: None,
            until_met: None,
            stats: Cost {
                elapsed: started.elapsed(),
                peak_memory_bytes: None,
                engine: pattern.stats(),
            },
        }
    }
}

/// It is null if the memory cap has no room to count them.
fn count_states<S: Serializer>(pattern: &Option<Pattern>, out: S) -> Result<S::Ok, S::Error> {
    let Some(Ok(states)) = pattern.as_ref().map(Pattern::cells_by_state) else {
        return out.serialize_none();
    };
    out.collect_map(
        states.iter().map(|(state, cells)| (state.to_string(), cells.population().to_string())),
    )
}
