//! Views that let the threads of a pass read and append to arrays at the same time.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicUsize};

use bytemuck::Pod;

use super::pool::Padded;
use super::prefetch::{prefetch, prefetch_to_write};
use super::{Array, Id};

/// An integer that has an atomic twin.
///
/// # Safety
/// The twin must have the same size, and accept every value of the integer.
pub(crate) unsafe trait HasAtomic: Pod {
    type Atomic;
}

// SAFETY: the standard library promises that of its atomic integers.
unsafe impl HasAtomic for u8 {
    type Atomic = AtomicU8;
}

// SAFETY: the standard library promises that of its atomic integers.
unsafe impl HasAtomic for u16 {
    type Atomic = AtomicU16;
}

// SAFETY: the standard library promises that of its atomic integers.
unsafe impl HasAtomic for u32 {
    type Atomic = AtomicU32;
}

#[inline]
pub(crate) fn atomics<T: HasAtomic>(items: &mut [T]) -> &[T::Atomic] {
    assert!(items.as_ptr().cast::<T::Atomic>().is_aligned());
    // SAFETY: the trait promises the size and the values, the alignment has been checked, and the borrow is exclusive.
    unsafe { std::slice::from_raw_parts(items.as_mut_ptr().cast(), items.len()) }
}

/// The encoding must match the rest of the build: mixing the two halves the speed.
#[cfg(all(target_arch = "x86_64", target_feature = "avx"))]
macro_rules! vector_move(() => { "vmovdqu" });
#[cfg(all(target_arch = "x86_64", not(target_feature = "avx")))]
macro_rules! vector_move(() => { "movdqu" });

/// Four relaxed loads, which Rust cannot ask for as one instruction.
#[inline(always)]
fn load_four(words: &[AtomicU32; 4]) -> [u32; 4] {
    #[cfg(target_arch = "x86_64")]
    {
        let vector: std::arch::x86_64::__m128i;
        // SAFETY: the address is that of four live words, and the processor reads each whole.
        unsafe {
            std::arch::asm!(
                concat!(vector_move!(), " {vector}, [{at}]"),
                at = in(reg) words,
                vector = lateout(xmm_reg) vector,
                options(nostack, readonly, preserves_flags),
            );
        }
        bytemuck::cast(vector)
    }
    #[cfg(not(target_arch = "x86_64"))]
    words.each_ref().map(|word| word.load(Relaxed))
}

/// Four relaxed stores, likewise.
#[inline(always)]
fn store_four(words: &[AtomicU32; 4], values: [u32; 4]) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the address is that of four live atomic words, and the processor writes each whole.
    unsafe {
        std::arch::asm!(
            concat!(vector_move!(), " [{at}], {vector}"),
            at = in(reg) words,
            vector = in(xmm_reg) bytemuck::cast::<_, std::arch::x86_64::__m128i>(values),
            options(nostack, preserves_flags),
        );
    }
    #[cfg(not(target_arch = "x86_64"))]
    words.iter().zip(values).for_each(|(word, value)| word.store(value, Relaxed));
}

/// The value in the first of some words, each read as it was at some moment during the call.
#[inline(always)]
pub(super) fn load_words<T: Pod>(words: &[AtomicU32]) -> T {
    let mut value = T::zeroed();
    let (fours, rest) = words[..size_of::<T>() / 4].as_chunks();
    let (whole, odd) = bytemuck::bytes_of_mut(&mut value).as_chunks_mut::<16>();
    for (bytes, words) in whole.iter_mut().zip(fours) {
        *bytes = bytemuck::cast(load_four(words));
    }
    for (bytes, word) in odd.as_chunks_mut().0.iter_mut().zip(rest) {
        *bytes = word.load(Relaxed).to_ne_bytes();
    }
    value
}

#[inline(always)]
fn store_words<T: Pod>(words: &[AtomicU32], value: &T) {
    let (fours, rest) = words.as_chunks();
    let (whole, odd) = bytemuck::bytes_of(value).as_chunks::<16>();
    for (&bytes, words) in whole.iter().zip(fours) {
        store_four(words, bytemuck::cast(bytes));
    }
    for (&bytes, word) in odd.as_chunks().0.iter().zip(rest) {
        word.store(u32::from_ne_bytes(bytes), Relaxed);
    }
}

