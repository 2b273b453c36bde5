//! Finding and adding entries in a table, from any number of threads at once.
//!
//! A thread that adds an entry writes it at an id of its own, and then publishes the id in a free
//! slot with one compare-and-swap. If it loses that race it looks again and keeps the id for
//! next time. Lookups that hit, which are most, only read.
#![allow(unsafe_code)]

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::bucket::{Bucket, SharedBucket};
use super::entry::Entry;
use super::pool::Padded;
use super::prefetch::{prefetch, prefetch_to_write};
use super::shared::{Results, Tail};
use super::{Array, Id};

/// The most keys in one call of [`Lookup::intern_group`].
pub(crate) const GROUP: usize = 160;

/// A table's index, as the threads of a pass see it.
#[derive(Clone, Copy)]
pub(super) struct Index<'a> {
    buckets: &'a [SharedBucket],
    /// The bits of a slot that hold the tag.
    tag_mask: u32,
    /// Whether the pass has only one thread.
    alone: bool,
}

impl<'a> Index<'a> {
    #[inline]
    pub fn new(buckets: &'a mut [Bucket], tag_mask: u32, alone: bool) -> Self {
        assert!(buckets.len().is_multiple_of(2));
        Index { buckets: SharedBucket::all(buckets), tag_mask, alone }
    }

    /// The bucket comes from the high half of the hash, and the tag from the low.
    #[inline(always)]
    fn probe(&self, hash: u64) -> Probe {
        assert!(!self.buckets.is_empty(), "room was not reserved");
        let bucket = ((hash >> 32) * self.buckets.len() as u64) >> 32;
        Probe { bucket: bucket as u32, tag: hash as u32 & self.tag_mask }
    }

    /// Where to look after `full` buckets: the other one in the same cache line, then the next line.
    #[inline(always)]
    fn following(&self, probe: Probe, full: &mut u32) -> Probe {
        *full += 1;
        let next = (probe.bucket ^ 1) + if full.is_multiple_of(2) { 2 } else { 0 };
        Probe { bucket: if next as usize >= self.buckets.len() { next % 2 } else { next }, ..probe }
    }

    #[inline(always)]
    fn bucket(&self, probe: Probe) -> &'a SharedBucket {
        // SAFETY: there are two or more buckets, and probes come from the two functions above, which scale
        // or wrap them to the number of buckets.
        unsafe { self.buckets.get_unchecked(probe.bucket as usize) }
    }

    /// Indexes entries that are known to be distinct and absent, the first of which has id `first`.
    pub fn add_all<E: Entry>(&self, first: usize, entries: &[E]) {
        const AHEAD: usize = 64;
        let mut probes = [Probe::default(); AHEAD];
        for at in 0..entries.len() + AHEAD {
            let (mut probe, mut full) = (probes[at % AHEAD], 0);
            if let Some(entry) = entries.get(at) {
                probes[at % AHEAD] = self.probe(E::hash(entry.key()));
                prefetch_to_write(self.bucket(probes[at % AHEAD]));
            }
            let Some(at) = at.checked_sub(AHEAD).filter(|&at| !E::is_empty(entries[at].key()))
            else {
                continue;
            };
            loop {
                let free = self.bucket(probe).read().free();
                if !free.any() {
                    probe = self.following(probe, &mut full);
                } else if self.bucket(probe).fill(free, probe.tag | (first + at) as u32, self.alone)
                {
                    break;
                }
            }
        }
    }
}

/// Where a search has got to in an index, and the tag that it wants.
#[derive(Clone, Copy, Default)]
struct Probe {
    bucket: u32,
    tag: u32,
}

/// Ids that a thread has taken and not used. Their entries are empty and are in no slot. Only
/// one thread uses them in a pass, so `Relaxed` is enough.
#[derive(Default)]
pub(super) struct SpareIds(AtomicU64);

impl SpareIds {
    #[inline(always)]
    fn take(&self) -> Range<u32> {
        let packed = self.0.load(Relaxed);
        if packed == 0 { 0..0 } else { unpack(self.0.swap(0, Relaxed)) }
    }

    #[inline(always)]
    fn put(&self, ids: Range<u32>) {
        if !ids.is_empty() {
            self.0.store(u64::from(ids.start) | u64::from(ids.end) << 32, Relaxed);
        }
    }
}

#[inline(always)]
fn unpack(packed: u64) -> Range<u32> {
    packed as u32..(packed >> 32) as u32
}

/// One thread's working space for [`Lookup::intern_group`].
pub(crate) struct LookupScratch {
    thread: usize,
    probes: [Probe; GROUP],
    /// The id of the entry that each key's first search led to.
    pub ids: [Id; GROUP],
    /// Positions in the group. Any `u8` is in range, so filling it needs no checks.
    misses: [u8; 256],
}

impl LookupScratch {
    pub fn new(thread: usize) -> LookupScratch {
        LookupScratch {
            thread,
            probes: [Probe::default(); GROUP],
            ids: [Id::EMPTY; GROUP],
            misses: [0; 256],
        }
    }
}

/// A table with room reserved, for the length of one pass.
pub(crate) struct Lookup<'a, E: Entry> {
    entries: Tail<'a, E>,
    index: Index<'a>,
    /// How many ids a thread takes at a time, if there are other threads.
    id_batch: usize,
    /// The spare ids of thread 0, and those of the others.
    spare: (&'a SpareIds, &'a [Padded<SpareIds>]),
}

