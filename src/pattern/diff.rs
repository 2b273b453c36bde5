//! Comparing the cells of two patterns.

use num_bigint::{BigInt, BigUint};

use super::Pattern;
use crate::store::{CapacityError, Store, Tree};
use crate::tree::{self, Operation};
use crate::{Error, Rect};

/// How the cells of two patterns, A and B, compare. See [`Pattern::diff`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Diff {
    /// The same cells in the same places. Two empty patterns are the same.
    Same,
    /// The same shape in another place: translating A by this offset gives B.
    #[non_exhaustive]
    Moved {
        /// How far B lies to the right of A.
        dx: BigInt,
        /// How far B lies below A.
        dy: BigInt,
    },
    /// Different shapes, compared where they lie.
    #[non_exhaustive]
    Different {
        /// How many cells are alive in A and dead in B.
        only_in_a: BigUint,
        /// How many cells are alive in B and dead in A.
        only_in_b: BigUint,
        /// The smallest rectangle that holds all of those.
        bounding_box: Rect,
    },
}

impl Pattern {
    /// Compares this pattern's cells (A) with another's (B), whatever their rules and generations.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if the cap has no room for a copy of `other` and the difference,
    /// and [`Error::TooDeep`] if two like shapes lie about 2^100,000 cells out.
    pub fn diff(&self, other: &Pattern) -> Result<Diff, Error> {
        self.work_with(other, compare, |_, diff| Ok(diff))
    }

    /// The move that takes these cells to another pattern's, if there is one.
    pub(crate) fn offset_to(&self, other: &Pattern) -> Result<Option<[BigInt; 2]>, Error> {
        if self.population() != other.population() {
            return Ok(None);
        }
        self.work_with(other, tree::offset, |_, offset| Ok(offset))
    }
}

/// Compares two trimmed trees of one store, where equal cells mean equal nodes.
fn compare(store: &mut Store, [a, b]: [Tree; 2]) -> Result<Diff, CapacityError> {
    if a == b {
        return Ok(Diff::Same);
    }
    store.check_room_for_queries()?;
    let [in_a, in_b] = [a, b].map(|cells| tree::population(store, cells));
    // Digests can only rule a move out, which spares the memory for trying it.
    if in_a == in_b
        && tree::digest(store, a) == tree::digest(store, b)
        && let Some([dx, dy]) = tree::offset(store, [a, b])?
    {
        return Ok(Diff::Moved { dx, dy });
    }
    let differing = tree::combine(store, Operation::XOR, [a, b])?;
    store.check_room_for_queries()?;
    let Some(bounding_box) = tree::bounding_box(store, differing) else {
        return Ok(Diff::Same);
    };
    let in_one = tree::population(store, differing);
    let only_in_a = (&in_one + in_a - in_b) / 2u8;
    Ok(Diff::Different { only_in_b: in_one - &only_in_a, only_in_a, bounding_box })
}
