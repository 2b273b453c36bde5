//! All that the commands print: results, progress, warnings and failures.

pub mod analysis;
pub mod bar;
pub mod census;
pub mod diff;
pub mod estimate;
pub mod failure;
pub mod finds;
pub mod numbers;
pub mod parts;
pub mod picture;
pub mod rows;
pub mod series;
pub mod stream;
pub mod summary;
pub mod terminal;
#[path = "../../../render/text.rs"]
pub mod text;
