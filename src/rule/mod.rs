//! Rules: their strings, their families and files, and the shapes of grids.

mod allowance;
mod colours;
mod counts;
mod diagram;
mod encoding;
mod file;
mod grid;
mod hensel;
mod hexagonal;
mod larger;
mod lookup;
mod marks;
mod names;
mod numbered;
mod range;
mod spelling;
mod symmetry;
mod table;
mod tiling;
mod value;
mod von_neumann;

pub(crate) use allowance::Allowance;
pub(crate) use encoding::{Code, Encoding, MOST_STATE_PLANES};
pub(crate) use file::{Fault, RuleFile};
pub(crate) use grid::{Grid, MAX_SIDE};
pub(crate) use lookup::Lookup;
pub(crate) use marks::Marks;
pub(crate) use names::is_name;
pub use spelling::RuleError;
pub(crate) use symmetry::Symmetry;
pub(crate) use table::{CENTRE, RuleTable};
pub(crate) use tiling::{Area, CopiedPart};
pub use value::Rule;
pub(crate) use value::{Lookups, Transition};
