//! Settling the one rule of a list, from the caller, the `rule` column and the parts' own files.

use super::list::Row;
use crate::format::parse_error;
use crate::{Error, Loader, Rule};

/// The rule so far, and how it came to be that.
pub(super) enum ListRule {
    /// No row has been read.
    Open,
    /// The first part's file has it, or else it is Life. No other file may have another.
    Implied(Rule),
    /// A row or the pattern that is added to has it. It overrules files, but no row may have another.
    Stated(Rule),
    /// It overrules both files and rows.
    Chosen(Rule),
}

impl ListRule {
    pub fn rule(&self) -> Rule {
        match self {
            ListRule::Open => Rule::default(),
            ListRule::Implied(rule) | ListRule::Stated(rule) | ListRule::Chosen(rule) => {
                rule.clone()
            }
        }
    }

    /// The rule that parts follow while they are put in phase.
    fn for_parts(&self) -> Rule {
        self.rule().without_grid().without_history()
    }

    pub fn overrules_files(&self) -> bool {
        matches!(self, ListRule::Stated(_) | ListRule::Chosen(_))
    }

    /// Takes in a row's `rule` column, which is not empty.
    pub fn take_row(&mut self, row: &Row, loader: &Loader) -> Result<(), Error> {
        if matches!(self, ListRule::Chosen(_)) {
            return Ok(());
        }
        let rule = match self.rule() {
            known if known.file().is_some() && known.to_string() == row.rule => known,
            _ => loader.named_rule(row.rule).map_err(|it| parse_error(row.line, it.to_string()))?,
        };
        let agrees = match self {
            ListRule::Implied(_) => self.for_parts() == rule.without_grid().without_history(),
            ListRule::Stated(earlier) => earlier.without_history() == rule.without_history(),
            _ => true,
        };
        if !agrees {
            let cause = format!("this row's rule is {rule}, but that before it is {}", self.rule());
            return Err(parse_error(row.line, cause));
        }
        *self =
            ListRule::Stated(if self.rule().has_history() { rule.with_history() } else { rule });
        Ok(())
    }

    /// Takes in the rule that a row's object names, if any.
    pub fn take_file(&mut self, row: &Row, rule: Option<&Rule>) -> Result<(), Error> {
        match (&*self, rule.map(|it| it.without_grid().without_history())) {
            (ListRule::Open, rule) => *self = ListRule::Implied(rule.unwrap_or_default()),
            (ListRule::Implied(earlier), Some(rule)) if *earlier != rule => {
                let cause = format!(
                    "this part's rule is {rule}, but that of those before it is {earlier}; \
                     choose one with --rule, or in a column named rule"
                );
                return Err(parse_error(row.line, cause));
            }
            _ => {}
        }
        Ok(())
    }
}
