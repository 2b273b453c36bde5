//! A vector of plain data whose memory is counted, and whose growth can fail.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, RangeInclusive};
use std::sync::Arc;

use bytemuck::Pod;

use super::allocation::{self, Allocation};
use super::budget::{Budget, CapacityError};
use super::pool::Pool;

/// Memory is made ready this many bytes before it is needed.
const AHEAD: RangeInclusive<usize> = 128 << 10..=2 << 20;

/// Like `Vec<T>`. The first `len` items always lie within the block.
pub(crate) struct Array<T> {
    block: Allocation,
    len: usize,
    budget: Arc<Budget>,
    items: PhantomData<T>,
}

impl<T: Pod> Array<T> {
    pub(super) fn new(budget: &Arc<Budget>) -> Self {
        const { assert!(align_of::<T>() <= allocation::ALIGN && size_of::<T>() > 0) };
        Array { block: Allocation::empty(), len: 0, budget: Arc::clone(budget), items: PhantomData }
    }

    /// Zeroed working space for a query, outside any budget: the store keeps room for that.
    /// Unlike a `Vec`, it goes back to the system when dropped.
    pub fn scratch(len: usize) -> Self {
        let mut array = Array::new(&Arc::default());
        array.reset_zeroed(len).expect("memory for a query");
        array
    }

    /// An empty array that is counted with this one.
    pub fn sibling<U: Pod>(&self) -> Array<U> {
        Array::new(&self.budget)
    }

    pub fn capacity(&self) -> usize {
        self.block.bytes() / size_of::<T>()
    }

    /// Makes sure that `extra` more items fit.
    #[inline]
    pub fn reserve(&mut self, extra: usize) -> Result<(), CapacityError> {
        if extra <= self.capacity() - self.len { Ok(()) } else { self.grow(extra) }
    }

    #[cold]
    fn grow(&mut self, extra: usize) -> Result<(), CapacityError> {
        let needed = self.len.saturating_add(extra).saturating_mul(size_of::<T>());
        // Doubling wastes only address space, but that counts against the cap.
        let step = self.block.bytes().min(self.budget.spare() / 32);
        let generous = Allocation::prefer_huge_pages(self.block.bytes(), step);
        self.set_bytes(needed.max(generous))
    }

    fn set_bytes(&mut self, bytes: usize) -> Result<(), CapacityError> {
        assert!(bytes >= self.len * size_of::<T>());
        let bytes = Allocation::round_up(bytes).ok_or(CapacityError::Memory)?;
        let (old, new) = (Allocation::footprint(self.block.bytes()), Allocation::footprint(bytes));
        // A small block is let through uncounted when it replaces a larger one, or a full store
        // could free nothing.
        let is_free =
            self.block.resizes_in_place(bytes) || new < old && Allocation::is_small(bytes);
        let more = if is_free { new.saturating_sub(old) } else { new };
        if more > 0 {
            self.budget.take(more)?;
        }
        if self.block.resize(bytes).is_none() {
            self.budget.give_back(more);
            self.budget.learn_from_refusal(more);
            return Err(CapacityError::Memory);
        }
        self.budget.give_back(old + more - new);
        Ok(())
    }

    /// Keeps at most the first `len` items, and frees the memory after them.
    pub fn shrink_to(&mut self, len: usize) {
        self.len = self.len.min(len);
        if self.len < self.capacity() {
            // If even a smaller block cannot be had, the larger one will do.
            let _ = self.set_bytes(self.len * size_of::<T>());
        }
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), CapacityError> {
        self.reserve(1)?;
        self.push_reserved(item);
        Ok(())
    }

    /// Appends an item for which room has been reserved.
    #[inline(always)]
    pub fn push_reserved(&mut self, item: T) {
        assert!((self.len + 1) * size_of::<T>() <= self.block.bytes(), "room was not reserved");
        // SAFETY: just checked that the place is within the block, which is aligned for `T`.
        unsafe { self.block.start().cast::<T>().add(self.len).write(item) };
        self.len += 1;
    }

    /// Appends items for which room has been reserved.
    #[inline(always)]
    pub fn extend_reserved(&mut self, items: &[T]) {
        let old = self.len;
        self.set_len(old + items.len());
        self[old..].copy_from_slice(items);
    }

    /// Lengthens the array to at least `len` with copies of `item`.
    #[inline]
    pub fn pad_to(&mut self, len: usize, item: T) -> Result<(), CapacityError> {
        let old = self.len;
        if len > old {
            self.reserve(len - old)?;
            self.len = len;
            self[old..].fill(item);
        }
        Ok(())
    }

    /// Replaces the contents by `len` zeroed items, freeing the old memory first. On failure
    /// the array is empty.
    pub fn reset_zeroed(&mut self, len: usize) -> Result<(), CapacityError> {
        self.release();
        self.set_bytes(len.saturating_mul(size_of::<T>()))?;
        self.len = len;
        Ok(())
    }

