//! Proving that a pattern has become periodic ash and spaceships that never meet.
//!
//! The cells of a window of generations are laid over each other and split into clusters, with at
//! least two empty lines between any two, so that none affects another in that time. Each must
//! then come back, on its own, within the window. What is left to check is that those which move
//! differently never again come near each other.

use std::rc::Rc;

use ahash::AHashMap;
use num_bigint::BigUint;
use num_integer::Integer;

use super::bitmap::Bitmap;
use super::listing::{CELLS_BETWEEN_CHECKS, LONGEST_PERIOD, consists_of, listable, listed_in};
use super::meeting::Meetings;
use super::orbit::{self, Cell, Orbit, minus};
use super::piece::{Piece, REACH};
use super::timeline::Timeline;
use super::{Analysis, CensusEntry, Kind, census};
use crate::pattern::{MAP_FACTOR, Reservation, if_it_fits};
use crate::rule::{Grid, RuleTable};
use crate::{Error, Pattern};

/// The orbit and extent of each shape of cluster.
type Shapes = AHashMap<Vec<Cell>, ([[i64; 2]; 2], Rc<Orbit>)>;

/// A pattern as periodic pieces. Their times count from `start`.
pub(super) struct Ash {
    pub pieces: Vec<Piece>,
    pub start: u64,
    pub window: u64,
    tables: [RuleTable; 2],
    /// Holds the pieces and their orbits.
    room: Reservation,
}

/// The objects of a pattern that has this period as a whole, if they can be told apart.
pub(super) fn census_of_cycle(
    timeline: &mut Timeline,
    period: u64,
) -> Result<Option<Vec<CensusEntry>>, Error> {
    let ash = Ash::find(timeline, period, |ash, timeline| ash.stays_apart(timeline, period))?;
    ash.map_or(Ok(None), |ash| ash.census(&timeline.pattern))
}

impl Ash {
    /// Tries longer and longer windows from the next even generation, where it leaves the timeline,
    /// until one gives pieces that `will_do`, or does not fit in the memory cap.
    pub fn find(
        timeline: &mut Timeline,
        longest: u64,
        will_do: impl Fn(&Ash, &mut Timeline) -> Result<bool, Error>,
    ) -> Result<Option<Ash>, Error> {
        if timeline.pattern.is_odd() && longest > 0 {
            timeline.advance(1)?;
        }
        if_it_fits(Ash::try_windows(timeline, longest.min(LONGEST_PERIOD), will_do))
    }

    fn try_windows(
        timeline: &mut Timeline,
        longest: u64,
        will_do: impl Fn(&Ash, &mut Timeline) -> Result<bool, Error>,
    ) -> Result<Option<Ash>, Error> {
        let mut window = 0;
        while window < longest && listable(&timeline.pattern).is_some() {
            window = (8 * window).max(4).min(longest);
            let trail = timeline.excursion(|timeline| {
                let mut trail = timeline.pattern.clone();
                for _ in 0..window {
                    timeline.advance(1)?;
                    trail = trail.try_union(&timeline.pattern)?;
                }
                Ok(trail)
            })?;
            if listable(&trail).is_none() {
                break;
            }
            let mut ash = Ash {
                pieces: Vec::new(),
                start: timeline.now(),
                window,
                tables: timeline.pattern.rule().table().phases(),
                room: Reservation::beside(&timeline.pattern),
            };
            if ash.split(&timeline.pattern, trail)? && will_do(&ash, timeline)? {
                return Ok(Some(ash));
            }
        }
        Ok(None)
    }

