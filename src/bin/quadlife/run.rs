//! `quadlife run`: advance a pattern, save it and summarise it.

use std::time::{Duration, Instant};

use clap::Args;
use quadlife::{BigUint, Error, Universe};

use crate::checkpoint::Checkpoints;
use crate::estimate::Span;
use crate::failure::Failure;
use crate::input::Input;
use crate::number::{self, grouped};
use crate::output::{Destination, Output};
use crate::series::Series;
use crate::summary::{Report, Summary};
use crate::supervisor::{Supervisor, TimeLimit};
use crate::terminal::Stream;
use crate::units;

const EXAMPLES: &str = "\
Examples:
  quadlife run gun.rle -g 10^100                  Leap a googol generations
  quadlife run gun.rle -g 1e6 -o later.mc.gz      Save the result
  quadlife run later.mc.gz --to 2e6 --json        Carry on, and answer in JSON
  quadlife run acorn.rle -g 5206 --every 1        Population as CSV
  echo 'bo$2bo$3o!' | quadlife run - -g 4 -o -    Work as a filter
  quadlife run big.mc --to 2^40 -o big.mc --memory 8G --time-limit 8h --checkpoint-every 15m
                                                  Run overnight; the same command carries on";

/// Advance a pattern and print a summary
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    goal: Goal,

    #[command(flatten)]
    output: Output,

    /// Report at the start, every N generations and the end, as CSV or with --json as JSON lines
    #[arg(long, value_name = "N", value_parser = number::positive, allow_negative_numbers = true)]
    every: Option<BigUint>,

    #[command(flatten)]
    time_limit: TimeLimit,

    /// Rewrite OUT every T while the run goes on
    #[arg(long, value_name = "T", value_parser = units::duration, allow_hyphen_values = true)]
    checkpoint_every: Option<Duration>,

    /// Print the summary as one line of JSON
    #[arg(long)]
    json: bool,
}

/// How far to go.
#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Goal {
    /// Advance by N generations, such as 1_000_000, 2.5e9, 2^40 or 10^100
    #[arg(short, long, value_name = "N", value_parser = number::whole)]
    #[arg(allow_negative_numbers = true)]
    generations: Option<BigUint>,

    /// Advance to generation N, counting the generations that the file has already run
    #[arg(long, value_name = "N", value_parser = number::whole, allow_negative_numbers = true)]
    to: Option<BigUint>,
}

impl Goal {
    /// The number of generations between `now` and the goal.
    pub fn distance_from(&self, now: &BigUint) -> Result<BigUint, Failure> {
        match &self.to {
            Some(to) if to < now => Err(Failure::Usage(format!(
                "--to {} has already passed: the pattern is at generation {}",
                grouped(to),
                grouped(now)
            ))),
            Some(to) => Ok(to - now),
            None => Ok(self.generations.clone().unwrap_or_default()),
        }
    }
}

impl Run {
    pub fn execute(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let destination = self.output.destination()?;
        let stream = self.summary_stream(destination.as_ref())?;
        let checkpoints = self.checkpoints(destination.as_ref())?;
        let mut universe = self.input.load_for(destination.as_ref())?;
        let start = universe.generation();
        let span = Span { distance: self.goal.distance_from(&start)?, start };

        let supervisor = Supervisor::start(&self.time_limit, started, span.clone(), checkpoints);
        universe.set_settings(supervisor.attach(self.input.settings()?));
        let mut series = self.every.as_ref().map(|every| (every, Series::start(self.json)));
        let advanced = match &mut series {
            Some((every, series)) => follow(&mut universe, &span, every, series, &supervisor),
            None => universe.advance_big(&span.distance).map_err(Failure::from),
        };
        let ending = supervisor.end_of_work(advanced, &universe);
        if let Err(Failure::Library(limit @ (Error::TooDeep { .. } | Error::TooManyDigits { .. }))) =
            &ending
            && universe.generation() == span.start
        {
            return Err(Failure::Usage(format!("too many generations: {limit}")));
        }
        // However else the run ends, the universe is valid, so the work done so far is saved.
        let saved = destination.map_or(Ok(()), |destination| destination.save(&universe));
        let printed = series.map_or(Ok(()), |(_, mut series)| series.flush());
        let ending = ending.and_then(|stop| {
            printed.map_err(Failure::Print)?;
            let summary = Summary::of(&universe, started).stopped(stop);
            stream.print(&summary.render(self.json)).map(|()| stop)
        });
        saved.and_then(|()| supervisor.verdict(ending, &universe.generation()))
    }

    fn checkpoints(
        &self,
        destination: Option<&Destination>,
    ) -> Result<Option<Checkpoints>, Failure> {
        self.checkpoint_every.map(|interval| Checkpoints::new(destination, interval)).transpose()
    }

    fn summary_stream(&self, destination: Option<&Destination>) -> Result<Stream, Failure> {
        let prints_pattern = destination.is_some_and(Destination::is_stdout);
        if prints_pattern && self.every.is_some() {
            let clash = "--every and `-o -` both need standard output; give -o a file name";
            return Err(Failure::Usage(clash.into()));
        }
        let prints_csv = self.every.is_some() && !self.json;
        Ok(Stream::stdout_unless(prints_pattern || prints_csv))
    }
}

/// Advances `every` generations at a time, with a row for each stop.
fn follow(
    universe: &mut Universe,
    span: &Span,
    every: &BigUint,
    series: &mut Series,
    supervisor: &Supervisor,
) -> Result<(), Failure> {
    let mut remaining = span.distance.clone();
    while remaining > BigUint::ZERO {
        series.record(universe, || supervisor.is_stopping()).map_err(Failure::Print)?;
        if let Err(error) = universe.advance_big(every.min(&remaining)) {
            if universe.generation() > span.goal() - remaining {
                series.record_last(universe).map_err(Failure::Print)?;
            }
            return Err(error.into());
        }
        if remaining < *every {
            break;
        }
        remaining -= every;
    }
    series.record_last(universe).map_err(Failure::Print)
}
