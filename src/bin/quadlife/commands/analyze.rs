//! `quadlife analyze`: find out what a pattern does.

use std::time::Instant;

use clap::Args;
use either::Either;
use quadlife::{BigUint, Error, Interruption, Rule, Universe, parse_number};

use crate::args::input::Input;
use crate::args::number;
use crate::args::time_limit::TimeLimit;
use crate::report::analysis::{AnalysisReport, Findings};
use crate::report::estimate::Span;
use crate::report::failure::Failure;
use crate::report::rows::Report;
use crate::report::stream::Stream;
use crate::report::summary::summarise;
use crate::report::terminal;
use crate::report::text::grouped;
use crate::supervise::supervisor::Supervisor;

const EXAMPLES: &str = "\
Examples:
  quadlife analyze acorn.rle                     Lifespan and census
  quadlife analyze xq4_153 --json                Period and speed, for a script
  quadlife analyze ship.mc --period 2^21         Check a claimed period
  quadlife analyze mystery.rle --time-limit 10s  Give up sooner";

/// What the bar counts up to if no limit is given.
const USUAL_REACH: u64 = 1 << 42;

/// [`Universe::analyze_within`] looks no further than 2 to this power.
const FURTHEST_LOG: u32 = 60;

/// Find out what a pattern does: its period and speed, lifespan and census, or growth
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Analyze {
    #[command(flatten)]
    input: Input,

    /// Check that the pattern is back after P generations, and find its least period; exit 5 if not
    #[arg(long, value_name = "P", value_parser = number::positive, allow_negative_numbers = true)]
    period: Option<BigUint>,

    /// Look N generations ahead and no further, and never past 2^60 [default: until a fixed amount of work is done]
    #[arg(long, value_name = "N", value_parser = parse_number, allow_negative_numbers = true)]
    #[arg(conflicts_with = "period")]
    max_generations: Option<BigUint>,

    #[command(flatten)]
    time_limit: TimeLimit,

    /// Analyze each pattern of the file in turn, with a line of JSON for each
    #[arg(long, conflicts_with = "pattern")]
    each: bool,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

impl Analyze {
    pub fn execute(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let mut patterns = match self.each {
            true => Either::Left(self.input.each_live_cells()?),
            false => Either::Right([self.input.load_live_cells()].into_iter()),
        };
        let first = patterns.next().expect("a pattern or an error")?;
        let furthest = BigUint::from(1u64 << FURTHEST_LOG);
        if self.max_generations.as_ref().is_some_and(|limit| *limit > furthest) {
            terminal::warn(&[format!(
                "--max-generations is taken as 2^{FURTHEST_LOG}, the furthest that a search goes"
            )]);
        }
        let reach = self.period.clone().or(self.max_generations.clone().map(|it| it.min(furthest)));
        let span =
            Span { start: first.0.generation(), distance: reach.unwrap_or(USUAL_REACH.into()) };
        let supervisor = Supervisor::start(&self.time_limit, started, span, None);
        // A false period does not end the list.
        let mut outcome = Ok(());
        for pattern in [Ok(first)].into_iter().chain(patterns) {
            match self.report(pattern?, &supervisor, started) {
                Err(failure @ Failure::FalsePeriod(_)) => outcome = Err(failure),
                other => other?,
            }
        }
        outcome
    }

    fn report(
        &self,
        (mut universe, rule): (Universe, Rule),
        supervisor: &Supervisor,
        started: Instant,
    ) -> Result<(), Failure> {
        universe.set_settings(supervisor.attach(self.input.settings()?));
        let (findings, outcome) = self.examine(&mut universe);
        let ending = supervisor.end_of_work(outcome, &universe);
        let reached = universe.generation() + &findings.reach;
        let mut summary = summarise(&universe, started, *ending.as_ref().unwrap_or(&None));
        summary.rule = rule;
        let printed = match ending {
            Ok(_) | Err(Failure::FalsePeriod(_)) => Stream::Stdout
                .print(&AnalysisReport { findings, summary }.render(self.json || self.each)),
            Err(_) => Ok(()),
        };
        supervisor.conclude(printed.and(ending), &reached)
    }

    fn examine(&self, universe: &mut Universe) -> (Findings, Result<(), Failure>) {
        let analysis = match (&self.period, &self.max_generations) {
            (Some(period), _) => match universe.check_period(period) {
                Ok(Some(analysis)) => analysis,
                Ok(None) => {
                    return (
                        Findings::false_period(period),
                        Err(Failure::FalsePeriod(grouped(period))),
                    );
                }
                Err(error) => return (Findings::none(&BigUint::ZERO), Err(too_long(error))),
            },
            (None, Some(limit)) => universe.analyze_within(limit),
            (None, None) => universe.analyze(),
        };
        let outcome =
            analysis.interruption.map_or(Ok(()), |why: Interruption| Err(Error::from(why).into()));
        let mut findings = Findings::of(analysis);
        findings.period_holds = self.period.is_some().then_some(true);
        (findings, outcome)
    }
}

fn too_long(error: Error) -> Failure {
    match error {
        Error::TooDeep { .. } | Error::TooManyDigits { .. } => {
            Failure::Usage(format!("--period: {error}"))
        }
        other => other.into(),
    }
}
