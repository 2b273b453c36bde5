//! What a writer is given.

use std::io;

use crate::format::errors::{too_large, write_error};
use crate::store::Store;
use crate::tree::{self, Planes, Rows, Run};
use crate::{BigUint, Error, Metadata, Rect, Rule};

/// Everything that a file can hold, borrowed from whatever owns it.
#[derive(Clone, Copy)]
pub(crate) struct PatternRef<'a> {
    pub store: &'a Store,
    pub planes: Planes,
    pub rule: &'a Rule,
    pub generation: &'a BigUint,
    pub metadata: &'a Metadata,
}

impl PatternRef<'_> {
    pub(super) fn bounding_box(self) -> Option<Rect> {
        tree::bounding_box(self.store, self.planes[0])
    }

    pub(super) fn population(self) -> BigUint {
        tree::population(self.store, self.planes[0])
    }

    /// The bounding box of the cells in any state but 0.
    pub(super) fn extent(self) -> Option<Rect> {
        self.planes.iter().filter_map(|&it| tree::bounding_box(self.store, it)).reduce(Rect::hull)
    }

    /// The text of the rule, if a reader could not find it otherwise.
    pub(super) fn carried_rule(&self) -> Option<&str> {
        self.rule.file()?.text.as_deref()
    }

    /// The rule of the live cells, for a format that takes Life for granted.
    pub(super) fn rule_unless_life(self) -> Option<String> {
        Some(if self.rule.is_multistate() { self.rule.clone() } else { self.rule.base() })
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
        let mut rows = Rows::new(self.store, self.planes[0], bounds);
        while let Some(run) = rows.next(self.store) {
            write(run.map_err(|_| rows_too_long(format))?).map_err(write_error)?;
        }
        Ok(())
    }

    /// Like [`PatternRef::runs`], for the runs of each state above 0.
    pub(super) fn state_runs(
        self,
        bounds: &Rect,
        format: &str,
        mut write: impl FnMut(Run, u8) -> io::Result<()>,
    ) -> Result<(), Error> {
        let mut rows =
            Vec::from_iter(self.planes.iter().map(|&it| Rows::new(self.store, it, bounds)));
        // What is left of each plane's next run.
        let mut heads: Vec<Option<Run>> = vec![None; rows.len()];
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
            let code = heads.iter_mut().rfold(0, |code, head| {
                let here = head.as_mut().filter(|run| (run.y, run.x) == (y, x));
                let rest =
                    here.map(|run| *run = Run { x: x + length, y, length: run.length - length });
                code << 1 | u16::from(rest.is_some())
            });
            write(Run { x, y, length }, self.rule.encoding().state(code)).map_err(write_error)?;
        }
    }
}

fn rows_too_long(format: &str) -> Error {
    too_large("rows this long, in the memory allowed,", format)
}
