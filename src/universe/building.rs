//! Building a universe out of other patterns.

use std::io::Read;
use std::path::Path;

use num_bigint::BigUint;

use super::Universe;
use crate::{Composition, Error, Loader, Pattern};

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
    /// assert_eq!((composition.parts, universe.population()), (2, 7u8.into()));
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
        self.pattern.with_parts(list, folder.as_ref(), on_part).map(|composed| self.take(composed))
    }

    /// Becomes what [`Pattern::metafy`] returns, in a new engine.
    ///
    /// # Errors
    /// As for [`Pattern::metafy`]. Nothing has changed then.
    pub fn metafy(
        &mut self,
        off: &Pattern,
        on: &Pattern,
        pitch: impl Into<BigUint>,
        border: impl Into<BigUint>,
    ) -> Result<(), Error> {
        self.pattern = self.pattern.metafy(off, on, pitch, border)?;
        Ok(())
    }

    /// Replaces copies as [`Pattern::replace`] does. Returns how many there were, and how many of
    /// the new cells were left out for lying off a bounded grid.
    ///
    /// # Errors
    /// As for [`Pattern::replace`]. Nothing has changed then.
    pub fn replace(&mut self, old: &Pattern, new: &Pattern) -> Result<(BigUint, BigUint), Error> {
        let copies = self.pattern.find(old)?;
        let (replaced, off_grid) = self.pattern.replace_copies(&copies, new)?;
        self.pattern = replaced;
        Ok((copies.count(), off_grid))
    }
}

impl Loader {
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
        let (pattern, composition) = self.pattern_of_parts(list, folder.as_ref(), on_part)?;
        let mut universe = Universe { pattern };
        if let Some(keep) = self.history {
            universe.keep_history(keep);
        }
        Ok((universe, composition))
    }
}