    /// Makes a piece of the cells in each cluster of the trail. Returns whether all are periodic.
    fn split(&mut self, pattern: &Pattern, trail: Pattern) -> Result<bool, Error> {
        let (grid, mut room) = (pattern.rule().grid(), Reservation::beside(pattern));
        let on_grid = |cell| grid.map_or(cell, |grid| grid.wrapped(cell));
        let mut unvisited = Bitmap::of_pattern(&trail, &mut room)?;
        drop(trail);
        let Some(cells) = listed_in(pattern, &mut room)? else { return Ok(false) };
        let (mut shapes, mut cluster) = (Shapes::new(), Vec::new());
        let mut longest_queue = 0;
        for &seed in &cells {
            let mut corners = [seed; 2];
            cluster.clear();
            for (done, cell) in unvisited.take_linked(seed, REACH, grid).enumerate() {
                if done % CELLS_BETWEEN_CHECKS == 0 {
                    room.check_cancelled()?;
                }
                if done > longest_queue {
                    room.take(size_of::<Cell>())?;
                    longest_queue = done;
                }
                let [from, to] = corners;
                corners = [
                    [0, 1].map(|it| from[it].min(cell[it])),
                    [0, 1].map(|it| to[it].max(cell[it])),
                ];
                if cells.binary_search(&on_grid(cell)).is_ok() {
                    room.push(&mut cluster, cell)?;
                }
            }
            cluster.sort_unstable();
            let Some(&place) = cluster.first() else { continue };
            // On a bounded grid a piece counts only if it would do the same on an unbounded one.
            if grid.is_some_and(|grid| !grid.leaves_alone(&corners)) {
                return Ok(false);
            }
            cluster.iter_mut().for_each(|cell| *cell = minus(*cell, place));
            if !shapes.contains_key(&cluster) {
                let orbit = Orbit::of(&cluster, &self.tables, self.window, &mut self.room)?;
                let Some(orbit) = orbit else { return Ok(false) };
                self.room.take(2 * size_of::<Orbit>())?;
                room.take(
                    size_of_val(&cluster[..]) + MAP_FACTOR * size_of::<(Vec<Cell>, Piece)>(),
                )?;
                shapes.insert(cluster.clone(), (orbit.extent(), Rc::new(orbit)));
            }
            let (extent, orbit) = shapes[&cluster].clone();
            let piece = Piece { orbit, place, extent };
            let stays_on = |grid: Grid| {
                (0..piece.orbit.period())
                    .flat_map(|time| piece.at(time))
                    .map(on_grid)
                    .all(|[x, y]| grid.contains(x, y))
            };
            if !grid.is_none_or(stays_on) {
                return Ok(false);
            }
            self.room.push(&mut self.pieces, piece)?;
        }
        self.pieces.sort_unstable_by_key(Piece::fleet);
        Ok(true)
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
                let mut room = self.room.another();
                let mut expected = cells_at(self.pieces.iter(), time, &mut room)?;
                expected.iter_mut().for_each(|cell| *cell = grid.wrapped(*cell));
                expected.sort_unstable();
                if !consists_of(&timeline.pattern, &expected) {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    fn census(&self, pattern: &Pattern) -> Result<Option<Vec<CensusEntry>>, Error> {
        let orbits = self.pieces.iter().map(|piece| &piece.orbit);
        if_it_fits(
            census::count(orbits, pattern.rule().table(), &mut self.room.another()).map(Some),
        )
    }

    /// The verdict on pieces that never meet again. The lifespan is where the pieces, run
    /// backwards, stop matching the pattern's real past.
    pub fn stabilization(&self, timeline: &mut Timeline) -> Result<Analysis, Error> {
        timeline.best_so_far = Some(Analysis { proved: false, ..Analysis::of(Kind::Stabilizes) });
        let earliest = self.last_clash()?.map_or(0, |time| self.start - (time + 1).unsigned_abs());
        timeline.go_to_first(earliest, |timeline| {
            let (time, mut room) = (timeline.now() as i64 - self.start as i64, self.room.another());
            Ok(consists_of(&timeline.pattern, &cells_at(self.pieces.iter(), time, &mut room)?))
        })?;
        let analysis = Analysis {
            lifespan: Some(timeline.now().into()),
            final_population: Some(timeline.pattern.population()),
            ..Analysis::of(Kind::Stabilizes)
        };
        timeline.best_so_far = Some(analysis.clone());
        Ok(Analysis { census: self.census(&timeline.pattern)?, ..analysis })
    }

    /// The last time at which the pieces, run backwards, would disturb each other. A match before
    /// then would not last.
    fn last_clash(&self) -> Result<Option<i64>, Error> {
        let mut room = self.room.another();
        let meetings = Meetings::of(&self.pieces, &mut room)?;
        meetings.last(-(self.start as i64), &mut room, |time, near, room| {
            let near = near.iter().map(|&at| &self.pieces[at]);
            let (now, next) =
                (cells_at(near.clone(), time, room)?, cells_at(near, time + 1, room)?);
            Ok(!orbit::steps_to(&now, &next, &self.tables[time.rem_euclid(2) as usize]))
        })
    }
}

/// The sorted cells of some pieces.
fn cells_at<'a>(
    pieces: impl Iterator<Item = &'a Piece> + Clone,
    time: i64,
    room: &mut Reservation,
) -> Result<Vec<Cell>, Error> {
    room.check_cancelled()?;
    let mut cells = room.list(pieces.clone().map(|piece| piece.at(time).count()).sum())?;
    cells.extend(pieces.flat_map(|piece| piece.at(time)));
    cells.sort_unstable();
    Ok(cells)
}
