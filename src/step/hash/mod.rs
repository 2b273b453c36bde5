//! HashLife: every node's result is computed once, from the results of its parts.

mod base;
mod descent;
mod frame;
mod pass;

pub(super) use descent::HashDescent;
