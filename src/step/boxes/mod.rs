//! The boxes method: HashLife on boxes of space and time that do not overlap.
//!
//! With U = x + t and V = y + t, a cell depends only on the cells from U-2 to U and from V-2 to V, one
//! generation before. A box of level k is 2^k cells square in U and V, and lasts 2^k generations. Three
//! *faces* go into it, and three of the same kinds come out:
//!
//! | Face | Going in | Its quarters, by |
//! | --- | --- | --- |
//! | Cells | The square at the start | Row and column |
//! | West | The two columns before the square, in each generation | Time and row |
//! | North | The two rows above it and their corner, in each generation | Time and column |
//!
//! The North face also says how long the box lasts: its quarters after the end are void, and a box with
//! a void face changes nothing. So results for every size of step are remembered side by side.

mod collect;
mod convert;
mod descent;
mod leaf;
mod recursion;
mod slots;
mod tables;

pub(super) use descent::BoxDescent;
