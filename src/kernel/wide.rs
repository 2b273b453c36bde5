//! The kernel for 64x64 squares, for where their parts seldom repeat.
//!
//! Vector j holds row j of several squares, one in each 64 bits. Nothing is shuffled between
//! generations, and each generation leaves out the rows that can no longer affect the centre.

use super::Leaf;
use super::logic::Logic;
use super::vector::{Half, Vector, halves};

const SIDE: usize = 4 * Leaf::SIDE;
const CENTRE: std::ops::Range<usize> = SIDE / 4..SIDE * 3 / 4;

#[inline(always)]
pub(super) fn run<V: Vector<N>, const N: usize>(
    blocks: &[[Leaf; 4]],
    generations: usize,
    mut logic: impl Logic<V>,
    centres: &mut [Leaf],
) {
    let centres = bytemuck::cast_slice_mut::<Leaf, [[Half; 2]; 4]>(centres);
    let mut rows = [V::from_lanes([&[0; 8]; N]); SIDE];
    for (squares, centres) in blocks.as_chunks::<4>().0.chunks(2 * N).zip(centres.chunks_mut(2 * N))
    {
        let unused = (CENTRE.start - generations) / 8;
        for band in unused..SIDE / 8 - unused {
            rows.as_chunks_mut::<8>().0[band] = V::load(|lane, word| {
                // Spare places repeat the last square.
                let square = &squares[(2 * lane + word / 4).min(squares.len() - 1)];
                let (x, y) = (word % 4, band / 2);
                &halves(&square[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2])[band % 2]
            });
        }
        for margin in (1..=generations).rev() {
            logic.wide(&mut rows[CENTRE.start - margin..CENTRE.end + margin], generations - margin);
        }
        for (band, &rows) in rows[CENTRE].as_chunks::<8>().0.iter().enumerate() {
            let words = V::transpose(rows);
            for word in [1, 2, 5, 6] {
                for (lane, half) in words[word].to_lanes().into_iter().enumerate() {
                    if let Some(centre) = centres.get_mut(2 * lane + word / 4) {
                        centre[band / 2 * 2 + word % 4 - 1][band % 2] = half;
                    }
                }
            }
        }
    }
}
