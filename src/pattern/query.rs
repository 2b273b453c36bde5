//! Questions about a pattern's cells.

use std::iter;
use std::ops::{Bound, RangeBounds, RangeInclusive};

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::Pattern;
use crate::step::Tiles;
use crate::store::CapacityError;
use crate::tree::{self, Cells, Rows, Run};
use crate::{Digest, Error, Rect, Viewport};

impl Pattern {
    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.ask_tiles(|tiles| tiles.population().into()).unwrap_or_else(|| {
            let (cells, core) = (self.cells(), self.engine.read());
            core.population(core.tree(cells))
        })
    }

    /// The smallest rectangle that holds every live cell, or `None` if there are none.
    pub fn bounding_box(&self) -> Option<Rect> {
        self.ask_tiles(Tiles::bounding_box).unwrap_or_else(|| self.query(tree::bounding_box))
    }

    /// A fingerprint of the pattern's shape, wherever it lies.
    pub fn digest(&self) -> Digest {
        self.query(tree::digest)
    }

    /// For each pixel, row by row from the top, whether any of its cells is alive. The cost follows
    /// the pixels, at any zoom.
    pub fn occupancy(&self, view: &Viewport) -> Vec<bool> {
        self.query(|store, root| tree::occupancy(store, root, view))
    }

    /// For each pixel, row by row from the top, the share of its cells that are alive. It is above
    /// 0 if any is. The cost is that of the pixels and of one count of the population.
    pub fn density(&self, view: &Viewport) -> Vec<f32> {
        self.query(|store, root| tree::density(store, root, view))
    }

    /// Whether the cell at `x`, `y` is alive.
    pub fn is_alive(&self, x: i64, y: i64) -> bool {
        self.ask_tiles(|tiles| tiles.is_alive([x, y]))
            .unwrap_or_else(|| self.query(|store, root| tree::is_alive(store, root, x, y)))
    }

    /// Whether any cell of a rectangle is alive.
    pub(crate) fn has_live_in(&self, area: &Rect) -> Result<bool, Error> {
        // Tiles lie well within 64 bits.
        let near =
            |at: &BigInt| at.to_i64().unwrap_or(if at.is_negative() { i64::MIN } else { i64::MAX });
        let side = |start: &BigInt, length: &BigUint| match start.to_i64().zip(length.to_i64()) {
            Some((start, length)) => start..start.saturating_add(length),
            None => near(start)..near(&(start + BigInt::from(length.clone()))),
        };
        let sides = [side(&area.x, &area.width), side(&area.y, &area.height)];
        self.ask_tiles(|tiles| tiles.has_live_in(&sides))
            .map_or_else(|| Ok(!self.counted().crop(area)?.is_empty()), Ok)
    }

    /// The x and y of each live cell, found lazily and in no set order. Cells whose coordinates
    /// do not fit in an `i64` are left out; [`Pattern::bounding_box`] shows if there are any.
    ///
    /// The iterator borrows nothing, and the engine can be used while it lives.
    pub fn live_cells(&self) -> impl Iterator<Item = (i64, i64)> + use<> {
        self.live_cells_in(.., ..)
    }

    /// Like [`Pattern::live_cells`], for those with x in one range and y in another.
    pub fn live_cells_in<X: RangeBounds<i64>, Y: RangeBounds<i64>>(
        &self,
        x: X,
        y: Y,
    ) -> impl Iterator<Item = (i64, i64)> + use<X, Y> {
        let (engine, pin, (x, y)) =
            (self.engine.clone(), self.cells().clone(), (inclusive(x), inclusive(y)));
        let core = self.engine.read();
        let mut cells = Cells::new(&core.store, core.tree(&pin), x, y);
        let mut collections = core.collections();
        iter::from_fn(move || {
            loop {
                if let Some(cell) = cells.next_in_leaf() {
                    return Some(cell);
                }
                let core = engine.read();
                if std::mem::replace(&mut collections, core.collections()) != collections {
                    cells.renumber(&core.store, core.tree(&pin));
                }
                cells.next_leaf(&core.store)?;
            }
        })
    }

    /// The runs of live cells in reading order, measured from the corner of `bounds`.
    pub(crate) fn runs(
        &self,
        bounds: Rect,
    ) -> impl Iterator<Item = Result<Run, CapacityError>> + use<> {
        let (engine, pin, mut walk, mut last) =
            (self.engine.clone(), self.cells().clone(), None, None);
        iter::from_fn(move || {
            let core = engine.read();
            // A collection spoils the walk, which then starts again and skips what it has given.
            walk.take_if(|(collections, _)| *collections != core.collections());
            let (_, rows) = walk.get_or_insert_with(|| {
                (core.collections(), Rows::new(&core.store, core.tree(&pin), &bounds))
            });
            let place = |run: &Result<Run, _>| run.ok().map(|run| (run.y, run.x));
            let mut runs = iter::from_fn(|| rows.next(&core.store));
            runs.find(|run| run.is_err() || place(run) > last).inspect(|run| last = place(run))
        })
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
