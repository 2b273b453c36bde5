//! Skipping generations on a bounded grid, where the edges keep slices short.

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::Pin;
use super::layers::Reached;
use super::leap::{Abandoned, Advance};
use super::scheduler::Slicer;
use crate::rule::Grid;
use crate::store::CapacityError;
use crate::tree::{self, Operation};
use crate::{Orientation, Rect};

/// Brent's cycle detection: compares each root with a landmark that moves up at doubling intervals.
pub(super) struct Shortcuts {
    grid: Grid,
    landmark: Landmark,
    slices: u64,
    /// How many slices in a row have been short, on a plane.
    crawled: u64,
    /// How many it takes to look for a quiet rim. It doubles with each failure.
    next_try: u64,
    /// Whether the last look led to a leap. The next then comes at once, as cells that approach
    /// an edge need many leaps, and the doubling starts afresh when it fails.
    leapt: bool,
}

struct Landmark {
    cells: Pin,
    generation: BigUint,
    /// The bounding box and the population, if the pattern could come back elsewhere.
    outline: Option<(Rect, BigUint)>,
}

/// A slice this short makes it worth looking for a quiet rim.
const CRAWL: u64 = 16;

impl Landmark {
    fn of(advance: &Advance, grid: Grid) -> Landmark {
        let bounds = grid
            .free_axes()
            .contains(&true)
            .then(|| tree::bounding_box(&advance.core.store, advance.root()))
            .flatten();
        Landmark {
            cells: advance.run.state.cells.clone(),
            generation: BigUint::clone(&advance.run.state.generation),
            outline: bounds.map(|bounds| (bounds, advance.core.population(advance.root()))),
        }
    }
}

impl Shortcuts {
    pub fn new(advance: &Advance, grid: Grid) -> Shortcuts {
        Shortcuts {
            grid,
            landmark: Landmark::of(advance, grid),
            slices: 0,
            crawled: 0,
            next_try: CRAWL,
            leapt: false,
        }
    }

    /// Call after each slice. Finds how many of the remaining generations can be skipped, if any,
    /// and the pattern after them.
    pub fn find(
        &mut self,
        advance: &mut Advance,
        slice: &BigUint,
        remaining: &BigUint,
    ) -> Result<Option<(BigUint, Reached)>, Abandoned> {
        let period = &*advance.run.state.generation - &self.landmark.generation;
        let in_phase = !(advance.rule.alternates() && period.bit(0));
        if in_phase
            && period <= *remaining
            && let Some(offset) = self.repeat(advance)?
        {
            let laps = remaining / &period;
            // A lap in place adds nothing to the layers, which have just been through one.
            let layers = if offset.iter().all(Zero::is_zero) {
                advance.run.state.layers.clone()
            } else {
                advance.layers_after(|advance, lived| {
                    advance.sweep_laps(self.grid, lived, (&period, &offset), &laps)
                })?
            };
            let offset = offset.map(|moved| moved * BigInt::from(laps.clone()));
            let moved =
                advance.core.with_room([advance.run.state.cells.tree()], |store, [cells]| {
                    tree::moved_on(store, cells, self.grid, Orientation::Identity, &offset)
                })?;
            let cells = advance.core.commit(moved)?;
            return Ok(Some((laps * period, Reached { cells, layers })));
        }
        self.slices += 1;
        if self.slices.is_power_of_two() {
            self.landmark = Landmark::of(advance, self.grid);
        }
        let crawls = self.grid.is_plane() && *slice <= CRAWL.into();
        self.crawled = if crawls { self.crawled + 1 } else { 0 };
        if self.crawled < self.next_try || advance.is_odd() {
            return Ok(None);
        }
        let due = self.next_try;
        (self.crawled, self.next_try) = if self.leapt { (0, CRAWL) } else { (due, 2 * due) };
        self.leapt = false;
        let remaining = remaining.to_u64().unwrap_or(u64::MAX);
        let skipped = advance.past_quiet_rim(self.grid, due / 4, remaining)?;
        if skipped.is_some() {
            (self.crawled, self.next_try, self.leapt) = (due, due, true);
        }
        Ok(skipped.map(|(generations, reached)| (generations.into(), reached)))
    }

