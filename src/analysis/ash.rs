//! Proving that a pattern has become periodic ash and spaceships that never meet.
//!
//! The cells of a window of generations are laid over each other and split into clusters, with at
//! least two empty lines between any two, so that none affects another in that time. Each must
//! then come back, on its own, within the window. What is left to check is that those which move
//! differently never again come near each other.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use ahash::{AHashMap, AHashSet};
use num_bigint::BigUint;
use num_integer::Integer;

use super::listing::{LONGEST_PERIOD, listed};
use super::orbit::{self, Cell, Orbit, minus, plus};
use super::piece::{Piece, REACH};
use super::timeline::Timeline;
use super::{Analysis, CensusEntry, Kind, census};
use crate::rule::{Grid, RuleTable};
use crate::{Error, Pattern};

/// A pattern as periodic pieces. Their times count from `start`.
pub(super) struct Ash {
    pub pieces: Vec<Piece>,
    pub start: u64,
    pub window: u64,
    tables: [RuleTable; 2],
}

/// The objects of a pattern that has this period as a whole, if they can be told apart.
pub(super) fn census_of_cycle(
    timeline: &mut Timeline,
    period: u64,
) -> Result<Option<Vec<CensusEntry>>, Error> {
    let ash = Ash::find(timeline, period, |ash, timeline| ash.stays_apart(timeline, period))?;
    Ok(ash.map(|ash| ash.census(&timeline.pattern)))
}

impl Ash {
    /// Tries longer and longer windows from the next even generation, where it leaves the timeline,
    /// until one gives pieces that `will_do`.
    pub fn find(
        timeline: &mut Timeline,
        longest: u64,
        will_do: impl Fn(&Ash, &mut Timeline) -> Result<bool, Error>,
    ) -> Result<Option<Ash>, Error> {
        if timeline.pattern.is_odd() && longest > 0 {
            timeline.advance(1)?;
        }
        let (longest, mut window) = (longest.min(LONGEST_PERIOD), 0);
        while window < longest {
            window = (8 * window).max(4).min(longest);
            let Some(cells) = listed(&timeline.pattern) else { break };
            let trail = timeline.excursion(|timeline| {
                let mut trail = timeline.pattern.clone();
                for _ in 0..window {
                    timeline.advance(1)?;
                    trail = trail.try_union(&timeline.pattern)?;
                }
                Ok(listed(&trail))
            })?;
            let Some(trail) = trail else { break };
            let rule = timeline.pattern.rule();
            let mut ash = Ash {
                pieces: Vec::new(),
                start: timeline.now(),
                window,
                tables: rule.table().phases(),
            };
            if ash.split(&cells, &trail, rule.grid()).is_some() && will_do(&ash, timeline)? {
                return Ok(Some(ash));
            }
        }
        Ok(None)
    }

    /// Makes a piece of the cells in each cluster of the trail, unless one is not periodic.
    fn split(&mut self, cells: &[Cell], trail: &[Cell], grid: Option<Grid>) -> Option<()> {
        let on_grid = |cell| grid.map_or(cell, |grid| grid.wrapped(cell));
        let alive: AHashSet<Cell> = cells.iter().copied().collect();
        let mut unvisited: AHashSet<Cell> = trail.iter().copied().collect();
        let mut orbits = AHashMap::new();
        for &seed in cells {
            let mut cluster = Vec::from_iter(unvisited.take(&seed));
            let mut done = 0;
            while let Some(&cell) = cluster.get(done) {
                let near = (-REACH..=REACH)
                    .flat_map(|x| (-REACH..=REACH).map(move |y| plus(cell, [x, y])));
                cluster.extend(near.filter(|&near| unvisited.remove(&on_grid(near))));
                done += 1;
            }
            // On a bounded grid a piece counts only if it would do the same on an unbounded one.
            grid.is_none_or(|grid| grid.leaves_alone(&cluster)).then_some(())?;
            cluster.retain(|&cell| alive.contains(&on_grid(cell)));
            cluster.sort_unstable();
            let Some(&place) = cluster.first() else { continue };
            cluster.iter_mut().for_each(|cell| *cell = minus(*cell, place));
            if !orbits.contains_key(&cluster) {
                let orbit = Orbit::of(cluster.clone(), &self.tables, self.window)?;
                orbits.insert(cluster.clone(), (orbit.extent(), Rc::new(orbit)));
            }
            let (extent, orbit) = orbits[&cluster].clone();
            let piece = Piece { orbit, place, extent };
            let stays_on = |grid: Grid| {
                (0..piece.orbit.period())
                    .flat_map(|time| piece.at(time))
                    .map(on_grid)
                    .all(|[x, y]| grid.contains(x, y))
            };
            grid.is_none_or(stays_on).then_some(())?;
            self.pieces.push(piece);
        }
        self.pieces.sort_by_key(Piece::motion);
        Some(())
    }

