//! `-g` and `--to`.

use clap::Args;
use num_traits::Signed;
use quadlife::{BigInt, BigUint, Error, NumberError, Pattern, parse_number};

use crate::report::failure::Failure;
use crate::report::text::grouped;
use crate::supervise::runner::Runner;

/// How far to go.
#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Goal {
    /// Advance by N generations, such as 1_000_000, 2.5e9, 2^40 or 10^100; a negative N goes back
    #[arg(short, long, value_name = "N", value_parser = signed, allow_hyphen_values = true)]
    generations: Option<BigInt>,

    /// Advance to generation N, counting the generations that the file has already run
    #[arg(long, value_name = "N", value_parser = parse_number, allow_negative_numbers = true)]
    to: Option<BigUint>,
}

fn signed(text: &str) -> Result<BigInt, NumberError> {
    text.strip_prefix('-').map_or_else(
        || parse_number(text).map(BigInt::from),
        |size| parse_number(size).map(|it| -BigInt::from(it)),
    )
}

impl Goal {
    pub fn goes_back(&self) -> bool {
        self.generations.as_ref().is_some_and(BigInt::is_negative)
    }

    /// Takes the pattern back, if the goal is behind it. Returns the generations that are left to advance.
    pub fn prepare(&self, pattern: &mut Pattern, runner: &mut Runner) -> Result<BigUint, Failure> {
        if let Some(generations) = self.generations.as_ref().filter(|_| self.goes_back()) {
            let rewind = |control| {
                pattern.with_control(control).rewind(generations.magnitude()).map_err(|error| {
                    match error {
                        Error::TooDeep { .. } | Error::TooManyDigits { .. } => {
                            Failure::Usage(format!("too many generations: {error}"))
                        }
                        other => other.into(),
                    }
                })
            };
            match runner.count("going back", None, rewind)? {
                Some(earlier) => *pattern = earlier,
                None => runner.finish_with_nothing()?,
            }
        }
        self.distance_from(&pattern.generation())
    }

    /// The number of generations between `now` and the goal.
    pub fn distance_from(&self, now: &BigUint) -> Result<BigUint, Failure> {
        match &self.to {
            Some(to) if to < now => Err(Failure::Usage(format!(
                "--to {} has already passed: the pattern is at generation {}",
                grouped(to),
                grouped(now)
            ))),
            Some(to) => Ok(to - now),
            None => Ok(self.generations.as_ref().and_then(BigInt::to_biguint).unwrap_or_default()),
        }
    }
}
