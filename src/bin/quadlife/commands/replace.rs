//! `quadlife replace`: put one object in place of each copy of another.

use std::path::PathBuf;

use clap::Args;
use num_traits::Zero;
use quadlife::{BigUint, Summary};
use serde::Serialize;

use crate::args::input::Input;
use crate::args::output::Output;
use crate::args::time_limit::TimeLimit;
use crate::report::failure::Failure;
use crate::report::rows::Report;
use crate::report::stream::Stream;
use crate::report::terminal;
use crate::report::text::grouped;
use crate::supervise::runner::Runner;

const EXAMPLES: &str = "\
The coordinates of OLD and NEW say how the two line up.

Examples:
  quadlife replace gun.rle old-eater.rle new-eater.rle -o new-gun.rle
  quadlife replace ash.mc glider 'b!' -o still.mc      Remove the gliders";

/// Put one object in place of each copy of another, turned the same way and in the same phase
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("output", |output| output.required(true)))]
pub struct Replace {
    #[command(flatten)]
    input: Input,

    /// The object to take out: a file, a name such as beehive, an apgcode or RLE text
    old: PathBuf,

    /// The object to put in
    new: PathBuf,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    time_limit: TimeLimit,

    /// Print the summary as one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Replaced {
    replaced: String,
    #[serde(skip)]
    count: BigUint,
    #[serde(flatten)]
    summary: Summary,
}

impl Report for Replaced {
    fn rows(&self) -> Vec<(&'static str, String)> {
        [("Replaced", grouped(&self.count))].into_iter().chain(self.summary.rows()).collect()
    }
}

impl Replace {
    pub fn execute(&self) -> Result<(), Failure> {
        let mut runner = Runner::new(&self.time_limit, self.input.engine.cap());
        let destination = self.output.destination()?.expect("-o is required");
        let mut universe = self.input.load_for(Some(&destination))?;
        let old = self.input.load_object(&self.old, &universe)?;
        let new = self.input.load_object(&self.new, &universe)?;
        let replaced = runner.count("replacing copies", None, |control| {
            *universe = universe.with_control(control);
            Ok(universe.replace(&old, &new)?)
        })?;
        let Some((count, off_grid)) = replaced else { return runner.finish_with_nothing() };
        if count.is_zero() {
            terminal::warn(&["there is no copy of OLD, so nothing has changed"]);
        } else if !off_grid.is_zero() {
            terminal::warn(&[format!(
                "left out {} of the new cells, off the grid of {}",
                grouped(&off_grid),
                universe.rule()
            )]);
        }
        destination.save(&universe)?;
        let report =
            Replaced { replaced: count.to_string(), count, summary: runner.summary(&universe) };
        let printed =
            Stream::stdout_unless(destination.is_stdout()).print(&report.render(self.json));
        runner.finish(printed)
    }
}
