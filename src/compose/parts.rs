//! Building a pattern from a list of parts.

use std::io::Read;
use std::path::Path;

use num_traits::Zero;

use super::assembly::Assembly;
use super::forms::Forms;
use super::list::List;
use crate::format::parse_error;
use crate::pattern::Edit;
use crate::tree::Operation;
use crate::{Error, Universe, Warning};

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
    /// Adds the parts in a CSV list, under this universe's rule.
    ///
    /// The columns are `object`, `x`, `y` and optionally `orientation` and `phase`, and each row is
    /// a [`Placement`](crate::Placement). An object is whatever
    /// [`Loader::load_object`](crate::Loader::load_object) takes, with paths starting from `folder`.
    /// A list can therefore name any file that the process can read.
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
        mut on_part: impl FnMut(u64),
    ) -> Result<Composition, Error> {
        let start = self.pattern.unbounded();
        let (engine, cap) = (start.engine.clone(), start.query(|store, _| store.cap()));
        let mut list = List::open(list, LEAST_ROW_LIMIT.max(cap / PART_OF_CAP))?;
        let mut forms = Forms::new(engine.clone(), cap, folder.as_ref());
        let (mut assembly, mut parts) = (Assembly::on(start), 0);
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
        let (composed, count) = self.pattern.apply(Edit::Combine(Operation::UNION, &all))?;
        self.pattern = composed;
        let mut warnings = warnings.into_lines();
        if !count.is_zero() {
            warnings.push(Warning::CellsOutsideGrid { count }.to_string());
        }
        Ok(Composition { parts, warnings })
    }
}