    /// How far the landmark's cells have moved, if they are back.
    fn repeat(&self, advance: &mut Advance) -> Result<Option<[BigInt; 2]>, CapacityError> {
        if advance.root() == self.landmark.cells.tree() {
            return Ok(Some(Default::default()));
        }
        let Some((before, population)) = &self.landmark.outline else { return Ok(None) };
        let Some(now) = tree::bounding_box(&advance.core.store, advance.root()) else {
            return Ok(None);
        };
        let offset = [&now.x - &before.x, &now.y - &before.y];
        let moved = offset.each_ref().map(|moved| !moved.is_zero());
        let could_be = moved.contains(&true)
            && moved.into_iter().zip(self.grid.free_axes()).all(|(moved, free)| free || !moved)
            && (&now.width, &now.height) == (&before.width, &before.height)
            && advance.core.population(advance.root()) == *population;
        if !could_be {
            return Ok(None);
        }
        advance
            .core
            .with_room([self.landmark.cells.tree(), advance.run.state.cells.tree()], tree::offset)
    }
}

impl Advance<'_> {
    /// On a plane, ash at the edge need not hold back the cells that are far from it. This tries
    /// rims of several widths, each for `longest_period` generations. If one repeats by itself, the
    /// rest leaps by as many of its periods as keep the two apart.
    fn past_quiet_rim(
        &mut self,
        grid: Grid,
        longest_period: u64,
        remaining: u64,
    ) -> Result<Option<(u64, Reached)>, Abandoned> {
        let work_limit =
            self.core.stepper.context.work + Slicer::LONG * self.core.options.tuning.slice_work;
        for width in (4..28).step_by(2).map(|log| 1u64 << log) {
            let inner =
                self.core.confine(self.run.state.cells.tree(), &grid.inset(width as i64))?;
            let Some(gap) = self.gap(inner, grid) else { break };
            if gap < 4 * width {
                continue;
            }
            let inner = self.core.pin(inner);
            let rim = self.core.with_room(
                [self.run.state.cells.tree(), inner.tree()],
                |store, trees| {
                    tree::combine(store, Operation::DIFFERENCE, trees)
                        .and_then(|rim| tree::trim(store, rim))
                },
            )?;
            let rim = self.core.pin(rim);
            let Some(period) = self.period_alone(&rim, grid, longest_period)? else { continue };
            // In one period the rim cannot spread further than that, and two cells that are
            // three apart have no neighbour in common.
            let clear = gap.saturating_sub(width + period + 2).min(remaining);
            if clear < CRAWL * period {
                continue;
            }
            let generations = period << (clear / period).ilog2();
            // The two never share a cell, so each has its own sweep.
            let layers = self.layers_after(|advance, lived| {
                let rim = advance.sweep_on(grid, lived, &rim, &period.into())?;
                let inner = advance.sweep(lived, &inner, &generations.into(), false, work_limit)?;
                advance.combine(Operation::UNION, [&rim, &inner])
            })?;
            let inner = self.leap(inner.tree(), &generations.into(), false, work_limit)?;
            let cells = self.core.with_room([rim.tree(), inner], |store, trees| {
                tree::combine(store, Operation::UNION, trees)
            })?;
            return Ok(Some((generations, Reached { cells: self.core.commit(cells)?, layers })));
        }
        Ok(None)
    }

    /// After how many generations, up to `most`, cells at an even generation are back.
    fn period_alone(
        &mut self,
        start: &Pin,
        grid: Grid,
        most: u64,
    ) -> Result<Option<u64>, Abandoned> {
        let (mut cells, mut odd) = (start.tree(), false);
        for period in 1..=most {
            cells = self.leap_on(grid, cells, &1u8.into(), odd, u64::MAX)?;
            cells = self.core.commit(cells)?.tree();
            odd ^= self.rule.alternates();
            if cells == start.tree() && !odd {
                return Ok(Some(period));
            }
        }
        Ok(None)
    }
}