impl<'a, E: Entry> Lookup<'a, E> {
    #[inline]
    pub(super) fn new(
        entries: &'a mut Array<E>,
        index: Index<'a>,
        id_batch: usize,
        spare: (&'a SpareIds, &'a [Padded<SpareIds>]),
    ) -> Self {
        Lookup { entries: Tail::new(entries), index, id_batch, spare }
    }

    /// Whether the pass has only one thread.
    #[inline(always)]
    pub fn is_alone(&self) -> bool {
        self.index.alone
    }

    #[inline(always)]
    pub fn key(&self, id: Id) -> E::Key {
        self.entries.places().load(id.index())
    }

    #[inline(always)]
    pub fn prefetch(&self, id: Id) {
        self.entries.places().prefetch(id.index());
    }

    #[inline(always)]
    pub fn entry(&self, id: Id) -> E {
        self.entries.places().load(id.index())
    }

    /// Replaces an entry by one with the same key.
    #[inline(always)]
    pub fn set_entry(&self, id: Id, entry: &E) {
        self.entries.places().store(id.index(), entry);
    }

    /// The last word of each entry, which for a node is its full result.
    #[inline]
    pub fn results(&self) -> Results<'_> {
        self.entries.places().last_words()
    }

    /// Interns up to [`GROUP`] keys.
    pub fn intern_group(&self, keys: &[E::Key], ids: &mut [Id], scratch: &mut LookupScratch) {
        self.ask_group(keys, ids, scratch, |id| id, |_, id| id);
    }

    /// Interns up to [`GROUP`] keys and finds an answer for each: `quick` of its id if the entry
    /// was there and that answer is known, or else `slow` of its position and id.
    ///
    /// Each loop starts the memory reads that the next one needs, and none of the first three
    /// branches on what it reads, so the cache misses of the whole group overlap.
    #[inline(always)]
    pub fn ask_group(
        &self,
        keys: &[E::Key],
        answers: &mut [Id],
        scratch: &mut LookupScratch,
        quick: impl Fn(Id) -> Id,
        mut slow: impl FnMut(usize, Id) -> Id,
    ) {
        let LookupScratch { thread, probes, ids, misses } = scratch;
        let (probes, ids, answers) =
            (&mut probes[..keys.len()], &mut ids[..keys.len()], &mut answers[..keys.len()]);
        let (index @ Index { tag_mask, alone, .. }, entries) = (self.index, self.entries.places());
        for (probe, key) in probes.iter_mut().zip(keys) {
            *probe = index.probe(E::hash(key));
            prefetch(index.bucket(*probe));
        }
        for (id, &probe) in ids.iter_mut().zip(&*probes) {
            let bucket = index.bucket(probe);
            let matches = bucket.read().matching(tag_mask, probe.tag);
            *id = Id(select_unpredictable(matches.any(), bucket.slot(matches) & !tag_mask, 0));
            entries.prefetch(id.index());
        }
        let mut miss_count = 0u8;
        for position in 0..keys.len() {
            let found = entries.load(ids[position].index());
            answers[position] = quick(ids[position]);
            misses[usize::from(miss_count)] = position as u8;
            miss_count +=
                u8::from(!E::same(&found, &keys[position]) | !answers[position].is_known());
        }
        if miss_count == 0 {
            return;
        }
        let misses = &misses[..miss_count.into()];
        if !alone {
            // A locked instruction waits for its line, so first ask for them all.
            misses.iter().for_each(|&at| prefetch_to_write(index.bucket(probes[usize::from(at)])));
        }
        let spare = thread.checked_sub(1).map_or(self.spare.0, |other| &self.spare.1[other].0);
        let mut fresh = spare.take();
        for (done, &position) in misses.iter().enumerate() {
            let position = usize::from(position);
            let batch = if alone { misses.len() - done } else { self.id_batch };
            answers[position] = slow(
                position,
                self.find_or_add(&keys[position], probes[position], &mut fresh, batch),
            );
        }
        spare.put(fresh);
    }

    /// Interns one key, on thread 0.
    pub fn intern(&self, key: &E::Key) -> Id {
        let mut fresh = self.spare.0.take();
        let id = self.find_or_add(key, self.index.probe(E::hash(key)), &mut fresh, 1);
        self.spare.0.put(fresh);
        id
    }

    /// A new entry takes the first of `fresh`, which is refilled with `batch` ids when empty.
    #[inline(always)]
    fn find_or_add(
        &self,
        key: &E::Key,
        mut probe: Probe,
        fresh: &mut Range<u32>,
        batch: usize,
    ) -> Id {
        let (index @ Index { tag_mask, .. }, mut full) = (self.index, 0);
        loop {
            let bucket = index.bucket(probe);
            let slots = bucket.read();
            let mut matches = slots.matching(tag_mask, probe.tag);
            while matches.any() {
                let id = Id(bucket.slot(matches) & !tag_mask);
                if E::same(&self.key(id), key) {
                    return id;
                }
                matches = matches.rest();
            }
            let free = slots.free();
            if !free.any() {
                probe = index.following(probe, &mut full);
                continue;
            }
            if E::is_empty(key) {
                return Id::EMPTY;
            }
            let entries = self.entries.places();
            if fresh.start == fresh.end {
                let places = self.entries.claim(batch);
                *fresh = places.start as u32..places.end as u32;
                places.skip(1).for_each(|at| entries.store(at, &E::zeroed()));
            }
            entries.store(fresh.start as usize, &E::new(*key));
            if bucket.fill(free, probe.tag | fresh.start, index.alone) {
                fresh.start += 1;
                return Id(fresh.start - 1);
            }
            entries.store(fresh.start as usize, &E::zeroed());
        }
    }
}
