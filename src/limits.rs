//! The largest trees and numbers that the crate takes.

/// The deepest tree that a store holds.
pub(crate) const MAX_LEVEL: u32 = 100_000;

/// The most decimal digits that a generation or a coordinate may have.
pub const MAX_DIGITS: usize = 100_000;
