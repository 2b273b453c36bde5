//! A rule as it applies to lists of cells, which are far too small for the engine to pay.

use std::sync::OnceLock;

use super::blocks::{Blocks, Totals};
use super::cells::Cell;
use crate::Pattern;
use crate::rule::{CENTRE, RuleTable, Symmetry};

/// A two-state rule, from a generation on. Times count from that generation.
#[derive(Clone, Debug)]
pub(crate) struct Stepping {
    pub rule: RuleTable,
    /// Whether a background that flashes is alive at time 0.
    pub starts_odd: bool,
    tables: [RuleTable; 2],
    totals: [Totals; 2],
    symmetries: OnceLock<Vec<Symmetry>>,
    heeded: OnceLock<usize>,
}

impl Stepping {
    pub fn new(rule: &RuleTable, starts_odd: bool) -> Stepping {
        let mut tables = rule.phases();
        tables.rotate_left(starts_odd.into());
        Stepping {
            rule: *rule,
            starts_odd,
            tables,
            totals: tables.map(Totals::of),
            symmetries: OnceLock::new(),
            heeded: OnceLock::new(),
        }
    }

    /// From a pattern's present generation.
    pub fn of(pattern: &Pattern) -> Stepping {
        Stepping::new(pattern.rule().table(), pattern.is_odd())
    }

    /// The table for the step from this time.
    pub fn table(&self, time: usize) -> &RuleTable {
        &self.tables[time % 2]
    }

    /// The generation after some cells at this time.
    pub(super) fn next(&self, cells: &Blocks, time: usize) -> Blocks {
        cells.next(&self.totals[time % 2])
    }

    /// The times after which cells mean the same again are the multiples of this.
    pub fn stride(&self) -> usize {
        if self.tables[0] == self.tables[1] { 1 } else { 2 }
    }

    pub fn symmetries(&self) -> &[Symmetry] {
        self.symmetries.get_or_init(|| self.rule.symmetries())
    }

    /// The bits of a square that make a difference, and the centre.
    pub fn heeded(&self) -> usize {
        let matters =
            |&bit: &usize| (0..512).any(|it| self.rule.get(it) != self.rule.get(it ^ bit));
        *self.heeded.get_or_init(|| {
            square_bits().map(|(bit, _)| bit).filter(matters).sum::<usize>() | CENTRE
        })
    }
}

/// Each bit of a 3x3 square, and where its cell is from the centre.
pub(crate) fn square_bits() -> impl Iterator<Item = (usize, Cell)> {
    (0..9).map(|bit| (1 << bit, [1 - bit % 3, 1 - bit / 3]))
}

/// Visits in order each place in or next to some sorted cells, with its 3x3 square.
pub(crate) fn each_square<E>(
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

/// Whether sorted cells become `next`, which is sorted too. This allocates nothing.
pub(crate) fn steps_to(cells: &[Cell], next: &[Cell], table: &RuleTable) -> bool {
    let mut next = next.iter();
    let agrees = each_square(cells, |cell, square| {
        (!table.get(square) || next.next() == Some(&cell)).then_some(()).ok_or(())
    });
    agrees.is_ok() && next.next().is_none()
}
