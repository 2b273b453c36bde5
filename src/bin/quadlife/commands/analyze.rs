//! `quadlife analyze`: find out what a pattern does.

use clap::Args;
use either::Either;
use quadlife::{Analysis, BigUint, Error, Pattern, Rule, Universe, parse_number};

use crate::args::input::Input;
use crate::args::number;
use crate::args::time_limit::TimeLimit;
use crate::report::analysis::AnalysisReport;
use crate::report::failure::Failure;
use crate::report::rows::Report;
use crate::report::stream::Stream;
use crate::report::terminal;
use crate::report::text::grouped;
use crate::supervise::runner::Runner;

const EXAMPLES: &str = "\
Examples:
  quadlife analyze acorn.rle                     Lifespan and census
  quadlife analyze xq4_153 --json                Period and speed, for a script
  quadlife analyze ship.mc --period 2^21         Check a claimed period
  quadlife analyze mystery.rle --time-limit 10s  Give up sooner";

/// What the bar counts up to if no limit is given.
const USUAL_REACH: u64 = 1 << 42;

/// [`Pattern::analyze_within`] looks no further than 2 to this power.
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
        let mut runner = Runner::new(&self.time_limit, self.input.engine.cap());
        let patterns = match self.each {
            true => Either::Left(self.input.each_live_cells()?),
            false => Either::Right([self.input.load_live_cells(self.json)].into_iter()),
        };
        let furthest = BigUint::from(1u64 << FURTHEST_LOG);
        if self.max_generations.as_ref().is_some_and(|limit| *limit > furthest) {
            terminal::warn(&[format!(
                "--max-generations is taken as 2^{FURTHEST_LOG}, the furthest that a search goes"
            )]);
        }
        let reach = self.period.clone().or(self.max_generations.clone().map(|it| it.min(furthest)));
        let reach = reach.unwrap_or(USUAL_REACH.into());
        // A false period does not end the list.
        let mut outcome = Ok(());
        for pattern in patterns {
            match self.report(pattern?, &reach, &mut runner) {
                Err(failure @ Failure::FalsePeriod(_)) => outcome = Err(failure),
                other => other?,
            }
        }
        outcome
    }

    fn report(
        &self,
        (mut universe, rule): (Universe, Rule),
        reach: &BigUint,
        runner: &mut Runner,
    ) -> Result<(), Failure> {
        let (mut analysis, mut period_holds) = (Analysis::default(), None);
        runner.advance(&mut universe, reach, |pattern, _| {
            (analysis, period_holds) = self.examine(pattern)?;
            analysis.interruption.map_or(Ok(()), |reason| Err(Error::from(reason).into()))
        })?;
        runner.place =
            format!("generation {}", grouped(&(universe.generation() + &analysis.searched_to)));
        let mut summary = runner.summary(&universe);
        summary.rule = rule;
        let report = AnalysisReport { analysis, period_holds, summary };
        let printed = Stream::Stdout.print(&report.render(self.json || self.each));
        let verdict = match period_holds {
            Some(false) => Err(Failure::FalsePeriod(grouped(&report.analysis.searched_to))),
            _ => Ok(()),
        };
        runner.finish(printed.and(verdict))
    }

    /// It also tells whether the claimed period holds.
    fn examine(&self, pattern: &Pattern) -> Result<(Analysis, Option<bool>), Failure> {
        Ok(match (&self.period, &self.max_generations) {
            (Some(period), _) => {
                let found = pattern.check_period(period).map_err(too_long)?;
                let (holds, mut analysis) = (found.is_some(), found.unwrap_or_default());
                analysis.searched_to = period.clone();
                (analysis, Some(holds))
            }
            (None, Some(limit)) => (pattern.analyze_within(limit), None),
            (None, None) => (pattern.analyze(), None),
        })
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
