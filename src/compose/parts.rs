//! Building a pattern from a list of parts.

use std::io::Read;
use std::path::{Path, PathBuf};

use num_traits::Zero;

use super::assembly::Assembly;
use super::folders::Folders;
use super::forms::Forms;
use super::list::List;
use super::rule::ListRule;
use crate::format::parse_error;
use crate::pattern::Edit;
use crate::{Engine, Error, Loader, Pattern, Rule, Warning};

/// A row may take this share of the cap. It is held several times over.
const PART_OF_CAP: usize = 32;
const LEAST_ROW_LIMIT: usize = 128 << 10;

/// What [`Universe::compose`](crate::Universe::compose) did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Composition {
    /// How many parts the list has.
    pub parts: u64,
    /// What the user should be told, one line each: the first few parts that overlap or touch an
    /// earlier one or whose files gave warnings, and how many cells lay off a bounded grid.
    pub warnings: Vec<String>,
}

impl Pattern {
    /// This pattern with the parts of a list added. An empty one under Life takes the list's rule.
    pub(crate) fn with_parts(
        &self,
        list: impl Read,
        folder: &Path,
        on_part: impl FnMut(u64),
    ) -> Result<(Pattern, Composition), Error> {
        let is_blank = self.is_empty() && *self.rule() == Rule::default();
        let rule = if is_blank { ListRule::Open } else { ListRule::Stated(self.rule().clone()) };
        let forms = Forms::new(self.engine.clone(), rule, Folders::new(folder, &[])?, true, &[]);
        self.add_parts(list, forms, on_part)
    }

    fn add_parts(
        &self,
        list: impl Read,
        mut forms: Forms,
        mut on_part: impl FnMut(u64),
    ) -> Result<(Pattern, Composition), Error> {
        let start = self.unbounded();
        let cap = start.query(|store, _| store.cap());
        let mut list = List::open(list, LEAST_ROW_LIMIT.max(cap / PART_OF_CAP))?;
        let (mut assembly, mut parts) = (Assembly::on(start)?, 0);
        if let Some((line, doubt)) = list.doubt() {
            assembly.warnings.add(line, doubt);
        }
        while let Some(row) = list.next_row()? {
            self.engine.check_cancelled()?;
            let form = forms.of(&row, &mut assembly.warnings);
            assembly.move_to(&forms.engine)?;
            form.and_then(|form| assembly.add(&row, form)).map_err(|error| match error {
                Error::TooDeep {} => parse_error(row.line, error.to_string()),
                _ => error,
            })?;
            parts += 1;
            on_part(parts);
        }
        let (all, warnings) = assembly.finish()?;
        let rule = forms.rule.rule();
        let start = forms.engine.empty().import_as(self, self.rule().marks().or(rule.marks()))?;
        let (all, count) = all.onto_grid_of(&start, Edit::WRAP)?;
        let all = start.try_union(&all)?;
        let mut warnings = warnings.into_lines();
        if rule.grid().is_some_and(|grid| !grid.is_plane()) && !count.is_zero() {
            warnings.push(format!("{count} of the live cells wrap round the grid onto others"));
        } else if !count.is_zero() {
            warnings.push(Warning::CellsOutsideGrid { count }.to_string());
        }
        Ok((all, Composition { parts, warnings }))
    }
}

impl Loader {
    /// Lets a list of parts name the files in this folder and below, as well as those in its own.
    #[must_use]
    pub fn include(mut self, folder: impl Into<PathBuf>) -> Loader {
        self.includes.push(folder.into());
        self
    }

    /// A new pattern made of a list of parts.
    pub(crate) fn pattern_of_parts(
        &self,
        list: impl Read,
        folder: &Path,
        on_part: impl FnMut(u64),
    ) -> Result<(Pattern, Composition), Error> {
        let keeps_marks = self.history.unwrap_or(self.rule.as_ref().is_none_or(Rule::has_history));
        let rule = self.rule.clone().map_or(ListRule::Open, ListRule::Chosen);
        let engine = Engine::with_settings(rule.rule().without_history(), self.settings.clone());
        let forms = Forms::new(
            engine.clone(),
            rule,
            Folders::new(folder, &self.includes)?,
            keeps_marks,
            &self.rule_folders,
        );
        engine.empty().add_parts(list, forms, on_part)
    }
}
