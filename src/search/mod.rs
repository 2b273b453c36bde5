//! Taking a census of random soups, with Catagolue's seeds and codes.
//!
//! [`symmetry`] makes a soup from a seed, and [`examine`] finds what it leaves. Nearly always that
//! is done by [`settle`], on a small [`field`] of tiles, and otherwise by the [`thorough`] analysis.
//! [`workers`] share the soups out, and add them up in a [`census`], which keeps its counts in
//! [`tallies`] and whose file is a [`haul`].

mod census;
mod codes;
mod coverage;
mod examine;
mod field;
mod haul;
mod settle;
mod symmetry;
mod tallies;
#[cfg(test)]
mod tests;
mod thorough;
mod workers;

pub use census::{Census, Tally};
pub use symmetry::Symmetry;
