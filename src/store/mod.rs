//! The nodes of hash-consed quadtrees, and the memory and threads that work on them.
//!
//! A node of level k is a square 2^k cells wide. Leaves are bitmaps; any other node is four ids
//! from the level below. Equal squares are stored once, so comparing ids compares cells. The
//! *result* of a node is its central half some generations later, which depends on nothing
//! outside the node and so can be kept for every later use.
//!
//! The library's `unsafe` is here and in the kernel, in the files that allow it at their top.

mod allocation;
mod array;
mod bucket;
mod budget;
mod collect;
mod entry;
mod id;
mod id_set;
mod level;
mod lookup;
mod memo;
mod nodes;
mod pool;
mod prefetch;
mod reachable;
mod reuse;
mod shared;
mod table;

pub(crate) use array::Array;
pub(crate) use budget::{CapacityError, Charge};
pub(crate) use collect::{Holder, collect, oldest_stamp_within};
pub(crate) use entry::{Entry, Node, hash_words};
pub(crate) use id::{Id, LEAF_LEVEL, Level, Quad, Tree};
pub(crate) use id_set::IdSet;
pub(crate) use level::{LevelTable, ResultKind, compact_by_id};
pub(crate) use lookup::{GROUP, Lookup, LookupScratch};
pub(crate) use memo::{Memo, Vacancy};
pub(crate) use nodes::{NODE_BYTES, Store, inner_corners, level_index};
pub(crate) use pool::{PassThreads, Pool, Sharing};
pub(crate) use prefetch::prefetch;
pub(crate) use reachable::Reachable;
pub(crate) use reuse::ReuseEpoch;
pub(crate) use shared::{Results, Tail, atomics};
pub(crate) use table::InternTable;

pub(crate) use crate::kernel::Leaf;
pub(crate) use crate::limits::MAX_LEVEL;
