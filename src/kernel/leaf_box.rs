//! The kernel for one box of 16 by 16 cells and up to 16 generations, in slanted coordinates.
//!
//! There a cell depends on itself and the two columns and rows before it. Each row is the top half of a
//! word, with the two cells to its west just below. The even rows are in one vector and the odd rows in
//! another, so the rows above them are one word back.

use std::array::from_fn;

use bytemuck::Zeroable;

use super::fading;
use super::logic::{Group, Logic, Row};
use super::program::UsesLogic;
use super::vector::{Cells, Vector, Words, row_sum};
use crate::rule::MOST_STATE_PLANES;

/// The three faces of a box. Those that go in are replaced by those that come out.
#[derive(Clone, Copy, Zeroable)]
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

/// For each vector's worth of a box's rows, the even ones and the odd ones.
type Rows<V> = [[V; 2]; 2];

/// A box on its way, in vectors.
#[derive(Clone, Copy)]
struct Underway<V> {
    cells: Rows<V>,
    west: Rows<V>,
    /// The two rows above it, in each generation.
    above: [[u32; 16]; 2],
}

#[expect(clippy::needless_range_loop, reason = "each index serves several arrays")]
impl<V: Words> Underway<V> {
    const VECTORS: usize = 8usize.div_ceil(V::WORDS);

    #[inline(always)]
    fn load(faces: &mut LeafBox) -> Self {
        let mut above = [[0; 16]; 2];
        for t in 0..16 {
            let corner = |row: usize| (faces.north[16 + row] >> (2 * t) & 3) << 14;
            above[0][t] = faces.north[t] << 16 | corner(0);
            above[1][t] = faces.north[t] & TOP_HALF | corner(1);
        }
        let (mut cells, mut west) = ([[V::splat(0); 2]; 2], [[V::splat(0); 2]; 2]);
        for at in 0..Self::VECTORS {
            let both = V::read(&padded(&faces.cells)[at * V::WORDS..]);
            cells[at] = [both.words_left(16), both];
            for odd in 0..2 {
                west[at][odd] = V::read(&padded(&faces.west[8 * odd..])[at * V::WORDS..]);
            }
        }
        (faces.north[16], faces.north[17]) = (faces.west[7], faces.west[15]);
        Underway { cells, west, above }
    }

    /// Hands on the last lines of generation `t`. Returns what the next is computed from: for each vector,
    /// the two rows before an even row, that row, and the odd one after it.
    #[inline(always)]
    fn exchange(&mut self, t: usize, north: &mut [u32; 18]) -> [[V; 4]; 2] {
        let [top_half, last_columns] = [V::splat(TOP_HALF), V::splat(LAST_COLUMNS)];
        let mut rows = self.cells;
        for at in 0..Self::VECTORS {
            for odd in 0..2 {
                let (cells, west) = (self.cells[at][odd], &mut self.west[at][odd]);
                rows[at][odd] = cells & top_half | west.words_left(14) & !top_half;
                *west = west.words_right(2) | cells & last_columns;
            }
        }
        let ([even, odd], mut pairs) = (self.cells[Self::VECTORS - 1], [0; 16]);
        (even.words_right(16) | odd & top_half).write(&mut pairs);
        north[t] = pairs[7 % V::WORDS];
        let before = [[V::splat(self.above[0][t]), V::splat(self.above[1][t])], rows[0]];
        let mut groups = [[top_half; 4]; 2];
        for at in 0..Self::VECTORS {
            let ([even, odd], [even_before, odd_before]) = (rows[at], before[at]);
            groups[at] =
                [even.after_last_of(even_before), odd.after_last_of(odd_before), even, odd];
        }
        groups
    }

    #[inline(always)]
    fn store(self, faces: &mut LeafBox, generations: usize) {
        let mut words: [Padded; 3] = [[0; 16]; 3];
        for at in 0..Self::VECTORS {
            let [even, odd] = self.cells[at];
            let both = even.words_right(16) | odd & V::splat(TOP_HALF);
            both.write(&mut words[0][at * V::WORDS..]);
            for odd in 0..2 {
                let columns = self.west[at][odd].words_right(32 - 2 * generations as u32);
                columns.write(&mut words[1 + odd][at * V::WORDS..]);
            }
        }
        faces.cells.copy_from_slice(&words[0][..8]);
        faces.west[..8].copy_from_slice(&words[1][..8]);
        faces.west[8..].copy_from_slice(&words[2][..8]);
    }
}

