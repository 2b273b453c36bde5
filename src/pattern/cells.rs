//! Setting single cells.

use super::Pattern;
use super::states::no_such_state;
use super::value::or_panic;
use crate::Error;
use crate::engine::Core;
use crate::store::{CapacityError, Store, Tree};
use crate::tree::{self, Planes};

/// How many single cells are sorted and built at a time, in a buffer of 1 MiB.
const BATCH: usize = 1 << 16;

/// Hands on the items a batch at a time.
fn in_batches<T>(
    items: impl Iterator<Item = T>,
    mut take: impl FnMut(&mut Vec<T>) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut items, mut batch) = (items.fuse(), Vec::new());
    loop {
        batch.clear();
        batch.extend(items.by_ref().take(BATCH));
        if batch.is_empty() {
            return Ok(());
        }
        take(&mut batch)?;
    }
}

impl Pattern {
    /// The pattern with the cell at `x`, `y` in a state of the rule.
    ///
    /// # Errors
    /// As for [`Pattern::with_states`].
    pub fn with_state(&self, x: i64, y: i64, state: u8) -> Result<Pattern, Error> {
        self.with_states([(x, y, state)])
    }

    /// The pattern with each x and y in its state. Of two for one cell, the later counts. Cells
    /// outside a bounded grid are left out.
    ///
    /// # Errors
    /// [`Error::Setting`] if the rule has no such state, and [`Error::OutOfMemory`].
    pub fn with_states(
        &self,
        cells: impl IntoIterator<Item = (i64, i64, u8)>,
    ) -> Result<Pattern, Error> {
        let (mut pattern, encoding) = (self.clone(), self.rule().encoding());
        in_batches(cells.into_iter().filter(|&(x, y, _)| self.is_on_grid(x, y)), |batch| {
            if let Some(&(.., state)) =
                batch.iter().find(|it| usize::from(it.2) >= self.rule().states())
            {
                return Err(no_such_state(state, self.rule()));
            }
            batch.reverse();
            batch.sort_by_key(|&(x, y, _)| (y, x));
            batch.dedup_by_key(|&mut (x, y, _)| (y, x));
            pattern = pattern.changed(|store, mut planes| {
                for (bit, plane) in planes.iter_mut().enumerate() {
                    let [mut off, mut on] = [0, 1].map(|wanted| {
                        let chosen =
                            batch.iter().filter(|it| encoding.code(it.2) >> bit & 1 == wanted);
                        chosen.map(|&(x, y, _)| (x, y)).collect()
                    });
                    let off = tree::scatter(store, Tree::EMPTY, &mut off)?;
                    let rest = tree::combine(store, tree::Operation::DIFFERENCE, [*plane, off])?;
                    *plane = tree::scatter(store, rest, &mut on)?;
                }
                Ok(planes)
            })?;
            Ok(())
        })?;
        Ok(pattern)
    }

    /// The pattern with the cell at `x`, `y` alive or dead.
    ///
    /// # Panics
    /// If the memory cap has no room for it. [`Pattern::with_state`] returns an error instead.
    pub fn with_cell(&self, x: i64, y: i64, alive: bool) -> Pattern {
        match self.is_on_grid(x, y) {
            true => {
                or_panic(self.with_counted(|store, root| tree::with_cell(store, root, x, y, alive)))
            }
            false => self.clone(),
        }
    }

    /// The pattern with each of these cells alive. They may come in any order, and repeat.
    ///
    /// # Panics
    /// If the memory cap has no room for it. [`Pattern::with_states`] returns an error instead.
    pub fn with_all_alive(&self, cells: impl IntoIterator<Item = (i64, i64)>) -> Pattern {
        or_panic(self.try_with_all_alive(cells))
    }

    pub(crate) fn try_with_all_alive(
        &self,
        cells: impl IntoIterator<Item = (i64, i64)>,
    ) -> Result<Pattern, Error> {
        let mut pattern = self.clone();
        in_batches(cells.into_iter().filter(|&(x, y)| self.is_on_grid(x, y)), |batch| {
            pattern = pattern.with_counted(|store, root| tree::scatter(store, root, batch))?;
            Ok(())
        })?;
        Ok(pattern)
    }

    /// Applies an edit to the live cells.
    fn with_counted(
        &self,
        mut edit: impl FnMut(&mut Store, Tree) -> Result<Tree, CapacityError>,
    ) -> Result<Pattern, Error> {
        self.changed(|store, mut planes| {
            let cells = edit(store, planes[0])?;
            planes.set_counted(store, self.rule().encoding(), cells).map(|()| planes)
        })
    }

    /// Applies an edit that stays on the grid.
    fn changed(
        &self,
        mut edit: impl FnMut(&mut Store, Planes) -> Result<Planes, CapacityError>,
    ) -> Result<Pattern, Error> {
        let edit = |store: &mut Store, [planes, _]: [Planes; 2]| edit(store, planes);
        let pins = self.work_with_planes(self, edit, Core::commit_planes)?;
        self.with_planes(pins)?.with_envelope_after(None)
    }
}
