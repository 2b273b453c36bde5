//! What a writer is given.

use std::io;

use crate::format::errors::{too_large, write_error};
use crate::format::states::{Marks, state_of};
use crate::store::{Store, Tree};
use crate::tree::{self, Rows, Run};
use crate::{BigUint, Error, Metadata, Rect, Rule};

/// Everything that a file can hold, borrowed from whatever owns it.
#[derive(Clone, Copy)]
pub(crate) struct PatternRef<'a> {
    pub store: &'a Store,
    pub root: Tree,
    /// The layers of its history, if it keeps one.
    pub marks: Option<Marks>,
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

    /// The cells in any state but 0, as a two-state pattern.
    pub(super) fn touched(self) -> Self {
        PatternRef {
            root: self.marks.map_or(self.root, |[touched, ..]| touched),
            marks: None,
            ..self
        }
    }

    /// The rule of the live cells, for a format that takes Life for granted.
    pub(super) fn rule_unless_life(self) -> Option<String> {
        Some(self.rule.without_history())
            .filter(|it| *it != Rule::default())
            .map(|it| it.for_file())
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
            write(run.map_err(|_| rows_too_long(format))?).map_err(write_error)?;
        }
        Ok(())
    }

    /// Like [`PatternRef::runs`], for the runs of each state from 1 to 5.
    pub(super) fn state_runs(
        self,
        [touched, marked, never_died]: Marks,
        bounds: &Rect,
        format: &str,
        mut write: impl FnMut(Run, u8) -> io::Result<()>,
    ) -> Result<(), Error> {
        let mut rows = [self.root, touched, marked, never_died]
            .map(|tree| Rows::new(self.store, tree, bounds));
        // What is left of each tree's next run.
        let mut heads: [Option<Run>; 4] = [None; 4];
        loop {
            for (head, rows) in heads.iter_mut().zip(&mut rows) {
                if head.is_none_or(|run| run.length == 0) {
                    *head = rows.next(self.store).transpose().map_err(|_| rows_too_long(format))?;
                }
            }
            let Some((y, x)) = heads.iter().flatten().map(|run| (run.y, run.x)).min() else {
                return Ok(());
            };
            let in_row = heads.iter().flatten().filter(|run| run.y == y);
            let changes = in_row.map(|run| if run.x == x { run.length } else { run.x - x });
            let length = changes.fold(u64::MAX, u64::min);
            let covered = heads.each_mut().map(|head| {
                let here = head.as_mut().filter(|run| (run.y, run.x) == (y, x));
                here.map(|run| *run = Run { x: x + length, y, length: run.length - length })
                    .is_some()
            });
            write(Run { x, y, length }, state_of(covered)).map_err(write_error)?;
        }
    }
}

fn rows_too_long(format: &str) -> Error {
    too_large("rows this long, in the memory allowed,", format)
}
