//! The choice between standard output and standard error for a result.

use std::io::{self, Write};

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
        terminal::write(self.writer(), text).map_err(Failure::Print)
    }

    /// For text that is too long to hold, once the progress bar is closed.
    pub fn writer(self) -> Box<dyn Write> {
        match self {
            Self::Stdout => Box::new(io::stdout()),
            Self::Stderr => Box::new(io::stderr()),
        }
    }
}
