//! HashLife at its plainest: the thing to read first, and an oracle for huge steps.
//!
//! A square of level k is 2^k cells wide. One of level 0 is a cell, and any other is four squares
//! of the level below. Equal squares get the same number, so the future of each is computed once.

use std::collections::HashMap;

use super::Cells;

/// 0 and 1 are the dead and the live cell.
type Square = usize;

#[derive(Default)]
pub struct HashLife {
    quarters: HashMap<Square, [Square; 4]>,
    numbers: HashMap<[Square; 4], Square>,
    futures: HashMap<(Square, u32), Square>,
}

impl HashLife {
    /// The square with these north-west, north-east, south-west and south-east quarters.
    fn join(&mut self, quarters: [Square; 4]) -> Square {
        let unused = self.numbers.len() + 2;
        let square = *self.numbers.entry(quarters).or_insert(unused);
        self.quarters.insert(square, quarters);
        square
    }

    /// The middle of a square, 2^`log` generations on, where `log` is at most `level` - 2.
    fn future(&mut self, square: Square, level: u32, log: u32) -> Square {
        if let Some(&known) = self.futures.get(&(square, log)) {
            return known;
        }
        let quarters = self.quarters[&square].map(|quarter| self.quarters[&quarter]);
        let part = |x: usize, y: usize| quarters[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)];
        let middle = if level == 2 {
            corners.map(|(x, y)| {
                let block: usize = (0..9).map(|at| part(x + at % 3, y + at / 3)).sum();
                usize::from(block == 3 || block == 4 && part(x + 1, y + 1) == 1)
            })
        } else {
            // Nine overlapping squares go the first half of the way, and four made of their middles
            // go the second. A step that is short enough needs only the first.
            let nine: [Square; 9] = std::array::from_fn(|at| {
                let overlap = self.join(corners.map(|(x, y)| part(at % 3 + x, at / 3 + y)));
                self.future(overlap, level - 1, log.min(level - 3))
            });
            corners.map(|(left, top)| {
                let four = corners.map(|(x, y)| nine[(top + y) * 3 + left + x]);
                if log < level - 2 {
                    return self.join([0, 1, 2, 3].map(|at| self.quarters[&four[at]][3 - at]));
                }
                let halfway = self.join(four);
                self.future(halfway, level - 1, level - 3)
            })
        };
        let middle = self.join(middle);
        self.futures.insert((square, log), middle);
        middle
    }
}

/// From here down is only the way in from a set of cells, and the way back out.
impl HashLife {
    /// Any number of generations of B3/S23, as long as the cells stay within 2^100 of the origin.
    pub fn advance(&mut self, cells: &Cells, generations: u128) -> Cells {
        const LEVEL: u32 = 104;
        let logs = (0..100).filter(|log| generations >> log & 1 == 1);
        logs.fold(cells.clone(), |cells, log| {
            let square =
                self.build(&Vec::from_iter(cells), LEVEL, -1 << (LEVEL - 1), -1 << (LEVEL - 1));
            let middle = self.future(square, LEVEL, log);
            let empty: Vec<_> = (0..LEVEL).map(|level| self.build(&[], level, 0, 0)).collect();
            self.list(middle, &empty, -1 << (LEVEL - 2), -1 << (LEVEL - 2))
        })
    }

    /// `cells` lie in the square of this level whose top-left cell is at `x`, `y`.
    fn build(&mut self, cells: &[(i128, i128)], level: u32, x: i128, y: i128) -> Square {
        if cells.is_empty() || level == 0 {
            return (0..level).fold(cells.len(), |square, _| self.join([square; 4]));
        }
        let quarters = [0, 1, 2, 3].map(|at| {
            let (x, y) = (x + ((at % 2) << (level - 1)), y + ((at / 2) << (level - 1)));
            let inside = cells.iter().filter(|it| ((it.0 - x) | (it.1 - y)) >> (level - 1) == 0);
            self.build(&Vec::from_iter(inside.copied()), level - 1, x, y)
        });
        self.join(quarters)
    }

    /// `empty` has the empty square of each level, up to that of `square`.
    fn list(&self, square: Square, empty: &[Square], x: i128, y: i128) -> Cells {
        match empty.split_last().expect("a level") {
            (&empty, _) if square == empty => Cells::new(),
            (_, []) => Cells::from([(x, y)]),
            (_, below) => (0..4)
                .flat_map(|at| {
                    let [dx, dy] = [at % 2, at / 2].map(|half| (half as i128) << (below.len() - 1));
                    self.list(self.quarters[&square][at], below, x + dx, y + dy)
                })
                .collect(),
        }
    }
}
