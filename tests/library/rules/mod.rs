//! Rules and bounded grids, compared with a naive stepper.

mod envelopes;
mod grids;
mod hexagonal;
mod model;
mod spellings;
mod tiles;
mod unbounded;
mod wrapping;
