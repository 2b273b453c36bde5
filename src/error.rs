//! What can go wrong.

use std::path::PathBuf;
use std::{fmt, io};

use num_bigint::BigUint;

use crate::RuleError;
use crate::limits::{MAX_DIGITS, MAX_LEVEL};

/// Why an operation failed. Each message is one line that names the cause.
///
/// ```
/// use quadlife::{Error, Universe};
///
/// let error = "x = 3, y = 1\n3k!".parse::<Universe>().unwrap_err();
/// assert!(matches!(error, Error::Parse { line: 2, .. }));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be opened or read.
    #[error("{}cannot read: {source}", prefix(path))]
    #[non_exhaustive]
    Read {
        /// The file, if the input was one.
        path: Option<PathBuf>,
        /// What the system said.
        source: io::Error,
    },
    /// The input is not a pattern that can be run.
    #[error("{}line {line}: {cause}", prefix(path))]
    #[non_exhaustive]
    Parse {
        /// The file, if the input was one.
        path: Option<PathBuf>,
        /// The line of the fault, counted from 1.
        line: u64,
        /// What is wrong there.
        cause: String,
    },
    /// The output could not be written. A file that was there before is unchanged.
    #[error("{}cannot write: {source}", prefix(path))]
    #[non_exhaustive]
    Write {
        /// The file, if the output was one.
        path: Option<PathBuf>,
        /// What the system said.
        source: io::Error,
    },
    /// The name of an output file, or of a format, is not one that can be written.
    #[error("{cause}")]
    #[non_exhaustive]
    UnknownFormat {
        /// The name, and the choices.
        cause: String,
    },
    /// The pattern is too large for the chosen format. Macrocell holds any pattern.
    #[error("{cause}")]
    #[non_exhaustive]
    TooLarge {
        /// The limit that it passes.
        cause: String,
    },
    /// A rule string was refused.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// A setting or a size has a value that cannot be used.
    #[error("{cause}")]
    #[non_exhaustive]
    Setting {
        /// The value, and what is allowed.
        cause: String,
    },
    /// A call was stopped by its [`Control`](crate::Control). The universe is valid.
    #[error("cancelled")]
    #[non_exhaustive]
    Cancelled {
        /// Whether it was cancelled, or ran out of time.
        reason: StopReason,
    },

    /// The generation would have more than [`MAX_DIGITS`] digits, and could not be read back.
    #[error("the generation would pass the limit of {MAX_DIGITS} digits")]
    #[non_exhaustive]
    TooManyDigits {},
    /// A pattern or a census does not fit in the memory cap, or in what the system would give. The
    /// universe or the census is still valid.
    #[error("the {what} does not fit in the memory allowed")]
    #[non_exhaustive]
    OutOfMemory {
        /// What does not fit, such as `pattern` or `haul`.
        what: &'static str,
    },
    /// The pattern would be too wide, or the step too long, for the deepest tree.
    #[error("past the limit of {MAX_LEVEL} tree levels: distances and steps must stay below 2^{}", MAX_LEVEL - 3)]
    #[non_exhaustive]
    TooDeep {},
    /// The generation asked for lies in the past.
    #[error(
        "cannot go back to generation {target}: the pattern is already at generation {generation}"
    )]
    #[non_exhaustive]
    AlreadyPassed {
        /// The generation asked for.
        target: BigUint,
        /// The universe's generation.
        generation: BigUint,
    },
}

impl Error {
    pub(crate) const NO_ROOM: Error = Error::OutOfMemory { what: "pattern" };

    /// Why the work ended early, if this error leaves it valid as far as it got.
    pub fn stop_reason(&self) -> Option<StopReason> {
        match *self {
            Error::Cancelled { reason } => Some(reason),
            Error::OutOfMemory { .. } => Some(StopReason::Memory),
            _ => None,
        }
    }
}

/// Why work ended before its goal. It displays as `time limit`, and serialises as `time_limit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StopReason {
    /// The deadline had passed.
    TimeLimit,
    /// The pattern did not fit in the memory cap.
    Memory,
    /// It was cancelled. On the command line a signal does that, so this shows as `signal`.
    #[serde(rename = "signal")]
    Cancelled,
}

/// The error that an advance would have returned.
impl From<StopReason> for Error {
    fn from(reason: StopReason) -> Error {
        if reason == StopReason::Memory { Error::NO_ROOM } else { Error::Cancelled { reason } }
    }
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            StopReason::TimeLimit => "time limit",
            StopReason::Memory => "memory",
            StopReason::Cancelled => "signal",
        })
    }
}

fn prefix(path: &Option<PathBuf>) -> String {
    path.as_ref().map(|path| format!("{}: ", path.display())).unwrap_or_default()
}
