//! Choosing between the two hashing methods.
//!
//! The streams method wins many times over where streams pass each other, and elsewhere is slower.
//! So the engine hashes plainly until most of its new nodes are passing streams, and goes back when
//! the streams method seldom finds any.

/// The share of new nodes that must be passing streams. Gemini and the Demonoids reach 0.7 to 0.95,
/// and patterns that hashing does better, such as QGC1, stay under 0.35.
const SHARE_FOR_STREAMS: f64 = 0.65;

/// The streams method must find a passing for every this many pairs that it computes. On Gemini
/// and the Demonoids it finds one for every two or three.
const PAIRS_FOR_EACH_PASSING: u64 = 16;

/// The work between reviews doubles up to this many times the first. So does a change of method.
const LONGEST_INTERVAL: u64 = 16;

#[derive(Default)]
pub(in crate::engine) struct StreamChoice {
    pub(super) first_interval: u64,
    are_preferred: bool,
    /// The work, and the counts of pairs and passings, at the last review.
    last_work: u64,
    last_counts: [u64; 2],
    reviews: u32,
    changes: u32,
}

impl StreamChoice {
    pub fn are_preferred(&self) -> bool {
        self.are_preferred
    }

    pub fn is_due(&self, work: u64) -> bool {
        let interval = LONGEST_INTERVAL.min(1 << (self.reviews / 2).min(8)) << self.changes.min(24);
        work - self.last_work >= interval * self.first_interval
    }

    /// `share_opposed` gives the share of the new nodes that hold nothing but opposed ships.
    pub fn review(&mut self, work: u64, counts: [u64; 2], share_opposed: impl FnOnce() -> f64) {
        let [pairs, passings] = [0, 1].map(|at| counts[at] - self.last_counts[at]);
        let are_preferred = match self.are_preferred {
            true => passings * PAIRS_FOR_EACH_PASSING >= pairs,
            false => share_opposed() >= SHARE_FOR_STREAMS,
        };
        self.changes += u32::from(are_preferred != self.are_preferred);
        (self.are_preferred, self.last_work, self.last_counts) = (are_preferred, work, counts);
        self.reviews = self.reviews.saturating_add(1);
    }
}
