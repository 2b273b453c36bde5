//! `quadlife objects`: list the separate objects of a pattern.

use std::time::Instant;

use clap::Args;

use crate::args::goal::Goal;
use crate::args::input::Input;
use crate::args::time_limit::TimeLimit;
use crate::report::bar;
use crate::report::estimate::Span;
use crate::report::failure::Failure;
use crate::report::parts::{List, Row};
use crate::supervise::supervisor::Supervisor;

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
        let started = Instant::now();
        let (mut universe, _) = self.input.load_live_cells()?;
        let start = universe.generation();
        let span = Span { distance: self.goal.distance_from(&start)?, start };
        let supervisor = Supervisor::start(&self.time_limit, started, span.clone(), None);
        universe.set_settings(supervisor.attach(self.input.settings()?));

        let listed = universe.advance_big(&span.distance).map_err(Failure::from).and_then(|()| {
            bar::begin_task("listing objects", None);
            let rows = universe.pattern().objects().map(|object| object.map(Row::of_object));
            List { json: self.json, has_natures: true, rule: universe.rule() }.print(rows).map(drop)
        });
        supervisor.conclude(supervisor.end_of_work(listed, &universe), &universe.generation())
    }
}
