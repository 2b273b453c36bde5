//! The distinct faces of every level and kind, and the boxes that are remembered.
//!
//! Ids are in order of creation, so a face is younger than its quarters. Most new boxes and faces have a
//! part that has only just been made. So each face holds the first box, and the first parent, in which it
//! is the *youngest* part, and only the later ones go to a hash table. Most lookups then touch nothing
//! but memory that was lately written.

use bytemuck::{Pod, Zeroable};

use super::slots::{Slot, Slots};
use crate::store::{Array, CapacityError, Id, Pool, Quad, Store, hash_words, prefetch};

/// Cells, West and North.
pub(super) type Faces = [Id; 3];

/// The North face of a box that lasts no time, at any level.
pub(super) const VOID: Id = Id::from_index(1);

/// A face of the lowest level has no quarters, but the place and number of its words, and then this.
const LEAF_MARK: Id = Id::UNKNOWN;

const NEW_PARENTS: usize = 4;

/// A box that is remembered.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Record {
    pub key: Faces,
    pub result: Faces,
    /// In a face's own record, its first parent. In the hash table, the hash of the key.
    pub parent_or_hash: u32,
    /// The clock when it was last reused, or 0.
    pub stamp: u8,
    /// In a face's own record, a bit for the hash of each later parent and box. Most of those that are
    /// new need not be looked for.
    pub later_parents: u8,
    pub later_boxes: u16,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Parent {
    quarters: Quad,
    id: Id,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LeafSlot {
    hash: u32,
    id: Id,
    start: u32,
    len: u32,
}

pub(super) struct Tables {
    /// By id.
    pub quarters: Array<Quad>,
    pub records: Array<Record>,
    /// The faces of the lowest level, one after another.
    pub words: Array<u64>,
    /// The most that one of them has.
    most_words: usize,
    pub later_boxes: Slots<Record>,
    pub later_parents: Slots<Parent>,
    /// The latest of those wait here while their slots are being fetched.
    pub new_parents: [Parent; NEW_PARENTS],
    oldest_new_parent: usize,
    pub leaves: Slots<LeafSlot>,
    /// How many faces `later_parents` and `leaves` know of. A collection leaves them to be built again.
    pub indexed: usize,
    /// The clock for stamps.
    pub now: u8,
    /// How many results have come from `later_boxes`, since this was last cleared.
    pub table_hits: u64,
    /// For [`Array::back_ahead`].
    pub backed: [usize; 3],
}

#[inline(always)]
fn youngest<const N: usize>(ids: [Id; N]) -> usize {
    ids.into_iter().fold(Id::EMPTY, Id::max).index()
}

/// Compares with one branch, where `==` would have one for each id.
#[inline(always)]
fn same(a: Faces, b: Faces) -> bool {
    (0..3).fold(0, |all, at| all | a[at].index() ^ b[at].index()) == 0
}

#[inline(always)]
fn hash_of<const N: usize>(ids: [Id; N]) -> u32 {
    let word = |at: usize| ids.get(at).map_or(0, |id| id.index() as u64);
    (hash_words(&[word(0) | word(1) << 32, word(2) | word(3) << 32]) >> 32) as u32
}

impl Record {
    #[inline(always)]
    fn may_have_box(&self, hash: u32) -> bool {
        self.later_boxes >> (hash % u16::BITS) & 1 == 1
    }

    #[inline(always)]
    fn may_have_parent(&self, hash: u32) -> bool {
        self.later_parents >> (hash % u8::BITS) & 1 == 1
    }
}

impl Slot for Record {
    #[inline(always)]
    fn is_free(&self) -> bool {
        same(self.key, [Id::EMPTY; 3])
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        self.parent_or_hash
    }
}

impl Slot for Parent {
    #[inline(always)]
    fn is_free(&self) -> bool {
        self.id.is_empty()
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        hash_of(self.quarters)
    }
}

impl Slot for LeafSlot {
    #[inline(always)]
    fn is_free(&self) -> bool {
        self.id.is_empty()
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        self.hash
    }
}

/// The place of a face's words, if these are the quarters of one of the lowest level.
#[inline(always)]
pub(super) fn words_of(quarters: Quad) -> Option<std::ops::Range<usize>> {
    let [start, len, mark, _] = quarters;
    (mark == LEAF_MARK).then(|| start.index()..start.index() + len.index())
}

impl Tables {
    /// What a face costs, apart from any words and entries in hash tables.
    pub const FACE_BYTES: usize = size_of::<Quad>() + size_of::<Record>();

    /// The empty face, whose record is the empty box, and the void one.
    pub fn new(store: &Store, most_words: usize) -> Result<Tables, CapacityError> {
        let mut tables = Tables {
            quarters: store.array(),
            records: store.array(),
            words: store.array(),
            most_words,
            later_boxes: Slots::new(store.array()),
            later_parents: Slots::new(store.array()),
            new_parents: Zeroable::zeroed(),
            oldest_new_parent: 0,
            leaves: Slots::new(store.array()),
            indexed: 2,
            now: 1,
            table_hits: 0,
            backed: [0; 3],
        };
        tables.quarters.pad_to(2, Quad::default())?;
        tables.records.pad_to(2, Record::zeroed())?;
        Ok(tables)
    }

    pub fn bytes(&self) -> usize {
        self.quarters.len() * Tables::FACE_BYTES
            + size_of_val(&*self.words)
            + self.later_boxes.len() * Slots::<Record>::ENTRY_BYTES
            + self.later_parents.len() * Slots::<Parent>::ENTRY_BYTES
            + self.leaves.len() * Slots::<LeafSlot>::ENTRY_BYTES
    }

    /// Makes room for this many more boxes, with the faces that come out of them.
    #[inline]
    pub fn reserve(&mut self, boxes: usize, pool: &mut Pool) -> Result<(), CapacityError> {
        let (faces, words) = (3 * boxes, 3 * boxes * self.most_words);
        if (self.quarters.len() + faces).max(self.words.len() + words) >= Id::PENDING.index() {
            return Err(CapacityError::Memory);
        }
        if self.indexed < self.quarters.len() {
            self.index_again(pool)?;
        }
        self.quarters.reserve(faces)?;
        self.records.reserve(faces)?;
        self.words.reserve(words)?;
        self.later_boxes.reserve(boxes, pool)?;
        self.later_parents.reserve(faces, pool)?;
        self.leaves.reserve(faces, pool)
    }

    /// Has a helper take the page faults for the faces that will soon be added.
    pub fn back_ahead(&mut self, pool: &mut Pool) {
        /// About a huge page of records.
        const MOST: usize = 1 << 16;
        let faces = (self.quarters.len() / 8).min(MOST);
        self.quarters.back_ahead(faces, &mut self.backed[0], pool);
        self.records.back_ahead(faces, &mut self.backed[1], pool);
        self.words.back_ahead((self.words.len() / 8).min(2 * MOST), &mut self.backed[2], pool);
    }

    #[cold]
    fn index_again(&mut self, pool: &mut Pool) -> Result<(), CapacityError> {
        while let Some(&quarters) = self.quarters.get(self.indexed) {
            self.later_parents.reserve(1, pool)?;
            self.leaves.reserve(1, pool)?;
            let id = Id::from_index(self.indexed);
            match words_of(quarters) {
                Some(place) => self.index_leaf(id, Tables::hash_leaf(&self.words[place])),
                None => self.index_parent(id, quarters, hash_of(quarters)),
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, quarters: Quad) -> Id {
        self.quarters.push_reserved(quarters);
        self.records.push_reserved(Record::zeroed());
        Id::from_index(self.quarters.len() - 1)
    }

    /// Starts to fetch a face's record, in case it is the youngest part of something.
    #[inline(always)]
    pub fn prefetch_record(&self, face: Id) {
        prefetch(self.records.as_ptr().wrapping_add(face.index()));
    }

    /// Starts to fetch what computing a box would begin with.
    #[inline(always)]
    pub fn prefetch_quarters(&self, key: Faces) {
        key.into_iter().for_each(|id| prefetch(self.quarters.as_ptr().wrapping_add(id.index())));
    }

    /// The faces that come out of a box, if it is remembered.
    #[inline(always)]
    pub fn result(&mut self, key: Faces) -> Option<Faces> {
        let mut record = &mut self.records[youngest(key)];
        if !same(record.key, key) {
            let hash = hash_of(key);
            if !record.may_have_box(hash) {
                self.later_boxes.prefetch_if(!record.is_free(), hash);
                return None;
            }
            record = self.later_boxes.find(hash, |it| same(it.key, key))?;
            self.table_hits += 1;
        }
        record.stamp = self.now;
        Some(record.result)
    }

    /// Takes a box that is not yet remembered.
    #[inline(always)]
    pub fn remember(&mut self, key: Faces, result: Faces, stamp: u8) {
        let first = &mut self.records[youngest(key)];
        if first.is_free() {
            (first.key, first.result, first.stamp) = (key, result, stamp);
        } else {
            let hash = hash_of(key);
            first.later_boxes |= 1 << (hash % u16::BITS);
            let record = Record { key, result, parent_or_hash: hash, stamp, ..Record::zeroed() };
            self.later_boxes.insert(record);
        }
    }

    #[inline(always)]
    pub fn prefetch_face(&self, quarters: Quad) {
        let (record, hash) = (&self.records[youngest(quarters)], hash_of(quarters));
        prefetch(self.quarters.as_ptr().wrapping_add(record.parent_or_hash as usize));
        self.later_parents.prefetch_if(record.may_have_parent(hash), hash);
    }

    /// The face with these quarters.
    #[inline(always)]
    pub fn face(&mut self, quarters: Quad) -> Id {
        let is_wanted = |it: &Quad| bytemuck::cast::<_, u128>(*it) == bytemuck::cast(quarters);
        let record = &self.records[youngest(quarters)];
        let (first, hash) = (record.parent_or_hash as usize, hash_of(quarters));
        if is_wanted(&self.quarters[first]) {
            return Id::from_index(first);
        } else if record.may_have_parent(hash) {
            let is_wanted = |it: &Parent| is_wanted(&it.quarters);
            if let Some(parent) = self.later_parents.find(hash, is_wanted) {
                return parent.id;
            } else if let Some(parent) = self.new_parents.iter().find(|it| is_wanted(it)) {
                return parent.id;
            }
        }
        let id = self.add(quarters);
        self.index_parent(id, quarters, hash);
        id
    }

    #[inline(always)]
    fn index_parent(&mut self, id: Id, quarters: Quad, hash: u32) {
        let record = &mut self.records[youngest(quarters)];
        if record.parent_or_hash == 0 {
            record.parent_or_hash = id.index() as u32;
        } else {
            record.later_parents |= 1 << (hash % u8::BITS);
            self.later_parents.prefetch(hash);
            let place = &mut self.new_parents[self.oldest_new_parent % NEW_PARENTS];
            let due = std::mem::replace(place, Parent { quarters, id });
            self.oldest_new_parent += 1;
            if !due.is_free() {
                self.later_parents.insert(due);
            }
        }
        self.indexed += 1;
    }

    /// The words of a face of the lowest level. The empty one has none.
    #[inline(always)]
    pub fn words(&self, id: Id) -> &[u64] {
        let [start, len, ..] = self.quarters[id.index()];
        &self.words[start.index()..][..len.index()]
    }

    #[inline(always)]
    pub fn hash_leaf(words: &[u64]) -> u32 {
        (hash_words(words) >> 32) as u32
    }

    /// Starts to fetch the words that [`Tables::leaf`] is likely to compare with.
    #[inline(always)]
    pub fn prefetch_leaf(&self, hash: u32) {
        let slot = self.leaves.first(hash);
        let start = slot.start * u32::from(slot.hash == hash);
        prefetch(self.words.as_ptr().wrapping_add(start as usize).cast::<[u64; 9]>());
    }

    /// The face of the lowest level with these words, and this hash of them.
    #[inline(always)]
    pub fn leaf(&mut self, words: &[u64], hash: u32) -> Id {
        let len = words.len();
        if words.iter().fold(0, |all, word| all | word) == 0 {
            return Id::EMPTY;
        }
        let is_wanted = |it: &LeafSlot| {
            let differences = |old: &[u64]| (0..len).fold(0, |all, at| all | old[at] ^ words[at]);
            (it.hash, it.len as usize) == (hash, len)
                && differences(&self.words[it.start as usize..][..len]) == 0
        };
        if let Some(slot) = self.leaves.find(hash, is_wanted) {
            return slot.id;
        }
        let [start, len] = [self.words.len(), len].map(Id::from_index);
        self.words.extend_reserved(words);
        let id = self.add([start, len, LEAF_MARK, Id::EMPTY]);
        self.index_leaf(id, hash);
        id
    }

    /// The face of the lowest level with these words.
    pub fn leaf_of(&mut self, words: &[u64]) -> Id {
        self.leaf(words, Tables::hash_leaf(words))
    }

    #[inline(always)]
    fn index_leaf(&mut self, id: Id, hash: u32) {
        let [start, len, ..] = self.quarters[id.index()].map(|it| it.index() as u32);
        self.leaves.insert(LeafSlot { hash, id, start, len });
        self.indexed += 1;
    }
}
