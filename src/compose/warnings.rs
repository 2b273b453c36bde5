//! The warnings about a list of parts, of which only the first few are kept.

use std::fmt::Display;

const MOST: usize = 10;

#[derive(Default)]
pub(super) struct Warnings(Vec<String>);

impl Warnings {
    pub fn add(&mut self, line: u64, warning: impl Display) {
        if self.0.len() < MOST {
            self.0.push(format!("line {line}: {warning}"));
        } else if !self.is_full() {
            self.0.push(format!("there are more warnings about parts than these {MOST}"));
        }
    }

    /// Whether there is no point in looking for more.
    pub fn is_full(&self) -> bool {
        self.0.len() > MOST
    }

    pub fn into_lines(self) -> Vec<String> {
        self.0
    }
}
