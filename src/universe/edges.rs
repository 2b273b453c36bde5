//! Bounded grids. Nodes do not know where they are, so edges are dealt with at the root.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use super::Universe;
use crate::engine::{Full, Tree};
use crate::rule::Grid;
use crate::{Rect, tree};

impl Universe {
    pub(super) fn advance_on_grid(
        &mut self,
        grid: Grid,
        generations: &BigUint,
    ) -> Result<(), Full> {
        let mut remaining = generations.clone();
        // Brent's cycle detection: compare with a landmark that moves up at doubling intervals.
        let (mut landmark, mut since_landmark) = (self.root, BigUint::ZERO);
        let mut leaps = 0u64;
        while !remaining.is_zero() {
            let amount = self.safe_leap(grid, &remaining);
            let unbounded = self.leap(self.root, &amount)?;
            self.root = self.confine(unbounded, grid)?;
            self.generation += &amount;
            remaining -= &amount;
            since_landmark += amount;
            leaps += 1;
            if self.root == landmark {
                let rest = &remaining % &since_landmark;
                self.generation += remaining - &rest;
                remaining = rest;
            }
            if leaps.is_power_of_two() {
                (landmark, since_landmark) = (self.root, BigUint::ZERO);
            }
        }
        Ok(())
    }

    /// How many generations can pass, up to `remaining`, before a cell outside the grid could
    /// affect one inside. It is a power of two where possible, so that results are reused.
    fn safe_leap(&self, grid: Grid, remaining: &BigUint) -> BigUint {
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
        let cropped = tree::crop(&mut self.store, cells, &Rect { x, y, width, height })?;
        tree::trim(&mut self.store, cropped)
    }
}
