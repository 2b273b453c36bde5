//! The kernel's vector in AVX2 and AVX-512 registers.
//!
//! The vector types are private to this file, and only `run_avx2` and `run_avx512` use them. Those
//! may be called only on a processor with the instructions, which makes each intrinsic here sound.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::cast;

use super::vector::{Cells, Half, Total, Vector};
use super::{Leaf, Work};

#[target_feature(enable = "avx2")]
pub(super) fn run_avx2(work: Work, centres: &mut [Leaf]) {
    work.run::<Avx2, 2>(centres);
}

#[target_feature(enable = "avx512f,avx512bw")]
pub(super) fn run_avx512(work: Work, centres: &mut [Leaf]) {
    work.run::<Avx512, 4>(centres);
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
        fn west(self) -> Self = Self(_mm256_add_epi64(self.0, self.0));
        fn east(self) -> Self = Self(_mm256_srli_epi64::<1>(self.0));
        fn eight_east(self) -> Self = Self(_mm256_srli_epi64::<8>(self.0));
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
        fn west(self) -> Self = Self(_mm512_add_epi64(self.0, self.0));
        fn east(self) -> Self = Self(_mm512_srli_epi64::<1>(self.0));
        fn eight_east(self) -> Self = Self(_mm512_srli_epi64::<8>(self.0));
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

impl Vector<2> for Avx2 {
    methods! {
        fn from_lanes(lanes: [&Half; 2]) -> Self = Self(_mm256_set_m128i(cast(*lanes[1]), cast(*lanes[0])));
        fn to_lanes(self) -> [Half; 2] = std::mem::transmute::<__m256i, [Half; 2]>(self.0);
        fn zip(self, other: Self) -> [Self; 2] =
            [Self(_mm256_unpacklo_epi16(self.0, other.0)), Self(_mm256_unpackhi_epi16(self.0, other.0))];
    }
}

impl Vector<4> for Avx512 {
    methods! {
        fn from_lanes(lanes: [&Half; 4]) -> Self = Self(_mm512_inserti64x4::<1>(
            _mm512_castsi256_si512(_mm256_set_m128i(cast(*lanes[1]), cast(*lanes[0]))),
            _mm256_set_m128i(cast(*lanes[3]), cast(*lanes[2])),
        ));
        fn to_lanes(self) -> [Half; 4] = std::mem::transmute::<__m512i, [Half; 4]>(self.0);
        fn zip(self, other: Self) -> [Self; 2] =
            [Self(_mm512_unpacklo_epi16(self.0, other.0)), Self(_mm512_unpackhi_epi16(self.0, other.0))];
    }
}
