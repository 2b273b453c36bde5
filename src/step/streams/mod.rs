//! Adam P. Goucher's StreamLife, with an exact test of whether two streams will touch.
//!
//! When two streams of spaceships pass each other, HashLife meets every relative offset of the two,
//! so its work is the product of their lengths. Here a square is a *pair* of ordinary nodes, whose
//! union is the true cells. The second holds what is heading north-west, north, north-east or east,
//! and the first holds the rest. Wherever the two are *independent*, each is advanced alone by the
//! hash method, and the work becomes the sum. Elsewhere the usual recursion runs on both at once.
//!
//! Which half holds a cell affects only the speed. A run starts with everything in the first half,
//! and ships change sides as they are recognised.
//!
//! A pair is independent if its halves just move, along opposite [`headings`], and their [`lanes`]
//! are far enough apart.

mod descent;
mod frame;
mod headings;
mod lanes;
mod pass;
mod survey;
mod tables;
#[cfg(test)]
mod tests;

pub(super) use descent::StreamDescent;
pub(crate) use survey::Survey;
pub(super) use survey::is_opposed;