    /// Each moving piece, and the earlier ones that it could meet. Those of its own motion keep
    /// their distance, so a fleet costs no more than its size.
    pub fn pairs_to_check(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let movers = self.pieces.iter().enumerate().filter(|(_, piece)| piece.orbit.moves());
        movers.map(|(at, mover)| {
            (at, 0..self.pieces.partition_point(|it| it.motion() < mover.motion()))
        })
    }

    /// The period of all the pieces together, if they move alike.
    pub fn common_period(&self) -> Option<BigUint> {
        let orbits = || self.pieces.iter().map(|piece| &piece.orbit);
        (orbits().all(|it| it.keeps_pace_with(&self.pieces[0].orbit)))
            .then(|| orbits().fold(1u8.into(), |all, it| BigUint::from(it.phases.len()).lcm(&all)))
    }

    /// Whether the pieces leave each other alone for a whole period of the pattern. A glider
    /// between two reflectors is a piece for a while, but they need each other.
    fn stays_apart(&self, timeline: &mut Timeline, period: u64) -> Result<bool, Error> {
        if let Some(common) = self.common_period() {
            return Ok(!self.pieces[0].orbit.moves() || common <= self.window.into());
        }
        let grid = timeline.pattern.rule().grid();
        let Some(grid) = grid.filter(|_| period <= LONGEST_PERIOD) else { return Ok(false) };
        timeline.excursion(|timeline| {
            for time in 1..=period as i64 {
                timeline.advance(1)?;
                let cells = self.pieces.iter().flat_map(|piece| piece.at(time));
                let mut expected: Vec<_> = cells.map(|cell| grid.wrapped(cell)).collect();
                expected.sort_unstable();
                if listed(&timeline.pattern) != Some(expected) {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    fn census(&self, pattern: &Pattern) -> Vec<CensusEntry> {
        census::count(self.pieces.iter().map(|piece| &piece.orbit), pattern.rule().table())
    }

    /// The sorted cells of some pieces.
    fn cells_at(&self, pieces: impl IntoIterator<Item = usize>, time: i64) -> Vec<Cell> {
        let mut cells: Vec<_> =
            pieces.into_iter().flat_map(|at| self.pieces[at].at(time)).collect();
        cells.sort_unstable();
        cells
    }

    /// The lifespan is where the pieces, run backwards, stop matching the pattern's real past.
    pub fn stabilization(
        &self,
        timeline: &mut Timeline,
        meetings: &[(RangeInclusive<i64>, [usize; 2])],
    ) -> Result<Analysis, Error> {
        let earliest =
            self.last_clash(meetings).map_or(0, |time| self.start - (time + 1).unsigned_abs());
        timeline.go_to_first(earliest, |timeline| {
            let expected =
                self.cells_at(0..self.pieces.len(), timeline.now() as i64 - self.start as i64);
            let could_match = timeline.pattern.population() == expected.len().into();
            Ok(could_match && listed(&timeline.pattern).is_some_and(|cells| cells == expected))
        })?;
        Ok(Analysis {
            lifespan: Some(timeline.now().into()),
            final_population: Some(timeline.pattern.population()),
            census: Some(self.census(&timeline.pattern)),
            ..Analysis::of(Kind::Stabilizes)
        })
    }

    /// The last time at which the pieces, run backwards, would disturb each other. A match before
    /// then would not last.
    fn last_clash(&self, meetings: &[(RangeInclusive<i64>, [usize; 2])]) -> Option<i64> {
        let mut near = BTreeMap::<i64, Vec<usize>>::new();
        for (times, pair) in meetings {
            let times = (*times.start()).max(-(self.start as i64))..=*times.end();
            times.for_each(|time| near.entry(time).or_default().extend(pair));
        }
        near.into_iter().rev().find_map(|(time, mut pieces)| {
            pieces.sort_unstable();
            pieces.dedup();
            let [now, next] =
                [time, time + 1].map(|time| self.cells_at(pieces.iter().copied(), time));
            (orbit::step(&now, &self.tables[time.rem_euclid(2) as usize]) != next).then_some(time)
        })
    }
}
