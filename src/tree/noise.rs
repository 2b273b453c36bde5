//! Seeded random soups. The cells for a seed are a promise: they never change between releases.

use num_traits::ToPrimitive;

use super::{Builder, Rect};
use crate::store::{CapacityError, Store, Tree};

/// Noise has no structure to share, so its cost follows its area. This much takes 8 GiB.
pub(crate) const LARGEST_NOISE_LOG: u32 = 36;

/// Fills each row from the left, 64 cells at a time, lowest bit first.
pub(crate) fn noise(
    store: &mut Store,
    rect: &Rect,
    density: f64,
    seed: u64,
) -> Result<Tree, CapacityError> {
    let mut noise = Noise { state: seed, density };
    let [width, height] =
        [&rect.width, &rect.height].map(|side| side.to_u64().expect("within the largest area"));
    let mut builder = Builder::new(store, &rect.x, &rect.y);
    for y in 0..height {
        for x in (0..width).step_by(64) {
            let mut cells = noise.cells() & u64::MAX >> (x + 64).saturating_sub(width);
            while cells != 0 {
                let start = cells.trailing_zeros();
                let length = (cells >> start).trailing_ones();
                builder.add_run(x + u64::from(start), y, length.into())?;
                cells &= cells.wrapping_add(1 << start);
            }
        }
    }
    builder.finish()
}

/// The generator is written out here because no crate promises the same stream for ever.
struct Noise {
    state: u64,
    density: f64,
}

impl Noise {
    /// The next output of SplitMix64.
    fn word(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let word = (self.state ^ self.state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        word ^ word >> 31
    }

    /// 64 cells. Each takes the density's binary digit at the place of the first word that has
    /// its bit set, so a density of one half needs one word, and any other about seven.
    fn cells(&mut self) -> u64 {
        if self.density == 1.0 {
            return u64::MAX;
        }
        // Scaling by a power of two is exact on every machine.
        let mut digits = (self.density * (1u128 << 64) as f64) as u64;
        let (mut alive, mut undecided) = (0, u64::MAX);
        while digits != 0 && undecided != 0 {
            let decided = undecided & self.word();
            alive |= if digits >> 63 == 1 { decided } else { 0 };
            undecided ^= decided;
            digits <<= 1;
        }
        alive
    }
}
