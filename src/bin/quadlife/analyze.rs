//! `quadlife analyze`: find out what a pattern does.

use std::time::Instant;

use clap::Args;
use quadlife::{Analysis, BigUint, Error, Interruption, Kind, Universe};
use serde::Serialize;

use crate::estimate::Span;
use crate::failure::Failure;
use crate::input::Input;
use crate::number::{self, grouped};
use crate::summary::{Report, Summary};
use crate::supervisor::{Supervisor, TimeLimit};
use crate::terminal::Stream;

const EXAMPLES: &str = "\
Examples:
  quadlife analyze acorn.rle                     Lifespan and census
  quadlife analyze xq4_153 --json                Period and speed, for a script
  quadlife analyze ship.mc --period 2^21         Check a claimed period
  quadlife analyze mystery.rle --time-limit 10s  Give up sooner";

/// What the bar counts up to if no limit is given.
const USUAL_REACH: u64 = 1 << 42;

/// Find out what a pattern does: its period and speed, lifespan and census, or growth
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Analyze {
    #[command(flatten)]
    input: Input,

    /// Check that the pattern is back after P generations, and find its least period; exit 5 if not
    #[arg(long, value_name = "P", value_parser = number::positive, allow_negative_numbers = true)]
    period: Option<BigUint>,

    /// Look N generations ahead and no further [default: until a fixed amount of work is done]
    #[arg(long, value_name = "N", value_parser = number::whole, allow_negative_numbers = true)]
    #[arg(conflicts_with = "period")]
    max_generations: Option<BigUint>,

    #[command(flatten)]
    time_limit: TimeLimit,

    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

impl Analyze {
    pub fn execute(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let mut universe = self.input.load()?;
        let reach = self.period.clone().or(self.max_generations.clone());
        let span =
            Span { start: universe.generation(), distance: reach.unwrap_or(USUAL_REACH.into()) };
        let supervisor = Supervisor::start(&self.time_limit, started, span, None);
        universe.set_settings(supervisor.attach(self.input.settings()?));

        let (findings, outcome) = self.examine(&mut universe);
        let ending = supervisor.end_of_work(outcome, &universe);
        let reached = universe.generation() + &findings.reach;
        let summary = Summary::of(&universe, started).stopped(*ending.as_ref().unwrap_or(&None));
        let printed = match ending {
            Ok(_) | Err(Failure::FalsePeriod(_)) => {
                Stream::Stdout.print(&Answer { findings, summary }.render(self.json))
            }
            Err(_) => Ok(()),
        };
        supervisor.verdict(printed.and(ending), &reached)
    }

    fn examine(&self, universe: &mut Universe) -> (Findings, Result<(), Failure>) {
        let analysis = match (&self.period, &self.max_generations) {
            (Some(period), _) => match universe.check_period(period) {
                Ok(Some(analysis)) => analysis,
                Ok(None) => {
                    return (Findings::none(period), Err(Failure::FalsePeriod(grouped(period))));
                }
                Err(error) => return (Findings::none(&BigUint::ZERO), Err(too_long(error))),
            },
            (None, Some(limit)) => universe.analyze_within(limit),
            (None, None) => universe.analyze(),
        };
        let outcome =
            analysis.interruption.map_or(Ok(()), |why: Interruption| Err(Error::from(why).into()));
        (Findings::of(analysis), outcome)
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

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    findings: Findings,
    #[serde(flatten)]
    summary: Summary,
}

#[derive(Default, Serialize)]
struct Findings {
    #[serde(skip)]
    sentence: String,
    #[serde(skip)]
    reach: BigUint,
    kind: &'static str,
    proved: bool,
    searched_to: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    displacement: Option<Displacement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lifespan: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    final_population: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth_per_period: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth_exponent: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    apgcode: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<Vec<Tally>>,
}

#[derive(Serialize)]
struct Displacement {
    x: String,
    y: String,
}

#[derive(Serialize)]
struct Tally {
    apgcode: String,
    name: Option<&'static str>,
    count: u64,
}

impl Findings {
    fn none(reach: &BigUint) -> Findings {
        let (sentence, searched_to) = ("unknown".into(), reach.to_string());
        Findings {
            sentence,
            reach: reach.clone(),
            kind: "unknown",
            searched_to,
            ..Findings::default()
        }
    }

    fn of(analysis: Analysis) -> Findings {
        let text = |number: Option<BigUint>| number.map(|number| number.to_string());
        let tally = |entry: quadlife::CensusEntry| Tally {
            apgcode: entry.apgcode,
            name: entry.name,
            count: entry.count,
        };
        Findings {
            sentence: analysis.to_string(),
            kind: match analysis.kind {
                Kind::StillLife => "still_life",
                Kind::Oscillator => "oscillator",
                Kind::Spaceship => "spaceship",
                Kind::Dies => "dies",
                Kind::Stabilizes => "stabilizes",
                Kind::Grows => "grows",
                _ => "unknown",
            },
            proved: analysis.proved,
            searched_to: analysis.searched_to.to_string(),
            reach: analysis.searched_to,
            period: text(analysis.period),
            displacement: analysis
                .displacement
                .map(|(x, y)| Displacement { x: x.to_string(), y: y.to_string() }),
            lifespan: text(analysis.lifespan),
            final_population: text(analysis.final_population),
            growth_per_period: text(analysis.growth_per_period),
            growth_exponent: analysis.growth_exponent,
            apgcode: analysis.apgcode,
            census: analysis.census.map(|census| census.into_iter().map(tally).collect()),
        }
    }
}

impl Report for Answer {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let Findings { sentence, apgcode, census, .. } = &self.findings;
        let mut rows = vec![("Verdict", sentence.clone())];
        rows.extend(apgcode.clone().map(|code| ("Apgcode", code)));
        let census = census.as_deref().unwrap_or_default();
        let digits = census.first().map_or(0, |most| grouped(&most.count).len());
        for (at, Tally { apgcode, name, count }) in census.iter().enumerate() {
            let object = name.map_or(apgcode.clone(), |name| format!("{name} ({apgcode})"));
            rows.push((
                if at == 0 { "Census" } else { "" },
                format!("{:>digits$} {object}", grouped(count)),
            ));
        }
        rows.extend(self.summary.rows());
        rows
    }
}
