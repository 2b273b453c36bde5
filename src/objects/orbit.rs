//! Following a list of cells until it repeats.

use super::cells::{Cell, ends, minus, plus};
use super::stepping::{Stepping, each_square};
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
    let (mut course, mut time) = (Course::Undecided, 0);
    let orbit = room.attempt(|room| {
        let (mut total, mut phases, stride) = (0, Vec::<Vec<Cell>>::new(), rule.stride());
        let mut next = room.list(cells.len())?;
        next.extend_from_slice(cells);
        let mut landmark = 0;
        while (time as u64) < longest {
            room.check_cancelled()?;
            total += next.len();
            if total > MOST_CELLS {
                course = Course::TooLarge;
                break;
            }
            room.take(size_of_val(&next[..]) + LIST_OVERHEAD + 2 * size_of::<Vec<Cell>>())?;
            phases.push(next.clone());
            next.clear();
            let table = rule.table(time);
            each_square(&phases[time], |cell, square| {
                if table.get(square) { room.push(&mut next, cell) } else { Ok(()) }
            })?;
            time += 1;

            let moved_since = |then: usize| {
                offset(&phases[then], &next).filter(|_| (time - then).is_multiple_of(stride))
            };
            if next.is_empty() {
                course = Course::Dies;
                break;
            } else if let Some(displacement) = moved_since(0) {
                return Ok(Some(Orbit { phases, displacement }));
            } else if let Some(displacement) = moved_since(landmark) {
                // A later phase is back before the first one, which therefore never will be.
                let orbit = Orbit { phases: phases.split_off(landmark), displacement };
                course = Course::Becomes(orbit.at(-(landmark as i64)).collect());
                break;
            } else if time.is_power_of_two() {
                landmark = time;
            }
        }
        Ok(None)
    })?;
    Ok((orbit.map_or(course, Course::Periodic), time as u64))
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
