//! `-g` and `--to`.

use clap::Args;
use quadlife::{BigUint, parse_number};

use crate::report::failure::Failure;
use crate::report::text::grouped;

/// How far to go.
#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Goal {
    /// Advance by N generations, such as 1_000_000, 2.5e9, 2^40 or 10^100
    #[arg(short, long, value_name = "N", value_parser = parse_number)]
    #[arg(allow_negative_numbers = true)]
    generations: Option<BigUint>,

    /// Advance to generation N, counting the generations that the file has already run
    #[arg(long, value_name = "N", value_parser = parse_number, allow_negative_numbers = true)]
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