    /// Lengthens the array to about `len` with zeroed items, and touches no new page.
    pub fn extend_zeroed(&mut self, len: usize) -> Result<(), CapacityError> {
        let (old, bytes) = (self.len, len.saturating_mul(size_of::<T>()));
        let used = self.capacity().min(len);
        let step = bytes.saturating_sub(self.block.bytes());
        self.set_bytes(Allocation::prefer_huge_pages(self.block.bytes(), step))?;
        self.len = self.capacity().min(len);
        self[old..used].fill(T::zeroed());
        Ok(())
    }

    /// Has a helper take the page faults for `extra` more items and for those that will soon follow,
    /// unless memory is short. `backed` is how many bytes have been seen to.
    #[inline]
    pub fn back_ahead(&mut self, extra: usize, backed: &mut usize, pool: &mut Pool) {
        let needed = (self.len + extra) * size_of::<T>();
        let ahead = (needed / 64).clamp(*AHEAD.start(), *AHEAD.end());
        if needed + ahead > (*backed).max(2 * ahead) && pool.threads() > 1 {
            let start = std::mem::replace(backed, needed + 2 * ahead).max(size_of_val(&**self));
            if self.budget.spare() > self.budget.used()
                && self.reserve(backed.div_ceil(size_of::<T>()) - self.len).is_ok()
            {
                pool.populate_soon(self.block.pages(start..*backed));
            }
        }
    }

    /// Has a helper take the page faults for the items from `first` on, if there are many.
    pub fn back_from(&self, first: usize, pool: &mut Pool) {
        let bytes = first * size_of::<T>()..size_of_val(&**self);
        if bytes.len() > *AHEAD.end() && pool.threads() > 1 {
            pool.populate_soon(self.block.pages(bytes));
        }
    }

    pub(super) fn start(&mut self) -> *mut T {
        self.block.start().cast()
    }

    /// Items that this uncovers hold whatever was last in their place.
    #[inline]
    pub(super) fn set_len(&mut self, len: usize) {
        assert!(len <= self.capacity());
        self.len = len;
    }

    pub fn pop(&mut self) -> Option<T> {
        let last = *self.last()?;
        self.len -= 1;
        Some(last)
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Empties the array and frees its memory.
    pub fn release(&mut self) {
        *self = self.sibling();
    }
}

impl<T: Pod> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the items lie within the block, which is aligned and initialised, and any
        // bytes are a valid `T`.
        unsafe { std::slice::from_raw_parts(self.block.start().cast(), self.len) }
    }
}

impl<T: Pod> DerefMut for Array<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and `&mut self` makes the borrow unique.
        unsafe { std::slice::from_raw_parts_mut(self.block.start().cast(), self.len) }
    }
}

impl<T> Drop for Array<T> {
    fn drop(&mut self) {
        self.budget.give_back(Allocation::footprint(self.block.bytes()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contents_survive_growth_from_the_heap_into_a_mapping() {
        let budget = Arc::default();
        let mut array = Array::new(&budget);
        for item in 0..1_000_000u32 {
            array.push(item).unwrap();
        }
        assert!(array.iter().copied().eq(0..1_000_000));
        assert!(budget.used() >= 4_000_000);
        drop(array);
        assert_eq!(budget.used(), 0);
    }

    #[test]
    fn impossible_growth_is_an_error_and_loses_nothing() {
        let mut array = Array::new(&Arc::default());
        array.push(7u64).unwrap();
        for extra in [usize::MAX, usize::MAX / 8, usize::MAX / 32] {
            assert_eq!(array.reserve(extra), Err(CapacityError::Memory));
        }
        assert_eq!(*array, [7]);
    }

    #[test]
    fn a_copy_counts_both_blocks() {
        // Blocks this small are copied on every system.
        let budget = Arc::<Budget>::default();
        let mut array = Array::new(&budget);
        array.pad_to(8000, 1u8).unwrap();
        let one_block = budget.used();
        budget.set_cap(2 * one_block);
        assert_eq!(array.reserve(1000), Err(CapacityError::Memory));
        budget.set_cap(3 * one_block);
        array.reserve(1000).unwrap();
        assert!(budget.used() < one_block * 3 / 2);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn growth_stops_at_the_cap_and_not_far_short_of_it() {
        let budget = Arc::<Budget>::default();
        budget.set_cap(1 << 20);
        let mut array = Array::new(&budget);
        while array.push(1u64).is_ok() {}
        assert_eq!(array.len(), 1 << 17);
        array.shrink_to(10);
        assert_eq!(*array, [1; 10]);
        assert!(budget.used() < 256);
    }
}
