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

use bytemuck::{Pod, Zeroable};

use super::bucket::{Bucket, prefetch};
use super::id_set::IdSet;
use super::{Array, Full, Id, Leaf, Quad};

/// The most keys in one call of [`Table::intern_group`].
pub(super) const GROUP: usize = 160;

/// The index grows when its buckets hold this many entries on average.
const BUCKET_LOAD: usize = 6;

/// Ids stop short of the values that stand in for results. Unit tests make do with far fewer,
/// so that they can run out.
const MAX_ENTRIES: usize = if cfg!(test) { 1 << 15 } else { Id::PENDING.0 as usize };

/// What a table holds. All zeros is the empty node.
pub(super) trait Entry: Pod {
    type Key: Pod + Eq;
    fn new(key: Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn hash(key: &Self::Key) -> u64;
}

/// A node above the leaves.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    pub children: Quad,
    /// The centre of this level-k node, 2^(k-2) generations on.
    pub result: Id,
}

const _: () = assert!(size_of::<Node>() == 20);

/// Digits of pi and the golden ratio: any odd constants with well-mixed bits would do.
const MIX: [u64; 5] = [
    0x243f_6a88_85a3_08d3,
    0x1319_8a2e_0370_7345,
    0xa409_3822_299f_31d1,
    0x082e_fa98_ec4e_6c89,
    0x9e37_79b9_7f4a_7c15,
];

#[inline(always)]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

impl Entry for Node {
    type Key = Quad;

    #[inline(always)]
    fn new(children: Quad) -> Node {
        Node { children, result: Id::UNKNOWN }
    }

    #[inline(always)]
    fn key(&self) -> &Quad {
        &self.children
    }

    #[inline(always)]
    fn hash(key: &Quad) -> u64 {
        let [north, south]: [u64; 2] = bytemuck::cast(*key);
        folded_product(north ^ MIX[0], south ^ MIX[1]).wrapping_mul(MIX[4])
    }
}

impl Entry for Leaf {
    type Key = Leaf;

    #[inline(always)]
    fn new(key: Leaf) -> Leaf {
        key
    }

    #[inline(always)]
    fn key(&self) -> &Leaf {
        self
    }

    #[inline(always)]
    fn hash(key: &Leaf) -> u64 {
        let [a, b, c, d]: [u64; 4] = bytemuck::cast(*key);
        let top = folded_product(a ^ MIX[0], b ^ MIX[1]);
        (top ^ folded_product(c ^ MIX[2], d ^ MIX[3])).wrapping_mul(MIX[4])
    }
}

pub(super) struct Table<E> {
    pub entries: Array<E>,
    index: Array<Bucket>,
    /// The bits of a slot that hold the tag.
    tag_mask: u32,
    /// How many entries to size the next index for. After a collection a table tends to grow
    /// back to its old size, and this saves rebuilding the index on the way.
    expected: u32,
}

impl<E: Entry> Table<E> {
    /// A table of the empty node alone, in an array that holds nothing yet.
    pub fn new(mut entries: Array<E>) -> Result<Self, Full> {
        entries.push(E::zeroed())?;
        Ok(Table { index: entries.sibling(), entries, tag_mask: 0, expected: 0 })
    }

    #[inline(always)]
    pub fn key(&self, id: Id) -> &E::Key {
        self.entries[id.index()].key()
    }

    #[inline(always)]
    pub fn prefetch(&self, id: Id) {
        prefetch(&self.entries, id.index());
    }

    /// Makes room for `extra` inserts.
    #[inline]
    pub fn reserve(&mut self, extra: usize) -> Result<(), Full> {
        let needed = self.entries.len() + extra;
        if needed > MAX_ENTRIES {
            return Err(Full::Memory);
        }
        self.entries.reserve(extra)?;
        if needed > self.index.len() * BUCKET_LOAD {
            self.grow_index(needed)?;
        }
        Ok(())
    }

    #[cold]
    fn grow_index(&mut self, needed: usize) -> Result<(), Full> {
        let expected = std::mem::take(&mut self.expected) as usize;
        let entries = if expected >= needed {
            expected + expected / 8
        } else {
            (2 * self.index.len() * BUCKET_LOAD).max(needed + needed / 4)
        };
        self.rebuild_index(entries.div_ceil(BUCKET_LOAD))
    }

    /// Frees the index. The next `reserve` rebuilds it.
    pub fn drop_index(&mut self) {
        self.index.release();
    }

    /// Keeps only some entries, in order, and lets `renumber` mend each. There must be no index.
    pub fn compact(&mut self, keep: &IdSet, mut renumber: impl FnMut(&mut E)) {
        self.expected = self.entries.len().min(8 * keep.count()) as u32;
        let entries = &mut *self.entries;
        for (to, from) in (1..).zip(keep.iter()) {
            entries[to] = entries[from.index()];
            renumber(&mut entries[to]);
        }
        self.entries.shrink_to(keep.count() + 1);
    }

