//! Estimates how many of the changing tiles have never been seen before.
//!
//! Hashing would have to compute each of those, so this tells chaos, where hashing cannot win, from
//! machinery, where it may. Only tiles whose hash starts with some zeros are remembered, and more
//! zeros are asked for whenever the set is full.

use ahash::AHashSet;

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

impl Novelty {
    /// Samples the tiles that are due.
    pub fn sample(&mut self, cells: &[Tile], planes: usize, due: &[u8]) {
        for (eight, &due) in due.as_chunks::<8>().0.iter().enumerate() {
            let mut left = u64::from_le_bytes(due);
            while left != 0 {
                let tile =
                    &cells[(8 * eight + left.trailing_zeros() as usize / 8) * planes..][..planes];
                self.note(
                    tile.iter().fold(0, |all: u64, plane| all.rotate_left(7) ^ fingerprint(plane)),
                );
                left &= left - 1;
            }
        }
    }

    fn note(&mut self, hash: u64) {
        self.sampled += 1;
        if hash.leading_zeros() >= self.zeros && self.seen.insert(hash) {
            self.new_tiles += 1 << self.zeros;
            if self.seen.len() >= MOST_REMEMBERED {
                self.zeros += 1;
                self.seen.retain(|hash| hash.leading_zeros() >= self.zeros);
            }
        }
    }

    pub fn take_share(&mut self) -> f64 {
        std::mem::take(&mut self.new_tiles) as f64 / std::mem::take(&mut self.sampled).max(1) as f64
    }
}
