//! What a run came to, and what it cost.

use std::fmt;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use crate::{Digest, Rect, Rule, Stats, Universe};

/// How large a pattern is at one generation.
///
/// With the `serde` feature it serialises as a line of `quadlife run --every N --json`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The generation.
    pub generation: BigUint,
    /// The number of live cells.
    pub population: BigUint,
    /// The smallest rectangle that holds every live cell, if there is one.
    pub bounding_box: Option<Rect>,
}

impl Sample {
    /// Measures a universe as it is now.
    pub fn of(universe: &Universe) -> Sample {
        Sample {
            generation: universe.generation(),
            population: universe.population(),
            bounding_box: universe.bounding_box(),
        }
    }
}

/// The state of a universe after a run, and what it cost to get there.
///
/// With the `serde` feature it serialises as the object that `quadlife run --json` prints.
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
/// # #[cfg(feature = "serde")]
/// assert_eq!(serde_json::to_value(&summary).unwrap()["generation"], "1103");
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The rule.
    pub rule: Rule,
    /// The generation, population and bounding box.
    pub sample: Sample,
    /// The digest of the cells.
    pub digest: Digest,
    /// Why the run ended early. It is `None` until the caller sets it.
    pub stopped: Option<StopReason>,
    /// Whether the condition that the run waited for holds. It is `None`, and is not serialised,
    /// until the caller sets it.
    pub until_met: Option<bool>,
    /// The time from the start of the run to this summary.
    pub elapsed: Duration,
    /// The most memory that the whole process has had resident. It is `None` until the caller
    /// sets it.
    pub peak_memory_bytes: Option<u64>,
    /// The universe's own counts of memory and work.
    pub stats: Stats,
}

impl Summary {
    /// Describes a universe, for a run that began at `started`.
    pub fn of(universe: &Universe, started: Instant) -> Summary {
        Summary {
            rule: universe.rule().clone(),
            sample: Sample::of(universe),
            digest: universe.digest(),
            stopped: None,
            until_met: None,
            elapsed: started.elapsed(),
            peak_memory_bytes: None,
            stats: universe.stats(),
        }
    }
}

/// Why a run ended before its goal. It displays as `time limit`, and serialises as `time_limit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum StopReason {
    /// The time allowed had passed.
    TimeLimit,
    /// The pattern did not fit in the memory cap.
    Memory,
    /// A signal, such as Ctrl-C, asked for a stop.
    Signal,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            StopReason::TimeLimit => "time limit",
            StopReason::Memory => "memory",
            StopReason::Signal => "signal",
        })
    }
}