/// An array whose reserved room is handed out to threads. Dropping it sets the array's length.
///
/// Its items are reached only as atomic words, so no use of it is a data race.
pub(crate) struct Tail<'a, T: Pod> {
    array: &'a mut Array<T>,
    start: *const AtomicU32,
    capacity: usize,
    /// It only hands out distinct places, so `Relaxed` is enough.
    len: Padded<AtomicUsize>,
}

// SAFETY: a shared `Tail` is a shared slice of atomics, and does not touch `array`.
unsafe impl<T: Pod + Sync> Sync for Tail<'_, T> {}

impl<'a, T: Pod> Tail<'a, T> {
    #[inline]
    pub fn new(array: &'a mut Array<T>) -> Self {
        const { assert!(size_of::<T>().is_multiple_of(4)) };
        let (start, capacity, len) = (array.start().cast(), array.capacity(), array.len());
        Tail { array, start, capacity, len: Padded(len.into()) }
    }

    /// Takes the next places, which no other call gets. They hold whatever was last there.
    #[inline]
    pub fn claim(&self, count: usize) -> Range<usize> {
        let first = self.len.0.fetch_add(count, Relaxed);
        assert!(first + count <= self.capacity, "room was not reserved");
        first..first + count
    }

    #[inline]
    pub fn append(&self, items: &[T]) {
        if !items.is_empty() {
            let places = self.places();
            self.claim(items.len()).zip(items).for_each(|(at, item)| places.store(at, item));
        }
    }

    #[inline(always)]
    pub fn places(&self) -> Places<'_, T> {
        Places { start: self.start, capacity: self.capacity, memory: PhantomData }
    }
}

impl<T: Pod> Drop for Tail<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.array.set_len(self.capacity.min(*self.len.0.get_mut()));
    }
}

/// All the places of a [`Tail`]. As a plain value, it stays in registers through a loop.
#[derive(Clone, Copy)]
pub(crate) struct Places<'a, T> {
    start: *const AtomicU32,
    capacity: usize,
    memory: PhantomData<&'a T>,
}

impl<'a, T: Pod> Places<'a, T> {
    const WORDS: usize = size_of::<T>() / 4;

    #[inline(always)]
    fn words(self, index: usize) -> &'a [AtomicU32] {
        assert!(index < self.capacity);
        // SAFETY: the item is within the array's memory, which is initialised, aligned to a cache
        // line, and lent to the `Tail` alone.
        unsafe { std::slice::from_raw_parts(self.start.add(index * Self::WORDS), Self::WORDS) }
    }

    /// The start of an item.
    #[inline(always)]
    pub fn load<Prefix: Pod>(self, index: usize) -> Prefix {
        load_words(self.words(index))
    }

    #[inline(always)]
    pub fn store(self, index: usize, item: &T) {
        store_words(self.words(index), item);
    }

    #[inline(always)]
    pub fn prefetch(self, index: usize) {
        prefetch(self.start.cast::<T>().wrapping_add(index));
    }

    /// The last word of each item.
    #[inline(always)]
    pub fn last_words(self) -> Results<'a> {
        let first = self.start.wrapping_add(Self::WORDS - 1);
        Results { first, spacing: Self::WORDS, len: self.capacity, memory: PhantomData }
    }
}

/// One result for each id, wherever in memory results of that kind are kept.
///
/// Within a pass a result only goes from unknown to pending, or is written by the one thread
/// that has its node, and the end of the pass publishes it. So `Relaxed` is enough.
#[derive(Clone, Copy)]
pub(crate) struct Results<'a> {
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

    #[inline(always)]
    fn cell(&self, id: Id) -> &AtomicU32 {
        assert!(id.index() < self.len);
        // SAFETY: the place is in bounds and aligned, and is only ever accessed atomically.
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
