//! The unit of a table's index: eight slots that are searched at once.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bytemuck::{Pod, Zeroable};

use super::shared::atomics;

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
    #[cfg(not(target_arch = "x86_64"))]
    #[inline(always)]
    pub fn matching(&self, mask: u32, value: u32) -> Slots {
        Slots((0..SLOTS).map(|i| u32::from(self.0[i] & mask == value) * 3 << (2 * i)).sum())
    }

    #[inline(always)]
    pub fn free(&self) -> Slots {
        self.matching(u32::MAX, 0)
    }
}

/// The encoding must match the rest of the build: mixing the two halves the speed.
#[cfg(all(target_arch = "x86_64", target_feature = "avx"))]
macro_rules! vector_load(() => { "vmovdqa" });
#[cfg(all(target_arch = "x86_64", not(target_feature = "avx")))]
macro_rules! vector_load(() => { "movdqa" });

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
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn read(&self) -> Bucket {
        let (low, high): (std::arch::x86_64::__m128i, _);
        // SAFETY: the address is a valid, aligned bucket. The processor reads each aligned word
        // whole, so this is eight relaxed loads, which Rust cannot ask for as two instructions.
        unsafe {
            std::arch::asm!(
                concat!(vector_load!(), " {low}, [{at}]"),
                concat!(vector_load!(), " {high}, [{at} + 16]"),
                at = in(reg) self,
                low = out(xmm_reg) low,
                high = out(xmm_reg) high,
                options(nostack, readonly, preserves_flags),
            );
        }
        bytemuck::cast([low, high])
    }

    /// Each slot as it was at some moment during the call.
    #[cfg(not(target_arch = "x86_64"))]
    #[inline(always)]
    pub fn read(&self) -> Bucket {
        Bucket(self.0.each_ref().map(|slot| slot.load(Relaxed)))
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

/// Starts to fetch an item into the cache. An invalid address is harmless.
#[inline(always)]
pub(super) fn prefetch<T>(item: *const T) {
    prefetch_line(item.cast());
    if !size_of::<T>().is_power_of_two() {
        prefetch_line(item.cast::<u8>().wrapping_add(size_of::<T>() - 1));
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

/// Like [`prefetch`] for one line, and also takes it from other cores' caches.
#[inline(always)]
pub(super) fn prefetch_to_write<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a hint that never faults. Processors without it treat it as doing nothing.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) item, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(target_arch = "x86_64"))]
    prefetch_line(item.cast());
}
