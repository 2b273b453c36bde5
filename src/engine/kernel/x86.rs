//! The kernel's vector in AVX2 and AVX-512 registers.
//!
//! The vector types are private to this file, and only `run_avx2` and `run_avx512` use them. Those
//! may be called only on a processor with the instructions, which makes each intrinsic here sound.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Blocks, Cells, Leaf, Quad, Total, run};

#[target_feature(enable = "avx2")]
pub(super) fn run_avx2(leaves: &[Leaf], blocks: &[Quad], generations: u32, centres: &mut [Leaf]) {
    run::<Avx2, 2>(leaves, blocks, generations, centres);
}

#[target_feature(enable = "avx512f,avx512bw")]
pub(super) fn run_avx512(leaves: &[Leaf], blocks: &[Quad], generations: u32, centres: &mut [Leaf]) {
    run::<Avx512, 4>(leaves, blocks, generations, centres);
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

#[derive(Clone, Copy)]
struct Avx512(__m512i);

/// Defines methods that each wrap some intrinsics.
macro_rules! methods {
    ($(fn $name:ident($($parameters:tt)*) -> $output:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> $output {
            // SAFETY: the processor has the instructions; see the top of this file.
            unsafe { $body }
        }
    )*};
}

macro_rules! operators {
    ($vector:ident, $and:ident, $or:ident, $xor:ident, $splat:ident) => {
        impl BitAnd for $vector {
            type Output = Self;
            methods! { fn bitand(self, other: Self) -> Self = Self($and(self.0, other.0)); }
        }
        impl BitOr for $vector {
            type Output = Self;
            methods! { fn bitor(self, other: Self) -> Self = Self($or(self.0, other.0)); }
        }
        impl BitXor for $vector {
            type Output = Self;
            methods! { fn bitxor(self, other: Self) -> Self = Self($xor(self.0, other.0)); }
        }
        impl Not for $vector {
            type Output = Self;
            methods! { fn not(self) -> Self = self ^ Self($splat(-1)); }
        }
    };
}

operators!(Avx2, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256, _mm256_set1_epi32);
operators!(Avx512, _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512, _mm512_set1_epi32);

impl Cells for Avx2 {
    methods! {
        fn west(self) -> Self = Self(_mm256_add_epi32(self.0, self.0));
        fn east(self) -> Self = Self(_mm256_srli_epi32::<1>(self.0));
        fn eight_above(self) -> Self = Self(_mm256_bslli_epi128::<4>(self.0));
        fn eight_below(self) -> Self = Self(_mm256_bsrli_epi128::<4>(self.0));
    }
}

impl Avx512 {
    /// Any function of three bits: the output is bit 4a + 2b + c of `TABLE`.
    #[inline(always)]
    fn logic<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // SAFETY: the processor has the instructions; see the top of this file.
        Self(unsafe { _mm512_ternarylogic_epi32::<TABLE>(a.0, b.0, c.0) })
    }
}

impl Cells for Avx512 {
    methods! {
        fn west(self) -> Self = Self(_mm512_add_epi32(self.0, self.0));
        fn east(self) -> Self = Self(_mm512_srli_epi32::<1>(self.0));
        fn eight_above(self) -> Self = Self(_mm512_bslli_epi128::<4>(self.0));
        fn eight_below(self) -> Self = Self(_mm512_bsrli_epi128::<4>(self.0));
    }

    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        const ODD: i32 = 0x96;
        const MAJORITY: i32 = 0xe8;
        [Self::logic::<ODD>(a, b, c), Self::logic::<MAJORITY>(a, b, c)]
    }

    /// Three steps, found by exhaustive search.
    #[inline(always)]
    fn life(self, Total { one, two, other_two, four }: Total<Self>) -> Self {
        const EXACTLY_ONE: i32 = 0x16;
        const NONE_OR_LAST_AND_ONE_OTHER: i32 = 0x29;
        const EITHER_AND_LAST: i32 = 0xa8;
        let single = Self::logic::<EXACTLY_ONE>(one, two, four);
        let three_or_four = Self::logic::<NONE_OR_LAST_AND_ONE_OTHER>(other_two, four, single);
        Self::logic::<EITHER_AND_LAST>(one, self, three_or_four)
    }
}

