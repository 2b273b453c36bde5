//! Skipping generations on a bounded grid, where the edges keep slices short.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

use super::Pin;
use super::leap::{Abandoned, Advance};
use super::scheduler::Slicer;
use super::sweeps::Reached;
use crate::rule::Grid;
use crate::store::CapacityError;
use crate::tree::{self, Operation, Planes};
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
    /// The planes of the states that are stepped.
    planes: Vec<Pin>,
    generation: BigUint,
    /// The bounding box and the population, if the pattern could come back elsewhere.
    outline: Option<(Rect, BigUint)>,
}

/// A slice this short makes it worth looking for a quiet rim.
const CRAWL: u64 = 16;

fn trees(pins: &[Pin]) -> Planes {
    Planes::of(pins.iter().map(Pin::tree))
}

impl Landmark {
    fn of(advance: &Advance, grid: Grid) -> Landmark {
        let bounds = grid
            .free_axes()
            .contains(&true)
            .then(|| tree::bounding_box(&advance.core.store, advance.root()))
            .flatten();
        Landmark {
            planes: advance.run.state.pins().take(advance.run.layout.states).cloned().collect(),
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
            let stepped = advance.after_laps(self.grid, (&period, &offset), &laps)?;
            return Ok(Some((laps * period, advance.accept(stepped)?)));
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
        let landmark = trees(&self.landmark.planes).resized(advance.run.layout.states);
        if advance.states() == landmark {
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
        let state = &advance.run.state;
        advance.core.with_room(landmark, |store, it| it.offset_to(store, &state.planes(it.len())))
    }
}

impl Advance<'_> {
    /// The stepped planes after some laps, each of which moves the pattern by `offset`. A sweep is that of
    /// one lap, merged with moved copies of itself, whose number doubles each time.
    fn after_laps(
        &mut self,
        grid: Grid,
        (period, offset): (&BigUint, &[BigInt; 2]),
        laps: &BigUint,
    ) -> Result<Planes, Abandoned> {
        let states = self.run.layout.states;
        // A lap in place adds nothing to the sweeps, which have just been through one.
        if offset.iter().all(Zero::is_zero) {
            return Ok(self.stepped());
        }
        let moved = |store: &mut _, tree, laps: &BigUint| {
            let offset = offset.each_ref().map(|moved| moved * BigInt::from(laps.clone()));
            tree::moved_on(store, tree, grid, Orientation::Identity, &offset)
        };
        let mut sweeps = Vec::new();
        if self.run.layout.sweeps > 0 {
            let lap = self.leaps_on(grid, period)?;
            let (lap, mut done) = (
                self.core.commit_planes(Planes::of(lap[states..].iter().copied()))?,
                BigUint::one(),
            );
            sweeps = lap.clone();
            for bit in (0..laps.bits() - 1).rev() {
                let one_more = laps.bit(bit).then(|| (lap.clone(), BigUint::one()));
                for (part, count) in [(sweeps.clone(), done.clone())].into_iter().chain(one_more) {
                    let both = self.core.with_room(trees(&sweeps), |store, mut both| {
                        let ways = [Operation::UNION, Operation::INTERSECTION];
                        for ((sweep, part), how) in both.iter_mut().zip(&part).zip(ways) {
                            let part = moved(store, part.tree(), &done)?;
                            *sweep = tree::combine(store, how, [*sweep, part])?;
                        }
                        Ok(both)
                    })?;
                    (sweeps, done) = (self.core.commit_planes(both)?, done + count);
                }
                self.report(false);
                self.check_cancelled()?;
            }
        }
        let now = self.states();
        let later =
            self.core.with_room(now, |store, it| it.try_map(|it| moved(store, it, laps)))?;
        Ok(Planes::of(later.iter().copied().chain(sweeps.iter().map(Pin::tree))))
    }

    /// The stepped planes after any number of generations on a grid.
    fn leaps_on(&mut self, grid: Grid, generations: &BigUint) -> Result<Planes, Abandoned> {
        let (mut planes, mut odd, mut remaining) =
            (self.stepped(), self.is_odd(), generations.clone());
        while !remaining.is_zero() {
            self.check_cancelled()?;
            let amount =
                if odd { BigUint::one() } else { self.longest_leap(&planes, grid, &remaining) };
            let later = self.leap_on(grid, planes, &amount, odd, u64::MAX)?;
            planes = trees(&self.core.commit_planes(later)?);
            odd ^= self.rule.alternates() && amount.bit(0);
            remaining -= amount;
        }
        Ok(planes)
    }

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
            let whole = self.stepped();
            let inner = self.core.confine(whole, &grid.inset(width as i64))?;
            let Some(gap) = self.gap(&inner, grid) else { break };
            if gap < 4 * width {
                continue;
            }
            let inner = self.core.commit_planes(inner)?;
            let rim = self.combined(Operation::DIFFERENCE, self.stepped(), &inner)?;
            let rim = self.core.commit_planes(rim)?;
            let Some((period, rim)) = self.period_alone(&rim, grid, longest_period)? else {
                continue;
            };
            // In one period the rim cannot spread further than that, and two cells that are
            // three apart have no neighbour in common.
            let clear = gap.saturating_sub(width + period + 2).min(remaining);
            if clear < CRAWL * period {
                continue;
            }
            let generations = period << (clear / period).ilog2();
            // The two never share a cell, so each has its own sweeps.
            let inner = self.leap(trees(&inner), &generations.into(), false, work_limit)?;
            let both = self.combined(Operation::UNION, inner, &rim)?;
            return Ok(Some((generations, self.accept(both)?)));
        }
        Ok(None)
    }

    fn combined(
        &mut self,
        how: Operation,
        ours: Planes,
        theirs: &[Pin],
    ) -> Result<Planes, CapacityError> {
        self.core.with_room(ours, |store, mut planes| {
            for (ours, theirs) in planes.iter_mut().zip(theirs) {
                *ours = tree::combine(store, how, [*ours, theirs.tree()])?;
            }
            Ok(planes)
        })
    }

    /// After how many generations, up to `most`, the states of some stepped planes at an even generation are
    /// back. It also returns the planes then.
    fn period_alone(
        &mut self,
        start: &[Pin],
        grid: Grid,
        most: u64,
    ) -> Result<Option<(u64, Vec<Pin>)>, Abandoned> {
        let (mut pins, mut odd, states) = (start.to_vec(), false, self.run.layout.states);
        for period in 1..=most {
            let later = self.leap_on(grid, trees(&pins), &1u8.into(), odd, u64::MAX)?;
            pins = self.core.commit_planes(later)?;
            odd ^= self.rule.alternates();
            if trees(&pins[..states]) == trees(&start[..states]) && !odd {
                return Ok(Some((period, pins)));
            }
        }
        Ok(None)
    }
}
