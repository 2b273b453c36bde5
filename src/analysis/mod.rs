//! Finding out what a pattern does.
//!
//! [`search`] follows the pattern forward in rounds that each go four times as far. A round looks
//! for a repeat of the whole pattern ([`cycle`]), then for ash and escaping ships ([`ash`]), then
//! for growth ([`growth`]). Digests and populations only suggest; the cells decide.

mod api;
mod ash;
mod cycle;
mod far_apart;
mod figures;
mod growth;
mod outlook;
mod rewind;
mod search;
mod sentence;
mod squares;
mod timeline;
mod until;
mod verdict;

pub use verdict::{Analysis, Fall, Figures, Kind};
