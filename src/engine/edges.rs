//! Bounded grids. Nodes do not know where they are, so edges are dealt with at the root.
//!
//! Cells that are far from every edge leap as on an unbounded grid. Where edges are joined, the
//! grid is first given a margin of copies of itself, as wide as the leap is long.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::leap::{Abandoned, Advance};
use super::{Core, Pin};
use crate::Rule;
use crate::rule::{Area, Grid};
use crate::store::CapacityError;
use crate::tree::{self, Planes};

/// A leap through joined edges covers this part of the shorter side. A longer one would spend
/// most of its work on the margin.
const MARGIN_DIVISOR: u32 = 8;
const NARROWEST_MARGIN: u32 = 8;

impl Advance<'_> {
    /// The longest slice to take, up to `remaining`, with a margin of copies if the edges are
    /// joined. It is a power of two where possible, so that results are reused.
    pub(super) fn longest_slice(&self, grid: Grid, remaining: &BigUint) -> BigUint {
        self.longest_leap(&self.states(), grid, remaining)
    }

    /// The same from other cells than the pattern's.
    pub(super) fn longest_leap(&self, cells: &Planes, grid: Grid, remaining: &BigUint) -> BigUint {
        let Some(gap) = (!remaining.is_one()).then(|| self.gap(cells, grid)).flatten() else {
            return remaining.clone();
        };
        let longest = if grid.is_plane() {
            gap + 1
        } else if grid.copies_keep_step(self.rule) {
            let shorter = [grid.width, grid.height].into_iter().filter(|&side| side > 0).min();
            gap.max((shorter.unwrap_or(0) / MARGIN_DIVISOR).max(NARROWEST_MARGIN).into())
        } else {
            gap.max(1)
        };
        BigUint::from(1u64 << longest.ilog2()).min(remaining.clone())
    }

    /// How many empty lines lie between the cells in any state but 0, if there are any, and the nearest edge.
    pub(super) fn gap(&self, planes: &Planes, grid: Grid) -> Option<u64> {
        let states = planes[..self.run.layout.states].iter();
        let gaps =
            states.filter_map(|&it| tree::bounding_box(&self.core.store, it)).flat_map(|cells| {
                let extents = [(cells.x.clone(), cells.right()), (cells.y.clone(), cells.bottom())];
                grid.ranges().into_iter().zip(extents).filter_map(|(range, (first, last))| {
                    range.map(|range| (first - range.start()).min(range.end() - last))
                })
            });
        gaps.min()?.to_u64()
    }

    /// A leap on the rule's grid, if it has one.
    pub(super) fn leap_in_rule(
        &mut self,
        cells: Planes,
        generations: &BigUint,
        odd: bool,
        work_limit: u64,
    ) -> Result<Planes, Abandoned> {
        match self.rule.grid() {
            Some(grid) => self.leap_on(grid, cells, generations, odd, work_limit),
            None => self.leap(cells, generations, odd, work_limit),
        }
    }

    /// What cells on the grid become, after no more than [`Advance::longest_slice`] allows.
    pub(super) fn leap_on(
        &mut self,
        grid: Grid,
        mut cells: Planes,
        generations: &BigUint,
        odd: bool,
        work_limit: u64,
    ) -> Result<Planes, Abandoned> {
        if !grid.is_plane()
            && let (Some(gap), Some(margin)) = (self.gap(&cells, grid), generations.to_u32())
            && gap < margin.into()
        {
            let area = grid.inset(-i64::from(margin));
            cells = self.core.with_room(cells, |store, cells| {
                cells.try_map(|it| tree::tiled(store, it, grid, &area))
            })?;
        }
        let cells = self.leap(cells, generations, odd, work_limit)?;
        Ok(self.core.confine(cells, &grid.ranges())?)
    }
}

/// How many cells were left out for lying off a grid.
#[derive(Default)]
pub(crate) struct OffGrid {
    /// Those of plane 0, and those that are only in other planes.
    pub counted: BigUint,
    pub others: BigUint,
}

impl Core {
    /// Commits the cells that lie on a rule's grid, and counts those that do not.
    pub fn commit_on_grid(
        &mut self,
        planes: Planes,
        rule: &Rule,
    ) -> Result<(Vec<Pin>, OffGrid), CapacityError> {
        let Some(grid) = rule.grid() else {
            return Ok((self.commit_planes(planes)?, OffGrid::default()));
        };
        let (kept, off_grid) = self.with_room(planes, |store, planes| {
            let kept = planes.try_map(|it| tree::within(store, it, &grid.ranges()))?;
            let occupied = [planes.occupied(store)?, kept.occupied(store)?];
            store.check_room_for_queries()?;
            let [counted, all] =
                [[planes[0], kept[0]], occupied].map(|[before, after]| match before == after {
                    true => BigUint::ZERO,
                    false => tree::population(store, before) - tree::population(store, after),
                });
            Ok((kept, OffGrid { others: all - &counted, counted }))
        })?;
        Ok((self.commit_planes(kept)?, off_grid))
    }

    /// The part of some planes that lies in an area.
    pub(super) fn confine(&mut self, planes: Planes, area: &Area) -> Result<Planes, CapacityError> {
        self.with_room(planes, |store, planes| planes.try_map(|it| tree::within(store, it, area)))
    }
}
