//! A hash table that holds its entries in place, so that a lookup waits for memory only once.

use bytemuck::Pod;

use crate::store::{Array, CapacityError, Pool, prefetch};

/// The most entries for every eight slots.
const LOAD: usize = 5;

const LARGE: usize = 4 << 20;

/// An entry. All zeros is a free slot.
pub(super) trait Slot: Pod {
    fn is_free(&self) -> bool;
    fn hash(&self) -> u32;
}

pub(super) struct Slots<S> {
    slots: Array<S>,
    len: usize,
}

impl<S: Slot> Slots<S> {
    /// About the memory for each entry.
    pub const ENTRY_BYTES: usize = 2 * size_of::<S>();

    pub fn new(slots: Array<S>) -> Slots<S> {
        Slots { slots, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u32) {
        prefetch(self.slots.as_ptr().wrapping_add(self.home(hash)));
    }

    /// Like [`Slots::prefetch`] if `is_wanted`, with no branch. A needless fetch would evict something.
    #[inline(always)]
    pub fn prefetch_if(&self, is_wanted: bool, hash: u32) {
        self.prefetch(hash * u32::from(is_wanted));
    }

    /// The slot at which the search for a hash starts.
    #[inline(always)]
    pub fn first(&self, hash: u32) -> &S {
        &self.slots[self.home(hash)]
    }

    /// The place of the entry that `is_wanted`, or else of a free slot for it.
    #[inline(always)]
    fn probe(&self, hash: u32, is_wanted: impl Fn(&S) -> bool) -> Result<usize, usize> {
        let mut at = self.home(hash);
        loop {
            match &self.slots[at] {
                slot if is_wanted(slot) => return Ok(at),
                slot if slot.is_free() => return Err(at),
                _ => at = if at + 1 == self.slots.len() { 0 } else { at + 1 },
            }
        }
    }

    /// `is_wanted` may be asked about a free slot, and must refuse it.
    #[inline(always)]
    pub fn find(&mut self, hash: u32, is_wanted: impl Fn(&S) -> bool) -> Option<&mut S> {
        self.probe(hash, is_wanted).ok().map(|at| &mut self.slots[at])
    }

    /// Adds an entry that is new, once room has been reserved.
    #[inline(always)]
    pub fn insert(&mut self, entry: S) {
        let (Ok(at) | Err(at)) = self.probe(entry.hash(), |_| false);
        self.slots[at] = entry;
        self.len += 1;
    }

    #[inline]
    pub fn reserve(&mut self, extra: usize, pool: &mut Pool) -> Result<(), CapacityError> {
        let (needed, size) = ((self.len + extra) * 8 / LOAD + 1, self.slots.len());
        if needed <= size {
            return Ok(());
        }
        // A large table grows by less, since the last step decides the peak of memory.
        let step = if size * size_of::<S>() < LARGE { size } else { size / 2 };
        self.grow(needed.max(size + step), pool)
            .or_else(|_| self.grow(needed.max(size / 4 * 5), pool))?;
        // An array may stop short, at the end of a huge page.
        if self.slots.len() > size { self.reserve(extra, pool) } else { Err(CapacityError::Memory) }
    }

    /// Grows in place. The entries are in order of hash, so from the last one back, nearly all move to
    /// slots that are new or already left.
    #[cold]
    fn grow(&mut self, size: usize, pool: &mut Pool) -> Result<(), CapacityError> {
        let old = self.slots.len();
        self.slots.extend_zeroed(u32::try_from(size).or(Err(CapacityError::Memory))? as usize)?;
        self.slots.back_from(old, pool);
        let mut waiting = Vec::new();
        for at in (0..old).rev() {
            let entry = std::mem::replace(&mut self.slots[at], S::zeroed());
            if !entry.is_free() {
                let home = self.home(entry.hash());
                match self.slots[home..]
                    .iter_mut()
                    .find(|slot| slot.is_free())
                    .filter(|_| home >= at)
                {
                    Some(slot) => *slot = entry,
                    None => waiting.push(entry),
                }
            }
        }
        self.len -= waiting.len();
        waiting.into_iter().for_each(|entry| self.insert(entry));
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = &S> {
        self.slots.iter().filter(|slot| !slot.is_free())
    }

    /// The free slots too.
    pub fn all_slots(&mut self) -> &mut [S] {
        &mut self.slots
    }

    /// Empties the table, and returns those of its entries that `keep` accepts, and has mended.
    pub fn take(&mut self, mut keep: impl FnMut(&mut S) -> bool) -> Array<S> {
        let mut entries = std::mem::replace(self, Slots::new(self.slots.sibling())).slots;
        let mut kept = 0;
        for at in 0..entries.len() {
            let mut entry = entries[at];
            if !entry.is_free() && keep(&mut entry) {
                entries[kept] = entry;
                kept += 1;
            }
        }
        entries.shrink_to(kept);
        entries
    }

    pub fn clear(&mut self) {
        *self = Slots::new(self.slots.sibling());
    }
}

#[test]
fn a_table_has_all_the_room_that_was_reserved() {
    let store = crate::store::Store::new();
    let mut tables = super::tables::Tables::new(&store, 1).unwrap();
    for extra in (30_000..200_000).step_by(9000) {
        tables.later_boxes.clear();
        tables.later_boxes.reserve(extra, &mut Pool::new()).unwrap();
        assert!(tables.later_boxes.all_slots().len() * LOAD >= extra * 8, "{extra}");
    }
}
