//! `quadlife metafy`: put a unit cell in place of each cell.

use std::path::{Path, PathBuf};

use clap::Args;
use quadlife::{BigUint, Loaded, Universe, Warning, parse_number};

use crate::args::input::Input;
use crate::args::number::positive;
use crate::args::output::Output;
use crate::args::paths::{is_standard_stream, name_of};
use crate::args::time_limit::TimeLimit;
use crate::report::failure::Failure;
use crate::report::rows::Report;
use crate::report::stream::Stream;
use crate::report::terminal;
use crate::supervise::runner::Runner;

const EXAMPLES: &str = "\
The unit for the cell at x,y is moved by the pitch times x,y from its own coordinates. The result
has the units' rule.

Examples:
  quadlife metafy blinker --off otca-off.mc --on otca-on.mc --pitch 2048 --border 2 -o meta.mc";

/// Put a unit cell, such as a metapixel, in place of each cell
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("output", |output| output.required(true)))]
pub struct Metafy {
    #[command(flatten)]
    input: Input,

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
    output: Output,

    #[command(flatten)]
    time_limit: TimeLimit,

    /// Print the summary as one line of JSON
    #[arg(long)]
    json: bool,
}

impl Metafy {
    pub fn execute(&self) -> Result<(), Failure> {
        let mut runner = Runner::new(&self.time_limit, self.input.engine.cap());
        let destination = self.output.destination()?.expect("-o is required");
        if [&self.input.file, &self.off, &self.on]
            .iter()
            .filter(|it| is_standard_stream(it))
            .count()
            > 1
        {
            return Err(Failure::Usage("only one pattern can be standard input".into()));
        }
        let Loaded { mut universe, warnings, .. } =
            self.input.load_with_warnings(Some(&destination))?;
        if warnings.iter().any(|it| matches!(it, Warning::SeveralPatterns { .. })) {
            self.input.protect_from(&destination)?;
        }
        let off = self.load(&self.off, &[&universe])?;
        let on = self.load(&self.on, &[&universe, &off])?;
        let settings = self.input.engine.settings_beside_all(&[&universe, &off, &on])?;
        let placed = runner.count("placing unit cells", None, |control| {
            universe.set_settings(settings.control(control));
            Ok(universe.metafy(&off, &on, self.pitch.clone(), self.border.clone())?)
        })?;
        if placed.is_none() {
            return runner.finish_with_nothing();
        }
        destination.save(&universe)?;
        let report = runner.summary(&universe).render(self.json);
        let printed = Stream::stdout_unless(destination.is_stdout()).print(&report);
        runner.finish(printed)
    }

    fn load(&self, file: &Path, beside: &[&Universe]) -> Result<Universe, Failure> {
        let Loaded { universe, warnings, .. } =
            self.input.engine.load(file, self.input.engine.settings_beside_all(beside)?)?;
        terminal::warn(&Vec::from_iter(
            warnings.iter().map(|it| format!("{}: {it}", name_of(file))),
        ));
        Ok(universe)
    }
}
