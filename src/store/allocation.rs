//! Raw memory that can be resized, and says so when it cannot.
//!
//! Small blocks come from the heap. On Linux large ones are anonymous mappings, which grow
//! without a copy, cost nothing until touched and go back to the system when freed.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ops::Range;
use std::ptr::NonNull;

/// Every block is aligned to a cache line.
pub(super) const ALIGN: usize = 64;

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;
const SMALLEST_MAPPING: usize = 32 << 10;

/// An owned run of initialised bytes.
pub(super) struct Allocation {
    start: NonNull<u8>,
    bytes: usize,
}

// SAFETY: a block owns its bytes alone, like a `Box<[u8]>`.
unsafe impl Send for Allocation {}
// SAFETY: as above; a shared block only hands out its address.
unsafe impl Sync for Allocation {}

impl Allocation {
    pub const fn empty() -> Allocation {
        let aligned = std::ptr::without_provenance_mut(ALIGN);
        Allocation { start: NonNull::new(aligned).unwrap(), bytes: 0 }
    }

    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn pages(&self, bytes: Range<usize>) -> Pages {
        let address = self.start().addr();
        Pages((address + bytes.start) / PAGE * PAGE..address + bytes.end.min(self.bytes))
    }

    /// The size to ask for in place of `bytes`, so that no part of a page is wasted.
    pub fn round_up(bytes: usize) -> Option<usize> {
        bytes.checked_next_multiple_of(if bytes >= SMALLEST_MAPPING { PAGE } else { ALIGN })
    }

    /// The size after growing by about `step`: whole huge pages, if the step is that large, so
    /// that the system aligns them.
    pub fn prefer_huge_pages(bytes: usize, step: usize) -> usize {
        let grown = bytes + step;
        if step >= HUGE_PAGE { grown - grown % HUGE_PAGE } else { grown }
    }

    /// The memory that a block of this size takes. The heap has headers and leaves gaps.
    pub fn footprint(bytes: usize) -> usize {
        if (1..SMALLEST_MAPPING).contains(&bytes) { bytes + bytes / 4 + ALIGN } else { bytes }
    }

    pub fn is_small(bytes: usize) -> bool {
        bytes < SMALLEST_MAPPING
    }

    /// Whether a change to this size needs no second block. Otherwise both are held for a moment.
    pub fn resizes_in_place(&self, bytes: usize) -> bool {
        is_mapped(self.bytes) && is_mapped(bytes)
    }

    /// Changes the size and keeps the contents. Any bytes that it adds are zero.
    /// On failure nothing changes.
    pub fn resize(&mut self, bytes: usize) -> Option<()> {
        #[cfg(target_os = "linux")]
        if self.resizes_in_place(bytes) {
            // SAFETY: the block is one mapping of `self.bytes`, and `&mut self` rules out borrows.
            self.start = unsafe { mapping::resize(self.start, self.bytes, bytes)? };
            self.bytes = bytes;
            return Some(());
        }
        let new = Allocation::zeroed(bytes)?;
        // SAFETY: the blocks are distinct, and each holds at least this many bytes.
        unsafe { new.start.copy_from_nonoverlapping(self.start, bytes.min(self.bytes)) };
        *self = new;
        Some(())
    }

    fn zeroed(bytes: usize) -> Option<Allocation> {
        if bytes == 0 {
            return Some(Allocation::empty());
        }
        #[cfg(target_os = "linux")]
        if is_mapped(bytes) {
            return Some(Allocation { start: mapping::new(bytes)?, bytes });
        }
        let layout = Layout::from_size_align(bytes, ALIGN).ok()?;
        // SAFETY: the layout's size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        Some(Allocation { start, bytes })
    }
}

/// The addresses of part of a block, which may have moved or gone since.
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub(crate) struct Pages(Range<usize>);

impl Pages {
    /// Has the system back the pages with memory now, rather than when they are first written.
    pub fn populate(self) {
        #[cfg(target_os = "linux")]
        // SAFETY: this advice changes no contents, whatever is or is not mapped there by now.
        unsafe {
            let start = std::ptr::without_provenance_mut(self.0.start);
            libc::madvise(start, self.0.len(), libc::MADV_POPULATE_WRITE);
        }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        #[cfg(target_os = "linux")]
        if is_mapped(self.bytes) {
            // SAFETY: the block is one mapping of this size, and is not used again.
            unsafe { libc::munmap(self.start().cast(), self.bytes) };
            return;
        }
        if self.bytes > 0 {
            // SAFETY: `zeroed` allocated the block with this same, valid layout.
            unsafe {
                alloc::dealloc(self.start(), Layout::from_size_align_unchecked(self.bytes, ALIGN));
            }
        }
    }
}

fn is_mapped(bytes: usize) -> bool {
    cfg!(target_os = "linux") && bytes >= SMALLEST_MAPPING
}

#[cfg(target_os = "linux")]
mod mapping {
    use super::{HUGE_PAGE, NonNull};
    use libc::{MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, c_void};

    pub fn new(bytes: usize) -> Option<NonNull<u8>> {
        let (access, kind) = (PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);
        // SAFETY: a new anonymous mapping at an address of the system's choice overlaps nothing.
        advised(unsafe { libc::mmap(std::ptr::null_mut(), bytes, access, kind, -1, 0) }, bytes)
    }

    /// # Safety
    /// `start` is a mapping of `old` bytes, with no references into it.
    pub unsafe fn resize(start: NonNull<u8>, old: usize, new: usize) -> Option<NonNull<u8>> {
        // SAFETY: by this function's contract.
        advised(unsafe { libc::mremap(start.as_ptr().cast(), old, new, libc::MREMAP_MAYMOVE) }, new)
    }

    fn advised(start: *mut c_void, bytes: usize) -> Option<NonNull<u8>> {
        if start == MAP_FAILED {
            return None;
        }
        if bytes >= HUGE_PAGE {
            // SAFETY: the range is the mapping just made, and this advice changes no contents.
            unsafe { libc::madvise(start, bytes, libc::MADV_HUGEPAGE) };
        }
        NonNull::new(start.cast())
    }
}
