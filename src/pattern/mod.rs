//! [`Pattern`]: an immutable value in an engine. Each operation on cells is written here once.

mod advance;
mod cells;
mod components;
mod condition;
mod diff;
mod edit;
mod envelope;
mod follow;
mod history;
mod offsets;
mod operators;
mod orientations;
mod progress;
mod query;
mod reservation;
mod shapes;
mod states;
mod summary;
mod transform;
mod value;

pub(crate) use components::{Cluster, flatten};
pub use condition::Condition;
pub use diff::Diff;
pub(crate) use edit::Edit;
pub use history::History;
pub(crate) use offsets::field;
pub use offsets::parse_offset;
pub use progress::Progress;
pub(crate) use reservation::{MAP_FACTOR, Reservation, if_it_fits};
pub use summary::{Cost, Sample, Summary};
pub use transform::Transform;
pub use value::Pattern;
pub(crate) use value::or_panic;
