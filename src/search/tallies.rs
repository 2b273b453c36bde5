//! A compact table of the count and the sample soups of each code.
//!
//! In some rules nearly every soup leaves a new object, so the table is what fills the memory. Codes
//! and soups lie end to end in small pages, which have no spare room, and an index of 32-bit ids finds
//! them. [`Tallies::bytes`] depends only on the contents, so what has fitted once will fit again.

use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;

use ahash::RandomState;

/// How many soups are noted for each code.
const SAMPLES: usize = 10;

const PAGE_ENTRIES: usize = 64;

/// An entry, two slots of the index, its place in a sorted list, and its share of a page.
const ENTRY_BYTES: usize = size_of::<Entry>() + 3 * size_of::<u32>() + 2;

/// A table of no more than this has an id for each entry.
pub(super) const MOST_BYTES: usize = ENTRY_BYTES.saturating_mul(VACANT as usize);

const VACANT: u32 = u32::MAX;

/// One code, as the table shows it.
#[derive(Debug, PartialEq)]
pub(super) struct Row<'a> {
    pub code: &'a str,
    pub count: u64,
    /// The lowest numbers of the soups that have it, in order.
    pub soups: &'a [u64],
}

/// Its code and its soups start where those of the entry before it end.
#[derive(Clone, Copy, Default)]
struct Entry {
    count: u64,
    code_end: u32,
    soups_end: u32,
}

#[derive(Clone, Default)]
struct Page {
    entries: Vec<Entry>,
    codes: String,
    soups: Vec<u64>,
}

impl Page {
    /// Where an entry's code is, and its soups.
    fn spans(&self, at: usize) -> [Range<usize>; 2] {
        let before = at.checked_sub(1).map_or(Entry::default(), |at| self.entries[at]);
        let Entry { code_end, soups_end, .. } = self.entries[at];
        [before.code_end..code_end, before.soups_end..soups_end]
            .map(|it| it.start as usize..it.end as usize)
    }
}

/// The ids of the codes count from 0, in the order in which they came.
#[derive(Clone, Default)]
pub(super) struct Tallies {
    pages: Vec<Page>,
    /// Open addressing, at most three quarters full.
    index: Vec<u32>,
    hasher: RandomState,
    len: usize,
    bytes: usize,
    sum: u128,
}

impl Tallies {
    pub fn len(&self) -> usize {
        self.len
    }

    /// The memory that it takes, with room to list it in order.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The most that [`Tallies::bytes`] will be after the rows of another are added.
    pub fn bytes_with(&self, other: &Tallies) -> usize {
        let growth = |Row { code, soups, .. }| match self.id(code) {
            Some(id) => soups.len().min(SAMPLES - self.row(id).soups.len()) * size_of::<u64>(),
            None => ENTRY_BYTES + code.len() + size_of_val(soups),
        };
        self.bytes + other.rows().map(growth).sum::<usize>()
    }

    /// The sum of the counts.
    pub fn sum(&self) -> u128 {
        self.sum
    }

    pub fn id(&self, code: &str) -> Option<usize> {
        let ids = self.slots(code).map(|slot| self.index[slot]);
        ids.take_while(|&id| id != VACANT)
            .map(|id| id as usize)
            .find(|&id| self.row(id).code == code)
    }

    pub fn row(&self, id: usize) -> Row<'_> {
        let (page, at) = (&self.pages[id / PAGE_ENTRIES], id % PAGE_ENTRIES);
        let [code, soups] = page.spans(at);
        Row { code: &page.codes[code], count: page.entries[at].count, soups: &page.soups[soups] }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.len).map(|id| self.row(id))
    }

    /// The ids by falling count, and then by code.
    pub fn commonest_first(&self) -> impl Iterator<Item = usize> + use<> {
        let mut ids = Vec::from_iter(0..self.len as u32);
        ids.sort_unstable_by_key(|&id| {
            let Row { code, count, .. } = self.row(id as usize);
            (Reverse(count), code)
        });
        ids.into_iter().map(|id| id as usize)
    }

    pub fn add(&mut self, code: &str, count: u64, soups: &[u64]) {
        let id = self.id(code).unwrap_or_else(|| self.push(code));
        let (page, at) = (&mut self.pages[id / PAGE_ENTRIES], id % PAGE_ENTRIES);
        page.entries[at].count += count;
        self.sum += u128::from(count);
        for &soup in soups {
            let [_, span] = page.spans(at);
            let Err(place @ ..SAMPLES) = page.soups[span.clone()].binary_search(&soup) else {
                continue;
            };
            if span.len() == SAMPLES {
                page.soups.remove(span.end - 1);
            } else {
                page.soups.reserve_exact(1);
                page.entries[at..].iter_mut().for_each(|entry| entry.soups_end += 1);
                self.bytes += size_of::<u64>();
            }
            page.soups.insert(span.start + place, soup);
        }
    }

    /// Gives each soup another number, in the same order.
    pub fn renumber(&mut self, number: impl Fn(u64) -> u64) {
        self.pages
            .iter_mut()
            .flat_map(|page| &mut page.soups)
            .for_each(|soup| *soup = number(*soup));
    }

    /// Gives a new code an id, with a count of 0.
    fn push(&mut self, code: &str) -> usize {
        let id = self.len;
        if id.is_multiple_of(PAGE_ENTRIES) {
            self.pages.push(Page { entries: Vec::with_capacity(PAGE_ENTRIES), ..Page::default() });
        }
        let page = &mut self.pages[id / PAGE_ENTRIES];
        page.codes.reserve_exact(code.len());
        page.codes.push_str(code);
        let (code_end, soups_end) = (page.codes.len() as u32, page.soups.len() as u32);
        page.entries.push(Entry { count: 0, code_end, soups_end });
        self.len += 1;
        self.bytes += ENTRY_BYTES + code.len();

        let is_crowded = self.len > self.index.len() / 4 * 3;
        if is_crowded {
            // The old index goes before the new one is made.
            self.index = Vec::new();
            self.index.resize(2 * self.len.max(PAGE_ENTRIES), VACANT);
        }
        for id in if is_crowded { 0 } else { id }..self.len {
            let slot = self.slots(self.row(id).code).find(|&slot| self.index[slot] == VACANT);
            self.index[slot.expect("the index is never full")] = id as u32;
        }
        id
    }

    /// The slots of the index, in the order in which they are tried for a code.
    fn slots(&self, code: &str) -> impl Iterator<Item = usize> + use<> {
        let first =
            ((u128::from(self.hasher.hash_one(code)) * self.index.len() as u128) >> 64) as usize;
        (first..self.index.len()).chain(0..first)
    }
}

impl PartialEq for Tallies {
    fn eq(&self, other: &Tallies) -> bool {
        self.len == other.len
            && self.rows().all(|row| other.id(row.code).is_some_and(|id| other.row(id) == row))
    }
}

impl fmt::Debug for Tallies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.commonest_first().map(|id| self.row(id))).finish()
    }
}
