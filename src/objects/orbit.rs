//! Following a list of cells until it repeats.

use std::ops::Range;

use super::blocks::Blocks;
use super::cells::{Cell, ends, minus, plus};
use super::stepping::Stepping;
use crate::Error;
use crate::pattern::Reservation;

/// No list of cells is followed for longer, or once it has had this many cells in all of its generations.
pub(crate) const LONGEST_PERIOD: u64 = 1 << 12;
pub(crate) const MOST_CELLS: usize = 1 << 18;

/// What the allocator adds to a list.
const LIST_OVERHEAD: usize = 16;

/// How far sorted cells have moved, if they are the same ones.
fn offset(before: &[Cell], after: &[Cell]) -> Option<Cell> {
    let offset = minus(*after.first()?, *before.first()?);
    before.iter().map(|&cell| plus(cell, offset)).eq(after.iter().copied()).then_some(offset)
}

/// One least period of a pattern.
#[derive(Debug)]
pub(crate) struct Orbit {
    /// Each is sorted.
    pub phases: Vec<Vec<Cell>>,
    pub displacement: Cell,
}

/// What some cells do by themselves.
pub(crate) enum Course {
    /// They come back as they are.
    Periodic(Orbit),
    /// They turn into something periodic, which would have had these sorted cells at their time.
    Becomes(Vec<Cell>),
    Dies,
    /// They do none of those in the time allowed.
    Undecided,
    TooLarge,
}

/// Follows sorted cells, alone on an unbounded grid, for up to `longest` generations. Also returns how many it
/// took. An orbit that is found stays counted in `room`.
pub(crate) fn follow(
    cells: &[Cell],
    rule: &Stepping,
    longest: u64,
    room: &mut Reservation,
) -> Result<(Course, u64), Error> {
    let (ending, time) = room.briefly(|room| ending(cells, rule, longest, room))?;
    let course = match ending {
        Err(course) => course,
        Ok(Repeat { first: 0, displacement }) => {
            let phases = room.attempt(|room| phases(cells, rule, 0..time, room).map(Some))?;
            Course::Periodic(Orbit { phases: phases.expect("just made"), displacement })
        }
        Ok(Repeat { first, displacement }) => room.briefly(|room| {
            let orbit = Orbit { phases: phases(cells, rule, first..time, room)?, displacement };
            Ok::<_, Error>(Course::Becomes(orbit.at(-(first as i64)).collect()))
        })?,
    };
    Ok((course, time as u64))
}

/// The generation that has come back, and how far it has moved.
struct Repeat {
    first: usize,
    displacement: Cell,
}

/// A generation that later ones are compared with.
struct Landmark {
    time: usize,
    size: Cell,
    cells: Vec<Cell>,
}

impl Landmark {
    fn is_back(&self, now: &Blocks, population: usize) -> Option<Repeat> {
        let is_alike = population == self.cells.len() && now.size() == self.size;
        let displacement = is_alike.then(|| offset(&self.cells, &now.cells()))??;
        Some(Repeat { first: self.time, displacement })
    }
}

/// The first repeat that is seen, or else what happens instead, and the generation of that. This keeps no phases,
/// because most cells that are followed for long never come back.
fn ending(
    cells: &[Cell],
    rule: &Stepping,
    longest: u64,
    room: &mut Reservation,
) -> Result<(Result<Repeat, Course>, usize), Error> {
    room.briefly(|room| room.take(cells.len() * Blocks::BYTES))?;
    let (mut now, mut population, mut total) = (Blocks::of(cells), cells.len(), 0);
    let mut landmarks = Vec::new();
    for time in 0..longest as usize {
        total += population;
        if total > MOST_CELLS {
            return Ok((Err(Course::TooLarge), time));
        } else if population > 0 && (time == 0 || time.is_power_of_two()) {
            // If a later phase is back before the first one, that never will be.
            room.take(population * size_of::<Cell>())?;
            landmarks.truncate(1);
            landmarks.push(Landmark { time, size: now.size(), cells: now.cells() });
        }
        now = step(&now, rule, time, room)?;
        population = now.population();
        let mut in_phase =
            landmarks.iter().filter(|it| (time + 1 - it.time).is_multiple_of(rule.stride()));
        if population == 0 {
            return Ok((Err(Course::Dies), time + 1));
        } else if let Some(repeat) = in_phase.find_map(|it| it.is_back(&now, population)) {
            return Ok((Ok(repeat), time + 1));
        }
    }
    Ok((Err(Course::Undecided), longest as usize))
}

/// The sorted cells at some times.
fn phases(
    cells: &[Cell],
    rule: &Stepping,
    times: Range<usize>,
    room: &mut Reservation,
) -> Result<Vec<Vec<Cell>>, Error> {
    let (mut now, mut phases) = (Blocks::of(cells), room.list(times.len())?);
    for time in 0..times.end {
        if time > 0 {
            now = step(&now, rule, time - 1, room)?;
        }
        if times.contains(&time) {
            room.take(now.population() * size_of::<Cell>() + LIST_OVERHEAD)?;
            phases.push(now.cells());
        }
    }
    Ok(phases)
}

fn step(
    cells: &Blocks,
    rule: &Stepping,
    time: usize,
    room: &mut Reservation,
) -> Result<Blocks, Error> {
    room.check_cancelled()?;
    room.briefly(|room| room.take(cells.len() * (Blocks::BYTES + Blocks::STEP_BYTES)))?;
    Ok(rule.next(cells, time))
}

impl Orbit {
    /// That of sorted cells, if they are back within `longest` generations.
    pub fn of(
        cells: &[Cell],
        rule: &Stepping,
        longest: u64,
        room: &mut Reservation,
    ) -> Result<Option<Orbit>, Error> {
        Ok(if let (Course::Periodic(orbit), _) = follow(cells, rule, longest, room)? {
            Some(orbit)
        } else {
            None
        })
    }

    pub fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    pub fn moves(&self) -> bool {
        self.displacement != [0; 2]
    }

    pub fn keeps_pace_with(&self, other: &Orbit) -> bool {
        self.displacement.map(|it| it * other.period())
            == other.displacement.map(|it| it * self.period())
    }

    /// The cells some generations on, or back.
    pub fn at(&self, generation: i64) -> impl Iterator<Item = Cell> {
        let moved = self.displacement.map(|it| it * generation.div_euclid(self.period()));
        let phase = &self.phases[generation.rem_euclid(self.period()) as usize];
        phase.iter().map(move |&cell| plus(cell, moved))
    }

    /// The cells of each phase in turn, as seen by someone who moves with it, as steadily as whole cells allow.
    pub fn trail(&self) -> impl Iterator<Item = Cell> {
        (0..).zip(&self.phases).flat_map(|(time, phase)| {
            let drift = self.displacement.map(|it| (time * it).div_euclid(self.period()));
            phase.iter().map(move |&cell| minus(cell, drift))
        })
    }

    /// For x and y, the least and the greatest coordinate over all phases, as seen by someone who
    /// moves steadily with it.
    pub fn extent(&self) -> [[i64; 2]; 2] {
        // The drift was rounded down.
        ends(self.trail()).map(|[least, greatest]| [least - i64::from(self.moves()), greatest])
    }
}
