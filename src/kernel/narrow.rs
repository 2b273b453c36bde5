//! The kernel for 32x32 blocks, which stay in registers.
//!
//! Each 128-bit lane of a vector belongs to one block, and eight vectors hold all its rows:
//!
//! ```text
//!   vector j = | row j | row j+8 | row j+16 | row j+24 |   then the same for further blocks
//! ```
//!
//! So a row's vertical neighbours are in the same place in the next vectors, and only the first
//! and last vectors need a shuffle.

use super::Leaf;
use super::logic::Logic;
use super::vector::{Half, Vector, halves};

#[inline(always)]
pub(super) fn run<V: Vector<N>, const N: usize>(
    blocks: &[[Leaf; 4]],
    generations: usize,
    whole: bool,
    mut logic: impl Logic<V>,
    centres: &mut [Leaf],
) {
    for (blocks, centres) in blocks.chunks(N).zip(centres.chunks_mut(if whole { 4 * N } else { N }))
    {
        // Spare lanes repeat the last block.
        let blocks: [_; N] = std::array::from_fn(|lane| &blocks[lane.min(blocks.len() - 1)]);
        let mut rows = V::load(|lane, word| {
            let (east, band) = (word % 2, word / 2);
            &halves(&blocks[lane][band / 2 * 2 + east])[band % 2]
        });
        for generation in 0..generations {
            rows = logic.narrow(rows, generation);
        }
        if whole {
            let blocks = bytemuck::cast_slice_mut::<Leaf, [[Half; 2]; 4]>(centres);
            for (word, vector) in V::transpose(rows).into_iter().enumerate() {
                let (east, band) = (word % 2, word / 2);
                for (block, half) in blocks.iter_mut().zip(vector.to_lanes()) {
                    block[band / 2 * 2 + east][band % 2] = half;
                }
            }
            continue;
        }
        for row in &mut rows {
            *row = row.eight_east();
        }
        // Words 2 and 4 are now the middles of rows j+8 and j+16.
        let words = V::transpose(rows);
        let (top, bottom) = (words[2].to_lanes(), words[4].to_lanes());
        for (lane, centre) in centres.iter_mut().enumerate() {
            *centre = bytemuck::cast([top[lane], bottom[lane]]);
        }
    }
}
