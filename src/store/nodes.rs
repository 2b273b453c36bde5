//! All the nodes of one engine: a table for each level.

use std::sync::Arc;

use bytemuck::Pod;

use super::budget::{Budget, Charge};
use super::level::LevelTable;
use super::table::InternTable;
use super::{Array, CapacityError, Id, LEAF_LEVEL, Leaf, Level, MAX_LEVEL, Quad};

pub(crate) struct Store {
    pub(crate) leaves: InternTable<Leaf>,
    /// The levels above the leaves, lowest first, as far up as any node has been made.
    pub(crate) levels: Vec<LevelTable>,
    budget: Arc<Budget>,
    /// How many nodes have been looked up one at a time, as edits do, since this was last cleared.
    pub edits: u64,
}

/// What a leaf and a node cost, with their share of an index and a stamp.
pub(super) const LEAF_BYTES: usize = 40;
pub(crate) const NODE_BYTES: usize = 29;

/// What a level costs outside its arrays: a table, a frame and a set of marks, in vectors that
/// may be half empty.
const LEVEL_BYTES: usize = 1152;

/// The most working space that a query takes for each node of two neighbouring levels.
const QUERY_BYTES: usize = 16;

/// Where a level above the leaves is in [`Store::levels`].
pub(crate) fn level_index(level: Level) -> usize {
    (level - LEAF_LEVEL - 1) as usize
}

impl Store {
    pub fn new() -> Store {
        let budget = Arc::default();
        let leaves = InternTable::new(Array::new(&budget)).expect("memory for one leaf");
        Store { leaves, levels: Vec::new(), budget, edits: 0 }
    }

    /// An empty array that counts as part of this store's memory.
    pub fn array<T: Pod>(&self) -> Array<T> {
        Array::new(&self.budget)
    }

    pub fn charge(&self, bytes: usize) -> Result<Charge, CapacityError> {
        Charge::new(&self.budget, bytes)
    }

    pub fn memory_bytes(&self) -> usize {
        self.budget.used()
    }

    /// How much of the cap is not taken.
    pub fn spare_bytes(&self) -> usize {
        self.budget.spare()
    }

    /// About how much memory the nodes would take if no array had room to spare.
    pub fn node_bytes(&self) -> usize {
        let levels =
            self.levels.iter().map(|it| LEVEL_BYTES + it.nodes.entries().len() * NODE_BYTES);
        self.leaves.entries().len() * LEAF_BYTES + levels.sum::<usize>()
    }

    /// Frees the memory that a collection left unused. Helpers must not do this: it would move
    /// small arrays to their own heaps, out of this thread's reach.
    pub fn shrink(&mut self) {
        self.leaves.shrink();
        self.levels.iter_mut().for_each(LevelTable::shrink);
    }

    pub fn cap(&self) -> usize {
        self.budget.cap()
    }

    /// Limits the memory that the store and all work on it take together.
    pub fn set_cap(&mut self, bytes: usize) {
        // Sets of ids take a bit and a half for each node, and are not counted one by one.
        self.budget.set_cap(bytes - bytes / 64);
    }

    /// Checks that any tree in the store could be queried within the cap.
    pub fn check_room_for_queries(&self) -> Result<(), CapacityError> {
        let spare = self.budget.spare();
        if spare > self.memory_bytes() {
            return Ok(());
        }
        let levels = LEAF_LEVEL..=LEAF_LEVEL + self.levels.len() as Level;
        let widest = levels.map(|level| self.id_limit(level) + self.id_limit(level + 1)).max();
        if widest.unwrap_or(0) * QUERY_BYTES <= spare { Ok(()) } else { Err(CapacityError::Memory) }
    }

    /// How many nodes have each stamp.
    pub(crate) fn count_stamps(&self) -> [usize; 256] {
        // Neighbours often have the same stamp. Separate tallies keep them from waiting in turn.
        let mut tallies = [[0; 4]; 256];
        for table in &self.levels {
            for (at, &stamp) in table.stamps.iter().enumerate() {
                tallies[usize::from(stamp)][at % 4] += 1;
            }
        }
        tallies.map(|tally| tally.iter().sum())
    }

    /// Drops all but the lowest levels. The others must hold no nodes.
    pub(crate) fn truncate(&mut self, levels: usize) {
        self.budget.give_back((self.levels.len() - levels) * LEVEL_BYTES);
        self.levels.truncate(levels);
        self.levels.shrink_to(2 * levels);
    }

    #[inline]
    pub fn leaf(&self, id: Id) -> Leaf {
        *self.leaves.key(id)
    }

    #[inline]
    pub fn children(&self, level: Level, id: Id) -> Quad {
        // A level that has no table yet has only the empty node.
        self.levels.get(level_index(level)).map_or([Id::EMPTY; 4], |table| *table.nodes.key(id))
    }

    /// One more than the highest id of a level.
    pub fn id_limit(&self, level: Level) -> usize {
        if level == LEAF_LEVEL {
            return self.leaves.entries().len();
        }
        self.levels.get(level_index(level)).map_or(1, |table| table.nodes.entries().len())
    }

    pub fn intern_leaf(&mut self, leaf: Leaf) -> Result<Id, CapacityError> {
        self.edits += 1;
        self.leaves.intern(&leaf)
    }

    /// The node of this level with these children.
    pub fn intern(&mut self, level: Level, children: Quad) -> Result<Id, CapacityError> {
        self.extend_to(level)?;
        self.edits += 1;
        self.levels[level_index(level)].nodes.intern(&children)
    }

    /// Like [`Store::intern_leaf`] for each leaf, but faster.
    pub fn intern_leaves(&mut self, leaves: &[Leaf], ids: &mut [Id]) -> Result<(), CapacityError> {
        self.leaves.intern_all(leaves, ids)
    }

    /// Like [`Store::intern`] for each node, but faster.
    pub fn intern_nodes(
        &mut self,
        level: Level,
        nodes: &[Quad],
        ids: &mut [Id],
    ) -> Result<(), CapacityError> {
        self.extend_to(level)?;
        self.levels[level_index(level)].nodes.intern_all(nodes, ids)
    }

    /// The middle of a 2 by 2 group of nodes of this level, which is a node of the same level.
    pub fn centre(&mut self, level: Level, group: Quad) -> Result<Id, CapacityError> {
        if level == LEAF_LEVEL {
            return self.intern_leaf(Leaf::centre(group.map(|id| self.leaves.key(id))));
        }
        self.intern(level, inner_corners(group.map(|id| self.children(level, id))))
    }

    pub(crate) fn extend_to(&mut self, level: Level) -> Result<(), CapacityError> {
        if level > MAX_LEVEL {
            return Err(CapacityError::Depth);
        }
        while self.levels.len() <= level_index(level) {
            let table = LevelTable::new(self.array())?;
            self.levels.try_reserve(1).map_err(|_| CapacityError::Memory)?;
            self.budget.take(LEVEL_BYTES)?;
            self.levels.push(table);
        }
        Ok(())
    }
}

/// The four grandchildren that touch the middle of a node.
#[inline(always)]
pub(crate) fn inner_corners([nw, ne, sw, se]: [Quad; 4]) -> Quad {
    [nw[3], ne[2], sw[1], se[0]]
}
