//! The kernel's vector in NEON registers.
//!
//! This file is compiled only for targets whose every processor has the instructions, which makes
//! each intrinsic here sound.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::cast;

use super::program::{Program, UsesLogic};
use super::vector::{Cells, Half, Vector, Words};

#[inline(never)]
pub(super) fn run(program: &Program, odd: bool, job: impl UsesLogic) {
    program.run::<Neon, 1>(odd, job);
}

#[derive(Clone, Copy)]
struct Neon(uint32x4_t);

operators!(Neon, vandq_u32, vorrq_u32, veorq_u32, vdupq_n_u32);

impl Cells for Neon {
    methods! {
        fn west(self) -> Self = Self(cast(vshlq_n_u64::<1>(cast(self.0))));
        fn east(self) -> Self = Self(cast(vshrq_n_u64::<1>(cast(self.0))));
        fn eight_east(self) -> Self = Self(cast(vshrq_n_u64::<8>(cast(self.0))));
        fn eight_above(self) -> Self = Self(vextq_u32::<3>(vdupq_n_u32(0), self.0));
        fn eight_below(self) -> Self = Self(vextq_u32::<1>(self.0, vdupq_n_u32(0)));
        // Where a and b differ, c decides the carry.
        fn add(a: Self, b: Self, c: Self) -> [Self; 2] = [a ^ b ^ c, Self(vbslq_u32((a ^ b).0, c.0, a.0))];
    }
}

impl Words for Neon {
    const WORDS: usize = 4;

    methods! {
        fn splat(word: u32) -> Self = Self(vdupq_n_u32(word));
        fn read(words: &[u32]) -> Self = Self(vld1q_u32(words[..4].as_ptr()));
        fn write(self, words: &mut [u32]) -> () = vst1q_u32(words[..4].as_mut_ptr(), self.0);
        fn then_first_of(self, next: Self) -> Self = Self(vextq_u32::<1>(self.0, next.0));
        fn after_last_of(self, previous: Self) -> Self = Self(vextq_u32::<3>(previous.0, self.0));
        fn words_right(self, by: u32) -> Self = Self(vshlq_u32(self.0, vdupq_n_s32(-(by as i32))));
        fn words_left(self, by: u32) -> Self = Self(vshlq_u32(self.0, vdupq_n_s32(by as i32)));
        fn words_meeting(self, mask: u32) -> u32 =
            vaddvq_u32(vandq_u32(vtstq_u32(self.0, vdupq_n_u32(mask)), cast([1u32, 2, 4, 8])));
        fn bits_of(bytes: &[u8; 64]) -> u64 = {
            let places: int8x16_t = cast([[0i8, 1, 2, 3, 4, 5, 6, 7]; 2]);
            let [a, b, c, d] = cast::<_, [uint8x16_t; 4]>(*bytes).map(|it| vshlq_u8(it, places));
            let fours = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
            cast(vget_low_u8(vpaddq_u8(fours, fours)))
        };
    }
}

impl Vector<1> for Neon {
    methods! {
        fn from_lanes(lanes: [&Half; 1]) -> Self = Self(cast(vld1q_u16(lanes[0].as_ptr())));
        fn to_lanes(self) -> [Half; 1] = [cast(vreinterpretq_u16_u32(self.0))];
        fn zip(self, other: Self) -> [Self; 2] = {
            let (ours, theirs) = (cast(self.0), cast(other.0));
            [Self(cast(vzip1q_u16(ours, theirs))), Self(cast(vzip2q_u16(ours, theirs)))]
        };
    }
}
