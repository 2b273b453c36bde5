//! The distinct nodes of a tree, level by level.
//!
//! Children are always one level down, so one sweep from the root finds them all, with no stack.

use super::{Id, LEAF_LEVEL, Leaf, Level, Store, Tree};

/// A set of ids from one level, which can number its members in order.
pub(super) struct IdSet {
    words: Vec<u64>,
    /// How many members come before each word, and then the total. Filled in by `seal`.
    before: Vec<u32>,
}

impl IdSet {
    /// The empty node is a member from the start, so that its number is always 0.
    pub fn new(id_limit: usize) -> IdSet {
        let mut set = IdSet { words: vec![0; id_limit.div_ceil(64)], before: Vec::new() };
        set.insert(Id::EMPTY);
        set
    }

    #[inline]
    pub fn insert(&mut self, id: Id) {
        self.words[id.index() / 64] |= 1 << (id.0 % 64);
    }

    /// Call after the last insert, and before `count` or `number`.
    pub fn seal(&mut self) {
        let mut total = 0;
        let after = self.words.iter().map(|word| {
            total += word.count_ones();
            total
        });
        self.before = std::iter::once(0).chain(after).collect();
    }

    /// How many members there are besides the empty node.
    pub fn count(&self) -> usize {
        self.before[self.words.len()] as usize - 1
    }

    /// How many members are smaller than this one.
    #[inline]
    pub fn number(&self, id: Id) -> Id {
        let (word, bit) = (id.index() / 64, id.0 % 64);
        Id(self.before[word] + (self.words[word] & ((1 << bit) - 1)).count_ones())
    }

    /// The members besides the empty node, in rising order.
    pub fn iter(&self) -> impl Iterator<Item = Id> {
        let (mut at, mut word) = (0, self.words[0] & !1);
        std::iter::from_fn(move || {
            while word == 0 {
                at += 1;
                word = *self.words.get(at)?;
            }
            let id = Id(at as u32 * 64 + word.trailing_zeros());
            word &= word - 1;
            Some(id)
        })
    }
}

/// The non-empty nodes that a tree is made of.
pub(crate) struct Reach {
    /// From the leaves up.
    levels: Vec<IdSet>,
    tree: Tree,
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
        Reach { levels, tree }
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

    /// Computes a value for each node from those of its children, and returns the root's. The
    /// default value stands for an empty node. Only two levels of values are held at a time.
    pub fn fold<T: Default>(
        &self,
        store: &Store,
        mut of_leaf: impl FnMut(&Leaf) -> T,
        mut of_node: impl FnMut(Level, [&T; 4]) -> T,
    ) -> T {
        let start = |level| {
            let mut values = Vec::with_capacity(self.count(level) + 1);
            values.push(T::default());
            values
        };
        let mut values = start(LEAF_LEVEL);
        values.extend(self.ids(LEAF_LEVEL).map(|id| of_leaf(store.leaves.key(id))));
        for level in LEAF_LEVEL + 1..=self.tree.level {
            let (below, set) = (std::mem::replace(&mut values, start(level)), self.set(level - 1));
            values.extend(self.ids(level).map(|id| {
                of_node(level, store.children(level, id).map(|id| &below[set.number(id).index()]))
            }));
        }
        values.pop().unwrap_or_default()
    }
}
