//! The limit that several formats share.

/// A pattern that is read or written as runs of cells has sides below this many cells.
pub(super) const SIDE_LIMIT: u64 = 1 << 63;
