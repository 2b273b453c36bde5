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
use crate::{Error, Loader, Pattern, Rule, Universe, Warning};

/// A row may take this share of the cap. It is held several times over.
const PART_OF_CAP: usize = 32;
const LEAST_ROW_LIMIT: usize = 128 << 10;

/// What [`Universe::compose`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Composition {
    /// How many parts the list has.
    pub parts: u64,
    /// What the user should be told, one line each: the first few parts that overlap or touch an
    /// earlier one or whose files gave warnings, and how many cells lay off a bounded grid.
    pub warnings: Vec<String>,
}

impl Universe {
    /// Adds the parts in a CSV list, under this universe's rule. An empty universe under Life takes
    /// the list's rule instead.
    ///
    /// The columns are `object`, `x`, `y` and optionally `orientation`, `phase` and `rule`, and each row is
    /// a [`Placement`](crate::Placement). An object is whatever
    /// [`Loader::load_object`](crate::Loader::load_object) takes, with paths starting from `folder`.
    /// A list may name no file outside that folder; [`Loader::compose`] can allow others.
    ///
    /// The list is streamed, and `on_part` is told how many parts have been read.
    ///
    /// ```
    /// let list = "object,x,y,phase\nblock,0,0\nblinker,5,0,1";
    /// let mut universe = quadlife::Universe::new();
    /// let composition = universe.compose(list.as_bytes(), ".", |_| {})?;
    /// assert_eq!((composition.parts, universe.population_u64()), (2, Some(7)));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Parse`], with the line, for a row that is unclear or whose object cannot be loaded.
    /// Also [`Error::Read`], [`Error::Cancelled`] and [`Error::OutOfMemory`]. Nothing has changed
    /// then.
    pub fn compose(
        &mut self,
        list: impl Read,
        folder: impl AsRef<Path>,
        on_part: impl FnMut(u64),
    ) -> Result<Composition, Error> {
        let is_blank = self.pattern.is_empty() && *self.rule() == Rule::default();
        let rule = if is_blank { ListRule::Open } else { ListRule::Stated(self.rule().clone()) };
        let forms = Forms::new(
            self.pattern.engine.clone(),
            rule,
            Folders::new(folder.as_ref(), &[])?,
            true,
        );
        self.add_parts(list, forms, on_part)
    }

    fn add_parts(
        &mut self,
        list: impl Read,
        mut forms: Forms,
        mut on_part: impl FnMut(u64),
    ) -> Result<Composition, Error> {
        let start = self.pattern.unbounded();
        let (engine, cap) = (start.engine.clone(), start.query(|store, _| store.cap()));
        let mut list = List::open(list, LEAST_ROW_LIMIT.max(cap / PART_OF_CAP))?;
        let (mut assembly, mut parts) = (Assembly::on(start)?, 0);
        if let Some((line, doubt)) = list.doubt() {
            assembly.warnings.add(line, doubt);
        }
        while let Some(row) = list.next_row()? {
            engine.check_cancelled()?;
            let form = forms.of(&row, &mut assembly.warnings);
            form.and_then(|form| assembly.add(&row, form)).map_err(|error| match error {
                Error::TooDeep {} => parse_error(row.line, error.to_string()),
                _ => error,
            })?;
            parts += 1;
            on_part(parts);
        }
        let (all, warnings) = assembly.finish()?;
        let rule = forms.rule.rule();
        let (all, count) = all.wrapped_on(&rule)?;
        let start = Pattern { engine: all.engine.clone(), ..self.pattern.clone() };
        self.pattern =
            if rule.has_history() { start.with_history() } else { start }.try_union(&all)?;
        let mut warnings = warnings.into_lines();
        if rule.grid().is_some_and(|grid| !grid.is_plane()) && !count.is_zero() {
            warnings.push(format!("{count} of the live cells wrap round the grid onto others"));
        } else if !count.is_zero() {
            warnings.push(Warning::CellsOutsideGrid { count }.to_string());
        }
        Ok(Composition { parts, warnings })
    }
}

impl Loader {
    /// Lets a list of parts name the files in this folder and below, as well as those in its own.
    #[must_use]
    pub fn include(mut self, folder: impl Into<PathBuf>) -> Loader {
        self.includes.push(folder.into());
        self
    }

    /// Builds a new universe from a list of parts, as [`Universe::compose`] does. The loader's rule
    /// overrules those of the list and its files.
    ///
    /// # Errors
    /// As for [`Universe::compose`].
    pub fn compose(
        &self,
        list: impl Read,
        folder: impl AsRef<Path>,
        on_part: impl FnMut(u64),
    ) -> Result<(Universe, Composition), Error> {
        let mut universe = Universe::with_settings(self.settings.clone());
        let keeps_marks = self.history.unwrap_or(self.rule.as_ref().is_none_or(Rule::has_history));
        let rule = self.rule.clone().map_or(ListRule::Open, ListRule::Chosen);
        let folders = Folders::new(folder.as_ref(), &self.includes)?;
        let forms = Forms::new(universe.pattern.engine.clone(), rule, folders, keeps_marks);
        let composition = universe.add_parts(list, forms, on_part)?;
        if let Some(keep) = self.history {
            universe.keep_history(keep);
        }
        Ok((universe, composition))
    }
}
