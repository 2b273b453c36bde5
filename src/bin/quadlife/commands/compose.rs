//! `quadlife compose`: build a pattern from a list of parts.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use quadlife::{BigUint, Composition, Error, Loader, OutputFile, Settings, Summary, Universe};
use serde::Serialize;

use crate::args::engine::EngineOptions;
use crate::args::output::Output;
use crate::args::paths::is_standard_stream;
use crate::args::time_limit::TimeLimit;
use crate::report::failure::Failure;
use crate::report::rows::Report;
use crate::report::stream::Stream;
use crate::report::text::grouped;
use crate::report::{bar, terminal};
use crate::supervise::runner::Runner;

const EXAMPLES: &str = "\
The list is CSV with the header object,x,y,orientation,phase,rule; the last three are optional.
A row advances its object by the phase, orients it, and puts its top-left corner at x,y.

Examples:
  quadlife compose parts.csv -o gun.rle
  quadlife objects ash.mc | grep -v glider | quadlife compose - -o still.mc";

/// Build a pattern from a list of parts
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("output", |output| output.required(true)))]
#[command(mut_arg("rule", |rule| rule.help("Use this rule instead of the list's")))]
pub struct Compose {
    /// The list, such as `objects` prints; `-` is standard input
    parts: PathBuf,
    /// Let the list name files in DIR, as well as those in its own folder
    #[arg(long, value_name = "DIR")]
    include: Vec<PathBuf>,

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
        let mut runner = Runner::new(&self.time_limit, self.engine.cap());
        let destination = self.output.destination()?.expect("-o is required");
        let list = self.open()?;
        let settings = self.engine.settings()?;
        let composed = runner
            .count("adding parts", None, |control| self.compose(list, settings.control(control)))?;
        let Some((universe, Composition { parts, warnings, .. })) = composed else {
            return runner.finish_with_nothing();
        };
        terminal::warn(&warnings);
        destination.save(&universe)?;
        let summary = runner.summary(&universe);
        let report = Composed { parts: parts.to_string(), count: parts.into(), summary };
        let printed =
            Stream::stdout_unless(destination.is_stdout()).print(&report.render(self.json));
        runner.finish(printed)
    }

    fn open(&self) -> Result<Box<dyn Read>, Failure> {
        if is_standard_stream(&self.parts) {
            return Ok(Box::new(io::stdin().lock()));
        }
        let file = File::open(&self.parts);
        Ok(Box::new(file.map_err(|source| Failure::Open { path: self.parts.clone(), source })?))
    }

    fn compose(
        &self,
        list: impl Read,
        settings: Settings,
    ) -> Result<(Universe, Composition), Failure> {
        // A pipe or a descriptor has no folder of its own.
        let is_file = self.parts.is_file() && OutputFile::new(&self.parts).descriptor().is_none();
        let folder = self.parts.parent().filter(|_| is_file).unwrap_or(Path::new(""));
        let loader =
            self.include.iter().fold(self.engine.loader(settings, &self.parts)?, Loader::include);
        loader.compose(list, folder, bar::count).map_err(|mut error| {
            if let Error::Read { path: path @ None, .. } | Error::Parse { path, .. } = &mut error {
                if is_standard_stream(&self.parts) {
                    return Failure::Stdin(error);
                }
                *path = Some(self.parts.clone());
            }
            error.into()
        })
    }
}