    /// Replaces the index. If that fails there is none, and the next `reserve` tries again.
    fn rebuild_index(&mut self, buckets: usize) -> Result<(), Full> {
        self.index.reset_zeroed(buckets)?;
        let id_bits = (buckets * BUCKET_LOAD).next_power_of_two().ilog2();
        self.tag_mask = u32::MAX.checked_shl(id_bits).unwrap_or(0);

        let mut hashes = [0; GROUP];
        let mut id = 1;
        for group in self.entries[1..].chunks(GROUP) {
            for (hash, entry) in hashes.iter_mut().zip(group) {
                *hash = E::hash(entry.key());
                prefetch(&self.index, home(*hash, buckets));
            }
            for &hash in &hashes[..group.len()] {
                let mut at = home(hash, buckets);
                let free = loop {
                    match self.index[at].first_free() {
                        Some(free) => break free,
                        None => at = following(at, buckets),
                    }
                };
                self.index[at].0[free] = hash as u32 & self.tag_mask | id;
                id += 1;
            }
        }
        Ok(())
    }

    /// The id of the entry with this key, which is added if it is new.
    pub fn intern(&mut self, key: &E::Key) -> Result<Id, Full> {
        if *key == E::Key::zeroed() {
            return Ok(Id::EMPTY);
        }
        self.reserve(1)?;
        Ok(self.find_or_insert(key, E::hash(key)))
    }

    pub fn intern_all(&mut self, keys: &[E::Key], ids: &mut [Id]) -> Result<(), Full> {
        self.reserve(keys.len())?;
        let mut scratch = Scratch::default();
        for (keys, ids) in keys.chunks(GROUP).zip(ids.chunks_mut(GROUP)) {
            self.intern_group(keys, ids, &mut scratch);
        }
        Ok(())
    }

    /// Interns up to [`GROUP`] keys, for which room has been reserved.
    ///
    /// Each loop starts the memory reads that the next one needs, and none of the first three
    /// branches on what it reads, so the cache misses of the whole group overlap.
    #[inline]
    pub fn intern_group(&mut self, keys: &[E::Key], ids: &mut [Id], scratch: &mut Scratch) {
        let (hashes, ids) = (&mut scratch.hashes[..keys.len()], &mut ids[..keys.len()]);
        let (index, entries, tag_mask) = (&*self.index, &*self.entries, self.tag_mask);
        for (hash, key) in hashes.iter_mut().zip(keys) {
            *hash = E::hash(key);
            prefetch(index, home(*hash, index.len()));
        }
        for (id, &hash) in ids.iter_mut().zip(&*hashes) {
            let bucket = &index[home(hash, index.len())];
            let matches = bucket.matching(tag_mask, hash as u32 & tag_mask);
            let slot = bucket.0[matches.trailing_zeros() as usize % Bucket::SLOTS];
            *id = Id(std::hint::select_unpredictable(matches != 0, slot & !tag_mask, 0));
            prefetch(entries, id.index());
        }
        let mut misses = 0;
        for (position, (id, key)) in ids.iter().zip(keys).enumerate() {
            scratch.misses[misses] = position as u8;
            misses += usize::from(entries[id.index()].key() != key);
        }
        for &position in &scratch.misses[..misses] {
            let position = usize::from(position);
            ids[position] = self.find_or_insert(&keys[position], hashes[position]);
        }
    }

    #[inline(always)]
    fn find_or_insert(&mut self, key: &E::Key, hash: u64) -> Id {
        let tag = hash as u32 & self.tag_mask;
        let mut at = home(hash, self.index.len());
        loop {
            let bucket = &mut self.index[at];
            let mut matches = bucket.matching(self.tag_mask, tag);
            while matches != 0 {
                let slot = bucket.0[matches.trailing_zeros() as usize % Bucket::SLOTS];
                let id = Id(slot & !self.tag_mask);
                if self.entries[id.index()].key() == key {
                    return id;
                }
                matches &= matches - 1;
            }
            if let Some(free) = bucket.first_free() {
                if *key == E::Key::zeroed() {
                    return Id::EMPTY;
                }
                let id = Id(self.entries.len() as u32);
                self.entries.push_reserved(E::new(*key));
                bucket.0[free] = tag | id.0;
                return id;
            }
            at = following(at, self.index.len());
        }
    }
}

/// Working space for [`Table::intern_group`], kept between calls to save clearing it.
pub(super) struct Scratch {
    hashes: [u64; GROUP],
    misses: [u8; GROUP],
}

impl Default for Scratch {
    fn default() -> Self {
        Scratch { hashes: [0; GROUP], misses: [0; GROUP] }
    }
}

/// The bucket where a search starts, from the high half of the hash. The tag is from the low.
#[inline(always)]
fn home(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

#[inline(always)]
fn following(bucket: usize, buckets: usize) -> usize {
    if bucket + 1 == buckets { 0 } else { bucket + 1 }
}
