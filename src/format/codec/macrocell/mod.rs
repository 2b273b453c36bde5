//! Macrocell, Golly's format for a quadtree: one node a line, children first, numbered from 1.
//!
//! ```text
//! [M2] (quadlife)
//! #R B3/S23
//! .*$..*$***$      node 1: 8x8 cells, which is level 3
//! 4 0 0 0 1        node 2: level 4, from its nw, ne, sw and se quarters; 0 is empty
//! ```
//!
//! Our trees lie where Golly's do, so files load and save node for node. Only the bottom differs:
//! four of the file's 8x8 squares make one of our leaves.

mod lines;
mod multistate;
mod reader;
mod square;
mod writer;

pub(in crate::format) use reader::read;
pub(in crate::format) use writer::write;
