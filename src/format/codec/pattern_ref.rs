//! What a writer is given.

use std::io;

use crate::format::errors::{too_large, write_error};
use crate::store::{Store, Tree};
use crate::tree::{self, Rows, Run};
use crate::{BigUint, Error, Metadata, Rect, Rule};

/// Everything that a file can hold, borrowed from whatever owns it.
#[derive(Clone, Copy)]
pub(crate) struct PatternRef<'a> {
    pub store: &'a Store,
    pub root: Tree,
    pub rule: &'a Rule,
    pub generation: &'a BigUint,
    pub metadata: &'a Metadata,
}

impl PatternRef<'_> {
    pub(super) fn bounding_box(self) -> Option<Rect> {
        tree::bounding_box(self.store, self.root)
    }

    pub(super) fn population(self) -> BigUint {
        tree::population(self.store, self.root)
    }

    /// Hands `write` the runs of live cells in reading order, measured from the corner of `bounds`.
    pub(super) fn runs(
        self,
        bounds: &Rect,
        format: &str,
        mut write: impl FnMut(Run) -> io::Result<()>,
    ) -> Result<(), Error> {
        let mut rows = Rows::new(self.store, self.root, bounds);
        while let Some(run) = rows.next(self.store) {
            let run =
                run.map_err(|_| too_large("rows this long, in the memory allowed,", format))?;
            write(run).map_err(write_error)?;
        }
        Ok(())
    }
}
