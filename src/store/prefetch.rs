//! Hints that start a memory read before it is needed.
#![allow(unsafe_code)]

/// Starts to fetch an item into the cache. An invalid address is harmless.
#[inline(always)]
pub(crate) fn prefetch<T>(item: *const T) {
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
