//! What can go wrong.

use std::io;
use std::path::PathBuf;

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
    /// An advance was stopped by its [`CancelHandle`](crate::CancelHandle). The universe is valid.
    #[error("cancelled")]
    #[non_exhaustive]
    Cancelled {},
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
    /// The snapshot was taken of another universe.
    #[error("the snapshot belongs to another universe")]
    #[non_exhaustive]
    ForeignSnapshot {},
}

impl Error {
    pub(crate) const NO_ROOM: Error = Error::OutOfMemory { what: "pattern" };
}

fn prefix(path: &Option<PathBuf>) -> String {
    path.as_ref().map(|path| format!("{}: ", path.display())).unwrap_or_default()
}
