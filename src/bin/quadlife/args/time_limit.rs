//! `--time-limit`.

use std::time::Duration;

use clap::Args;

use super::units;

/// The option that bounds a command's time.
#[derive(Args)]
pub struct TimeLimit {
    /// Stop after T, such as 90s, 15m or 2h, and keep the generation reached
    #[arg(long, value_name = "T", value_parser = units::duration, allow_hyphen_values = true)]
    pub time_limit: Option<Duration>,
}
