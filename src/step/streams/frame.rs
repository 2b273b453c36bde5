//! The pairs in flight at one level.

use bytemuck::{Pod, Zeroable};

use super::tables::{Pair, PairEntry};
use crate::step::parts::{BASE_LEVEL, Stage};
use crate::store::{Array, Id, Level, ResultKind, Store};

/// A pair in flight. Each part is unasked, waiting or else done.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PairInFlight {
    /// An unasked part is itself. A waiting one starts with the id of its entry. One that is done
    /// has given way to its result, a level further down.
    pub parts: [Pair; 9],
    /// A bit for each part in that state. A part stays unasked while something that it needs, such
    /// as a heading or the result of a half, is being worked out.
    pub unasked: u16,
    pub waiting: u16,
}

impl PairInFlight {
    /// A job whose only part is this.
    pub fn single(pair: Pair) -> PairInFlight {
        let mut job = PairInFlight { unasked: 1, ..PairInFlight::zeroed() };
        job.parts[0] = pair;
        job
    }

    /// Takes the results that it was waiting for, which are all known by now.
    #[inline]
    pub fn receive(&mut self, entries: &[PairEntry]) {
        for at in bits(std::mem::take(&mut self.waiting)) {
            self.parts[at] = entries[self.parts[at][0].index()].result;
        }
    }
}

/// The positions of the set bits.
#[inline(always)]
pub(super) fn bits(mut word: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        at
    })
}

pub(super) struct Frame {
    /// The entries of distinct pairs whose results are pending.
    pub list: Array<Id>,
    pub kind: ResultKind,
    /// How much of the list is finished. The run in flight follows, one pair for each job.
    pub done: usize,
    pub jobs: Array<PairInFlight>,
    /// What comes once the jobs' parts are all done.
    pub stage: Stage,
    /// The kind of result that the parts are asked for.
    pub asking: ResultKind,
    pub has_unasked: bool,
    pub has_waiting: bool,
}

impl Frame {
    pub fn new(store: &Store) -> Frame {
        Frame {
            list: store.array(),
            kind: ResultKind::Full,
            done: 0,
            jobs: store.array(),
            stage: Stage::Open,
            asking: ResultKind::Full,
            has_unasked: false,
            has_waiting: false,
        }
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.jobs.clear();
        (self.done, self.stage, self.has_unasked, self.has_waiting) =
            (0, Stage::Open, false, false);
    }
}

/// The level of the parts of a pair. At the base level the only part is the union of its halves.
pub(super) fn part_level(level: Level) -> Level {
    (level - 1).max(BASE_LEVEL)
}
