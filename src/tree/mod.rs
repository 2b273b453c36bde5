//! Building, querying and editing quadtrees.
//!
//! Nothing here costs the number of cells or the area unless it lists cells. A tree can be many
//! thousands of levels deep, so any recursion on the call stack has a small, fixed bound.

mod bounds;
mod builder;
mod cells;
mod clusters;
mod combine;
mod compare;
mod crop;
mod digest;
mod grid;
mod noise;
mod orient;
mod planes;
mod population;
mod raster;
mod rebuild;
mod root;
mod rows;
mod scatter;
mod stacks;
mod stencil;
mod translate;

pub use bounds::Rect;
pub(crate) use bounds::bounding_box;
pub(crate) use builder::Builder;
pub(crate) use cells::{Cells, is_alive, with_cell};
pub(crate) use clusters::Clusters;
pub(crate) use combine::{Operation, combine};
pub(crate) use compare::{equal, import};
pub(crate) use crop::{crop, solid, without};
pub use digest::Digest;
pub(crate) use digest::digest;
pub(crate) use grid::{moved_on, tiled, within};
pub(crate) use noise::{LARGEST_NOISE_LOG, noise};
pub(crate) use orient::orient;
pub(crate) use planes::{InState, MOST_PLANES, Planes};
pub(crate) use population::{PopulationCache, population};
pub use raster::Viewport;
#[cfg(feature = "render")]
pub(crate) use raster::visit_densities;
pub(crate) use raster::{density, occupancy};
pub(crate) use rebuild::{TreeOp, rebuild};
pub(crate) use root::{corner, pad, trim};
pub(crate) use rows::{Rows, Run};
pub(crate) use scatter::scatter;
pub(crate) use stacks::{Stacked, number_stacks};
pub(crate) use stencil::{Offset, Stencil};
pub(crate) use translate::{offset, translate, window};
