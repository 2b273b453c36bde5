//! `quadlife run`: advance a pattern, save it and summarise it.

mod course;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use quadlife::{BigUint, Pattern, StopReason};

use self::course::{Course, Reports};
use crate::args::goal::Goal;
use crate::args::input::Input;
use crate::args::output::{Destination, Output};
use crate::args::snapshots::{Snapshots, warn_of_template};
use crate::args::time_limit::TimeLimit;
use crate::args::until::Until;
use crate::args::{number, units};
use crate::report::failure::Failure;
use crate::report::rows::Report;
use crate::report::stream::Stream;
use crate::report::text::grouped;
use crate::supervise::checkpoint::Checkpoints;
use crate::supervise::envelope::Envelope;
use crate::supervise::runner::Runner;

const EXAMPLES: &str = "\
Examples:
  quadlife run gun.rle -g 10^100                  Leap a googol generations
  quadlife run gun.rle -g 1e6 -o later.mc.gz      Save the result
  quadlife run later.mc.gz --to 2e6 --json        Carry on, and answer in JSON
  quadlife run synthesis.rle -g -40 -o start.rle  Take its gliders back
  quadlife run acorn.rle -g 5206 --every 1        Population as CSV
  quadlife run acorn -g 1e6 --until 'population>1000'
                                                  Stop when something happens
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

    /// Stop as soon as COND holds: 'population>N', 'population<N', live-in=X,Y,W,H or appears=OBJECT
    #[arg(long, value_name = "COND", value_parser = Until::parse)]
    until: Option<Until>,

    #[command(flatten)]
    output: Output,

    /// Save every cell that was alive at any generation of the run; a resumed run adds to it
    #[arg(long, value_name = "OUT")]
    envelope: Option<PathBuf>,

    /// Report at the start, every N generations and the end, as CSV or with --json as JSON lines
    #[arg(long, value_name = "N", value_parser = number::positive, allow_negative_numbers = true)]
    every: Option<BigUint>,

    /// Save a file at each report, with its generation in the name, as in 'a-{gen}.mc.gz'
    #[arg(long, value_name = "TEMPLATE", requires = "every")]
    snapshots: Option<String>,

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
        let mut runner = Runner::new(&self.time_limit, self.input.engine.cap());
        if self.goal.goes_back()
            && (self.until.is_some() || self.every.is_some() || self.envelope.is_some())
        {
            return Err(Failure::Usage(
                "--until, --every and --envelope go forward, so -g cannot be negative".into(),
            ));
        }
        let destination = self.output.destination()?;
        let envelope = self.envelope_destination(destination.as_ref())?;
        let snapshots = self.snapshots()?;
        let stream = self.summary_stream(destination.as_ref(), envelope.as_ref())?;
        let mut checkpoints = self.checkpoints(destination.as_ref())?;
        let (mut universe, rule) = if destination.is_some() || snapshots.is_some() {
            let universe = self.input.load_for(destination.as_ref())?;
            let rule = universe.rule().clone();
            (universe, rule)
        } else {
            self.input.load_live_cells(self.json)?
        };
        let until =
            self.until.as_ref().map(|it| it.condition(&self.input, &universe)).transpose()?;
        let distance = self.goal.prepare(&mut universe, &mut runner)?;
        let goal = universe.generation() + &distance;
        // A condition may end the run long before its bound.
        if let (Some(snapshots), None) = (&snapshots, &self.until) {
            snapshots.check_name(&goal)?;
        }
        let envelope = envelope.map(|destination| {
            let settings = self.input.engine.settings_beside(&universe)?;
            let started = Envelope::start(destination, &mut universe, &goal, settings);
            started.map(Arc::new).map_err(|failure| match failure {
                Failure::Library(error) => self.input.explain(error),
                other => other,
            })
        });
        let envelope = envelope.transpose()?;
        checkpoints.iter_mut().for_each(|it| it.envelope = envelope.clone());

        runner.checkpoints = checkpoints;
        let reports = self.every.as_ref().map(|every| Reports::start(every, self.json, snapshots));
        let mut course = Course::new(until.as_ref(), reports);
        let ending = self.advance(&mut universe, &distance, &mut course, &mut runner);
        if let Err(failure @ Failure::Usage(_)) = ending {
            return Err(failure);
        }
        // However else the run ends, the universe is valid, so the work done so far is saved.
        let enveloped = envelope.map_or(Ok(()), |it| it.destination.save(&it.of(&universe)));
        let saved = destination.map_or(Ok(()), |destination| destination.save(&universe));
        let saved = Failure::first_of(saved, enveloped);
        let printed = course.flush();
        let printed = ending.and(printed).and_then(|()| {
            let mut summary = runner.summary(&universe);
            (summary.rule, summary.until_met) = (rule, course.until_met());
            stream.print(&summary.render(self.json))
        });
        saved.and_then(|()| runner.finish(printed))?;
        match course.until_met() {
            Some(false) => Err(Failure::NotMet { generation: grouped(&universe.generation()) }),
            _ => Ok(()),
        }
    }

    /// Goes as far as it may. A loop of resumed runs must get somewhere, even if loading takes all
    /// of their time, so a time limit above zero allows at least one generation.
    fn advance(
        &self,
        pattern: &mut Pattern,
        distance: &BigUint,
        course: &mut Course,
        runner: &mut Runner,
    ) -> Result<(), Failure> {
        let start = pattern.generation();
        runner.advance(pattern, distance, |pattern, control| {
            let advanced = course.advance(pattern, distance, control);
            let is_late = matches!(&advanced, Err(Failure::Library(error)) if error.stop_reason() == Some(StopReason::TimeLimit));
            if !is_late || pattern.generation() > start || self.time_limit.time_limit == Some(Duration::ZERO) {
                return advanced;
            }
            *pattern = pattern.with_control(control.clone().deadline(None));
            course.advance(pattern, &1u8.into(), control)?;
            if *distance > 1u8.into() && course.until_met() != Some(true) { advanced } else { Ok(()) }
        }).map(drop)
    }

    fn envelope_destination(
        &self,
        result: Option<&Destination>,
    ) -> Result<Option<Destination>, Failure> {
        let Some(path) = &self.envelope else { return Ok(None) };
        let envelope = Destination::by_extension("--envelope", path)?;
        let replaces_input =
            |result: &Destination| result.paths().iter().any(|it| self.input.is_at(it));
        let is_resumable = self.checkpoint_every.is_some() || result.is_some_and(replaces_input);
        let clash = if result.is_some_and(|result| result.overlaps(&envelope)) {
            "--envelope and -o would write to the same place"
        } else if envelope.paths().iter().any(|path| self.input.is_at(path)) {
            "--envelope would overwrite the input"
        } else if is_resumable && !envelope.format().is_lossless() {
            let cause = "a resumed run cannot add to an envelope in this format; use .rle or .mc";
            return Err(Failure::Usage(cause.into()));
        } else {
            return Ok(Some(envelope));
        };
        Err(Failure::Usage(format!("{clash}; give the envelope another name")))
    }

    fn snapshots(&self) -> Result<Option<Snapshots<'_>>, Failure> {
        if let (Some(output), Some(_)) = (&self.output.output, &self.every) {
            warn_of_template(output);
        }
        self.snapshots.as_ref().map(|template| Snapshots::new(template, &self.input)).transpose()
    }

    fn checkpoints(
        &self,
        destination: Option<&Destination>,
    ) -> Result<Option<Checkpoints>, Failure> {
        self.checkpoint_every.map(|interval| Checkpoints::new(destination, interval)).transpose()
    }

    fn summary_stream(
        &self,
        result: Option<&Destination>,
        envelope: Option<&Destination>,
    ) -> Result<Stream, Failure> {
        let outputs = [("-o", result), ("--envelope", envelope)];
        let printed = outputs.into_iter().find(|(_, it)| it.is_some_and(Destination::is_stdout));
        if let (Some((option, _)), Some(_)) = (printed, &self.every) {
            return Err(Failure::Usage(format!(
                "--every and `{option} -` both need standard output; give {option} a file name"
            )));
        }
        let prints_csv = self.every.is_some() && !self.json;
        Ok(Stream::stdout_unless(printed.is_some() || prints_csv))
    }
}
