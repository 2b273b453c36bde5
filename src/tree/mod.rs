//! Building, querying and editing quadtrees.
//!
//! Nothing here costs the number of cells or the area unless it lists cells, and nothing
//! recurses on the call stack, since a tree can be many thousands of levels deep.

mod bounds;
mod builder;
mod cells;
mod combine;
mod compare;
mod crop;
mod digest;
mod orient;
mod population;
mod raster;
mod rebuild;
mod root;
mod rows;
mod translate;

pub use bounds::Rect;
pub(crate) use bounds::bounding_box;
pub(crate) use builder::Builder;
pub(crate) use cells::{Cells, is_alive, with_cell};
pub(crate) use combine::{Operation, combine};
pub(crate) use compare::{equal, import};
pub(crate) use crop::crop;
pub use digest::Digest;
pub(crate) use digest::digest;
pub(crate) use orient::orient;
pub(crate) use population::{Counter, population};
pub use raster::Viewport;
pub(crate) use raster::{density, occupancy};
pub(crate) use root::{corner, pad, trim};
pub(crate) use rows::{Rows, Run};
pub(crate) use translate::translate;
