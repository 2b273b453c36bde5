//! [`Pattern`]: an immutable value in an engine. Each operation on cells is written here once.

mod advance;
mod cells;
mod components;
mod diff;
mod edit;
mod envelope;
mod history;
mod layers;
mod operators;
mod query;
mod shapes;
mod value;

pub(crate) use cells::or_panic;
pub(crate) use components::{Cluster, flatten};
pub use diff::Diff;
pub(crate) use edit::Edit;
pub use history::History;
pub use value::Pattern;
