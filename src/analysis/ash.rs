//! Seeing a pattern as periodic ash and spaceships.
//!
//! Most ash falls into clusters that are periodic as they are. Otherwise the cells of a window of generations are laid
//! over each other, and those in one cluster of that trail are taken together.

use num_bigint::BigUint;
use num_integer::Integer;

use super::timeline::Timeline;
use super::{Analysis, Kind};
use crate::objects::{
    Bitmap, CELLS_BETWEEN_CHECKS, Cell, LONGEST_PERIOD, Meetings, Outlook, Piece, Pieces, REACH,
    Shapes, consists_of, listable, places_in, steps_to,
};
use crate::pattern::{Reservation, if_it_fits};
use crate::rule::{Grid, RuleTable};
use crate::{CensusEntry, Diff, Error, Pattern};

/// A cluster is followed for at least this many generations.
const LEAST_PATIENCE: u64 = 64;

/// A pattern as periodic pieces. Their times count from `start`.
pub(super) struct Ash {
    pieces: Pieces,
    shapes: Shapes,
    pub start: u64,
    window: u64,
    /// How long each cluster is followed for.
    patience: u64,
    tables: [RuleTable; 2],
    room: Reservation,
}

/// The objects of a pattern that has this period as a whole, if they can be told apart.
pub(super) fn census_of_cycle(
    timeline: &mut Timeline,
    period: u64,
) -> Result<Option<Vec<CensusEntry>>, Error> {
    if timeline.pattern.rule().states() > 2 {
        return Ok(None);
    }
    let ash = Ash::find(timeline, period, |ash, timeline| ash.stays_apart(timeline, period))?;
    ash.map_or(Ok(None), |mut ash| ash.census())
}

impl Ash {
    /// Tries longer and longer windows from the next even generation, where it leaves the timeline,
    /// until one gives pieces that `will_do`, or does not fit in the memory cap.
    pub fn find(
        timeline: &mut Timeline,
        longest: u64,
        will_do: impl FnMut(&mut Ash, &mut Timeline) -> Result<bool, Error>,
    ) -> Result<Option<Ash>, Error> {
        if timeline.pattern.is_odd() && longest > 0 {
            timeline.advance(1)?;
        }
        if_it_fits(Ash::try_windows(timeline, longest.min(LONGEST_PERIOD), will_do))
    }

