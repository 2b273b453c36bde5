//! Sweeps: the cells that are alive at some generation of a step, or at every one.
//!
//! A node's *sweep* is one more remembered result. It covers the same central half as the node's
//! result does, over all the generations from the node to that result, both included. The nine
//! parts of the first round sweep the centre for the first half of that time, and the four of the
//! second round for the rest. So the node's sweep is the union of the two, or their intersection.

mod base;
mod descent;
mod lived;
mod tables;

pub(super) use descent::SweepDescent;
pub(crate) use lived::Lived;
