//! Reading and setting single cells.

use super::Pattern;
use super::layers::changed_by;
use super::value::or_panic;
use crate::engine::{Pin, State};
use crate::store::{CapacityError, Store, Tree};
use crate::{Error, tree};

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
    /// The state of the cell at `x`, `y`.
    pub fn state(&self, x: i64, y: i64) -> u8 {
        let has = |pin: &Pin| self.with_cells(pin.clone()).is_alive(x, y);
        match (&self.layers().history, self.is_alive(x, y)) {
            (Some(history), true) if has(&history.never_died) => 5,
            (Some(history), is_alive) if has(&history.marked) => 4 - u8::from(is_alive),
            (Some(history), false) if has(&history.touched) => 2,
            (_, is_alive) => is_alive.into(),
        }
    }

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
        let mut state = self.try_tree_state()?.clone();
        let last = if self.rule().has_history() { 5 } else { 1 };
        in_batches(cells.into_iter().filter(|&(x, y, _)| self.is_on_grid(x, y)), |batch| {
            if let Some((.., state)) = batch.iter().find(|it| it.2 > last) {
                let cause = format!("a cell cannot be in state {state} under {}", self.rule());
                return Err(Error::Setting { cause });
            }
            batch.reverse();
            batch.sort_by_key(|&(x, y, _)| (y, x));
            batch.dedup_by_key(|&mut (x, y, _)| (y, x));
            let State { cells, layers, .. } = &mut state;
            // For each tree, a bit for each state that it holds.
            let mut trees = vec![(cells, 0b101010)];
            if let Some(it) = &mut layers.history {
                trees.push((&mut it.touched, 0b111110));
                trees.extend([(&mut it.marked, 0b111000), (&mut it.never_died, 0b100000)]);
            }
            for (pin, states) in trees {
                self.set_in(pin, |store, root| {
                    let [mut off, mut on] = [0, 1].map(|wanted| {
                        let chosen = batch.iter().filter(|it| states >> it.2 & 1 == wanted);
                        chosen.map(|&(x, y, _)| (x, y)).collect()
                    });
                    let off = tree::scatter(store, Tree::EMPTY, &mut off)?;
                    let rest = tree::combine(store, tree::Operation::DIFFERENCE, [root, off])?;
                    tree::scatter(store, rest, &mut on)
                })?;
            }
            Ok(())
        })?;
        let layers = state.layers.clone();
        self.in_state(state).adopt(layers)
    }

    /// The pattern with the cell at `x`, `y` alive or dead.
    ///
    /// # Panics
    /// If the memory cap has no room for it. [`Pattern::with_state`] returns an error instead.
    pub fn with_cell(&self, x: i64, y: i64, alive: bool) -> Pattern {
        let mut pattern = self.clone();
        if self.is_on_grid(x, y) {
            or_panic(pattern.set(alive, |store, root| tree::with_cell(store, root, x, y, alive)));
        }
        pattern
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
            pattern.set(true, |store, root| tree::scatter(store, root, batch))
        })?;
        Ok(pattern)
    }

    /// Applies an edit that only brings cells to life, or only kills them.
    fn set(
        &mut self,
        alive: bool,
        mut edit: impl FnMut(&mut Store, Tree) -> Result<Tree, CapacityError>,
    ) -> Result<(), Error> {
        let mut state = self.try_tree_state()?.clone();
        for pin in changed_by(alive, &mut state.layers).chain([&mut state.cells]) {
            self.set_in(pin, &mut edit)?;
        }
        self.state = state.into();
        Ok(())
    }

    fn set_in(
        &self,
        pin: &mut Pin,
        mut edit: impl FnMut(&mut Store, Tree) -> Result<Tree, CapacityError>,
    ) -> Result<(), Error> {
        let mut core = self.engine.write();
        let before = core.tree(pin);
        let edited = core.with_room([before], |store, [root]| edit(store, root));
        let edited = edited.and_then(|cells| core.commit(cells));
        core.restore_room();
        core.collect_after_edit();
        *pin = edited?;
        Ok(())
    }
}
