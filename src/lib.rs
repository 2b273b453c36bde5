//! Life on an unbounded grid.
