//! What a file says about its pattern: the rule, the generation and the comments.

use num_bigint::BigUint;

use super::comments::{Comments, split_mark};
use super::errors::parse_error;
use super::rule_search::{self, RuleSearch};
use super::states::{StateCodes, no_such_state};
use super::text::{Line, quote, strip_prefix};
use super::warning::Warning;
use crate::rule::{Fault, Grid, Marks, RuleFile};
use crate::{Error, Rule, RuleError};

/// Everything that a reader learns from a file, other than its cells.
#[derive(Default)]
pub(super) struct Header {
    chosen_rule: Option<Rule>,
    /// For a file that names none.
    default_rule: Rule,
    pub file_rule: Option<Rule>,
    /// In place of that, until the end of the pattern.
    pub unknown_rule: Option<UnknownRule>,
    /// The bounded grid that the file gives, even for a rule that we cannot run.
    file_grid: Option<Grid>,
    /// Whether the caller wants LifeHistory's states, if it has said.
    wants_history: Option<bool>,
    /// The line on which another pattern starts.
    pub next_pattern: Option<u64>,
    pub states: StateCodes,
    /// Whether the cells go where lifelib would put them, and not where Golly would.
    pub like_lifelib: bool,
    pub generation: BigUint,
    pub comments: Comments,
    pub warnings: Vec<Warning>,
}

/// A rule that is no spelling, and may have a file. Its text can follow the cells.
pub(super) struct UnknownRule {
    text: String,
    line: u64,
    refusal: RuleError,
    /// That text, and the number of its first line.
    pub definition: Option<(String, u64)>,
}

impl UnknownRule {
    /// Whether it is more likely a faulty spelling than a name.
    pub fn is_malformed(&self) -> bool {
        !self.refusal.is_unknown_name()
    }
}

impl Header {
    /// An empty header, for a file that has `default_rule` unless it names one. A `chosen_rule`
    /// overrules both.
    pub fn new(default_rule: Rule, chosen_rule: Option<Rule>, history: Option<bool>) -> Header {
        let mut header =
            Header { default_rule, chosen_rule, wants_history: history, ..Header::default() };
        header.set_file_rule(None, None);
        header
    }

    /// A file with no rule that we know may use the states of the rule that it will get.
    fn set_file_rule(&mut self, rule: Option<Rule>, unknown: Option<UnknownRule>) {
        (self.file_rule, self.unknown_rule) = (rule, unknown);
        let given = self.chosen_rule.as_ref().unwrap_or(&self.default_rule).clone();
        let (from, to) = match (&self.file_rule, &self.unknown_rule, &self.chosen_rule) {
            (Some(rule), ..) => (rule.clone(), self.rule()),
            (_, Some(_), None) => (Rule::with_most_states(), Rule::with_most_states()),
            (_, Some(_), Some(_)) if given.states() == 2 => {
                (Rule::with_most_states(), self.rule().without_history())
            }
            _ => (given, self.rule()),
        };
        self.states.set_rules(from, to);
    }

    /// Takes the rule that the file states on `line`.
    pub fn state_rule(&mut self, text: &[u8], line: u64) -> Result<(), Error> {
        let text = String::from_utf8_lossy(text.trim_ascii()).into_owned();
        self.state_grid(text.split_once(':').map_or("", |(_, grid)| grid));
        match text.parse() {
            Ok(rule) => self.set_file_rule(Some(rule), None),
            Err(refusal) => self
                .set_file_rule(None, Some(UnknownRule { text, line, refusal, definition: None })),
        }
        if self.states.is_stale {
            Err(parse_error(line, "the rule must come before the cells"))
        } else {
            Ok(())
        }
    }

    /// Call at the end of the pattern. A rule that cannot be run is an error, unless the caller has chosen another.
    pub fn find_rule(&mut self, search: &RuleSearch) -> Result<(), Error> {
        let Some(UnknownRule { text, line, refusal, definition }) = self.unknown_rule.take() else {
            return Ok(());
        };
        let definition = definition.or_else(|| self.comments.rule.take().map(|it| (it, line + 1)));
        let found = match (Rule::split_grid(&text), definition) {
            (Ok((name, grid)), Some((definition, first))) => {
                Ok(carried(name, &definition, first, search.cap)?.on(grid))
            }
            (Ok((name, grid)), _) if self.default_rule.file().is_some_and(|it| it.name == name) => {
                Ok(self.default_rule.on(grid))
            }
            _ => match search.find(&text, refusal) {
                Err(_) if self.chosen_rule.is_some() => return Ok(()),
                found => found?,
            },
        };
        self.file_rule = match found {
            Err(cause) if self.chosen_rule.is_none() => {
                return Err(parse_error(line, cause.to_string()));
            }
            found => found.ok(),
        };
        let (state, line) = self.states.highest;
        match self.file_rule.as_ref().or(self.chosen_rule.as_ref()) {
            Some(rule) if usize::from(state) >= rule.states() => {
                Err(parse_error(line, no_such_state(state.into(), &[], Some(rule))))
            }
            _ => Ok(()),
        }
    }

    /// Like [`Header::find_rule`], before the cells of a format that cannot carry a rule.
    pub fn find_rule_now(&mut self, search: &RuleSearch) -> Result<(), Error> {
        self.find_rule(search)?;
        if self.file_rule.is_some() {
            self.set_file_rule(self.file_rule.clone(), None);
        }
        Ok(())
    }

    /// The grid that the cells are centred on, if any.
    pub fn grid(&self) -> Option<Grid> {
        self.file_grid.or(self.rule().grid())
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
        (self.file_rule, self.unknown_rule) = (None, None);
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
        self.like_lifelib && self.chosen_rule.as_ref().map_or(self.grid(), Rule::grid).is_none()
    }

    /// The rule that the pattern will run.
    pub fn rule(&self) -> Rule {
        let rule = self.chosen_rule.as_ref().or(self.file_rule.as_ref());
        let rule = rule.unwrap_or(&self.default_rule);
        let marks = [Some(rule), self.file_rule.as_ref(), Some(&self.default_rule)];
        match self.wants_history {
            Some(true) => rule.with_marks(
                marks.into_iter().flatten().find_map(Rule::marks).or(Some(Marks::History)),
            ),
            Some(false) => rule.without_history(),
            None => rule.clone(),
        }
    }
}

/// The rule whose text a pattern's file has from line `first`.
fn carried(name: &str, text: &str, first: u64, cap: usize) -> Result<Rule, Error> {
    let heading = text.trim_start().lines().next().unwrap_or_default();
    let own = heading.strip_prefix("@RULE").unwrap_or_default().trim();
    if own != name && RuleFile::name_in(heading) != Some(name) {
        let [own, name] = [own, name].map(|it| quote(it.as_bytes()));
        return Err(parse_error(
            first,
            format!("this is the rule {own}, but the pattern names {name}"),
        ));
    }
    let rule = rule_search::prepare(name, text, cap, |Fault { line, cause }| {
        parse_error(first + line - 1, cause)
    })?;
    Ok(Rule::of_file(rule))
}
