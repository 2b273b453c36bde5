//! Choosing among the three methods that hash.
//!
//! Streams win many times over where ships pass each other, and boxes about twice where plain hashing
//! has too little to do at once. Elsewhere both are slower. So the engine hashes plainly until it sees one
//! of those things, and goes back when the other method's own counts show that it has ended.

use crate::Method;
use crate::step::Counts;

/// The share of new nodes that must be passing streams. Gemini and the Demonoids reach 0.7 to 0.95,
/// and patterns that hashing does better, such as QGC1, stay under 0.35. A box holds less of them, so
/// a smaller share of boxes has plain hashing take a look.
const SHARE_FOR_STREAMS: f64 = 0.65;
const SHARE_OF_BOXES_FOR_STREAMS: f64 = 0.45;

/// The streams method must find a passing for every this many pairs that it computes. On Gemini
/// and the Demonoids it finds one for every two or three.
const PAIRS_FOR_EACH_PASSING: u64 = 16;

/// Boxes win on lists that are shorter than this, and win or lose by little on lists of twice the length.
const SHORT_LIST: f64 = 9.0;
/// Each leap turns the whole tree into faces and back, so there may be only this many in the first interval.
const LEAPS_IN_AN_INTERVAL: u64 = 4;

/// What a wide pattern looks like in boxes: most are of the lowest level, or each takes many results from
/// the hash table.
const MOST_LEAF_SHARE: f64 = 0.6;
const MOST_TABLE_HITS: f64 = 2.2;

/// The work between reviews doubles up to this many times the first. Each change of method doubles it too.
const LONGEST_INTERVAL: u64 = 16;

#[derive(Default)]
pub(in crate::engine) struct HashingChoice {
    first_interval: u64,
    /// `None` for plain hashing.
    other: Option<Method>,
    /// The counts at the last review.
    last: Counts,
    reviews: u32,
    changes: u32,
    /// Boxes must first learn what plain hashing knows. This much work on short lists is still to come
    /// before that pays.
    before_boxes: u64,
    /// Set once boxes have been short of memory. Plain hashing makes do with less.
    is_crowded: bool,
    /// Whether boxes were the choice at the last leap.
    had_boxes: bool,
}

impl HashingChoice {
    /// Call whenever the settings change, since the cap may have too.
    pub(super) fn tune(&mut self, first_interval: u64) {
        (self.first_interval, self.is_crowded) = (first_interval, false);
    }

    /// Whether the choice has gone to boxes or from them, since the last call.
    pub fn take_change_of_tables(&mut self) -> bool {
        let has_boxes = self.other == Some(Method::Boxes);
        std::mem::replace(&mut self.had_boxes, has_boxes) != has_boxes
    }

    pub fn method(&self) -> Method {
        self.other.unwrap_or(Method::Hash)
    }

    pub fn is_due(&self, counts: Counts) -> bool {
        let interval = LONGEST_INTERVAL.min(1 << (self.reviews / 2).min(8)) << self.changes.min(24);
        counts.work - self.last.work >= interval * self.first_interval
            || counts.crowded > self.last.crowded
    }

    /// Whether boxes spend their time on converting trees, as in a loop of short calls.
    pub fn has_short_leaps(&self, counts: Counts) -> bool {
        let recent = counts.since(self.last);
        recent.leaps > 2 && recent.converted > recent.boxes
    }

    pub fn give_up_boxes(&mut self) {
        (self.other, self.is_crowded) = (None, true);
    }

    /// `share_opposed` gives the share of the method's new nodes that hold nothing but opposed ships.
    pub fn review(&mut self, counts: Counts, share_opposed: impl FnOnce() -> f64) {
        let has_short_leaps = self.has_short_leaps(counts);
        let recent = counts.since(std::mem::replace(&mut self.last, counts));
        self.is_crowded |= recent.crowded > 0;
        let may_have_boxes = !self.is_crowded;
        let stays = |does: bool| self.other.filter(|_| does);
        let other = match self.other {
            Some(Method::Streams) => {
                stays(recent.passings * PAIRS_FOR_EACH_PASSING >= recent.pairs)
            }
            Some(_) if !may_have_boxes || has_short_leaps => None,
            Some(_) => stays(suits_boxes(recent) && share_opposed() < SHARE_OF_BOXES_FOR_STREAMS),
            None if share_opposed() >= SHARE_FOR_STREAMS => Some(Method::Streams),
            None => (self.are_boxes_due(recent) && may_have_boxes).then_some(Method::Boxes),
        };
        self.changes += u32::from(other != self.other);
        (self.other, self.reviews) = (other, self.reviews.saturating_add(1));
    }

    fn are_boxes_due(&mut self, recent: Counts) -> bool {
        let has_long_leaps =
            recent.leaps * self.first_interval <= recent.work * LEAPS_IN_AN_INTERVAL;
        let is_narrow = has_long_leaps && (recent.work as f64) < SHORT_LIST * recent.passes as f64;
        self.before_boxes = match is_narrow {
            true => self.before_boxes.saturating_sub(recent.work),
            false => (self.before_boxes + recent.work / 2)
                .min(4 * LONGEST_INTERVAL * self.first_interval),
        };
        is_narrow && self.before_boxes == 0
    }
}

fn suits_boxes(recent: Counts) -> bool {
    let each = |count: u64| count as f64 / recent.boxes.max(1) as f64;
    each(recent.leaf_boxes) < MOST_LEAF_SHARE && each(recent.table_hits) < MOST_TABLE_HITS
}
