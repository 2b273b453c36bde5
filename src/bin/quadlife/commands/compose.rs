//! `quadlife compose`: build a pattern from a list of parts.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use quadlife::{BigUint, Composition, Error, Summary, Universe};
use serde::Serialize;

use crate::args::engine::EngineOptions;
use crate::args::output::Output;
use crate::args::paths::is_standard_stream;
use crate::args::time_limit::TimeLimit;
use crate::report::estimate::Span;
use crate::report::failure::Failure;
use crate::report::rows::Report;
use crate::report::stream::Stream;
use crate::report::summary::summarise;
use crate::report::text::grouped;
use crate::report::{bar, terminal};
use crate::supervise::supervisor::Supervisor;

const EXAMPLES: &str = "\
The list is CSV with the header object,x,y,orientation,phase, of which the last two are optional.
A row advances its object by the phase, orients it, and puts its top-left corner at x,y.

Examples:
  quadlife compose parts.csv -o gun.rle
  quadlife objects ash.mc | grep -v glider | quadlife compose - -o still.mc";

/// Build a pattern from a list of parts
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("output", |output| output.required(true)))]
#[command(mut_arg("rule", |rule| rule.help("Use this rule instead of Life")))]
pub struct Compose {
    /// The list, such as `objects` prints; `-` is standard input
    parts: PathBuf,

    #[command(flatten)]
    engine: EngineOptions,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    time_limit: TimeLimit,

    /// Print the summary as one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Composed {
    parts: String,
    #[serde(skip)]
    count: BigUint,
    #[serde(flatten)]
    summary: Summary,
}

impl Report for Composed {
    fn rows(&self) -> Vec<(&'static str, String)> {
        [("Parts", grouped(&self.count))].into_iter().chain(self.summary.rows()).collect()
    }
}

impl Compose {
    pub fn execute(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let destination = self.output.destination()?.expect("-o is required");
        let (list, mut universe) = (self.open()?, self.engine.empty_universe()?);
        let span = Span { start: BigUint::ZERO, distance: BigUint::ZERO };
        let supervisor = Supervisor::start(&self.time_limit, started, span, None);
        universe.set_settings(supervisor.attach(self.engine.settings()?));

        bar::begin_task("adding parts", None);
        let outcome = self.compose(list, &mut universe);
        let composition = outcome.as_ref().ok().cloned();
        let stop = supervisor.end_of_work(outcome.map(drop), &universe)?;
        let Some(Composition { parts, warnings, .. }) = composition else {
            terminal::note("nothing was written");
            return supervisor.conclude(Ok(stop), &universe.generation());
        };
        terminal::warn(&warnings);
        destination.save(&universe)?;
        let summary = summarise(&universe, started, None);
        let report = Composed { parts: parts.to_string(), count: parts.into(), summary };
        let printed =
            Stream::stdout_unless(destination.is_stdout()).print(&report.render(self.json));
        supervisor.conclude(printed.map(|()| None), &universe.generation())
    }

    fn open(&self) -> Result<Box<dyn Read>, Failure> {
        if is_standard_stream(&self.parts) {
            return Ok(Box::new(io::stdin().lock()));
        }
        let file = File::open(&self.parts);
        Ok(Box::new(file.map_err(|source| Failure::Open { path: self.parts.clone(), source })?))
    }

    fn compose(&self, list: impl Read, universe: &mut Universe) -> Result<Composition, Failure> {
        let folder = self.parts.parent().unwrap_or(Path::new(""));
        universe.compose(list, folder, bar::count).map_err(|mut error| {
            if let Error::Read { path, .. } | Error::Parse { path, .. } = &mut error {
                if is_standard_stream(&self.parts) {
                    return Failure::Stdin(error);
                }
                *path = Some(self.parts.clone());
            }
            error.into()
        })
    }
}
