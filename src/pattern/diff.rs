//! Comparing the cells of two patterns.

use num_bigint::{BigInt, BigUint};

use super::Pattern;
use crate::rule::{Encoding, MOST_STATE_PLANES};
use crate::store::{CapacityError, Store};
use crate::tree::{self, Operation, Planes};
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
        /// How many cells are not in state 0 in A, and in another state in B.
        only_in_a: BigUint,
        /// The same the other way round.
        only_in_b: BigUint,
        /// The smallest rectangle that holds all of those.
        bounding_box: Rect,
    },
}

impl Pattern {
    /// Compares this pattern's cells (A) with another's (B), whatever their rules and generations. It
    /// compares their states, apart from trails and marks.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if the cap has no room for a copy of `other` and the difference,
    /// and [`Error::TooDeep`] if two like shapes lie about 2^100,000 cells out.
    pub fn diff(&self, other: &Pattern) -> Result<Diff, Error> {
        let both = [self.without_marks()?, other.without_marks()?];
        let encodings = both.each_ref().map(|it| it.rule().encoding());
        let compare = |store: &mut Store, [a, b]: [Planes; 2]| {
            let [a, b] =
                [numbered_alike(store, a, encodings[0])?, numbered_alike(store, b, encodings[1])?];
            compare(store, [a, b].map(|it| it.resized(a.len().max(b.len()))))
        };
        both[0].work_with_planes(&both[1], compare, |_, diff| Ok(diff))
    }

    /// The move that takes these cells to those of another pattern in the same rule, if there is one.
    pub(crate) fn offset_to(&self, other: &Pattern) -> Result<Option<[BigInt; 2]>, Error> {
        if self.population() != other.population() {
            return Ok(None);
        }
        let offset =
            |store: &mut Store, [a, b]: [Planes; 2]| a.offset_to(store, &b.resized(a.len()));
        self.without_marks()?.work_with_planes(&other.without_marks()?, offset, |_, it| Ok(it))
    }
}

/// The same states as trimmed planes, of which the first has every cell that is not in state 0.
fn numbered_alike(
    store: &mut Store,
    planes: Planes,
    encoding: Encoding,
) -> Result<Planes, CapacityError> {
    if encoding == Encoding::NonZero {
        return Ok(planes);
    }
    let (mut alike, states) = (Planes::empty(MOST_STATE_PLANES), planes.by_state(store, encoding)?);
    alike.add(store, Encoding::NonZero, states)?;
    alike.try_map(|it| tree::trim(store, it))
}

/// Compares trimmed planes of one store, where equal cells mean equal nodes.
fn compare(store: &mut Store, [a, b]: [Planes; 2]) -> Result<Diff, CapacityError> {
    if a == b {
        return Ok(Diff::Same);
    }
    store.check_room_for_queries()?;
    let [in_a, in_b] = [a, b].map(|planes| tree::population(store, planes[0]));
    // Digests can only rule a move out, which spares the memory for trying it.
    if in_a == in_b
        && tree::digest(store, a[0]) == tree::digest(store, b[0])
        && let Some([dx, dy]) = a.offset_to(store, &b)?
    {
        return Ok(Diff::Moved { dx, dy });
    }
    let mut changes = a;
    for (ours, &theirs) in changes.iter_mut().zip(b.iter()) {
        *ours = tree::combine(store, Operation::XOR, [*ours, theirs])?;
    }
    let differing = changes.occupied(store)?;
    store.check_room_for_queries()?;
    let Some(bounding_box) = tree::bounding_box(store, differing) else {
        return Ok(Diff::Same);
    };
    let [in_one, in_any] = [changes[0], differing].map(|cells| tree::population(store, cells));
    let (in_both, in_a_alone) = (in_any - &in_one, (&in_one + in_a - in_b) / 2u8);
    Ok(Diff::Different {
        only_in_b: in_one - &in_a_alone + &in_both,
        only_in_a: in_a_alone + in_both,
        bounding_box,
    })
}
