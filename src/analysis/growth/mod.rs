//! Observing how a pattern grows.
//!
//! Growth can stop late, as when a gun's gliders at last reach something. But regular growth is
//! cheap to follow, so a rising population is followed far beyond the pattern's own size
//! ([`follow`]). Linear growth has a [`rhythm`] that predicts every later population, and a
//! [`mechanism`] with some [`emission`]. Any other growth has only a [`trend`]. Either has a [`code`].

mod code;
mod emission;
mod follow;
mod mechanism;
mod rhythm;
mod trend;

pub(super) use follow::Growth;
