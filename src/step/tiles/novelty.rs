//! Estimates how many of the changing tiles have never been seen before.
//!
//! Hashing would have to compute each of those, so this tells chaos, where hashing cannot win, from
//! machinery, where it may. Only tiles whose hash starts with some zeros are remembered, and more
//! zeros are asked for whenever the set is full.

use ahash::AHashSet;

use super::field::Tiles;
use crate::kernel::Tile;

const MOST_REMEMBERED: usize = 1792;

#[derive(Default)]
pub(super) struct Novelty {
    seen: AHashSet<u64>,
    zeros: u32,
    sampled: u64,
    new_tiles: u64,
}

/// The same on every run, so that the choice of method is too.
fn fingerprint(tile: &Tile) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    let keys = (1u64..).map(|at| at.wrapping_mul(ODD));
    let pairs = tile.words().as_chunks().0.iter().zip(keys);
    mix(pairs.fold(0, |all, (&[a, b], key)| all ^ mix(a ^ key, b ^ key.rotate_left(29))), ODD)
}

impl Tiles {
    /// The generations from one sample to the next.
    pub const SAMPLE_INTERVAL: u64 = 16;

    /// Call before each generation.
    pub(super) fn sample_novelty(&mut self) {
        if self.generations % Tiles::SAMPLE_INTERVAL != Tiles::SAMPLE_INTERVAL - 1 {
            return;
        }
        let (novelty, cells) = (&mut self.novelty, &self.halves[self.phase as usize].cells);
        let due = self.halves[self.phase.other() as usize].due.as_flattened().as_chunks::<8>().0;
        for (eight, &due) in due.iter().enumerate() {
            let mut left = u64::from_le_bytes(due);
            while left != 0 {
                let hash = fingerprint(&cells[8 * eight + left.trailing_zeros() as usize / 8]);
                (left, novelty.sampled) = (left & (left - 1), novelty.sampled + 1);
                if hash.leading_zeros() >= novelty.zeros && novelty.seen.insert(hash) {
                    novelty.new_tiles += 1 << novelty.zeros;
                    if novelty.seen.len() == MOST_REMEMBERED {
                        novelty.zeros += 1;
                        novelty.seen.retain(|hash| hash.leading_zeros() >= novelty.zeros);
                    }
                }
            }
        }
    }

    /// About what share of the tiles sampled since the last call were new.
    pub fn take_novelty(&mut self) -> f64 {
        let Novelty { new_tiles, sampled, .. } = &mut self.novelty;
        std::mem::take(new_tiles) as f64 / std::mem::take(sampled).max(1) as f64
    }
}
