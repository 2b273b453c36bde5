//! Questions about a universe's cells, and changes to single ones.

use std::ops::{Bound, RangeBounds, RangeInclusive};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Universe, lock};
use crate::{Digest, Rect, Viewport, tree};

impl Universe {
    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        lock(&self.counter).population(&self.store, self.root)
    }

    /// The number of live cells, if it fits in a `u64`.
    pub fn population_u64(&self) -> Option<u64> {
        self.population().to_u64()
    }

    /// The smallest rectangle that holds every live cell, or `None` if there are none.
    pub fn bounding_box(&self) -> Option<Rect> {
        tree::bounding_box(&self.store, self.root)
    }

    /// A fingerprint of the pattern's shape, wherever it lies.
    pub fn digest(&self) -> Digest {
        tree::digest(&self.store, self.root)
    }

    /// For each pixel, row by row from the top, whether any of its cells is alive. The cost follows
    /// the pixels, at any zoom.
    pub fn occupancy(&self, view: &Viewport) -> Vec<bool> {
        tree::occupancy(&self.store, self.root, view)
    }

    /// For each pixel, row by row from the top, the share of its cells that are alive. It is above
    /// 0 if any is. The cost is that of the pixels and of one count of the population.
    pub fn density(&self, view: &Viewport) -> Vec<f32> {
        tree::density(&self.store, self.root, view)
    }

    /// Whether the cell at `x`, `y` is alive.
    pub fn is_alive(&self, x: i64, y: i64) -> bool {
        tree::is_alive(&self.store, self.root, x, y)
    }

    /// Makes a cell alive. Returns `false`, and does nothing, if it is outside a bounded grid.
    ///
    /// ```
    /// let mut universe = quadlife::Universe::new();
    /// universe.set_alive(-3, 7);
    /// assert!(universe.is_alive(-3, 7));
    /// universe.set_dead(-3, 7);
    /// assert_eq!(universe.population_u64(), Some(0));
    /// ```
    pub fn set_alive(&mut self, x: i64, y: i64) -> bool {
        self.set_cell(x, y, true)
    }

    /// Makes a cell dead. Returns `false` if it is outside a bounded grid.
    pub fn set_dead(&mut self, x: i64, y: i64) -> bool {
        self.set_cell(x, y, false)
    }

    fn set_cell(&mut self, x: i64, y: i64, alive: bool) -> bool {
        if self.rule.grid().is_some_and(|grid| !grid.contains(x, y)) {
            return false;
        }
        self.edit_regardless(|store, root| tree::with_cell(store, root, x, y, alive));
        true
    }

    /// The x and y of each live cell, found lazily and in no set order. Cells whose coordinates
    /// do not fit in an `i64` are left out; [`Universe::bounding_box`] shows if there are any.
    pub fn live_cells(&self) -> impl Iterator<Item = (i64, i64)> + '_ {
        self.live_cells_in(.., ..)
    }

    /// Like [`Universe::live_cells`], for those with x in one range and y in another.
    ///
    /// ```
    /// let glider: quadlife::Universe = "bo$2bo$3o!".parse()?;
    /// assert_eq!(glider.live_cells_in(.., 0..1).collect::<Vec<_>>(), [(1, 0)]);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn live_cells_in<X: RangeBounds<i64>, Y: RangeBounds<i64>>(
        &self,
        x: X,
        y: Y,
    ) -> impl Iterator<Item = (i64, i64)> + use<'_, X, Y> {
        tree::Cells::new(&self.store, self.root, inclusive(x), inclusive(y))
    }
}

fn inclusive(range: impl RangeBounds<i64>) -> RangeInclusive<i128> {
    let end = |bound: Bound<&i64>, inwards: i128, furthest: i64| match bound {
        Bound::Included(&at) => i128::from(at),
        Bound::Excluded(&at) => i128::from(at) + inwards,
        Bound::Unbounded => i128::from(furthest),
    };
    end(range.start_bound(), 1, i64::MIN)..=end(range.end_bound(), -1, i64::MAX)
}
