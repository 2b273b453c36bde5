//! The unit of a table's index: eight slots that are searched at once.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bytemuck::{Pod, Zeroable};

use super::shared::{atomics, load_words};

const SLOTS: usize = 8;

/// Slots fill from the front and never change after that. 0 is a free one.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Bucket([u32; SLOTS]);

/// Some of a bucket's slots: two bits for each, which is how the processor reports them.
#[derive(Clone, Copy)]
pub(super) struct Slots(u32);

impl Slots {
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0 != 0
    }

    /// The position of the first, or 0 if there is none.
    #[inline(always)]
    fn first(self) -> usize {
        (self.0 | 1 << (2 * SLOTS)).trailing_zeros() as usize / 2 % SLOTS
    }

    #[inline(always)]
    pub fn rest(self) -> Slots {
        Slots(self.0 & !(3 << (2 * self.first())))
    }
}

impl Bucket {
    /// The slots that equal `value` in the bits of `mask`.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn matching(&self, mask: u32, value: u32) -> Slots {
        use std::arch::x86_64::*;
        let [low, high]: [__m128i; 2] = bytemuck::cast(self.0);
        // SAFETY: these are SSE2 instructions, which every x86-64 processor has.
        unsafe {
            let (mask, value) = (_mm_set1_epi32(mask as i32), _mm_set1_epi32(value as i32));
            let equal = |slots| _mm_cmpeq_epi32(_mm_and_si128(slots, mask), value);
            Slots(_mm_movemask_epi8(_mm_packs_epi32(equal(low), equal(high))) as u32)
        }
    }

    /// The slots that equal `value` in the bits of `mask`.
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    #[inline(always)]
    pub fn matching(&self, mask: u32, value: u32) -> Slots {
        use std::arch::aarch64::*;
        const BITS: [u16; SLOTS] = [3, 3 << 2, 3 << 4, 3 << 6, 3 << 8, 3 << 10, 3 << 12, 3 << 14];
        // SAFETY: the target has NEON, and each load reads just the array that it is given.
        unsafe {
            let uint32x4x2_t(low, high) = vld1q_u32_x2(self.0.as_ptr());
            let (mask, value) = (vdupq_n_u32(mask), vdupq_n_u32(value));
            let equal = |slots| vmovn_u32(vceqq_u32(vandq_u32(slots, mask), value));
            let equal = vcombine_u16(equal(low), equal(high));
            Slots(vaddvq_u16(vandq_u16(equal, vld1q_u16(BITS.as_ptr()))).into())
        }
    }

    /// The slots that equal `value` in the bits of `mask`.
    #[cfg(not(any(
        target_arch = "x86_64",
        all(target_arch = "aarch64", target_feature = "neon")
    )))]
    #[inline(always)]
    pub fn matching(&self, mask: u32, value: u32) -> Slots {
        Slots((0..SLOTS).map(|i| (u32::from(self.0[i] & mask == value) * 3) << (2 * i)).sum())
    }

    #[inline(always)]
    pub fn free(&self) -> Slots {
        self.matching(u32::MAX, 0)
    }
}

/// A bucket that other threads may be filling. Of some [`Slots`], it takes the first.
#[repr(C, align(32))]
pub(super) struct SharedBucket([AtomicU32; SLOTS]);

impl SharedBucket {
    #[inline]
    pub fn all(buckets: &mut [Bucket]) -> &[SharedBucket] {
        let slots = atomics::<u32>(bytemuck::cast_slice_mut(buckets));
        // SAFETY: the slots came from whole buckets, which have the same size and alignment.
        unsafe { std::slice::from_raw_parts(slots.as_ptr().cast(), slots.len() / SLOTS) }
    }

    /// Each slot as it was at some moment during the call.
    #[inline(always)]
    pub fn read(&self) -> Bucket {
        load_words(&self.0)
    }

    /// Acquire: the entry that the slot names was written before the slot was.
    #[inline(always)]
    pub fn slot(&self, slots: Slots) -> u32 {
        self.0[slots.first()].load(Acquire)
    }

    /// Fills a slot that was free, unless another thread got there first. `alone` promises that
    /// there is no other thread, which saves a locked instruction.
    #[inline(always)]
    pub fn fill(&self, slots: Slots, value: u32, alone: bool) -> bool {
        let slot = &self.0[slots.first()];
        if alone {
            slot.store(value, Release);
        }
        alone || slot.compare_exchange(0, value, Release, Relaxed).is_ok()
    }
}

#[test]
fn every_set_of_slots_is_matched_and_walked_in_order() {
    for set in 0..1u32 << SLOTS {
        let bucket = Bucket(std::array::from_fn(|at| (set >> at & 1) << 31 | at as u32));
        let (mut slots, mut found) = (bucket.matching(0xffff_0000, 1 << 31), Vec::new());
        while slots.any() {
            found.push(slots.first());
            slots = slots.rest();
        }
        assert_eq!(found, Vec::from_iter((0..SLOTS).filter(|at| set >> at & 1 == 1)));
    }
}
