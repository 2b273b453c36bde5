//! Rules and bounded grids, compared with a naive stepper.

mod envelopes;
mod grids;
mod hexagonal;
pub mod model;
mod spellings;
mod tiles;
mod unbounded;
mod wrapping;
