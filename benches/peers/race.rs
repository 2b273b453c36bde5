//! Runs the engines in turn on one case, checks their answers and keeps each one's best run.

use std::fmt;
use std::process::Command;
use std::time::Duration;

use num_bigint::BigUint;

use crate::Result;
use crate::cases::Case;
use crate::engines::{Engine, Measurement};
use crate::process::{self, Ending};

/// A peer this many times slower than the best peer cannot catch up, and is not run again.
pub const HOPELESS: f64 = 1.5;

/// How an engine did on a case.
pub enum Outcome {
    NotRun,
    Measured(Measurement),
    TimedOut,
    Wrong(BigUint),
    Failed(String),
}

/// A case, and how each engine did on it.
pub struct Row<'a> {
    pub case: Case,
    pub outcomes: Vec<(&'a Engine, Outcome)>,
}

pub fn run(
    case: Case,
    engines: &[Engine],
    runs: u32,
    timeout: Duration,
    table_gib: u32,
) -> Result<Row<'_>> {
    let scratch = tempfile::tempdir()?;
    let mut commands = engines
        .iter()
        .map(|engine| engine.command(&case, scratch.path(), table_gib))
        .collect::<std::io::Result<Vec<_>>>()
        .map_err(|error| format!("{}: {error}", case.name))?;
    let outcomes = engines.iter().map(|e| (e, Outcome::NotRun)).collect();
    let mut row = Row { case, outcomes };

    for _ in 0..runs {
        let best_peer = row.least(|engine| !engine.is_ours(), |run| run.seconds);
        for ((engine, best), command) in row.outcomes.iter_mut().zip(&mut commands) {
            if let Some(command) = command
                && deserves_a_run(engine, best, best_peer)
            {
                let outcome = run_once(engine, command, &row.case, timeout)?;
                eprintln!("{}, {engine}: {outcome}", row.case.name);
                if replaces(engine, &outcome, best) {
                    *best = outcome;
                }
            }
        }
    }
    Ok(row)
}

fn deserves_a_run(engine: &Engine, so_far: &Outcome, best_peer: Option<f64>) -> bool {
    match so_far {
        Outcome::NotRun => true,
        Outcome::Measured(run) => {
            engine.is_ours() || best_peer.is_none_or(|best| run.seconds <= HOPELESS * best)
        }
        Outcome::TimedOut => engine.may_hang(),
        Outcome::Wrong(_) | Outcome::Failed(_) => false,
    }
}

/// A peer keeps a good run through a later crash or timeout. We have to succeed every time.
fn replaces(engine: &Engine, new: &Outcome, old: &Outcome) -> bool {
    match (new, old) {
        (Outcome::Measured(new), Outcome::Measured(old)) => new.seconds < old.seconds,
        (Outcome::TimedOut | Outcome::Failed(_), Outcome::Measured(_)) => engine.is_ours(),
        _ => true,
    }
}

fn run_once(
    engine: &Engine,
    command: &mut Command,
    case: &Case,
    timeout: Duration,
) -> Result<Outcome> {
    let ending = process::run(command, timeout).map_err(|error| format!("{engine}: {error}"))?;
    Ok(match ending {
        Ending::TimedOut => Outcome::TimedOut,
        Ending::Failed(cause) => Outcome::Failed(cause),
        Ending::Finished(finished) => match engine.read(&finished) {
            None => Outcome::Failed("its output could not be read".to_owned()),
            Some(run) if engine.broke_its_cap(&run) => {
                Outcome::Failed(format!("its peak of {} bytes passes the cap", run.peak_bytes))
            }
            Some(run) if run.population == case.population || engine.may_wrap() => {
                Outcome::Measured(run)
            }
            Some(run) => Outcome::Wrong(run.population),
        },
    })
}

impl Outcome {
    pub fn measurement(&self) -> Option<&Measurement> {
        match self {
            Self::Measured(run) => Some(run),
            _ => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotRun => write!(f, "not run"),
            Self::Measured(run) => write!(f, "{:.3} s", run.seconds),
            Self::TimedOut => write!(f, "timed out"),
            Self::Wrong(population) => write!(f, "wrong population {population}"),
            Self::Failed(cause) => write!(f, "failed: {cause}"),
        }
    }
}

impl Row<'_> {
    /// The smallest `figure` among the `chosen` engines that finished.
    pub fn least(
        &self,
        chosen: impl Fn(&Engine) -> bool,
        figure: fn(&Measurement) -> f64,
    ) -> Option<f64> {
        let outcomes = self.outcomes.iter().filter(|(engine, _)| chosen(engine));
        let runs = outcomes.filter_map(|(_, outcome)| outcome.measurement());
        runs.map(figure).reduce(f64::min)
    }

    pub fn ours_passed(&self) -> bool {
        let mut ours = self.outcomes.iter().filter(|(engine, _)| engine.is_ours());
        ours.all(|(_, outcome)| outcome.measurement().is_some())
    }
}
