//! The boxes method at its plainest. Read `hashlife.rs` first.
//!
//! With U = x + t and V = y + t, a cell depends only on the 3 by 3 square that ends at it, one generation
//! before. A box of level k is 2^k cells square in U and V, and lasts 2^k generations. Its cells go in at
//! the start, and in each generation so do the two columns to its west and the two rows to its north. Its
//! last two columns and rows come out, for the boxes beyond it.

use std::collections::HashMap;

use super::Cells;

/// A face of level 0 is its cells, as bits: one for the box, two to its west, or six to its north.
/// Any other is four faces of the level below. 0 is empty at every level.
type Face = usize;

#[derive(Default)]
pub struct Boxes {
    quarters: HashMap<Face, [Face; 4]>,
    numbers: HashMap<[Face; 4], Face>,
    results: HashMap<([Face; 3], u32), [Face; 3]>,
}

impl Boxes {
    fn join(&mut self, quarters: [Face; 4]) -> Face {
        let unused = if quarters == [0; 4] { 0 } else { self.numbers.len() + 64 };
        let face = *self.numbers.entry(quarters).or_insert(unused);
        self.quarters.insert(face, quarters);
        face
    }

    /// What comes out of a box that lasts 2^`log` generations, where `log` is at most `level`.
    fn run(&mut self, faces @ [cells, west, north]: [Face; 3], level: u32, log: u32) -> [Face; 3] {
        if level == 0 || faces == [0; 3] {
            let square = north << 3 | west << 1 | cells;
            let lives = square.count_ones() == 3 || square.count_ones() == 4 && square & 16 != 0;
            return [lives.into(), square % 4, square % 64];
        } else if let Some(&known) = self.results.get(&(faces, log)) {
            return known;
        }
        let [mut cells, mut west, mut north] = faces.map(|face| self.quarters[&face]);
        // A box that is cut short has only the first half of its time.
        for part in 0..if log == level { 8 } else { 4 } {
            let (t, v, u) = (part / 4, part / 2 % 2, part % 2);
            let faces = [cells[2 * v + u], west[2 * t + v], north[2 * t + u]];
            [cells[2 * v + u], west[2 * t + v], north[2 * t + u]] =
                self.run(faces, level - 1, log.min(level - 1));
        }
        let result = [cells, west, north].map(|quarters| self.join(quarters));
        self.results.insert((faces, log), result);
        result
    }
}

/// From here down is only the way in from a set of cells, and the way back out.
impl Boxes {
    /// Any number of generations of B3/S23, as long as the cells stay within 2^100 of the origin.
    pub fn advance(&mut self, cells: &Cells, generations: u128) -> Cells {
        const LEVEL: u32 = 104;
        const CORNER: i128 = -1 << (LEVEL - 1);
        self.join([0; 4]);
        (0..100).filter(|log| generations >> log & 1 == 1).fold(cells.clone(), |cells, log| {
            let start = self.build(&Vec::from_iter(cells), LEVEL, CORNER, CORNER);
            let [end, ..] = self.run([start, 0, 0], LEVEL, log);
            self.list(end, LEVEL, CORNER - (1 << log), CORNER - (1 << log))
        })
    }

    /// `cells` lie in the square of this level whose top-left cell is at `x`, `y`.
    fn build(&mut self, cells: &[(i128, i128)], level: u32, x: i128, y: i128) -> Face {
        if cells.is_empty() || level == 0 {
            return cells.len();
        }
        let quarters = [0, 1, 2, 3].map(|at| {
            let (x, y) = (x + ((at % 2) << (level - 1)), y + ((at / 2) << (level - 1)));
            let inside = cells.iter().filter(|it| ((it.0 - x) | (it.1 - y)) >> (level - 1) == 0);
            self.build(&Vec::from_iter(inside.copied()), level - 1, x, y)
        });
        self.join(quarters)
    }

    fn list(&self, face: Face, level: u32, x: i128, y: i128) -> Cells {
        if face == 0 || level == 0 {
            return Cells::from_iter((face == 1).then_some((x, y)));
        }
        let quarter = |at: usize| {
            let [dx, dy] = [at % 2, at / 2].map(|half| (half as i128) << (level - 1));
            self.list(self.quarters[&face][at], level - 1, x + dx, y + dy)
        };
        (0..4).flat_map(quarter).collect()
    }
}
