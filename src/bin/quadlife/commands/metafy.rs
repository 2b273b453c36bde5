//! `quadlife metafy`: put a unit cell in place of each cell.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use quadlife::{BigUint, Loaded, Universe, parse_number};

use crate::args::engine::EngineOptions;
use crate::args::number::positive;
use crate::args::output::Output;
use crate::args::paths::{is_standard_stream, name_of};
use crate::args::time_limit::TimeLimit;
use crate::report::estimate::Span;
use crate::report::failure::Failure;
use crate::report::rows::Report;
use crate::report::stream::Stream;
use crate::report::summary::summarise;
use crate::report::{bar, terminal};
use crate::supervise::supervisor::Supervisor;

const EXAMPLES: &str = "\
The unit for the cell at x,y is moved by the pitch times x,y from its own coordinates. The result
has the units' rule.

Examples:
  quadlife metafy blinker --off otca-off.mc --on otca-on.mc --pitch 2048 --border 2 -o meta.mc";

/// Put a unit cell, such as a metapixel, in place of each cell
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("output", |output| output.required(true)))]
pub struct Metafy {
    /// The pattern: a file in any format, a name such as glider, an apgcode or RLE text; `-` is
    /// standard input
    file: PathBuf,

    /// The unit for a dead cell
    #[arg(long, value_name = "OBJECT")]
    off: PathBuf,

    /// The unit for a live cell
    #[arg(long, value_name = "OBJECT")]
    on: PathBuf,

    /// The distance from one unit to the next
    #[arg(long, value_name = "N", value_parser = positive, allow_hyphen_values = true)]
    pitch: BigUint,

    /// Add N dead cells on each side of the bounding box
    #[arg(long, value_name = "N", value_parser = parse_number, allow_hyphen_values = true)]
    #[arg(default_value = "0")]
    border: BigUint,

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

impl Metafy {
    pub fn execute(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let destination = self.output.destination()?.expect("-o is required");
        if [&self.file, &self.off, &self.on].iter().filter(|it| is_standard_stream(it)).count() > 1
        {
            return Err(Failure::Usage("only one pattern can be standard input".into()));
        }
        let mut universe = self.load(&self.file, &[])?;
        let off = self.load(&self.off, &[&universe])?;
        let on = self.load(&self.on, &[&universe, &off])?;
        let span = Span { start: BigUint::ZERO, distance: BigUint::ZERO };
        let supervisor = Supervisor::start(&self.time_limit, started, span, None);
        let settings = self.engine.settings_beside_all(&[&universe, &off, &on])?;
        universe.set_settings(supervisor.attach(settings));

        bar::begin_task("placing unit cells", None);
        let outcome =
            universe.metafy(off.pattern(), on.pattern(), self.pitch.clone(), self.border.clone());
        if let Some(stop) = supervisor.end_of_work(outcome.map_err(Failure::from), &universe)? {
            terminal::note("nothing was written");
            return supervisor.conclude(Ok(Some(stop)), &universe.generation());
        }
        destination.save(&universe)?;
        let report = summarise(&universe, started, None).render(self.json);
        let printed = Stream::stdout_unless(destination.is_stdout()).print(&report);
        supervisor.conclude(printed.map(|()| None), &universe.generation())
    }

    fn load(&self, file: &Path, beside: &[&Universe]) -> Result<Universe, Failure> {
        let Loaded { universe, warnings, .. } =
            self.engine.load(file, self.engine.settings_beside_all(beside)?)?;
        terminal::warn(&Vec::from_iter(
            warnings.iter().map(|it| format!("{}: {it}", name_of(file))),
        ));
        Ok(universe)
    }
}