#[inline(always)]
fn with_sums<V: Cells>([a, b, c, d]: [V; 4]) -> Group<V> {
    let [a, b, c, d] = [slanted(a), slanted(b), slanted(c), slanted(d)];
    ([a, b, c, d], [row_sum(a), row_sum(b), row_sum(c), row_sum(d)])
}

impl UsesLogic for &mut LeafBox {
    #[inline(always)]
    fn run<V: Vector<N>, const N: usize>(self, mut logic: impl Logic<V>) {
        let (mut underway, generations) =
            (Underway::load(self), (self.generations as usize).min(16));
        for t in 0..generations {
            let groups = underway.exchange(t, &mut self.north);
            logic.groups(
                Underway::<V>::VECTORS,
                t,
                #[inline(always)]
                |at| with_sums(groups[at]),
                #[inline(always)]
                |at, next| underway.cells[at] = next,
            );
        }
        underway.store(self, generations);
    }
}

/// A box for each plane. They last equally long.
pub(crate) struct PlaneBoxes<'a> {
    pub planes: &'a mut [LeafBox],
    /// 2, or the states of a Generations rule.
    pub states: usize,
    /// How many of the planes hold those. The next gains the cells that are in plane 0, and the one after
    /// that loses those that are not.
    pub state_planes: usize,
}

impl UsesLogic for PlaneBoxes<'_> {
    #[inline(always)]
    fn run<V: Vector<N>, const N: usize>(self, logic: impl Logic<V>) {
        // The commonest case has a copy of its own, whose planes stay in registers.
        match (self.state_planes, self.planes.len()) {
            (1, 2) => run_planes::<V, 2>(&mut self.planes[..2], 2, 1, logic),
            _ => run_planes::<V, { MOST_STATE_PLANES + 1 }>(
                self.planes,
                self.states,
                self.state_planes,
                logic,
            ),
        }
    }
}

#[inline(always)]
fn run_planes<V: Words, const MOST: usize>(
    planes: &mut [LeafBox],
    states: usize,
    state_planes: usize,
    mut logic: impl Logic<V>,
) {
    let (count, generations) = (planes.len().min(MOST), (planes[0].generations as usize).min(16));
    let mut underway = [Underway::<V>::load(&mut planes[0]); MOST];
    for plane in 1..count {
        underway[plane] = Underway::load(&mut planes[plane]);
    }
    let mut groups = [[[V::splat(0); 4]; 2]; MOST];
    for t in 0..generations {
        for plane in 0..count {
            groups[plane] = underway[plane].exchange(t, &mut planes[plane].north);
        }
        logic.groups(
            Underway::<V>::VECTORS,
            t,
            #[inline(always)]
            |at| {
                let mut rows = groups[0][at];
                for row in 0..4 {
                    rows[row] = fading::alive(
                        state_planes,
                        #[inline(always)]
                        |plane| groups[plane][at][row],
                    );
                }
                with_sums(rows)
            },
            #[inline(always)]
            |at, lives| {
                for odd in 0..2 {
                    let mut cells = [lives[odd]; MOST];
                    for plane in 0..count {
                        cells[plane] = groups[plane][at][1 + odd].west();
                    }
                    fading::next(&mut cells[..state_planes], states, lives[odd]);
                    for plane in 0..count {
                        underway[plane].cells[at][odd] = match plane.checked_sub(state_planes) {
                            None => cells[plane],
                            Some(0) => cells[plane] | cells[0],
                            Some(_) => cells[plane] & cells[0],
                        };
                    }
                }
            },
        );
    }
    for plane in 0..count {
        underway[plane].store(&mut planes[plane], generations);
    }
    planes[state_planes..].iter_mut().for_each(LeafBox::clear_outer_lines);
}

impl LeafBox {
    /// For a plane whose cells ignore their neighbours. Faces that differ only there then become one.
    #[inline(always)]
    fn clear_outer_lines(&mut self) {
        const INNER_COLUMN: u32 = 0xaaaa_aaaa;
        self.west.iter_mut().for_each(|word| *word &= INNER_COLUMN);
        self.north[..16].iter_mut().for_each(|word| *word &= TOP_HALF);
        (self.north[16], self.north[17]) = (0, self.north[17] & INNER_COLUMN);
    }
}
