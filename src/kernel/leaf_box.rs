//! The kernel for one box of 16 by 16 cells and up to 16 generations, in slanted coordinates.
//!
//! There a cell depends on itself and the two columns and rows before it. Each row is the top half of a
//! word, with the two cells to its west just below. The even rows are in one vector and the odd rows in
//! another, so the rows above them are one word back.

use std::array::from_fn;

use super::logic::{Logic, Row};
use super::program::UsesLogic;
use super::vector::{Cells, Vector, row_sum};

/// The three faces of a box. Those that go in are replaced by those that come out.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct LeafBox {
    /// The two columns before the box: a word for each even row, then for each odd one, with two bits for
    /// each generation.
    pub west: [u32; 16],
    /// The two rows above it, in a word for each generation. Their corner follows, in the form of `west`.
    pub north: [u32; 18],
    /// A [`Leaf`](super::Leaf), which has two rows in each word.
    pub cells: [u32; 8],
    pub generations: u32,
}

const TOP_HALF: u32 = 0xffff_0000;
const LAST_COLUMNS: u32 = 0xc000_0000;

/// Eight words, with room for the widest vector.
type Padded = [u32; 16];

#[inline(always)]
fn padded(words: &[u32]) -> Padded {
    from_fn(|at| words[at % 8])
}

#[inline(always)]
fn slanted<V: Cells>(cells: V) -> Row<V> {
    [cells.west().west(), cells.west(), cells]
}

impl UsesLogic for &mut LeafBox {
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "each index serves several arrays")]
    fn run<V: Vector<N>, const N: usize>(self, mut logic: impl Logic<V>) {
        let (vectors, last) = (8usize.div_ceil(V::WORDS), 7 % V::WORDS);
        let [top_half, last_columns] = [V::splat(TOP_HALF), V::splat(LAST_COLUMNS)];
        let mut above = [[0; 16]; 2];
        for t in 0..16 {
            let corner = |row: usize| (self.north[16 + row] >> (2 * t) & 3) << 14;
            above[0][t] = self.north[t] << 16 | corner(0);
            above[1][t] = self.north[t] & TOP_HALF | corner(1);
        }
        // For each vector's worth of rows, the even ones and the odd ones.
        let (mut cells, mut west) = ([[top_half; 2]; 2], [[top_half; 2]; 2]);
        for at in 0..vectors {
            let both = V::read(&padded(&self.cells)[at * V::WORDS..]);
            cells[at] = [both.words_left(16), both];
            for odd in 0..2 {
                west[at][odd] = V::read(&padded(&self.west[8 * odd..])[at * V::WORDS..]);
            }
        }
        (self.north[16], self.north[17]) = (self.west[7], self.west[15]);

        let generations = (self.generations as usize).min(16);
        for t in 0..generations {
            let mut rows = cells;
            for at in 0..vectors {
                for odd in 0..2 {
                    let (cells, west) = (cells[at][odd], &mut west[at][odd]);
                    rows[at][odd] = cells & top_half | west.words_left(14) & !top_half;
                    *west = west.words_right(2) | cells & last_columns;
                }
            }
            let ([even, odd], mut pairs) = (cells[vectors - 1], [0; 16]);
            (even.words_right(16) | odd & top_half).write(&mut pairs);
            self.north[t] = pairs[last];

            let before = [[V::splat(above[0][t]), V::splat(above[1][t])], rows[0]];
            logic.groups(
                vectors,
                t,
                #[inline(always)]
                |at| {
                    let ([even, odd], [even_before, odd_before]) = (rows[at], before[at]);
                    let [a, b] = [even.after_last_of(even_before), odd.after_last_of(odd_before)];
                    let [a, b, c, d] = [slanted(a), slanted(b), slanted(even), slanted(odd)];
                    ([a, b, c, d], [row_sum(a), row_sum(b), row_sum(c), row_sum(d)])
                },
                #[inline(always)]
                |at, next| cells[at] = next,
            );
        }

        let mut words: [Padded; 3] = [[0; 16]; 3];
        for at in 0..vectors {
            let [even, odd] = cells[at];
            (even.words_right(16) | odd & top_half).write(&mut words[0][at * V::WORDS..]);
            for odd in 0..2 {
                let columns = west[at][odd].words_right(32 - 2 * generations as u32);
                columns.write(&mut words[1 + odd][at * V::WORDS..]);
            }
        }
        self.cells.copy_from_slice(&words[0][..8]);
        self.west[..8].copy_from_slice(&words[1][..8]);
        self.west[8..].copy_from_slice(&words[2][..8]);
    }
}
