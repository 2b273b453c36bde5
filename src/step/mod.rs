//! The ways to advance a tree on an unbounded grid. Each is a folder, and all give the same cells.
//!
//! They share the store, its collector and its threads, and the kernels. The engine chooses
//! between them, and sees to edges, slices and the memory cap.

mod hash;

pub(crate) use hash::HashStepper;
