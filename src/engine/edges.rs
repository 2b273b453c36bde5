//! Bounded grids. Nodes do not know where they are, so edges are dealt with at the root.
//!
//! Cells that are far from every edge leap as on an unbounded grid. Where edges are joined, the
//! grid is first given a margin of copies of itself, as wide as the leap is long.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::leap::{Abandoned, Advance};
use super::{Core, Pin};
use crate::rule::{Area, Grid};
use crate::store::{CapacityError, Tree};
use crate::{Rule, tree};

/// A leap through joined edges covers this part of the shorter side. A longer one would spend
/// most of its work on the margin.
const MARGIN_DIVISOR: u32 = 8;
const NARROWEST_MARGIN: u32 = 8;

impl Advance<'_> {
    /// The longest slice to take, up to `remaining`, with a margin of copies if the edges are
    /// joined. It is a power of two where possible, so that results are reused.
    pub(super) fn longest_slice(&self, grid: Grid, remaining: &BigUint) -> BigUint {
        self.longest_leap(self.root(), grid, remaining)
    }

    /// The same from other cells than the pattern's.
    pub(super) fn longest_leap(&self, cells: Tree, grid: Grid, remaining: &BigUint) -> BigUint {
        let Some(gap) = (!remaining.is_one()).then(|| self.gap(cells, grid)).flatten() else {
            return remaining.clone();
        };
        let longest = if grid.is_plane() {
            gap + 1
        } else if grid.copies_keep_step(self.rule.table()) {
            let shorter = [grid.width, grid.height].into_iter().filter(|&side| side > 0).min();
            gap.max((shorter.unwrap_or(0) / MARGIN_DIVISOR).max(NARROWEST_MARGIN).into())
        } else {
            gap.max(1)
        };
        BigUint::from(1u64 << longest.ilog2()).min(remaining.clone())
    }

    /// How many empty lines lie between a tree's cells, if it has any, and the nearest edge.
    pub(super) fn gap(&self, cells: Tree, grid: Grid) -> Option<u64> {
        let cells = tree::bounding_box(&self.core.store, cells)?;
        let extents = [(cells.x.clone(), cells.right()), (cells.y.clone(), cells.bottom())];
        let gaps = grid.ranges().into_iter().zip(extents).filter_map(|(range, (first, last))| {
            range.map(|range| (first - range.start()).min(range.end() - last))
        });
        gaps.min()?.to_u64()
    }

    /// A leap on the rule's grid, if it has one.
    pub(super) fn leap_in_rule(
        &mut self,
        cells: Tree,
        generations: &BigUint,
        odd: bool,
        work_limit: u64,
    ) -> Result<Tree, Abandoned> {
        match self.rule.grid() {
            Some(grid) => self.leap_on(grid, cells, generations, odd, work_limit),
            None => self.leap(cells, generations, odd, work_limit),
        }
    }

    /// What cells on the grid become, after no more than [`Advance::longest_slice`] allows.
    pub(super) fn leap_on(
        &mut self,
        grid: Grid,
        mut cells: Tree,
        generations: &BigUint,
        odd: bool,
        work_limit: u64,
    ) -> Result<Tree, Abandoned> {
        if !grid.is_plane()
            && let (Some(gap), Some(margin)) = (self.gap(cells, grid), generations.to_u32())
            && gap < margin.into()
        {
            let area = grid.inset(-i64::from(margin));
            cells = self
                .core
                .with_room([cells], |store, [cells]| tree::tiled(store, cells, grid, &area))?;
        }
        let cells = self.leap(cells, generations, odd, work_limit)?;
        Ok(self.core.confine(cells, &grid.ranges())?)
    }
}

impl Core {
    /// Commits the cells that lie on a rule's grid, and counts those that do not.
    pub fn commit_on_grid(
        &mut self,
        cells: Tree,
        rule: &Rule,
    ) -> Result<(Pin, BigUint), CapacityError> {
        let all = self.commit(cells)?;
        let Some(grid) = rule.grid() else { return Ok((all, BigUint::ZERO)) };
        let (cells, population) = (all.tree(), tree::population(&self.store, all.tree()));
        drop(all);
        let kept = self.confine(cells, &grid.ranges()).and_then(|cells| self.commit(cells))?;
        let off_grid = population - tree::population(&self.store, kept.tree());
        Ok((kept, off_grid))
    }

    /// The part of a tree that lies in an area.
    pub(super) fn confine(&mut self, cells: Tree, area: &Area) -> Result<Tree, CapacityError> {
        self.with_room([cells], |store, [cells]| tree::within(store, cells, area))
    }
}
