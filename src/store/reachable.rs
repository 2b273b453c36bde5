//! The distinct nodes of a tree, level by level.
//!
//! Children are always one level down, so one walk from the root finds them all, with no stack.

use bytemuck::Pod;
use either::Either;

use super::id_set::IdSet;
use super::{Array, Id, LEAF_LEVEL, Leaf, Level, Store, Tree};

/// A list is used in place of a bit for each id while it is this many times shorter than the level,
/// so that a small tree costs what it costs in an empty store.
const SPARSE: usize = 256;
const ALWAYS_SPARSE: usize = 64;

/// Some nodes of one level, besides the empty one.
enum Members {
    /// In rising order.
    Few(Vec<Id>),
    Many(IdSet),
}

impl Members {
    /// From at most `most` ids below `id_limit`, which may repeat.
    fn of(ids: impl Iterator<Item = Id>, most: usize, id_limit: usize) -> Members {
        if most <= ALWAYS_SPARSE.max(id_limit / SPARSE) {
            let mut list = Vec::with_capacity(most);
            ids.filter(|id| !id.is_empty()).for_each(|id| list.push(id));
            list.sort_unstable();
            list.dedup();
            return Members::Few(list);
        }
        let mut set = IdSet::new(id_limit);
        ids.for_each(|id| set.insert(id));
        set.seal();
        Members::Many(set)
    }

    fn iter(&self) -> impl Iterator<Item = Id> {
        match self {
            Members::Few(list) => Either::Left(list.iter().copied()),
            Members::Many(set) => Either::Right(set.iter()),
        }
    }

    fn count(&self) -> usize {
        match self {
            Members::Few(list) => list.len(),
            Members::Many(set) => set.count(),
        }
    }

    /// 0 for the empty node, and from 1 up for the members in order.
    #[inline]
    fn number(&self, id: Id) -> usize {
        match self {
            Members::Few(list) => list.partition_point(|&member| member <= id),
            Members::Many(set) => set.number(id).index(),
        }
    }
}

/// The non-empty nodes that a tree is made of.
pub(crate) struct Reachable {
    /// From the leaves up.
    levels: Vec<Members>,
}

impl Reachable {
    pub fn of(store: &Store, tree: Tree) -> Reachable {
        let mut levels = Vec::with_capacity((tree.level - LEAF_LEVEL + 1) as usize);
        let mut set = Members::of([tree.id].into_iter(), 1, store.id_limit(tree.level));
        for level in (LEAF_LEVEL + 1..=tree.level).rev() {
            let children = set.iter().flat_map(|id| store.children(level, id));
            let below = Members::of(children, 4 * set.count(), store.id_limit(level - 1));
            levels.push(std::mem::replace(&mut set, below));
        }
        levels.push(set);
        levels.reverse();
        Reachable { levels }
    }

    fn set(&self, level: Level) -> &Members {
        &self.levels[(level - LEAF_LEVEL) as usize]
    }

    /// The nodes of a level, in rising order of id.
    pub fn ids(&self, level: Level) -> impl Iterator<Item = Id> {
        self.set(level).iter()
    }

    pub fn count(&self, level: Level) -> usize {
        self.set(level).count()
    }

    /// The nodes of all levels.
    pub fn total(&self) -> usize {
        self.levels.iter().map(Members::count).sum()
    }

    /// The position of a non-empty node in [`Reachable::ids`].
    pub fn rank(&self, level: Level, id: Id) -> usize {
        self.set(level).number(id) - 1
    }

    /// For each node of a level, the values of its children. `below` has one value for the empty
    /// node and then one for each node of the level below.
    pub fn gather<'v, T>(
        &self,
        store: &Store,
        level: Level,
        below: &'v [T],
    ) -> impl Iterator<Item = [&'v T; 4]> {
        let set = self.set(level - 1);
        self.ids(level).map(move |id| store.children(level, id).map(|id| &below[set.number(id)]))
    }

    /// Computes a value for each node up to level `top` from those of its children, holding only
    /// two levels of them at a time. Returns zero for the empty node, and then the values of `top`.
    pub fn fold<T: Pod>(
        &self,
        store: &Store,
        top: Level,
        mut of_leaf: impl FnMut(&Leaf) -> T,
        mut of_node: impl FnMut(Level, [&T; 4]) -> T,
    ) -> Array<T> {
        let mut values = Array::scratch(self.count(LEAF_LEVEL) + 1);
        for (value, id) in values[1..].iter_mut().zip(self.ids(LEAF_LEVEL)) {
            *value = of_leaf(store.leaves.key(id));
        }
        for level in LEAF_LEVEL + 1..=top {
            let below = std::mem::replace(&mut values, Array::scratch(self.count(level) + 1));
            for (value, children) in values[1..].iter_mut().zip(self.gather(store, level, &below)) {
                *value = of_node(level, children);
            }
        }
        values
    }
}
