//! The engine: one rule's store, and everything between "advance by n" and a way of stepping.
//!
//! [`Engine`] is a shared handle on a [`Core`], which holds the store, the steppers and the memory
//! policy behind one lock. The [`scheduler`] gives each part of an [`advance`] to [`hashing`] or to
//! [`tiles`]. Hashing goes in slices, each of which is a [`leap`] on an unbounded grid, with [`edges`]
//! and [`shortcuts`] around it on a bounded one. Tiles last from one advance to the next in a [`run`].

mod advance;
mod control;
mod core;
mod edges;
mod gc_policy;
mod handle;
mod hashing;
mod leap;
mod options;
mod pin;
mod review;
mod run;
mod scheduler;
mod settings;
mod shared;
mod shortcuts;
mod slice;
mod state;
mod stats;
mod stepped;
mod sweeps;
mod system;
mod tiles;

pub(crate) use self::core::Core;
pub use control::{CancelHandle, Control};
pub(crate) use edges::OffGrid;
pub use handle::Engine;
pub(crate) use options::Options;
pub(crate) use pin::Pin;
pub use settings::Settings;
pub(crate) use state::{LazyState, State};
pub use stats::Stats;
