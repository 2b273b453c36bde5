//! Comparing the cells of two universes.

use num_bigint::{BigInt, BigUint};

use super::Universe;
use crate::engine::{Full, Store, Tree};
use crate::tree::{self, Operation};
use crate::{Error, Rect};

/// How the cells of two universes, A and B, compare. See [`Universe::diff`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Diff {
    /// The same cells in the same places. Two empty universes are the same.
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

impl Universe {
    /// Whether both have the same cells in the same places. Unlike `==`, this ignores the rule.
    pub fn same_cells(&self, other: &Universe) -> bool {
        tree::equal(&self.store, self.root, &other.store, other.root)
    }

    /// Compares this universe's cells (A) with another's (B), whatever their rules and
    /// generations. It works in this universe's memory, but changes none of its cells.
    ///
    /// ```
    /// use quadlife::{Diff, Universe};
    ///
    /// let mut glider: Universe = "bo$2bo$3o!".parse()?;
    /// let mut later = glider.clone();
    /// later.advance(400)?;
    /// let Diff::Moved { dx, dy, .. } = glider.diff(&later)? else { panic!("not a spaceship") };
    /// assert_eq!((dx, dy), (100.into(), 100.into()));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if the cap has no room for a copy of `other` and the difference,
    /// and [`Error::TooDeep`] if two like shapes lie about 2^100,000 cells out.
    pub fn diff(&mut self, other: &Universe) -> Result<Diff, Error> {
        let diff = self.with_room([self.root], |store, [ours]| {
            let theirs = tree::import(store, &other.store, other.root)?;
            compare(store, [ours, theirs])
        });
        self.restore_room();
        self.tidy_after_edit();
        Ok(diff?)
    }
}

/// Compares two trimmed trees of one store, where equal cells mean equal nodes.
fn compare(store: &mut Store, [a, b]: [Tree; 2]) -> Result<Diff, Full> {
    if a == b {
        return Ok(Diff::Same);
    }
    store.check_room_for_queries()?;
    let [in_a, in_b] = [a, b].map(|cells| tree::population(store, cells));
    if in_a == in_b
        && let Some([dx, dy]) = offset(store, [a, b])?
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

/// The move that takes `a` to `b`, if there is one.
fn offset(store: &mut Store, [a, b]: [Tree; 2]) -> Result<Option<[BigInt; 2]>, Full> {
    let [Some(from), Some(to)] = [a, b].map(|cells| tree::bounding_box(store, cells)) else {
        return Ok(None);
    };
    // Digests can only rule a move out, which spares the memory for trying it.
    if (from.width, from.height) != (to.width, to.height)
        || tree::digest(store, a) != tree::digest(store, b)
    {
        return Ok(None);
    }
    let offset = [to.x - from.x, to.y - from.y];
    let moved = tree::translate(store, a, &offset)?;
    Ok((tree::trim(store, moved)? == b).then_some(offset))
}
