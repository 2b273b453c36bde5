//! What a run can wait for.

use num_bigint::BigUint;

use super::Pattern;
use crate::Rect;

/// Something that is true of a pattern at some generations. See
/// [`Pattern::advance_until`](crate::Pattern::advance_until).
///
/// It parses from, and displays as, `population>N`, `population<N`, `live-in=X,Y,W,H` or `appears=OBJECT`.
/// That object is a name, an apgcode or RLE text, and never a file.
///
/// ```
/// use quadlife::{Condition, Rect};
///
/// assert_eq!("population>1e3".parse::<Condition>()?, Condition::PopulationAbove(1000u32.into()));
/// assert_eq!(Condition::LiveIn(Rect::new(-5, 0, 8u8, 8u8)).to_string(), "live-in=-5,0,8,8");
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Condition {
    /// More than this many cells are alive.
    PopulationAbove(BigUint),
    /// Fewer than this many cells are alive.
    PopulationBelow(BigUint),
    /// A cell in this rectangle is alive.
    LiveIn(Rect),
    /// [`Pattern::find`] finds a copy of this object.
    Appears(Pattern),
}
