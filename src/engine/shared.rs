//! Views that let the threads of a pass read and append to arrays at the same time.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64, AtomicUsize};

use bytemuck::Pod;

use super::bucket::prefetch_to_write;
use super::crew::Padded;
use super::{Array, Id};

/// An integer that has an atomic twin of the same size.
pub(super) trait HasAtomic: Pod {
    type Atomic;
}

impl HasAtomic for u8 {
    type Atomic = AtomicU8;
}

impl HasAtomic for u32 {
    type Atomic = AtomicU32;
}

impl HasAtomic for u64 {
    type Atomic = AtomicU64;
}

#[inline]
pub(super) fn atomics<T: HasAtomic>(items: &mut [T]) -> &[T::Atomic] {
    assert!(items.as_ptr().cast::<T::Atomic>().is_aligned());
    // SAFETY: each atomic has its integer's size and values, and the borrow is exclusive.
    unsafe { std::slice::from_raw_parts(items.as_mut_ptr().cast(), items.len()) }
}

/// An array whose reserved room is handed out to threads. Dropping it sets the array's length.
pub(super) struct Tail<'a, T: Pod> {
    array: &'a mut Array<T>,
    start: *mut T,
    capacity: usize,
    /// It only hands out distinct places, so `Relaxed` is enough.
    len: Padded<AtomicUsize>,
}

// SAFETY: threads touch the items only through `append`, at distinct places, or through raw
// pointers, whose users answer for them.
unsafe impl<T: Pod + Sync> Sync for Tail<'_, T> {}

impl<'a, T: Pod> Tail<'a, T> {
    #[inline]
    pub fn new(array: &'a mut Array<T>) -> Self {
        let (start, capacity, len) = (array.start(), array.capacity(), array.len());
        Tail { array, start, capacity, len: Padded(len.into()) }
    }

    /// Takes the next places, which no other call gets.
    #[inline]
    fn claim(&self, count: usize) -> Range<usize> {
        let first = self.len.0.fetch_add(count, Relaxed);
        assert!(first + count <= self.capacity, "room was not reserved");
        first..first + count
    }

    #[inline]
    pub fn claim_zeroed(&self, count: usize) -> Range<usize> {
        let places = self.claim(count);
        // SAFETY: the places are within the array, and ours alone.
        unsafe { self.start.add(places.start).write_bytes(0, count) };
        places
    }

    #[inline]
    pub fn append(&self, items: &[T]) {
        if !items.is_empty() {
            let first = self.claim(items.len()).start;
            // SAFETY: the places are within the array, and ours alone.
            unsafe { self.start.add(first).copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        }
    }

    #[inline(always)]
    pub fn places(&self) -> Places<T> {
        Places { start: self.start, capacity: self.capacity }
    }
}

/// The addresses of an array's items. As a plain value, it stays in registers through a loop.
#[derive(Clone, Copy)]
pub(super) struct Places<T> {
    start: *mut T,
    capacity: usize,
}

impl<T> Places<T> {
    #[inline(always)]
    pub fn address(self, index: usize) -> *mut T {
        self.start.wrapping_add(index)
    }

    /// An address that is within the array's memory.
    #[inline(always)]
    pub fn checked(self, index: usize) -> *mut T {
        assert!(index < self.capacity);
        self.address(index)
    }
}

impl<T: Pod> Drop for Tail<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.array.set_len(self.capacity.min(*self.len.0.get_mut()));
    }
}

/// One result for each id, wherever in memory results of that kind are kept.
///
/// Within a pass a result only goes from unknown to pending, or is written by the one thread
/// that has its node, and the end of the pass publishes it. So `Relaxed` is enough.
#[derive(Clone, Copy)]
pub(super) struct Results<'a> {
    first: *const AtomicU32,
    /// The distance between neighbours, in results.
    spacing: usize,
    len: usize,
    memory: PhantomData<&'a AtomicU32>,
}

// SAFETY: this is a shared slice of atomics with gaps in it.
unsafe impl Sync for Results<'_> {}

impl<'a> Results<'a> {
    #[inline]
    pub fn of(results: &'a mut [Id]) -> Self {
        let results = atomics::<u32>(bytemuck::cast_slice_mut(results));
        Results { first: results.as_ptr(), spacing: 1, len: results.len(), memory: PhantomData }
    }

    /// The last word of each item.
    ///
    /// # Safety
    /// While this lives, those words are only accessed atomically, or by a thread that is writing
    /// a whole item which no other yet knows of.
    #[inline]
    pub unsafe fn ending<T: Pod>(items: &'a Tail<T>) -> Self {
        const { assert!(align_of::<T>() >= 4) };
        let spacing = size_of::<T>() / 4;
        let first = items.start.cast::<AtomicU32>().wrapping_add(spacing - 1);
        Results { first, spacing, len: items.capacity, memory: PhantomData }
    }

    #[inline(always)]
    fn cell(&self, id: Id) -> &AtomicU32 {
        assert!(id.index() < self.len);
        // SAFETY: the place is in bounds and aligned, and the constructors rule out plain access.
        unsafe { &*self.first.add(id.index() * self.spacing) }
    }

    #[inline(always)]
    pub fn get(&self, id: Id) -> Id {
        Id(self.cell(id).load(Relaxed))
    }

    #[inline(always)]
    pub fn set(&self, id: Id, result: Id) {
        self.cell(id).store(result.0, Relaxed);
    }

    #[inline(always)]
    pub fn prefetch_to_write(&self, id: Id) {
        prefetch_to_write(self.cell(id));
    }

    /// Marks an unknown result as pending, and says whether this call did. `alone` promises that
    /// no other thread is claiming, which saves a locked instruction.
    #[inline(always)]
    pub fn claim(&self, id: Id, alone: bool) -> bool {
        if self.get(id) != Id::UNKNOWN {
            false
        } else if alone {
            self.set(id, Id::PENDING);
            true
        } else {
            self.cell(id).swap(Id::PENDING.0, Relaxed) == Id::UNKNOWN.0
        }
    }
}
