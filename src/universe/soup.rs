//! Seeded random soups. The cells for a seed are a promise: they never change between releases.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::Universe;
use super::compose::without;
use crate::engine::{Full, Store, Tree};
use crate::tree::{self, Builder, Operation};
use crate::{Error, Rect};

/// Noise has no structure to share, so its cost follows its area. This much takes 8 GiB.
const LARGEST_AREA_LOG: u32 = 36;

impl Universe {
    /// Replaces the cells in a rectangle by random ones, each alive with probability `density`.
    /// Returns how many live ones fell outside a bounded grid, and so were left out.
    ///
    /// The soup depends on the width, height, density and seed alone. It is the same wherever the
    /// rectangle lies, on every machine and in every release.
    ///
    /// ```
    /// use quadlife::{Rect, Universe};
    ///
    /// let mut universe = Universe::new();
    /// for seed in 0..10 {
    ///     universe.clear();
    ///     universe.fill_random(&Rect::new(0, 0, 16u32, 16u32), 0.5, seed)?;
    ///     universe.advance(1000)?;
    ///     println!("soup {seed} has {} cells", universe.population());
    /// }
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`] unless the density is from 0 to 1 and the area at most 2^36 cells, and
    /// otherwise as for [`Universe::translate`]. Nothing has changed then.
    pub fn fill_random(&mut self, rect: &Rect, density: f64, seed: u64) -> Result<BigUint, Error> {
        if !(0.0..=1.0).contains(&density) {
            let cause = format!("a soup's density must be from 0 to 1, not {density}");
            return Err(Error::Setting { cause });
        }
        let area = &rect.width * &rect.height;
        if area.is_zero() {
            return Ok(BigUint::ZERO);
        }
        if area > BigUint::from(1u64 << LARGEST_AREA_LOG) {
            let cause = format!("a soup can cover at most 2^{LARGEST_AREA_LOG} cells");
            return Err(Error::Setting { cause });
        }
        self.edit(|store, root| {
            let soup = build(store, rect, Noise { state: seed, density })?;
            let around = without(store, root, rect)?;
            tree::combine(store, Operation::UNION, [around, soup])
        })
    }
}

/// Fills each row from the left, 64 cells at a time, lowest bit first.
fn build(store: &mut Store, rect: &Rect, mut noise: Noise) -> Result<Tree, Full> {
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
