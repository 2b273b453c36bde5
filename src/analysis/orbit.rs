//! Small periodic things, as plain lists of cells. These are far too small for the engine to pay.

use std::convert::Infallible;

use crate::Error;
use crate::pattern::Reservation;
use crate::rule::RuleTable;

pub(crate) type Cell = [i64; 2];

/// Following one cluster ends after this many cells in all of its generations.
const MOST_CELLS: usize = 1 << 18;

/// What the allocator adds to a list.
const LIST_OVERHEAD: usize = 16;

/// Each bit of a 3x3 square, and where its cell is from the centre.
pub(super) fn square_bits() -> impl Iterator<Item = (usize, Cell)> {
    (0..9).map(|bit| (1 << bit, [1 - bit % 3, 1 - bit / 3]))
}

pub(super) fn plus(cell: Cell, offset: Cell) -> Cell {
    [cell[0] + offset[0], cell[1] + offset[1]]
}

pub(crate) fn minus(cell: Cell, offset: Cell) -> Cell {
    [cell[0] - offset[0], cell[1] - offset[1]]
}

/// Visits in order each place in or next to some sorted cells, with its 3x3 square.
pub(super) fn each_square<E>(
    mut cells: &[Cell],
    mut visit: impl FnMut(Cell, usize) -> Result<(), E>,
) -> Result<(), E> {
    let mut x = i64::MIN + 1;
    loop {
        split_while(&mut cells, |cell| cell[0] < x - 1);
        let Some(first) = cells.first() else { return Ok(()) };
        x = x.max(first[0] - 1);
        let mut rest = cells;
        let mut column = |x| split_while(&mut rest, |cell| cell[0] == x);
        each_square_in_column(x, [column(x - 1), column(x), column(x + 1)], &mut visit)?;
        x += 1;
    }
}

/// Goes down three columns, 62 places at a time, with a word of bits for each column.
fn each_square_in_column<E>(
    x: i64,
    mut columns: [&[Cell]; 3],
    visit: &mut impl FnMut(Cell, usize) -> Result<(), E>,
) -> Result<(), E> {
    /// Three cells of a column, from the top, as the east side of a square.
    const SIDES: [usize; 8] = [0o000, 0o100, 0o010, 0o110, 0o001, 0o101, 0o011, 0o111];
    let mut top = i64::MIN;
    loop {
        let (mut words, mut highest) = ([0u64; 3], i64::MAX);
        for column in &mut columns {
            split_while(column, |cell| cell[1] < top);
            highest = column.first().map_or(highest, |cell| highest.min(cell[1]));
        }
        if highest == i64::MAX {
            return Ok(());
        }
        top = top.max(highest - 2);
        for (word, column) in words.iter_mut().zip(columns) {
            for cell in column.iter().take_while(|cell| cell[1] < top + 64) {
                *word |= 1 << (cell[1] - top);
            }
        }
        let any = words[0] | words[1] | words[2];
        // Each bit stands for the square that has its top row there.
        let mut squares = (any | any >> 1 | any >> 2) & u64::MAX >> 2;
        while squares != 0 {
            let at = squares.trailing_zeros();
            let side = |column: usize| SIDES[(words[column] >> at & 7) as usize];
            visit([x, top + i64::from(at) + 1], side(0) << 2 | side(1) << 1 | side(2))?;
            squares &= squares - 1;
        }
        top += 62;
    }
}

/// Splits off the first cells, for as long as they pass a test.
fn split_while<'a>(cells: &mut &'a [Cell], test: impl Fn(&Cell) -> bool) -> &'a [Cell] {
    let first;
    (first, *cells) = cells.split_at(cells.iter().take_while(|cell| test(cell)).count());
    first
}

/// The next generation of sorted cells, sorted.
pub(super) fn step(cells: &[Cell], table: &RuleTable) -> Vec<Cell> {
    let mut next = Vec::with_capacity(cells.len());
    let Ok(()) = each_square(cells, |cell, square| {
        if table.get(square) {
            next.push(cell);
        }
        Ok::<(), Infallible>(())
    });
    next
}

/// Whether [`step`] would give `next`. This allocates nothing.
pub(super) fn steps_to(cells: &[Cell], next: &[Cell], table: &RuleTable) -> bool {
    let mut next = next.iter();
    let agrees = each_square(cells, |cell, square| {
        (!table.get(square) || next.next() == Some(&cell)).then_some(()).ok_or(())
    });
    agrees.is_ok() && next.next().is_none()
}

/// How far sorted cells have moved, if they are the same ones.
fn offset(before: &[Cell], after: &[Cell]) -> Option<Cell> {
    let offset = minus(*after.first()?, *before.first()?);
    before.iter().map(|&cell| plus(cell, offset)).eq(after.iter().copied()).then_some(offset)
}

/// One least period of a pattern, from an even generation.
pub(crate) struct Orbit {
    /// Each is sorted.
    pub phases: Vec<Vec<Cell>>,
    pub displacement: Cell,
}

impl Orbit {
    /// Follows sorted cells, alone on an unbounded grid, until they are back. An orbit that is
    /// found stays counted in `room`.
    pub fn of(
        cells: &[Cell],
        tables: &[RuleTable; 2],
        longest: u64,
        room: &mut Reservation,
    ) -> Result<Option<Orbit>, Error> {
        room.attempt(|room| {
            let (mut total, mut phases) = (0, Vec::<Vec<Cell>>::new());
            let mut next = room.list(cells.len())?;
            next.extend_from_slice(cells);
            let mut landmark = 0;
            loop {
                room.check_cancelled()?;
                let period = phases.len() + 1;
                total += next.len();
                if next.is_empty() || total > MOST_CELLS || period as u64 > longest {
                    return Ok(None);
                }
                room.take(size_of_val(&next[..]) + LIST_OVERHEAD + 2 * size_of::<Vec<Cell>>())?;
                phases.push(next.clone());
                next.clear();
                let table = &tables[(period - 1) % 2];
                each_square(&phases[period - 1], |cell, square| {
                    if table.get(square) { room.push(&mut next, cell) } else { Ok(()) }
                })?;
                let moved_since = |then: usize| {
                    offset(&phases[then], &next).filter(|_| tables[period % 2] == tables[then % 2])
                };
                if let Some(displacement) = moved_since(0) {
                    return Ok(Some(Orbit { phases, displacement }));
                }
                // A later phase is back before the first one, which therefore never will be.
                if landmark > 0 && moved_since(landmark).is_some() {
                    return Ok(None);
                }
                if period.is_power_of_two() {
                    landmark = period;
                }
            }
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

    /// For x and y, the least and the greatest coordinate over all phases, as seen by someone who
    /// moves steadily with it.
    pub fn extent(&self) -> [[i64; 2]; 2] {
        [0, 1].map(|axis| {
            let places = (0..).zip(&self.phases).flat_map(|(time, phase)| {
                let drift = (time * self.displacement[axis]).div_euclid(self.period());
                phase.iter().map(move |cell| cell[axis] - drift)
            });
            let (least, greatest) =
                places.fold((i64::MAX, i64::MIN), |it, at| (at.min(it.0), at.max(it.1)));
            // The drift was rounded down.
            [least - i64::from(self.moves()), greatest]
        })
    }
}
