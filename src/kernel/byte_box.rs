//! The kernel for one box of 4 by 4 cells and up to 4 generations, with a byte for each cell.
//!
//! Its coordinates are slanted, as in [`leaf_box`](super::leaf_box).

use bytemuck::{Pod, Zeroable};

use crate::rule::{Encoding, Lookups};

const SIDE: usize = ByteBox::SIDE;

/// The three faces of a box. Those that go in are replaced by those that come out.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct ByteBox {
    pub cells: [[u8; SIDE]; SIDE],
    /// In each generation, the two cells before each row.
    pub west: [[[u8; 2]; SIDE]; SIDE],
    /// In each generation, the two rows above it, each after its part of the corner.
    pub north: [[[u8; SIDE + 2]; 2]; SIDE],
}

const STRIDE: usize = 8;

/// A box's cells after the two rows and columns that come before them, and a row to spare.
type Window = [[u8; STRIDE]; SIDE + 3];

impl ByteBox {
    pub const SIDE: usize = 4;

    /// Takes in the sides of generation `t`, and hands on the last lines in their place.
    #[inline(always)]
    fn exchange(&mut self, t: usize) -> Window {
        let mut window = [[0; STRIDE]; SIDE + 3];
        for y in 0..SIDE {
            let ([a, b], [c, d, e, f]) = (self.west[t][y], self.cells[y]);
            (window[y + 2], self.west[t][y]) = ([a, b, c, d, e, f, 0, 0], [e, f]);
        }
        for y in 0..2 {
            window[y][..SIDE + 2].copy_from_slice(&self.north[t][y]);
            self.north[t][y].copy_from_slice(&window[SIDE + y][..SIDE + 2]);
        }
        window
    }

    /// Takes a box of states through some generations. A second box, of zeros and ones, gains the cells
    /// that are counted in any of them.
    #[inline(always)]
    pub fn run(
        layers: &mut [ByteBox],
        lookups: &Lookups,
        encoding: Encoding,
        generations: usize,
        odd: bool,
    ) {
        let (states, ever) = layers.split_first_mut().expect("the states");
        for t in 0..generations.min(SIDE) {
            let window = states.exchange(t);
            let (lookup, window) = (lookups.at(odd ^ (t % 2 == 1)), window.as_flattened());
            lookup.rows::<SIDE, STRIDE, { SIDE * STRIDE }>(window, &mut states.cells);
            for ever in &mut *ever {
                let before = ever.exchange(t);
                let cell = |x: usize, y: usize| {
                    before[y + 1][x + 1] | u8::from(encoding.counts(states.cells[y][x]))
                };
                ever.cells = std::array::from_fn(|y| std::array::from_fn(|x| cell(x, y)));
            }
        }
    }
}
