//! What a file says about its pattern: the rule, the generation and the comments.

use num_bigint::BigUint;

use super::comments::{Comments, split_mark};
use super::errors::parse_error;
use super::states::Reducer;
use super::text::{Line, strip_prefix};
use super::warning::Warning;
use crate::{Error, Rule};

/// Everything that a reader learns from a file, other than its cells.
#[derive(Default)]
pub(super) struct Header {
    chosen_rule: Option<Rule>,
    /// For a file that names none.
    default_rule: Rule,
    pub file_rule: Option<Rule>,
    pub reducer: Reducer,
    pub generation: BigUint,
    pub comments: Comments,
    pub warnings: Vec<Warning>,
}

impl Header {
    /// An empty header. A `chosen_rule` overrules the file's.
    pub fn new(chosen_rule: Option<Rule>) -> Header {
        Header { chosen_rule, ..Header::default() }
    }

    /// An empty header, for a file that has this rule unless it names one.
    pub fn assuming(default_rule: Rule) -> Header {
        Header { default_rule, ..Header::default() }
    }

    /// Takes the rule that the file states on `line`. One that we cannot run is an error, unless
    /// the caller has chosen another.
    pub fn state_rule(&mut self, text: &[u8], line: u64) -> Result<(), Error> {
        match Rule::with_states(&String::from_utf8_lossy(text.trim_ascii())) {
            Ok((rule, states)) => (self.file_rule, self.reducer.states) = (Some(rule), states),
            Err(cause) => self.refuse_rule(cause.to_string(), line)?,
        }
        Ok(())
    }

    /// Fails for a rule that we cannot run, unless the caller has chosen another.
    pub fn refuse_rule(&mut self, cause: String, line: u64) -> Result<(), Error> {
        self.file_rule = None;
        if self.chosen_rule.is_some() { Ok(()) } else { Err(parse_error(line, cause)) }
    }

    /// Takes a `#` line of Life 1.05 or 1.06, where `#R` is the rule and a lone `#N` is Life.
    pub fn take_life_line(&mut self, line: &Line) -> Result<(), Error> {
        match split_mark(&line.text) {
            (Some(b'R' | b'r'), rule) => self.state_rule(rule, line.number)?,
            (Some(b'N' | b'n'), []) => self.state_rule(b"B3/S23", line.number)?,
            _ if strip_prefix(&line.text, "#CXRLE").is_some() => {
                return Err(line.error("a #CXRLE line belongs above RLE only"));
            }
            _ => self.comments.add_marked(line.comment()),
        }
        Ok(())
    }

    /// The rule that the pattern will run.
    pub fn rule(&self) -> Rule {
        let rule = self.chosen_rule.as_ref().or(self.file_rule.as_ref());
        rule.unwrap_or(&self.default_rule).clone()
    }
}
