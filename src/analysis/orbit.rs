//! Small periodic things, as plain lists of cells. These are far too small for the engine to pay.

use ahash::AHashMap;

use crate::rule::RuleTable;

pub(super) type Cell = [i64; 2];

/// Following one cluster ends after this many cells in all of its generations.
const MOST_CELLS: usize = 1 << 18;

/// Each bit of a 3x3 square, and where its cell is from the centre.
pub(super) fn square_bits() -> impl Iterator<Item = (usize, Cell)> {
    (0..9).map(|bit| (1 << bit, [1 - bit % 3, 1 - bit / 3]))
}

pub(super) fn plus(cell: Cell, offset: Cell) -> Cell {
    [cell[0] + offset[0], cell[1] + offset[1]]
}

pub(super) fn minus(cell: Cell, offset: Cell) -> Cell {
    [cell[0] - offset[0], cell[1] - offset[1]]
}

/// The next generation, sorted.
pub(super) fn step(cells: &[Cell], table: &RuleTable) -> Vec<Cell> {
    let mut squares = AHashMap::<Cell, usize>::with_capacity(5 * cells.len());
    for &cell in cells {
        square_bits().for_each(|(bit, at)| *squares.entry(minus(cell, at)).or_default() |= bit);
    }
    let mut next: Vec<_> =
        squares.into_iter().filter(|it| table.get(it.1)).map(|it| it.0).collect();
    next.sort_unstable();
    next
}

/// How far sorted cells have moved, if they are the same ones.
fn offset(before: &[Cell], after: &[Cell]) -> Option<Cell> {
    let offset = minus(*after.first()?, *before.first()?);
    before.iter().map(|&cell| plus(cell, offset)).eq(after.iter().copied()).then_some(offset)
}

/// One least period of a pattern, from an even generation.
pub(super) struct Orbit {
    /// Each is sorted.
    pub phases: Vec<Vec<Cell>>,
    pub displacement: Cell,
}

impl Orbit {
    /// Follows sorted cells, alone on an unbounded grid, until they are back.
    pub fn of(cells: Vec<Cell>, tables: &[RuleTable; 2], longest: u64) -> Option<Orbit> {
        let (mut total, mut phases) = (0, vec![cells]);
        loop {
            let (period, last) = (phases.len(), phases.last()?);
            total += last.len();
            if last.is_empty() || total > MOST_CELLS || period as u64 > longest {
                return None;
            }
            let next = step(last, &tables[(period - 1) % 2]);
            if let Some(displacement) = offset(&phases[0], &next)
                && tables[period % 2] == tables[0]
            {
                return Some(Orbit { phases, displacement });
            }
            phases.push(next);
        }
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
