//! HashLife: a hash-consed quadtree whose nodes remember their own future.
//!
//! A node of level k is a square 2^k cells wide. Leaves are bitmaps; any other node is four ids
//! from the level below. Equal squares are stored once, so comparing ids compares cells. The
//! *result* of a node is its central half some generations later, which depends on nothing
//! outside the node and so can be kept for every later use.
//!
//! All of the crate's `unsafe` is in here, in the files that allow it at their top.

mod array;
mod base;
mod block;
mod bucket;
mod budget;
mod clock;
mod collect;
mod crew;
mod entry;
mod frame;
mod id_set;
mod kernel;
mod leaf;
mod lookup;
mod memo;
mod pass;
mod reach;
mod shared;
mod step;
mod store;
mod table;
mod tier;

pub(crate) use array::Array;
pub(crate) use budget::Full;
pub(crate) use collect::{NODE_BYTES, collect};
pub(crate) use crew::Crew;
pub use kernel::Kernel;
pub(crate) use leaf::Leaf;
pub(crate) use memo::{Memo, Vacancy};
pub(crate) use reach::Reach;
pub(crate) use step::Stepper;
pub(crate) use store::Store;

use bytemuck::{Pod, Zeroable};

/// The size of a node: one of level k is 2^k cells wide.
pub(crate) type Level = u32;

/// The level of a [`Leaf`].
pub(crate) const LEAF_LEVEL: Level = Leaf::SIDE.ilog2();

/// The deepest tree that a store holds.
pub(crate) const MAX_LEVEL: Level = 100_000;

/// The most decimal digits that a generation or a coordinate may have.
pub const MAX_DIGITS: usize = 100_000;

/// Names a node among those of its level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Id(u32);

impl Id {
    /// The node with no live cells, at every level.
    pub const EMPTY: Id = Id(0);
    /// In place of a result: not computed.
    const UNKNOWN: Id = Id(u32::MAX);
    /// In place of a result: on a list, waiting to be computed.
    const PENDING: Id = Id(u32::MAX - 1);

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_empty(self) -> bool {
        self == Id::EMPTY
    }

    /// Whether this names a node, rather than standing in for a missing result.
    fn is_known(self) -> bool {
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
