//! Bounded grids. Nodes do not know where they are, so edges are dealt with at the root.

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use super::Universe;
use super::snapshot::Pin;
use crate::engine::{Full, Tree};
use crate::rule::Grid;
use crate::{Rect, tree};

/// Brent's cycle detection: compares each root with a landmark that moves up at doubling intervals.
pub(super) struct CycleFinder {
    landmark: Pin,
    generation: BigUint,
    leaps: u64,
}

impl CycleFinder {
    pub fn new(universe: &Universe) -> CycleFinder {
        CycleFinder {
            landmark: universe.registry.pin(universe.root),
            generation: universe.generation(),
            leaps: 0,
        }
    }

    /// Call after each leap. Returns a multiple of the period once the cells have repeated.
    pub fn period(&mut self, universe: &Universe) -> Option<BigUint> {
        let period = (universe.root == self.landmark.tree())
            .then(|| &universe.generation - &self.generation);
        self.leaps += 1;
        if self.leaps.is_power_of_two() {
            *self = CycleFinder { leaps: self.leaps, ..CycleFinder::new(universe) };
        }
        period
    }
}

impl Universe {
    /// How many generations can pass, up to `remaining`, before a cell outside the grid could
    /// affect one inside. It is a power of two where possible, so that results are reused.
    pub(super) fn safe_leap(&self, grid: Grid, remaining: &BigUint) -> BigUint {
        let Some(cells) = (!remaining.is_one()).then(|| self.bounding_box()).flatten() else {
            return remaining.clone();
        };
        let extents = [(cells.x.clone(), cells.right()), (cells.y.clone(), cells.bottom())];
        let gaps = grid.ranges().into_iter().zip(extents).filter_map(|(range, (first, last))| {
            range.map(|range| (first - range.start()).min(range.end() - last))
        });
        let safe: BigInt = gaps.min().unwrap_or_default() + 1;
        (BigUint::one() << (safe.bits() - 1)).min(remaining.clone())
    }

    /// The part of a tree that lies on the grid.
    pub(super) fn confine(&mut self, cells: Tree, grid: Grid) -> Result<Tree, Full> {
        let [(x, width), (y, height)] = grid.ranges().map(|range| match range {
            Some(range) => (
                BigInt::from(*range.start()),
                BigUint::from(range.end().abs_diff(*range.start()) + 1),
            ),
            None => (BigInt::from(-1) << cells.level, BigUint::from(2u8) << cells.level),
        });
        let rect = Rect { x, y, width, height };
        self.with_room([cells], |store, [cells]| tree::crop(store, cells, &rect))
    }
}
