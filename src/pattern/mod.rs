//! [`Pattern`]: an immutable value in an engine. Each operation on cells is written here once.

mod advance;
mod diff;
mod edit;
mod envelope;
mod operators;
mod query;
mod value;

pub use diff::Diff;
pub(crate) use edit::Edit;
pub use value::Pattern;
