//! The base case: takes blocks of 2 by 2 leaves through a few generations in vector registers.
//!
//! Each 128-bit lane of a vector belongs to one block, and eight vectors hold all its rows:
//!
//! ```text
//!   vector j = | row j | row j+8 | row j+16 | row j+24 |   then the same for further blocks
//! ```
//!
//! So a row's vertical neighbours are in the same place in the next vectors, and only the first
//! and last vectors need a shuffle. Cells at the rim of a block go wrong, one more each
//! generation, but the errors do not reach the central leaf within eight generations.
#![allow(unsafe_code)]

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::array::from_fn;
use std::fmt;
use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::str::FromStr;

use super::{Leaf, Quad};
use crate::Error;

/// An instruction set for the innermost loop. The choice changes speed, never a result.
///
/// ```
/// use quadlife::Kernel;
///
/// assert!(Kernel::available().contains(&Kernel::Portable));
/// assert_eq!("avx2".parse::<Kernel>()?, Kernel::Avx2);
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// x86-64 with AVX-512 F and BW.
    Avx512,
    /// x86-64 with AVX2.
    Avx2,
    /// Plain Rust, for any processor.
    Portable,
}

impl Kernel {
    const FASTEST_FIRST: [Kernel; 3] = [Kernel::Avx512, Kernel::Avx2, Kernel::Portable];

    /// The kernels that this processor can run, fastest first.
    pub fn available() -> Vec<Kernel> {
        Kernel::FASTEST_FIRST.into_iter().filter(|kernel| kernel.is_available()).collect()
    }

    pub(crate) fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512 => {
                is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")
            }
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 => is_x86_feature_detected!("avx2"),
            other => other == Kernel::Portable,
        }
    }

    /// Writes the centre of each block after 1 to 8 generations.
    pub(super) fn run(
        self,
        leaves: &[Leaf],
        blocks: &[Quad],
        generations: u32,
        centres: &mut [Leaf],
    ) {
        match self {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the guard checks that the processor has the instructions.
            Kernel::Avx512 if self.is_available() => unsafe {
                x86::run_avx512(leaves, blocks, generations, centres)
            },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Kernel::Avx2 if self.is_available() => unsafe {
                x86::run_avx2(leaves, blocks, generations, centres)
            },
            _ => run::<portable::Rows, 1>(leaves, blocks, generations, centres),
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Kernel::Avx512 => "avx512",
            Kernel::Avx2 => "avx2",
            Kernel::Portable => "portable",
        })
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Kernel, Error> {
        let named = |kernel: &Kernel| kernel.to_string().eq_ignore_ascii_case(name);
        Kernel::FASTEST_FIRST.into_iter().find(named).ok_or_else(|| Error::Setting {
            cause: format!("there is no kernel {name:?}; choose avx512, avx2 or portable"),
        })
    }
}

/// A bit for each of many cells, with the logic that a generation needs.
trait Cells:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Each cell's neighbour to the west.
    fn west(self) -> Self;
    /// Each cell's neighbour to the east.
    fn east(self) -> Self;
    /// The rows eight above these.
    fn eight_above(self) -> Self;
    /// The rows eight below these.
    fn eight_below(self) -> Self;

    /// The low and high bits of a + b + c.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        [a ^ b ^ c, a & b | (a ^ b) & c]
    }

    /// Life: a cell lives if its 3x3 square holds 3, or holds 4 and the cell is one of them.
    #[inline(always)]
    fn life(self, Total { one, two, other_two, four }: Total<Self>) -> Self {
        (one | self) & !(one ^ two ^ other_two) & ((two | other_two) ^ four)
    }
}

/// The live cells in a 3x3 square, as a sum of bits with these weights.
struct Total<V> {
    one: V,
    two: V,
    other_two: V,
    four: V,
}

/// A vector that holds rows from `N` blocks.
trait Blocks<const N: usize>: Cells {
    fn load(blocks: [[&Leaf; 4]; N]) -> [Self; 8];
    fn centres(rows: [Self; 8]) -> [Leaf; N];
}

/// Everything from here down must be inlined into the callers that enable an instruction set,
/// or each intrinsic becomes a call.
#[inline(always)]
fn run<V: Blocks<N>, const N: usize>(
    leaves: &[Leaf],
    blocks: &[Quad],
    generations: u32,
    centres: &mut [Leaf],
) {
    for (blocks, centres) in blocks.chunks(N).zip(centres.chunks_mut(N)) {
        // Spare lanes repeat the last block.
        let block = |lane: usize| blocks[lane.min(blocks.len() - 1)].map(|id| &leaves[id.index()]);
        let mut rows = V::load(from_fn(block));
        for _ in 0..generations {
            rows = generation(rows);
        }
        for (centre, computed) in centres.iter_mut().zip(V::centres(rows)) {
            *centre = computed;
        }
    }
}

#[inline(always)]
fn generation<V: Cells>(mut rows: [V; 8]) -> [V; 8] {
    // sums[j + 1] counts each cell of rows[j] with its neighbours in the row.
    let mut sums = [[rows[0]; 2]; 10];
    for j in 0..8 {
        sums[j + 1] = V::add(rows[j].west(), rows[j].east(), rows[j]);
    }
    sums[0] = [sums[8][0].eight_above(), sums[8][1].eight_above()];
    sums[9] = [sums[1][0].eight_below(), sums[1][1].eight_below()];
    for j in [0, 2, 4, 6] {
        // Two rows share two of their three sums. Adding those first shares the work.
        let (upper, lower) = (sums[j + 1], sums[j + 2]);
        rows[j] = rows[j].life(total(upper, lower, sums[j]));
        rows[j + 1] = rows[j + 1].life(total(upper, lower, sums[j + 3]));
    }
    rows
}

#[inline(always)]
fn total<V: Cells>(a: [V; 2], b: [V; 2], c: [V; 2]) -> Total<V> {
    let ([one, two], [other_two, four]) = (V::add(a[0], b[0], c[0]), V::add(a[1], b[1], c[1]));
    Total { one, two, other_two, four }
}
