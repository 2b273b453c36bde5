//! Names for nodes: their levels, their ids, and a root that has both.

use bytemuck::{Pod, Zeroable};

use crate::kernel::Leaf;

/// The size of a node: one of level k is 2^k cells wide.
pub(crate) type Level = u32;

/// The level of a [`Leaf`].
pub(crate) const LEAF_LEVEL: Level = Leaf::SIDE.ilog2();

/// Names a node among those of its level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Id(pub(super) u32);

impl Id {
    /// The node with no live cells, at every level.
    pub const EMPTY: Id = Id(0);
    /// In place of a result: not computed.
    pub const UNKNOWN: Id = Id(u32::MAX);
    /// In place of a result: on a list, waiting to be computed.
    pub const PENDING: Id = Id(u32::MAX - 1);

    pub const fn from_index(index: usize) -> Id {
        Id(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_empty(self) -> bool {
        self == Id::EMPTY
    }

    /// Whether this names a node, rather than standing in for a missing result.
    pub fn is_known(self) -> bool {
        self < Id::PENDING
    }
}

/// The children of a node: north-west, north-east, south-west, south-east.
pub(crate) type Quad = [Id; 4];

/// A node placed on the grid. With r = 2^(level-1) it covers x from -r to r-1 and y from -r+1
/// to r, as the root of a macrocell file does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tree {
    pub level: Level,
    pub id: Id,
}

impl Tree {
    pub const EMPTY: Tree = Tree { level: LEAF_LEVEL, id: Id::EMPTY };
}