    fn try_windows(
        timeline: &mut Timeline,
        longest: u64,
        mut will_do: impl FnMut(&mut Ash, &mut Timeline) -> Result<bool, Error>,
    ) -> Result<Option<Ash>, Error> {
        // On a bounded grid, only a window shows what the edges do.
        let first = if timeline.pattern.rule().grid().is_some() { longest.min(4) } else { 0 };
        let windows = std::iter::successors(Some(first), |&it| {
            (it < longest).then(|| (8 * it).max(4).min(longest))
        });
        for window in windows.filter(|_| longest > 0) {
            if listable(&timeline.pattern).is_none() || timeline.pattern.rule().has_history() {
                break;
            }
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
                pieces: Pieces::new(Reservation::beside(&timeline.pattern)),
                shapes: Shapes::beside(&timeline.pattern),
                patience: (4 * window).clamp(LEAST_PATIENCE, LONGEST_PERIOD),
                start: timeline.now(),
                window,
                tables: timeline.pattern.rule().table().phases(),
                room: Reservation::beside(&timeline.pattern),
            };
            let is_soon_back = |it: &Piece| it.orbit().period() as u64 <= longest;
            if ash.split(&timeline.pattern, trail)?
                && ash.pieces.list.iter().all(is_soon_back)
                && will_do(&mut ash, timeline)?
            {
                return Ok(Some(ash));
            }
        }
        Ok(None)
    }

    /// Adds the cells in each cluster of the trail to the pieces. Returns whether all may be periodic.
    fn split(&mut self, pattern: &Pattern, trail: Pattern) -> Result<bool, Error> {
        let (grid, mut room) = (pattern.rule().grid(), Reservation::beside(pattern));
        let on_grid = |cell| grid.map_or(cell, |grid| grid.wrapped(cell));
        let mut unvisited = Bitmap::within(&mut room, trail.live_cells().map(Into::into))?;
        drop(trail);
        let Some(cells) = places_in(pattern, &mut room)? else { return Ok(false) };
        let (mut group, mut visited) = (Vec::new(), 0usize);
        for &seed in &cells {
            let mut corners = [seed; 2];
            group.clear();
            unvisited.take_linked(seed, REACH, grid, |cell| {
                visited += 1;
                if visited.is_multiple_of(CELLS_BETWEEN_CHECKS) {
                    room.check_cancelled()?;
                }
                let [from, to] = corners;
                corners = [
                    [0, 1].map(|it| from[it].min(cell[it])),
                    [0, 1].map(|it| to[it].max(cell[it])),
                ];
                if self.window == 0 || cells.binary_search(&on_grid(cell)).is_ok() {
                    room.push(&mut group, cell)
                } else {
                    Ok(())
                }
            })?;
            // On a bounded grid a piece counts only if it would do the same on an unbounded one.
            if group.is_empty() {
                continue;
            } else if grid.is_some_and(|grid| !grid.leaves_alone(&corners))
                || !self.pieces.add(&mut self.shapes, &group, self.patience)?
            {
                return Ok(false);
            }
        }
        let stays_on = |grid: Grid, piece: &Piece| {
            (0..piece.orbit().period())
                .flat_map(|time| piece.at(time))
                .map(on_grid)
                .all(|[x, y]| grid.contains(x, y))
        };
        Ok(grid.is_none_or(|grid| self.pieces.list.iter().all(|it| stays_on(grid, it)))
            && self.pieces.are_whole(grid))
    }

    /// What becomes of the pieces on an unbounded grid.
    pub fn outlook(&mut self) -> Result<Outlook, Error> {
        self.pieces.outlook(&mut self.shapes, self.patience)
    }

    /// Under a rule with more states, the pieces at a time, each as it would be by itself.
    pub fn states_at(&self, time: i64) -> Result<Option<Pattern>, Error> {
        self.shapes
            .states
            .as_ref()
            .map(|it| it.pieces_at(self.pieces.list.iter(), time))
            .transpose()
    }

    /// The period of all the pieces together, if they move alike.
    pub fn common_period(&self) -> Option<BigUint> {
        let orbits = || self.pieces.list.iter().map(Piece::orbit);
        (orbits().all(|it| it.keeps_pace_with(self.pieces.list[0].orbit())))
            .then(|| orbits().fold(1u8.into(), |all, it| BigUint::from(it.phases.len()).lcm(&all)))
    }

    /// Whether the pieces leave each other alone for a whole period of the pattern. A glider
    /// between two reflectors is a piece for a while, but they need each other.
    fn stays_apart(&mut self, timeline: &mut Timeline, period: u64) -> Result<bool, Error> {
        let Some(grid) = timeline.pattern.rule().grid() else {
            return Ok(matches!(self.outlook()?, Outlook::Apart));
        };
        // The trails of pieces that have come back in place within the window are apart for good.
        let is_seen = |it: &Piece| !it.orbit().moves() && it.orbit().period() as u64 <= self.window;
        if !self.pieces.has_loose_parts() && self.pieces.list.iter().all(is_seen) {
            return Ok(true);
        }
        // A longer window will tell, unless a ship goes right round in it.
        let will_be_seen =
            period > self.window && self.pieces.list.iter().all(|it| !it.orbit().moves());
        if period > LONGEST_PERIOD || will_be_seen {
            return Ok(false);
        }
        timeline.excursion(|timeline| {
            for time in 1..=period as i64 {
                timeline.advance(1)?;
                let mut room = self.room.another();
                let mut expected = cells_at(self.pieces.list.iter(), time, &mut room)?;
                expected.iter_mut().for_each(|cell| *cell = grid.wrapped(*cell));
                expected.sort_unstable();
                if !consists_of(&timeline.pattern, &expected) {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    fn census(&mut self) -> Result<Option<Vec<CensusEntry>>, Error> {
        if self.shapes.states.is_some() {
            return Ok(None);
        }
        if_it_fits(self.shapes.census(self.pieces.list.iter().map(|piece| (piece, 1))).map(Some))
    }

    /// The verdict on pieces that never meet again. The lifespan is where the pieces, run
    /// backwards, stop matching the pattern's real past.
    pub fn stabilization(&mut self, timeline: &mut Timeline) -> Result<Analysis, Error> {
        timeline.best_so_far = Some(Analysis { proved: false, ..Analysis::of(Kind::Stabilizes) });
        let earliest = self.last_clash()?.map_or(0, |time| self.start - (time + 1).unsigned_abs());
        timeline.go_to_first(earliest, |timeline| {
            let (time, mut room) = (timeline.now() as i64 - self.start as i64, self.room.another());
            Ok(match self.states_at(time)? {
                Some(ash) => timeline.pattern.diff(&ash)? == Diff::Same,
                None => consists_of(
                    &timeline.pattern,
                    &cells_at(self.pieces.list.iter(), time, &mut room)?,
                ),
            })
        })?;
        let analysis = Analysis {
            lifespan: Some(timeline.now().into()),
            final_population: Some(timeline.pattern.population()),
            ..Analysis::of(Kind::Stabilizes)
        };
        timeline.best_so_far = Some(analysis.clone());
        Ok(Analysis { census: self.census()?, ..analysis })
    }

    /// The last time at which the pieces, run backwards, would disturb each other. A match before
    /// then would not last.
    fn last_clash(&self) -> Result<Option<i64>, Error> {
        let mut room = self.room.another();
        let meetings = Meetings::of(&self.pieces.list, &mut room)?;
        meetings.last(-(self.start as i64), &mut room, |time, near, room| {
            let near = near.iter().map(|&at| &self.pieces.list[at]);
            if let Some(ash) = &self.shapes.states {
                let next = ash.pieces_at(near.clone(), time)?.step()?;
                return Ok(next.diff(&ash.pieces_at(near, time + 1)?)? != Diff::Same);
            }
            let (now, next) =
                (cells_at(near.clone(), time, room)?, cells_at(near, time + 1, room)?);
            Ok(!steps_to(&now, &next, &self.tables[time.rem_euclid(2) as usize]))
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
