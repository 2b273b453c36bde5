//! A set of ids from one level, which can number its members in order.

use super::{Array, Id};

pub(crate) struct IdSet {
    words: Array<u64>,
    /// How many members come before each word, and then the total. Filled in by `seal`.
    before: Array<u32>,
}

impl IdSet {
    /// The empty node is a member from the start, so that its number is always 0.
    pub fn new(id_limit: usize) -> IdSet {
        let words = id_limit.div_ceil(64);
        let mut set = IdSet { words: Array::scratch(words), before: Array::scratch(words + 1) };
        set.insert(Id::EMPTY);
        set
    }

    #[inline]
    pub fn insert(&mut self, id: Id) {
        self.words[id.index() / 64] |= 1 << (id.0 % 64);
    }

    #[inline]
    pub fn contains(&self, id: Id) -> bool {
        self.words[id.index() / 64] >> (id.0 % 64) & 1 == 1
    }

    /// A set with only the empty node, for the same level.
    pub fn empty_like(&self) -> IdSet {
        IdSet::new(64 * self.words.len())
    }

    pub fn include(&mut self, other: &IdSet) {
        self.words.iter_mut().zip(&*other.words).for_each(|(word, other)| *word |= other);
    }

    /// A bit for each id, as [`members`] reads them.
    pub fn words(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// Call after the last insert, and before `count` or `number`.
    pub fn seal(&mut self) {
        let mut total = 0;
        for (word, after) in self.words.iter().zip(&mut self.before[1..]) {
            total += word.count_ones();
            *after = total;
        }
    }

    /// How many members there are besides the empty node.
    pub fn count(&self) -> usize {
        self.before[self.words.len()] as usize - 1
    }

    /// How many members are smaller than this one.
    #[inline]
    pub fn number(&self, id: Id) -> Id {
        let (word, bit) = (id.index() / 64, id.0 % 64);
        Id(self.before[word] + (self.words[word] & ((1 << bit) - 1)).count_ones())
    }

    /// The members besides the empty node, in rising order.
    pub fn iter(&self) -> impl Iterator<Item = Id> {
        self.words.iter().enumerate().flat_map(|(at, &word)| members(at, word)).skip(1)
    }
}

/// The ids whose bits are set in the word at this position.
#[inline]
pub(super) fn members(at: usize, mut word: u64) -> impl Iterator<Item = Id> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(Id(at as u32 * 64 + bit))
    })
}
