//! Finding out what a pattern does.
//!
//! [`search`] follows the pattern forward in rounds that each go four times as far. A round looks
//! for a repeat of the whole pattern ([`cycle`]), then for ash and escaping ships ([`ash`]), then
//! for growth ([`growth`]). Digests and populations only suggest; the cells decide.
//!
//! [`objects`] and [`copies`] say what a pattern is made of now.

mod api;
mod ash;
mod bitmap;
mod census;
mod code;
mod copies;
mod cycle;
mod far_apart;
mod figures;
mod growth;
mod listing;
mod meeting;
mod names;
mod objects;
mod orbit;
mod outlook;
mod piece;
mod placement;
mod search;
mod sentence;
mod squares;
mod timeline;
mod until;
mod verdict;

pub(crate) use census::{codes_of_objects, heeded};
pub use copies::Copies;
pub(crate) use names::NAMES;
pub use objects::Object;
pub(crate) use orbit::{Cell, Orbit, minus};
pub(crate) use piece::{Piece, REACH};
pub use placement::Placement;
pub use verdict::{Analysis, CensusEntry, Fall, Figures, Kind};
