//! The sweeps of 32x32 blocks, which go through the kernel a generation at a time.

use super::lived::Lived;
use crate::kernel::{Leaf, Width, Work};
use crate::step::context::Context;

/// The most blocks in one batch: the parts of one node.
pub(super) const BATCH: usize = 9;

/// For each block, its central leaf after 1 to 8 generations and that leaf's sweep.
pub(super) fn simulate(
    context: &mut Context,
    blocks: &mut [[Leaf; 4]],
    generations: u32,
    odd: bool,
    lived: Lived,
) -> [[Leaf; 2]; BATCH] {
    let mut centres = [[Leaf::EMPTY; 2]; BATCH];
    for (centre, block) in centres.iter_mut().zip(&*blocks) {
        *centre = [Leaf::centre(block.each_ref()); 2];
    }
    let mut next = [[Leaf::EMPTY; 4]; BATCH];
    let next = &mut next[..blocks.len()];
    for generation in 0..generations {
        context.program.start_odd(odd ^ (generation % 2 == 1));
        let work = Work { program: &context.program, blocks, width: Width::Whole, generations: 1 };
        context.kernel.run(work, next.as_flattened_mut());
        blocks.copy_from_slice(next);
        for ([cells, swept], block) in centres.iter_mut().zip(&*blocks) {
            *cells = Leaf::centre(block.each_ref());
            *swept = lived.merge(swept, cells);
        }
    }
    centres
}
