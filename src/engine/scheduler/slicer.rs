//! Cuts a long advance into slices, each of which commits a root.
//!
//! Stopping loses the slice in progress, so slices should be short. But a slice has a cost of its
//! own, and a regular pattern reaches a huge generation only through huge slices. So the whole
//! amount is tried first. If that takes too long, slices are aligned powers of two that grow
//! while they are quick or while growing pays. Work is counted in nodes, never by the clock.

use num_bigint::BigUint;
use num_traits::One;

/// How many slices keep their size before another size is tried.
const STEADY_SLICES: u32 = 8;

#[derive(Default)]
pub(in crate::engine) struct Slicer {
    /// The work in a short slice.
    short: u64,
    /// Slices are 2^log generations, once the whole amount has proved too much.
    log: Option<u64>,
    /// The generations done since then, with which slices are aligned.
    done: BigUint,
    /// When those reach this, the whole amount is tried again.
    aligned_at: Option<BigUint>,
    /// The log and the work of the slice before.
    last: Option<(u64, u64)>,
    /// How many more slices pass before growing is allowed, and before shrinking is.
    no_growing: u32,
    no_shrinking: u32,
    /// How many slices in a row have had this size.
    steady: u32,
}

impl Slicer {
    /// A slice is long if it takes this many times the work of a short one.
    pub const LONG: u64 = 3;

    pub fn new(short: u64) -> Slicer {
        Slicer { short, ..Slicer::default() }
    }

    /// If the step has had some generations already, the first slices make those up to a round number. A
    /// single slice would take its odd generations last, when the pattern may be much larger.
    ///
    /// If slices `are_costly`, that ends at a few times the generations done, which still meets what was learnt.
    pub fn align_after(&mut self, done: u64, are_costly: bool) {
        self.aligned_at = are_costly.then(|| BigUint::from(done) * 8u8);
        (self.log, self.done) = ((done > 0).then_some(u64::BITS.into()), done.into());
    }

    /// The size of the next slice, at most `wanted`.
    pub fn next(&self, wanted: BigUint) -> BigUint {
        match self.log.map(|log| log.min(self.done.trailing_zeros().unwrap_or(log))) {
            Some(log) if wanted.bits() > log + 1 => BigUint::one() << log,
            _ => wanted,
        }
    }

    /// The work after which a slice of this size is given up for smaller ones.
    pub fn work_limit(&self, amount: &BigUint) -> u64 {
        match (self.log, self.last) {
            _ if amount.is_one() => u64::MAX,
            (None, _) => self.short,
            (_, last) => (4 * self.short).max(last.map_or(0, |(_, work)| 3 * work)),
        }
    }

    pub fn finished(&mut self, amount: &BigUint, work: u64) {
        let Some(planned) = self.log else { return };
        let log = amount.bits() - 1;
        self.done += amount;
        if self.aligned_at.take_if(|it| self.done >= *it).is_some() {
            self.log = None;
            return;
        }
        let (last_log, last_work) = self.last.replace((log, work)).unwrap_or((log, work));
        self.steady = if log == last_log { self.steady + 1 } else { 0 };
        self.no_growing = self.no_growing.saturating_sub(1);
        self.no_shrinking = self.no_shrinking.saturating_sub(1);

        let growing_paid = log > last_log && 2 * work < 3 * last_work;
        let shrinking_cost = log < last_log && 4 * work > 3 * last_work && work > self.short;
        if shrinking_cost {
            self.no_shrinking = 4 * STEADY_SLICES;
        }
        let grow =
            work < self.short || growing_paid || shrinking_cost || self.steady >= STEADY_SLICES;
        self.log = Some(if grow && self.no_growing == 0 {
            planned.max(log + 1)
        } else if work > Slicer::LONG * self.short && self.no_shrinking == 0 {
            log.saturating_sub(1)
        } else {
            planned
        });
    }

    /// A slice of at least 2 generations was given up, and should next be at most 2^`log`.
    pub fn shorten(&mut self, amount: &BigUint, log: u64) {
        self.no_growing = if self.log.is_some() { STEADY_SLICES / 2 } else { 0 };
        self.log = Some(log.min(amount.bits() - 2));
        (self.last, self.aligned_at) = (None, None);
    }
}