/// A vector of `N` 128-bit lanes, each of eight 16-bit words.
trait Words<const N: usize>: Cells {
    fn from_lanes(lanes: [__m128i; N]) -> Self;
    fn to_lanes(self) -> [__m128i; N];
    /// Interleaves the words of the low halves of each lane, and those of the high halves.
    fn zip(self, other: Self) -> [Self; 2];
    /// Moves the middle of each row into its low word.
    fn middle(self) -> Self;
}

impl Words<2> for Avx2 {
    methods! {
        fn from_lanes(lanes: [__m128i; 2]) -> Self = Self(_mm256_set_m128i(lanes[1], lanes[0]));
        fn to_lanes(self) -> [__m128i; 2] = std::mem::transmute::<__m256i, [__m128i; 2]>(self.0);
        fn zip(self, other: Self) -> [Self; 2] =
            [Self(_mm256_unpacklo_epi16(self.0, other.0)), Self(_mm256_unpackhi_epi16(self.0, other.0))];
        fn middle(self) -> Self = Self(_mm256_srli_epi32::<8>(self.0));
    }
}

impl Words<4> for Avx512 {
    methods! {
        fn from_lanes(lanes: [__m128i; 4]) -> Self = Self(_mm512_inserti64x4::<1>(
            _mm512_castsi256_si512(_mm256_set_m128i(lanes[1], lanes[0])),
            _mm256_set_m128i(lanes[3], lanes[2]),
        ));
        fn to_lanes(self) -> [__m128i; 4] = std::mem::transmute::<__m512i, [__m128i; 4]>(self.0);
        fn zip(self, other: Self) -> [Self; 2] =
            [Self(_mm512_unpacklo_epi16(self.0, other.0)), Self(_mm512_unpackhi_epi16(self.0, other.0))];
        fn middle(self) -> Self = Self(_mm512_srli_epi32::<8>(self.0));
    }
}

/// Transposes the 8 by 8 words in each lane, by three perfect shuffles.
#[inline(always)]
fn transpose<V: Words<N>, const N: usize>(mut vectors: [V; 8]) -> [V; 8] {
    for _ in 0..3 {
        let old = vectors;
        for i in 0..4 {
            [vectors[2 * i], vectors[2 * i + 1]] = old[i].zip(old[i + 4]);
        }
    }
    vectors
}

/// The top or bottom eight rows of one leaf from each block.
#[inline(always)]
fn half_leaves<V: Words<N>, const N: usize>(
    blocks: &[[&Leaf; 4]; N],
    leaf: usize,
    half: usize,
) -> V {
    V::from_lanes(std::array::from_fn(|lane| {
        bytemuck::cast::<Leaf, [__m128i; 2]>(*blocks[lane][leaf])[half]
    }))
}

impl<V: Words<N>, const N: usize> Blocks<N> for V {
    #[inline(always)]
    fn load(blocks: [[&Leaf; 4]; N]) -> [V; 8] {
        transpose([
            half_leaves(&blocks, 0, 0),
            half_leaves(&blocks, 1, 0),
            half_leaves(&blocks, 0, 1),
            half_leaves(&blocks, 1, 1),
            half_leaves(&blocks, 2, 0),
            half_leaves(&blocks, 3, 0),
            half_leaves(&blocks, 2, 1),
            half_leaves(&blocks, 3, 1),
        ])
    }

    #[inline(always)]
    fn centres(mut rows: [V; 8]) -> [Leaf; N] {
        for row in &mut rows {
            *row = row.middle();
        }
        // Words 2 and 4 are the low words of rows j+8 and j+16.
        let words = transpose(rows);
        let (top, bottom) = (words[2].to_lanes(), words[4].to_lanes());
        std::array::from_fn(|lane| bytemuck::cast([top[lane], bottom[lane]]))
    }
}
