//! The ways to advance a tree on an unbounded grid. Each is a folder, and all give the same cells.
//!
//! They share the store, its collector and its threads, and the kernels. [`Stepper`] runs the three
//! that hash, and [`Tiles`] step themselves. The engine chooses which, and sees to edges, slices and the memory cap.

mod boxes;
mod context;
mod counts;
mod descent;
mod hash;
mod layout;
mod method;
mod parts;
mod quadtrees;
mod sizes;
mod stepper;
mod streams;
mod tiles;

pub(crate) use counts::Counts;
pub(crate) use layout::Layout;
pub use method::Method;
pub(crate) use stepper::Stepper;
pub(crate) use streams::Survey;
pub(crate) use tiles::{Tiles, count_tiles};
