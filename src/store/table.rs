//! The distinct nodes of one level, and the index that finds them by content.
//!
//! Entries sit in an append-only array, where an id is a position. The index is open
//! addressing over buckets of `u32` slots:
//!
//! ```text
//!   slot = | tag: bits of the hash | id: as many bits as the table needs |
//! ```
//!
//! The tag means that a lookup seldom touches an entry other than the one it wants. Entry 0 is
//! the empty node, which is not indexed: a lookup that matches no tag tries entry 0.

use bytemuck::Zeroable;

use super::bucket::Bucket;
use super::entry::Entry;
use super::id_set::IdSet;
use super::lookup::{GROUP, Index, Lookup, LookupScratch, SpareIds};
use super::pool::{Padded, Pool, Sharing};
use super::{Array, CapacityError, Id};

/// The index grows when its buckets hold this many entries on average.
const BUCKET_LOAD: usize = 5;

pub(crate) struct InternTable<E> {
    entries: Array<E>,
    index: Array<Bucket>,
    /// The bits of a slot that hold the tag.
    tag_mask: u32,
    /// How many entries to size the next index for. After a collection a table tends to grow
    /// back to its old size, and this saves rebuilding the index on the way.
    expected: u32,
    /// For [`Array::back_ahead`].
    backed: usize,
    spare: SpareIds,
    helpers_spare: Vec<Padded<SpareIds>>,
}

impl<E: Entry> InternTable<E> {
    /// A table of the empty node alone, in an array that holds nothing yet.
    pub fn new(mut entries: Array<E>) -> Result<Self, CapacityError> {
        entries.push(E::zeroed())?;
        let (index, spare) = (entries.sibling(), SpareIds::default());
        Ok(InternTable {
            index,
            entries,
            tag_mask: 0,
            expected: 0,
            backed: 0,
            spare,
            helpers_spare: Vec::new(),
        })
    }

    /// The entries by id.
    #[inline(always)]
    pub fn entries(&self) -> &[E] {
        &self.entries
    }

    /// For changing what entries hold besides their keys.
    #[inline(always)]
    pub fn entries_mut(&mut self) -> &mut [E] {
        &mut self.entries
    }

    #[inline(always)]
    pub fn key(&self, id: Id) -> &E::Key {
        self.entries[id.index()].key()
    }

    /// Makes room to intern `extra` keys. The pool helps if the index has to grow.
    #[inline]
    pub fn reserve(&mut self, extra: usize, pool: &mut Pool) -> Result<(), CapacityError> {
        let needed = self.entries.len() + extra;
        if needed > pool.tuning.most_ids {
            return Err(CapacityError::Memory);
        }
        self.entries.reserve(extra)?;
        self.entries.back_ahead(extra, &mut self.backed, pool);
        if needed > self.index.len() * BUCKET_LOAD {
            self.grow_index(needed, pool)?;
        }
        Ok(())
    }

    /// Replaces the index. If that fails there is none, and the next `reserve` tries again.
    #[cold]
    fn grow_index(&mut self, needed: usize, pool: &mut Pool) -> Result<(), CapacityError> {
        let expected = std::mem::take(&mut self.expected) as usize;
        let capacity = if expected >= needed {
            expected + expected / 8
        } else {
            (2 * self.index.len() * BUCKET_LOAD).max(needed + needed / 4)
        };
        let buckets = capacity.div_ceil(BUCKET_LOAD).next_multiple_of(2);
        let held = self.index.capacity() / 2 * 2;
        if self.index.is_empty() && 2 * needed <= held * BUCKET_LOAD {
            self.index.pad_to(held, Bucket::zeroed())?;
        } else {
            self.index.reset_zeroed(buckets)?;
        }
        let buckets = self.index.len();
        let id_bits = (buckets * BUCKET_LOAD).next_power_of_two().ilog2();
        self.tag_mask = u32::MAX.checked_shl(id_bits).unwrap_or(0);

        const GRAIN: usize = 1024;
        let threads = pool.threads_for(self.entries.len(), 4 * GRAIN);
        let index = Index::new(&mut self.index, self.tag_mask, threads.size == 1);
        threads
            .share_items(&mut self.entries, GRAIN, |first, entries| index.add_all(first, entries));
        Ok(())
    }

    /// Opens the table to a pass, once room has been reserved.
    #[inline]
    pub fn lookup(&mut self, Sharing { threads, id_batch }: Sharing) -> Lookup<'_, E> {
        if self.helpers_spare.len() < threads - 1 {
            self.helpers_spare.resize_with(threads - 1, Padded::default);
        }
        let index = Index::new(&mut self.index, self.tag_mask, threads == 1);
        Lookup::new(&mut self.entries, index, id_batch, (&self.spare, &self.helpers_spare))
    }

    /// The id of the entry with this key, which is added if it is new.
    pub fn intern(&mut self, key: &E::Key) -> Result<Id, CapacityError> {
        if E::is_empty(key) {
            return Ok(Id::EMPTY);
        }
        self.reserve(1, &mut Pool::new())?;
        Ok(self.lookup(Sharing::ALONE).intern(key))
    }

    pub fn intern_all(&mut self, keys: &[E::Key], ids: &mut [Id]) -> Result<(), CapacityError> {
        self.reserve(keys.len(), &mut Pool::new())?;
        let (lookup, mut scratch) = (self.lookup(Sharing::ALONE), LookupScratch::new(0));
        for (keys, ids) in keys.chunks(GROUP).zip(ids.chunks_mut(GROUP)) {
            lookup.intern_group(keys, ids, &mut scratch);
        }
        Ok(())
    }

    /// Empties the index, and perhaps frees it. The next `reserve` rebuilds it.
    pub fn drop_index(&mut self, free: bool) {
        if free { self.index.release() } else { self.index.clear() }
    }

    /// Frees the memory that is not in use.
    pub fn shrink(&mut self) {
        self.entries.shrink_to(usize::MAX);
        self.index.shrink_to(usize::MAX);
    }

    /// Keeps only some entries, in order, and lets `renumber` mend each. The memory after them is not
    /// freed.
    pub fn compact(&mut self, keep: &IdSet, mut renumber: impl FnMut(&mut E)) {
        self.index.clear();
        self.expected = self.entries.len().min(8 * keep.count()) as u32;
        (self.backed, self.spare, self.helpers_spare) = Default::default();
        let entries = &mut *self.entries;
        for (to, from) in (1..).zip(keep.iter()) {
            entries[to] = entries[from.index()];
            renumber(&mut entries[to]);
        }
        self.entries.set_len(keep.count() + 1);
    }
}
