//! The parts of a run that every front end needs: changing a pattern beforehand, following it step
//! by step, and summarising the result.

mod condition;
mod coordinates;
mod follow;
#[cfg(feature = "serde")]
mod json;
mod summary;
mod transform;

pub use condition::Condition;
pub use coordinates::parse_offset;
pub use follow::StepReport;
pub use summary::{Sample, StopReason, Summary};
pub use transform::Transform;
