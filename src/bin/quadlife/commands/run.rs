//! `quadlife run`: advance a pattern, save it and summarise it.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use clap::Args;
use quadlife::{BigUint, Error, Universe};

use crate::args::goal::Goal;
use crate::args::input::Input;
use crate::args::output::{Destination, Output};
use crate::args::time_limit::TimeLimit;
use crate::args::{number, units};
use crate::report::early_stop::EarlyStop;
use crate::report::estimate::Span;
use crate::report::failure::Failure;
use crate::report::rows::Report;
use crate::report::series::Series;
use crate::report::stream::Stream;
use crate::report::summary::summarise;
use crate::supervise::checkpoint::Checkpoints;
use crate::supervise::supervisor::Supervisor;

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
        let mut ending = supervisor.end_of_work(advanced, &universe);
        // A loop of resumed runs must get somewhere, even if loading takes all of their time.
        if matches!(ending, Ok(Some(EarlyStop::TimeLimit)))
            && universe.generation() == span.start
            && self.time_limit.time_limit != Some(Duration::ZERO)
        {
            universe.set_settings(self.input.settings()?);
            let stepped = universe.step().map_err(Failure::from);
            if let (Ok(()), Some((_, series))) = (&stepped, &mut series) {
                // A table that cannot be printed fails below, after the save.
                let _ = series.record_last(&universe);
            }
            let is_short = universe.generation() < span.goal();
            let stop = supervisor.end_of_work(stepped, &universe);
            ending = stop.map(|stop| stop.or(is_short.then_some(EarlyStop::TimeLimit)));
        }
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
            let summary = summarise(&universe, started, stop);
            stream.print(&summary.render(self.json)).map(|()| stop)
        });
        saved.and_then(|()| supervisor.conclude(ending, &universe.generation()))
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
    let goal = span.goal();
    let mut last_recorded = None;
    let followed = universe.advance_each(&span.distance, every, |report| {
        let generation = report.generation();
        if generation == goal {
            return ControlFlow::Continue(());
        }
        last_recorded = Some(generation);
        let recorded = series.record(report, || supervisor.is_stopping());
        recorded.map_or_else(ControlFlow::Break, ControlFlow::Continue)
    });
    // The last row is for wherever the run ended: at its goal, or partway through a step.
    if last_recorded != Some(universe.generation()) {
        series.record_last(universe).map_err(Failure::Print)?;
    }
    followed?.break_value().map_or(Ok(()), |error| Err(Failure::Print(error)))
}
