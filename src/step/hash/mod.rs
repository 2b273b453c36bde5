//! HashLife: every node's result is computed once, from the results of its parts.

mod base;
mod frame;
mod pass;
mod sizes;
mod stepper;

pub(crate) use stepper::HashStepper;
