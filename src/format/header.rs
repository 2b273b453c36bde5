//! What a file says about its pattern: the rule, the generation and the comments.

use num_bigint::BigUint;

use super::comments::{Comments, split_mark};
use super::errors::parse_error;
use super::states::{Marks, Reducer};
use super::text::{Line, split_word, strip_prefix};
use super::warning::Warning;
use crate::rule::Grid;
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
    /// A word in a comment that may be meant as the rule, and its line.
    possible_rule: Option<(String, u64)>,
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
        let text = String::from_utf8_lossy(text.trim_ascii());
        self.state_grid(text.split_once(':').map_or("", |(_, grid)| grid));
        match Rule::with_states(&text) {
            Ok((rule, states)) => (self.file_rule, self.reducer.states) = (Some(rule), states),
            Err(cause) => self.refuse_rule(cause.to_string(), line)?,
        }
        Ok(())
    }

    /// Notes the file's grid, spelt as it is after the colon of a rule.
    pub fn state_grid(&mut self, text: &str) {
        self.file_grid = format!("B3/S23:{text}").parse().ok().and_then(|rule: Rule| rule.grid());
    }

    /// Keeps a `#` line as a comment. If it is like `#R WireWorld`, it may be meant as the rule.
    pub fn take_comment(&mut self, line: &Line) {
        if let (Some(b'R' | b'r'), text) = split_mark(&line.text)
            && let (word, []) = split_word(text)
            && word.iter().any(u8::is_ascii_alphabetic)
        {
            self.possible_rule = Some((String::from_utf8_lossy(word).into_owned(), line.number));
        }
        self.comments.add_marked(line.comment());
    }

    /// Call at the end of the file. Warns if the pattern may not run as the file means it to.
    pub fn warn_about_rule(&mut self) {
        let warning = match (&self.chosen_rule, &self.file_rule) {
            (Some(chosen), _) if chosen.grid().is_none() => {
                self.file_grid.map(|grid| Warning::GridDropped { grid: grid.to_string() })
            }
            (None, None) => {
                self.possible_rule.take().map(|(name, line)| Warning::RuleIgnored { name, line })
            }
            _ => None,
        };
        self.warnings.extend(warning);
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

    /// lifelib has no bounded grids.
    pub fn is_placed_like_lifelib(&self) -> bool {
        self.like_lifelib && self.rule().grid().is_none()
    }

    /// The rule that the pattern will run.
    pub fn rule(&self) -> Rule {
        let rule = self.chosen_rule.as_ref().or(self.file_rule.as_ref());
        rule.unwrap_or(&self.default_rule).clone()
    }
}
