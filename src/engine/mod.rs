//! The engine: one rule's store, and everything between "advance by n" and a way of stepping.
//!
//! [`Engine`] is a shared handle on a [`Core`], which holds the store, the steppers and the memory
//! policy behind one lock. An advance is cut into slices ([`slicer`]). Each slice is a leap on an
//! unbounded grid, with [`edges`] and [`shortcuts`] around it on a bounded one. The method
//! of each leap comes from [`choice`]. Where [`tile_choice`] finds hashing slow, tiles take the
//! [`lead`] instead.

mod advance;
mod cancel;
mod choice;
mod core;
mod edges;
mod gc_policy;
mod handle;
mod layers;
mod lead;
mod leap;
mod options;
mod pin;
mod review;
mod shortcuts;
mod slice;
mod slicer;
mod stats;
mod sweeps;
mod system;
mod tile_choice;

pub(crate) use self::core::Core;
pub use cancel::CancelHandle;
pub use handle::Engine;
pub(crate) use handle::{State, Watcher};
pub(crate) use layers::{History, Layers};
pub(crate) use lead::Lead;
pub(crate) use options::Options;
pub(crate) use pin::Pin;
pub use stats::Stats;
