//! `quadlife objects`: list the separate objects of a pattern.

use clap::Args;

use crate::args::goal::Goal;
use crate::args::input::Input;
use crate::args::time_limit::TimeLimit;
use crate::report::bar;
use crate::report::failure::Failure;
use crate::report::parts::{List, Row};
use crate::supervise::runner::Runner;

const EXAMPLES: &str = "\
Examples:
  quadlife objects acorn -g 5206                     What the acorn leaves, as CSV
  quadlife objects gun.rle > parts.csv               A list to edit, and give to `compose`";

/// List the separate objects, each with its place, orientation and phase
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_group("Goal", |goal| goal.required(false)))]
pub struct Objects {
    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    goal: Goal,

    #[command(flatten)]
    time_limit: TimeLimit,

    /// Print each row as a line of JSON
    #[arg(long)]
    json: bool,
}

impl Objects {
    pub fn execute(&self) -> Result<(), Failure> {
        let mut runner = Runner::new(&self.time_limit, self.input.engine.cap());
        let (mut universe, _) = self.input.load_live_cells(false)?;
        let distance = self.goal.prepare(&mut universe, &mut runner)?;
        let listed = runner.advance(&mut universe, &distance, |pattern, _| {
            pattern.advance_in_place(&distance)?;
            bar::begin_task("listing objects", None);
            let rows = pattern.objects().map(|object| object.map(Row::of_object));
            List { json: self.json, has_natures: true, rule: pattern.rule() }.print(rows)
        });
        runner.finish(listed.map(drop))
    }
}
