//! Finding out what a pattern does.
//!
//! [`search`] follows the pattern forward in rounds that each go four times as far. A round looks
//! for a repeat of the whole pattern ([`cycle`]), then for ash and escaping ships ([`ash`]), then
//! for growth ([`growth`]). Digests and populations only suggest; the cells decide.

mod api;
mod ash;
mod bitmap;
mod census;
mod code;
mod cycle;
mod figures;
mod growth;
mod listing;
mod meeting;
mod names;
mod orbit;
mod outlook;
mod piece;
mod room;
mod search;
mod sentence;
mod squares;
mod timeline;
mod verdict;

pub(crate) use names::NAMES;
pub use verdict::{Analysis, CensusEntry, Fall, Figures, Interruption, Kind};
