//! The distinct nodes of a tree, level by level.
//!
//! Children are always one level down, so one sweep from the root finds them all, with no stack.

use bytemuck::Pod;

use super::id_set::IdSet;
use super::{Array, Id, LEAF_LEVEL, Leaf, Level, Store, Tree};

/// The non-empty nodes that a tree is made of.
pub(crate) struct Reach {
    /// From the leaves up.
    levels: Vec<IdSet>,
}

impl Reach {
    pub fn of(store: &Store, tree: Tree) -> Reach {
        let mut levels = Vec::with_capacity((tree.level - LEAF_LEVEL + 1) as usize);
        let mut set = IdSet::new(store.id_limit(tree.level));
        set.insert(tree.id);
        for level in (LEAF_LEVEL + 1..=tree.level).rev() {
            let mut below = IdSet::new(store.id_limit(level - 1));
            set.iter().flat_map(|id| store.children(level, id)).for_each(|id| below.insert(id));
            levels.push(std::mem::replace(&mut set, below));
        }
        levels.push(set);
        levels.reverse();
        levels.iter_mut().for_each(IdSet::seal);
        Reach { levels }
    }

    fn set(&self, level: Level) -> &IdSet {
        &self.levels[(level - LEAF_LEVEL) as usize]
    }

    /// The nodes of a level, in rising order of id.
    pub fn ids(&self, level: Level) -> impl Iterator<Item = Id> {
        self.set(level).iter()
    }

    pub fn count(&self, level: Level) -> usize {
        self.set(level).count()
    }

    /// The position of a non-empty node in [`Reach::ids`].
    pub fn rank(&self, level: Level, id: Id) -> usize {
        self.set(level).number(id).index() - 1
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
        self.ids(level)
            .map(move |id| store.children(level, id).map(|id| &below[set.number(id).index()]))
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
