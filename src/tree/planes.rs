//! Cells with many states, as a two-state tree for each bit of their [`Code`].
//!
//! Moving, turning and cropping go plane by plane. Whatever depends on the states first splits the cells
//! by state, so it needs nothing but set operations.

use std::ops::{Deref, DerefMut};

use num_bigint::BigInt;

use super::{Operation, combine, offset, translate, trim};
use crate::rule::{Code, Encoding, MOST_STATE_PLANES};
use crate::store::{CapacityError, Store, Tree};

/// There is room for those of any rule, and one more that an advance fills in.
pub(crate) const MOST_PLANES: usize = MOST_STATE_PLANES + 1;

/// A short list of trees over the same grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Planes {
    trees: [Tree; MOST_PLANES],
    len: usize,
}

/// The cells that are in a state.
pub(crate) type InState = (u8, Tree);

impl Planes {
    pub fn empty(len: usize) -> Planes {
        Planes { trees: [Tree::EMPTY; MOST_PLANES], len }
    }

    pub fn of(trees: impl IntoIterator<Item = Tree>) -> Planes {
        let mut planes = Planes::empty(0);
        trees.into_iter().for_each(|tree| planes.push(tree));
        planes
    }

    pub fn push(&mut self, tree: Tree) {
        self.trees[self.len] = tree;
        self.len += 1;
    }

    /// Cut short, or made up with empty planes.
    pub fn resized(self, len: usize) -> Planes {
        Planes::of((0..len).map(|at| self.trees[at]))
    }

    pub fn has_no_cells(&self) -> bool {
        self.iter().all(|tree| tree.id.is_empty())
    }

    pub fn top_level(&self) -> u32 {
        self.iter().fold(0, |top, tree| tree.level.max(top))
    }

    pub fn try_map<E>(
        mut self,
        mut change: impl FnMut(Tree) -> Result<Tree, E>,
    ) -> Result<Planes, E> {
        self.iter_mut().try_for_each(|tree| change(*tree).map(|changed| *tree = changed))?;
        Ok(self)
    }

    /// The cells that are in any plane.
    pub fn occupied(&self, store: &mut Store) -> Result<Tree, CapacityError> {
        self[1..].iter().try_fold(self[0], |all, &it| combine(store, Operation::UNION, [all, it]))
    }

    /// The cells of `area`, for each state that occurs there.
    pub fn split(
        &self,
        store: &mut Store,
        encoding: Encoding,
        area: Tree,
    ) -> Result<Vec<InState>, CapacityError> {
        let mut parts: Vec<(Code, Tree)> = vec![(0, area)];
        for (bit, &plane) in self.iter().enumerate().filter(|it| !it.1.id.is_empty()) {
            for (code, cells) in std::mem::take(&mut parts) {
                let inside = combine(store, Operation::INTERSECTION, [cells, plane])?;
                let outside = combine(store, Operation::DIFFERENCE, [cells, inside])?;
                parts.extend([(code, outside), (code | 1 << bit, inside)]);
            }
            parts.retain(|part| !part.1.id.is_empty());
        }
        let parts = parts.into_iter().filter(|part| !part.1.id.is_empty());
        let mut states = Vec::from_iter(parts.map(|(code, cells)| (encoding.state(code), cells)));
        states.sort_unstable_by_key(|part| part.0);
        Ok(states)
    }

    /// The cells of each state above 0 that occurs.
    pub fn by_state(
        &self,
        store: &mut Store,
        encoding: Encoding,
    ) -> Result<Vec<InState>, CapacityError> {
        let occupied = self.occupied(store)?;
        self.split(store, encoding, occupied)
    }

    /// Gives each cell of `area` the state that `change` makes of its own.
    pub fn remap(
        &mut self,
        store: &mut Store,
        encoding: Encoding,
        area: Tree,
        change: impl Fn(u8) -> u8,
    ) -> Result<(), CapacityError> {
        for (state, cells) in self.split(store, encoding, area)? {
            let [old, new] = [state, change(state)].map(|it| encoding.code(it));
            for (bit, plane) in
                self.iter_mut().enumerate().filter(|it| (old ^ new) >> it.0 & 1 == 1)
            {
                let how =
                    if new >> bit & 1 == 1 { Operation::UNION } else { Operation::DIFFERENCE };
                *plane = combine(store, how, [*plane, cells])?;
            }
        }
        Ok(())
    }

    /// Adds cells in their states. Where there is a cell already, the two are [united](Encoding::united).
    pub fn add(
        &mut self,
        store: &mut Store,
        encoding: Encoding,
        states: impl IntoIterator<Item = InState>,
    ) -> Result<(), CapacityError> {
        states.into_iter().filter(|part| part.0 != 0).try_for_each(|(theirs, cells)| {
            self.remap(store, encoding, cells, |ours| encoding.united(ours, theirs))
        })
    }

    /// The move that takes these planes to others, if there is one. Those must be trimmed.
    pub fn offset_to(
        &self,
        store: &mut Store,
        other: &Planes,
    ) -> Result<Option<[BigInt; 2]>, CapacityError> {
        let Some(first) = self.iter().position(|it| !it.id.is_empty()) else { return Ok(None) };
        let Some(offset) = offset(store, [self[first], other[first]])? else { return Ok(None) };
        for (at, (&ours, &theirs)) in self.iter().zip(other.iter()).enumerate() {
            if at != first
                && translate(store, ours, &offset).and_then(|it| trim(store, it))? != theirs
            {
                return Ok(None);
            }
        }
        Ok(Some(offset))
    }

    /// Makes plane 0 these cells. The others change as at a birth or a death.
    pub fn set_counted(
        &mut self,
        store: &mut Store,
        encoding: Encoding,
        cells: Tree,
    ) -> Result<(), CapacityError> {
        if self.len == 1 {
            self[0] = cells;
            return Ok(());
        }
        let changed = combine(store, Operation::XOR, [self[0], cells])?;
        let flip = |it| if encoding.counts(it) { encoding.killed(it) } else { encoding.born(it) };
        self.remap(store, encoding, changed, flip)
    }
}

impl Deref for Planes {
    type Target = [Tree];

    fn deref(&self) -> &[Tree] {
        &self.trees[..self.len]
    }
}

impl DerefMut for Planes {
    fn deref_mut(&mut self) -> &mut [Tree] {
        &mut self.trees[..self.len]
    }
}

impl AsMut<[Tree]> for Planes {
    fn as_mut(&mut self) -> &mut [Tree] {
        self
    }
}
