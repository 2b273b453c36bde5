//! The unit of a table's index: eight slots that are searched at once.
#![allow(unsafe_code)]

use bytemuck::{Pod, Zeroable};

/// Slots fill from the front, and 0 is a free one.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Bucket(pub [u32; Bucket::SLOTS]);

impl Bucket {
    pub const SLOTS: usize = 8;

    /// Bit i is set if slot i equals `value` in the bits of `mask`.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn matching(&self, mask: u32, value: u32) -> u32 {
        use std::arch::x86_64::*;
        let [low, high]: [__m128i; 2] = bytemuck::cast(self.0);
        // SAFETY: these are SSE2 instructions, which every x86-64 processor has.
        unsafe {
            let (mask, value) = (_mm_set1_epi32(mask as i32), _mm_set1_epi32(value as i32));
            let equal = |slots| _mm_cmpeq_epi32(_mm_and_si128(slots, mask), value);
            let words = _mm_packs_epi32(equal(low), equal(high));
            _mm_movemask_epi8(_mm_packs_epi16(words, _mm_setzero_si128())) as u32
        }
    }

    /// Bit i is set if slot i equals `value` in the bits of `mask`.
    #[cfg(not(target_arch = "x86_64"))]
    #[inline(always)]
    pub fn matching(&self, mask: u32, value: u32) -> u32 {
        (0..Bucket::SLOTS).map(|i| u32::from(self.0[i] & mask == value) << i).sum()
    }

    #[inline(always)]
    pub fn first_free(&self) -> Option<usize> {
        let free = self.matching(u32::MAX, 0);
        (free != 0).then(|| free.trailing_zeros() as usize % Bucket::SLOTS)
    }
}

/// Starts to fetch `items[index]` into the cache. An index out of range is harmless.
#[inline(always)]
pub(super) fn prefetch<T>(items: &[T], index: usize) {
    let first = items.as_ptr().wrapping_add(index).cast::<u8>();
    prefetch_line(first);
    if !size_of::<T>().is_power_of_two() {
        prefetch_line(first.wrapping_add(size_of::<T>() - 1));
    }
}

#[inline(always)]
fn prefetch_line(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that never faults, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
