//! What patterns are made of. Analysis, soup search, the lists of objects and Python all come here.
//!
//! Objects are small, so they are handled as lists of [`cells`] and not as trees. A [`bitmap`] splits cells into
//! clusters, an [`orbit`] steps one as [`blocks`] to find its period, and [`shapes`] remembers that for each cluster. A periodic
//! cluster in its place is a [`piece`]. [`pieces`] proves that they never [meet](meeting), [`split`] divides one
//! into objects, and [`code`], [`growth_code`] and [`names`] say what those are called.

mod bitmap;
mod blocks;
mod cells;
mod census;
mod code;
mod copies;
mod cycle;
mod growth_code;
mod listing;
mod meeting;
mod names;
mod neighbours;
mod orbit;
mod piece;
mod pieces;
mod placement;
mod replicator;
mod rewind;
mod seams;
mod shapes;
mod split;
mod states;
mod stepping;
mod survey;

pub(crate) use bitmap::Bitmap;
pub(crate) use cells::{
    CELLS_BETWEEN_CHECKS, Cell, consists_of, listable, listed, minus, places_in, plus,
};
pub use census::CensusEntry;
pub use copies::Copies;
pub(crate) use copies::Target;
pub use cycle::Cycle;
pub(crate) use growth_code::{EXPLOSIVE, PATHOLOGICAL, explodes, growth_code, growth_code_from};
pub use listing::Object;
pub(crate) use meeting::Meetings;
pub(crate) use names::{NAMES, OTHER_NAMES, name_of};
pub(crate) use orbit::LONGEST_PERIOD;
pub(crate) use piece::{Piece, REACH};
pub(crate) use pieces::{Outlook, Pieces};
pub use placement::Placement;
pub(crate) use replicator::{SPREAD_AT, replicator_in};
pub(crate) use shapes::Shapes;
pub(crate) use stepping::steps_to;
