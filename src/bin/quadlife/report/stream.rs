//! The choice between standard output and standard error for a result.

use std::io;

use super::failure::Failure;
use super::terminal;

/// Where a result is printed.
#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    /// Standard output, unless other results have taken it.
    pub fn stdout_unless(taken: bool) -> Self {
        if taken { Self::Stderr } else { Self::Stdout }
    }

    /// Prints and flushes text that is already escaped.
    pub fn print(self, text: &str) -> Result<(), Failure> {
        match self {
            Self::Stdout => terminal::write(io::stdout(), text),
            Self::Stderr => terminal::write(io::stderr(), text),
        }
        .map_err(Failure::Print)
    }
}
