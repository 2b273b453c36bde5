//! What a file says about its pattern: the rule, the generation and the comments.

use num_bigint::BigUint;

use super::comments::{Comments, split_mark};
use super::errors::parse_error;
use super::states::{Marks, Reducer};
use super::text::{Line, strip_prefix};
use super::warning::Warning;
use crate::rule::{Grid, States};
use crate::{Error, Rule};

/// Everything that a reader learns from a file, other than its live cells.
#[derive(Default)]
pub(super) struct Header {
    chosen_rule: Option<Rule>,
    /// For a file that names none.
    default_rule: Rule,
    pub file_rule: Option<Rule>,
    /// The bounded grid that the file gives, even for a rule that we cannot run.
    file_grid: Option<Grid>,
    /// Whether the caller wants LifeHistory's states, if it has said.
    wants_history: Option<bool>,
    /// The line on which another pattern starts.
    pub next_pattern: Option<u64>,
    pub reducer: Reducer,
    /// Whether the cells go where lifelib would put them, and not where Golly would.
    pub like_lifelib: bool,
    /// The cells in states 2 to 5, if the reducer keeps them and the format has them.
    pub marks: Option<Marks>,
    pub generation: BigUint,
    pub comments: Comments,
    pub warnings: Vec<Warning>,
}

impl Header {
    /// An empty header, for a file that has `default_rule` unless it names one. A `chosen_rule`
    /// overrules both.
    pub fn new(default_rule: Rule, chosen_rule: Option<Rule>, history: Option<bool>) -> Header {
        let mut header =
            Header { default_rule, chosen_rule, wants_history: history, ..Header::default() };
        header.set_file_rule(None);
        header
    }

    /// A file with no rule that we run may use the states of the rule that it will get.
    fn set_file_rule(&mut self, rule: Option<(Rule, States)>) {
        let states;
        (self.file_rule, states) = rule.unzip();
        let given = self.chosen_rule.as_ref().or(self.file_rule.as_ref());
        let has_history = given.unwrap_or(&self.default_rule).has_history();
        self.reducer.keeps_history = self.wants_history.unwrap_or(has_history);
        self.reducer.states =
            states.unwrap_or(if has_history { States::History } else { States::Two });
    }

    /// Takes the rule that the file states on `line`. One that we cannot run is an error, unless
    /// the caller has chosen another.
    pub fn state_rule(&mut self, text: &[u8], line: u64) -> Result<(), Error> {
        let text = String::from_utf8_lossy(text.trim_ascii());
        self.state_grid(text.split_once(':').map_or("", |(_, grid)| grid));
        match Rule::with_states(&text) {
            Ok(rule) => self.set_file_rule(Some(rule)),
            Err(cause) => self.refuse_rule(cause.to_string(), line)?,
        }
        Ok(())
    }

    /// Notes the file's grid, spelt as it is after the colon of a rule.
    pub fn state_grid(&mut self, text: &str) {
        self.file_grid = format!("B3/S23:{text}").parse().ok().and_then(|rule: Rule| rule.grid());
    }

    /// Call at the end of the file.
    pub fn warn_about_grid(&mut self) {
        let is_dropped = self.chosen_rule.as_ref().is_some_and(|it| it.grid().is_none());
        let dropped = self.file_grid.filter(|_| is_dropped);
        self.warnings.extend(dropped.map(|grid| Warning::GridDropped { grid: grid.to_string() }));
    }

    /// Fails for a rule that we cannot run, unless the caller has chosen another.
    pub fn refuse_rule(&mut self, cause: String, line: u64) -> Result<(), Error> {
        self.set_file_rule(None);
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

    /// lifelib has no bounded grids.
    pub fn is_placed_like_lifelib(&self) -> bool {
        self.like_lifelib && self.rule().grid().is_none()
    }

    /// The rule that the pattern will run.
    pub fn rule(&self) -> Rule {
        let rule = self.chosen_rule.as_ref().or(self.file_rule.as_ref());
        let rule = rule.unwrap_or(&self.default_rule);
        if self.reducer.keeps_history { rule.with_history() } else { rule.without_history() }
    }
}
