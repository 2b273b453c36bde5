//! Long work: stopping it on a signal or at a time limit, saving it on the way, and showing progress.

pub mod checkpoint;
mod ctrl_c;
pub mod envelope;
pub mod runner;
