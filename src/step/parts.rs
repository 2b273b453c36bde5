//! How HashLife cuts a node into parts, and puts their results together.
//!
//! ```text
//!   the node's 16      open: 9 parts of    join: 4 parts made    close: their 4
//!   grandchildren      level k-1           of the 9 results      results, as one node
//!
//!     . . . .
//!     . . . .              5 0 6
//!     . . . .              1 2 3               0 1                     0
//!     . . . .              7 4 8               2 3
//! ```

use crate::store::{LEAF_LEVEL, Level, Quad, inner_corners};

/// The lowest level that has results, which come from the kernel.
pub(super) const BASE_LEVEL: Level = LEAF_LEVEL + 1;

/// The pass that a run of nodes takes next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Open,
    Join,
    Close,
}

/// Parts 0 to 4 of a node, from the children of its children. Those are parts 5 to 8 themselves.
#[inline(always)]
pub(super) fn overlaps([nw, ne, sw, se]: [Quad; 4]) -> [Quad; 5] {
    [
        [nw[1], ne[0], nw[3], ne[2]],
        [nw[2], nw[3], sw[0], sw[1]],
        inner_corners([nw, ne, sw, se]),
        [ne[2], ne[3], se[0], se[1]],
        [sw[1], se[0], sw[3], se[2]],
    ]
}

/// The four overlapping 2 by 2 groups of nine results.
#[inline(always)]
pub(super) fn groups<T: Copy>([n, w, c, e, s, nw, ne, sw, se]: [T; 9]) -> [[T; 4]; 4] {
    [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]
}
