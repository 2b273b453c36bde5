//! Groups of options that commands share, and the parsers of their values.

pub mod engine;
pub mod goal;
pub mod haul_file;
pub mod input;
pub mod missing_command;
pub mod number;
pub mod output;
pub mod paths;
pub mod picture;
pub mod rescue;
pub mod snapshots;
pub mod time_limit;
pub mod transform;
pub mod units;
pub mod until;
