//! Rule strings and the shapes of grids.

mod counts;
mod grid;
mod hensel;
mod hexagonal;
mod names;
mod numbered;
mod range;
mod spelling;
mod symmetry;
mod table;
mod tiling;

pub(crate) use grid::{Grid, MAX_SIDE};
pub(crate) use names::is_name;
pub(crate) use spelling::States;
pub use spelling::{Rule, RuleError};
pub(crate) use symmetry::Symmetry;
pub(crate) use table::{CENTRE, RuleTable};
pub(crate) use tiling::{Area, CopiedPart};
