//! The tile method: a sparse set of fixed tiles, stepped in place with no hashing.
//!
//! It takes every generation in turn, and only the tiles that may change. That suits chaos and
//! short steps. The cells stay tiles for as long as a run goes on, and become a tree on demand.

mod convert;
mod counts;
mod edges;
mod field;
mod margin;
mod measure;
mod novelty;
mod stepping;
mod sweep;

pub(crate) use convert::count_tiles;
pub(crate) use field::Tiles;
