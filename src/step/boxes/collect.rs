//! Frees faces and boxes. As in the store, those that were most recently reused stay.
//!
//! The survivors keep their order, so each box and face has the same youngest part as before.

use bytemuck::Zeroable;

use super::slots::{Slot, Slots};
use super::tables::{LeafSlot, Record, Tables, VOID, words_of};
use crate::store::{Id, IdSet, Pool, oldest_stamp_within};

/// A first guess at the memory that keeping one box takes, with its faces.
const KEPT_BOX_BYTES: usize = 96;

/// The clock ticks this often while the tables take in as much again as they hold.
pub(super) const TICKS_TO_FILL: usize = 32;

pub(super) struct Collected {
    /// The size of the part that had to be kept.
    pub essential: usize,
    /// Whether boxes had to go that were reused within the time that the tables take to fill.
    pub is_crowded: bool,
}

impl Tables {
    /// When the clock runs out, it and all the stamps are halved.
    pub fn tick(&mut self) {
        if self.now == u8::MAX {
            let stamps = self.records.iter_mut().chain(self.later_boxes.all_slots());
            stamps
                .map(|it| &mut it.stamp)
                .chain([&mut self.now])
                .for_each(|it| *it = it.div_ceil(2));
        }
        self.now += 1;
    }

    fn boxes(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|it| !it.is_free()).chain(self.later_boxes.iter())
    }

    /// Marks the quarters of all that is marked, and returns about how much memory it all takes.
    fn spread(&self, marks: &mut IdSet) -> usize {
        let mut bytes = 0;
        for (at, &quarters) in self.quarters.iter().enumerate().rev() {
            if marks.contains(Id::from_index(at)) {
                bytes += Tables::FACE_BYTES;
                match words_of(quarters) {
                    Some(words) => bytes += 8 * words.len() + Slots::<LeafSlot>::ENTRY_BYTES,
                    None => quarters.into_iter().for_each(|id| marks.insert(id)),
                }
            }
        }
        bytes
    }

    /// Keeps the faces that `roots` visits, and as many useful boxes as fit in `target` bytes with them.
    pub fn collect(
        &mut self,
        target: usize,
        mut roots: impl FnMut(&mut dyn FnMut(&mut Id)),
    ) -> Collected {
        self.later_parents.clear();
        self.leaves.clear();
        (self.new_parents, self.backed) = Zeroable::zeroed();
        let mut marks = IdSet::new(self.quarters.len());
        marks.insert(VOID);
        roots(&mut |id| marks.insert(*id));
        let essential = self.spread(&mut marks);

        let mut stamps = [0; 256];
        self.boxes().for_each(|it| stamps[usize::from(it.stamp)] += 1);
        let (mut quota, mut oldest) = (target.saturating_sub(essential) / KEPT_BOX_BYTES, None);
        while let Some(stamp) = oldest_stamp_within(&stamps, quota) {
            let mut more = marks.empty_like();
            more.include(&marks);
            for record in self.boxes().filter(|it| it.stamp >= stamp) {
                record.key.into_iter().chain(record.result).for_each(|id| more.insert(id));
            }
            if self.spread(&mut more) <= target {
                (marks, oldest) = (more, Some(stamp));
                break;
            }
            quota = stamps[usize::from(stamp)..].iter().sum::<usize>() * 2 / 3;
        }
        marks.seal();
        roots(&mut |id| *id = marks.number(*id));
        let lost = stamps[..oldest.map_or(256, usize::from)].iter().rposition(|&count| count > 0);
        let is_crowded = lost.is_some_and(|it| it > 0 && it + TICKS_TO_FILL > self.now.into());
        self.compact(&marks);
        Collected { essential, is_crowded }
    }

    fn compact(&mut self, marks: &IdSet) {
        // The clock goes back, to leave it room to tick.
        let ageing = self.now.saturating_sub(u8::MAX / 4);
        self.now -= ageing;
        let renumber = |record: &mut Record| {
            let stays = record.key.into_iter().chain(record.result).all(|id| marks.contains(id));
            if stays {
                record.key = record.key.map(|id| marks.number(id));
                record.result = record.result.map(|id| marks.number(id));
                record.stamp = record.stamp.saturating_sub(ageing);
            }
            stays
        };
        let later = self.later_boxes.take(|it| it.stamp > 0 && renumber(it));

        let mut words = 0;
        for (to, from) in (1..).zip(marks.iter()) {
            let (mut quarters, mut record) =
                (self.quarters[from.index()], self.records[from.index()]);
            if let Some(place) = words_of(quarters) {
                quarters[0] = Id::from_index(words);
                self.words.copy_within(place.clone(), words);
                words += place.len();
            } else {
                quarters = quarters.map(|id| marks.number(id));
            }
            self.quarters[to] = quarters;
            self.records[to] = match renumber(&mut record) {
                true => Record { parent_or_hash: 0, later_parents: 0, later_boxes: 0, ..record },
                false => Record::zeroed(),
            };
        }
        self.quarters.shrink_to(marks.count() + 1);
        self.records.shrink_to(marks.count() + 1);
        self.words.shrink_to(words);
        self.indexed = VOID.index() + 1;
        // If even these do not fit, they are only computed again.
        if self.later_boxes.reserve(later.len(), &mut Pool::new()).is_ok() {
            later.iter().for_each(|it| self.remember(it.key, it.result, it.stamp));
        }
    }
}

#[test]
fn recent_boxes_outlast_old_ones_however_long_the_clock_has_run() {
    let mut tables = Tables::new(&crate::store::Store::new(), 1).unwrap();
    for number in 1..=2000u64 {
        tables.reserve(1, &mut Pool::new()).unwrap();
        let key = [tables.leaf_of(&[number]), Id::EMPTY, Id::EMPTY];
        tables.tick();
        tables.remember(key, key, tables.now);
    }
    tables.collect(10_000, |_| {});
    let kept = Vec::from_iter(tables.boxes().map(|it| tables.words(it.key[0])[0]));
    assert!(kept.len() > 20 && kept.iter().all(|&number| number > 1800), "{kept:?}");
}
