//! A module for each format, and what they share.
//!
//! A reader takes clean lines, builds a tree in a store and notes the rest in a header. A writer
//! takes a [`PatternRef`]. A new format needs its module here, a way to be recognised in
//! `signature` or `shape`, and an arm in `load`, or in `save` and `Format`.

pub(crate) mod apgcode;
pub(super) mod dblife;
mod later_planes;
pub(super) mod life106;
mod limits;
pub(super) mod macrocell;
pub(super) mod mcell;
mod pattern_ref;
pub(super) mod picture;
pub(super) mod plaintext;
pub(super) mod rle;
mod scatter;
pub(super) mod shape;
mod signature;
mod tail;

pub(crate) use pattern_ref::PatternRef;
pub(super) use signature::{InputFormat, RleStart, signature};
