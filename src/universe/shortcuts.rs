//! Skipping generations on a bounded grid, where the edges keep slices short.

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::Universe;
use super::advance::Stop;
use super::edges::{inset, moved_on};
use super::pace;
use super::snapshot::Pin;
use crate::Rect;
use crate::engine::{Full, Tree};
use crate::rule::Grid;
use crate::tree::{self, Operation};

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
    fn of(universe: &Universe, grid: Grid) -> Landmark {
        let bounds = grid.free_axes().contains(&true).then(|| universe.bounding_box()).flatten();
        Landmark {
            cells: universe.registry.pin(universe.root),
            generation: universe.generation(),
            outline: bounds.map(|bounds| (bounds, universe.population())),
        }
    }
}

impl Shortcuts {
    pub fn new(universe: &Universe, grid: Grid) -> Shortcuts {
        Shortcuts {
            grid,
            landmark: Landmark::of(universe, grid),
            slices: 0,
            crawled: 0,
            next_try: CRAWL,
            leapt: false,
        }
    }

    /// Call after each slice. Finds how many of the remaining generations can be skipped, if any,
    /// and the cells after them.
    pub fn find(
        &mut self,
        universe: &mut Universe,
        slice: &BigUint,
        remaining: &BigUint,
    ) -> Result<Option<(BigUint, Tree)>, Stop> {
        let period = &universe.generation - &self.landmark.generation;
        let in_phase = !(universe.rule.alternates() && period.bit(0));
        if in_phase
            && period <= *remaining
            && let Some(offset) = self.repeat(universe)?
        {
            let laps = remaining / &period;
            let offset = offset.map(|moved| moved * BigInt::from(laps.clone()));
            let moved = universe.with_room([universe.root], |store, [cells]| {
                moved_on(store, cells, self.grid, &offset)
            })?;
            return Ok(Some((laps * period, moved)));
        }
        self.slices += 1;
        if self.slices.is_power_of_two() {
            self.landmark = Landmark::of(universe, self.grid);
        }
        let crawls = self.grid.is_plane() && *slice <= CRAWL.into();
        self.crawled = if crawls { self.crawled + 1 } else { 0 };
        if self.crawled < self.next_try || universe.is_odd() {
            return Ok(None);
        }
        let due = self.next_try;
        (self.crawled, self.next_try) = if self.leapt { (0, CRAWL) } else { (due, 2 * due) };
        self.leapt = false;
        let remaining = remaining.to_u64().unwrap_or(u64::MAX);
        let skipped = universe.past_quiet_rim(self.grid, due / 4, remaining)?;
        if skipped.is_some() {
            (self.crawled, self.next_try, self.leapt) = (due, due, true);
        }
        Ok(skipped.map(|(generations, cells)| (generations.into(), cells)))
    }

    /// How far the landmark's cells have moved, if they are back.
    fn repeat(&self, universe: &mut Universe) -> Result<Option<[BigInt; 2]>, Full> {
        if universe.root == self.landmark.cells.tree() {
            return Ok(Some(Default::default()));
        }
        let Some((before, population)) = &self.landmark.outline else { return Ok(None) };
        let Some(now) = universe.bounding_box() else { return Ok(None) };
        let offset = [&now.x - &before.x, &now.y - &before.y];
        let moved = offset.each_ref().map(|moved| !moved.is_zero());
        let could_be = moved.contains(&true)
            && moved.into_iter().zip(self.grid.free_axes()).all(|(moved, free)| free || !moved)
            && (&now.width, &now.height) == (&before.width, &before.height)
            && universe.population() == *population;
        if !could_be {
            return Ok(None);
        }
        let expected = universe.with_room([self.landmark.cells.tree()], |store, [cells]| {
            tree::translate(store, cells, &offset).and_then(|cells| tree::trim(store, cells))
        })?;
        Ok((expected == universe.root).then_some(offset))
    }
}

impl Universe {
    /// On a plane, ash at the edge need not hold back the cells that are far from it. This tries
    /// rims of several widths, each for `patience` generations. If one repeats by itself, the
    /// rest leaps by as many of its periods as keep the two apart.
    fn past_quiet_rim(
        &mut self,
        grid: Grid,
        patience: u64,
        remaining: u64,
    ) -> Result<Option<(u64, Tree)>, Stop> {
        let work_limit = self.stepper.work + pace::LONG;
        for width in (4..28).step_by(2).map(|log| 1u64 << log) {
            let inner = self.confine(self.root, &inset(grid, width as i64))?;
            let Some(gap) = self.gap(inner, grid) else { break };
            if gap < 4 * width {
                continue;
            }
            let inner = self.registry.pin(inner);
            let rim = self.with_room([self.root, inner.tree()], |store, trees| {
                tree::combine(store, Operation::DIFFERENCE, trees)
                    .and_then(|rim| tree::trim(store, rim))
            })?;
            let rim = self.registry.pin(rim);
            let Some(period) = self.period_alone(&rim, grid, patience)? else { continue };
            // In one period the rim cannot spread further than that, and two cells that are
            // three apart have no neighbour in common.
            let clear = gap.saturating_sub(width + period + 2).min(remaining);
            if clear < CRAWL * period {
                continue;
            }
            let generations = period << (clear / period).ilog2();
            let inner = self.leap(inner.tree(), &generations.into(), false, work_limit)?;
            let cells = self.with_room([rim.tree(), inner], |store, trees| {
                tree::combine(store, Operation::UNION, trees)
            })?;
            return Ok(Some((generations, cells)));
        }
        Ok(None)
    }

    /// After how many generations, up to `most`, cells at an even generation are back.
    fn period_alone(&mut self, start: &Pin, grid: Grid, most: u64) -> Result<Option<u64>, Stop> {
        let (mut cells, mut odd) = (start.tree(), false);
        for period in 1..=most {
            cells = self.leap_on(grid, cells, &1u8.into(), odd, u64::MAX)?;
            cells = self.settle(cells)?;
            odd ^= self.rule.alternates();
            if cells == start.tree() && !odd {
                return Ok(Some(period));
            }
        }
        Ok(None)
    }
}
