//! The base case: takes small squares through a few generations in vector registers.
//!
//! Cells at the rim of a square go wrong, one more each generation, but the errors do not reach
//! its central half in the generations asked for. So shifts may bring in anything at the edges.
//! Tiles are different: they go one generation at a time, and read their neighbours. So are boxes, which
//! are told what comes in at their sides.

#[cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little")
))]
#[macro_use]
mod intrinsics;

#[cfg(target_arch = "x86_64")]
mod assembler;
mod board;
mod byte_box;
pub(crate) mod bytes;
mod circuit;
mod fading;
mod instructions;
mod interpreter;
mod leaf;
mod leaf_box;
mod listing;
mod logic;
mod narrow;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod polynomial;
mod portable;
mod program;
mod tile;
mod tile_pass;
mod tile_rows;
mod tile_states;
mod vector;
mod wide;
mod work;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use board::{Board, TileSet, bits};
pub(crate) use byte_box::ByteBox;
pub use instructions::Kernel;
pub(crate) use leaf::Leaf;
pub(crate) use leaf_box::{LeafBox, PlaneBoxes};
pub(crate) use program::Program;
pub(crate) use tile::{Phase, Tile};
pub(crate) use tile_pass::{Links, TilePass, TileRange};
pub(crate) use work::{Width, Work};
