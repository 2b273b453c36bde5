//! Decides when garbage is worth collecting although the cap is not near.
//!
//! The allowance follows the patterns in use and the work that one call does, so a program that
//! makes millions of small calls levels off, while one that takes giant steps keeps its results.

use crate::store::NODE_BYTES;

/// All sizes are in bytes.
#[derive(Default)]
pub(super) struct GcPolicy {
    /// The size of the trees in use at the last collection or load.
    pub live: usize,
    /// What recent advances have each needed. It follows a peak and then decays.
    per_advance: usize,
    /// The size of all that the last collection kept, reused results included.
    kept: usize,
    /// The size of the nodes after the last advance or collection.
    baseline: usize,
    /// How many pins the last collection had to visit.
    pins: usize,
    pub collections: u64,
}

impl GcPolicy {
    /// Below this a collection costs more time than the memory is worth.
    pub const SMALLEST_ALLOWANCE: usize = 1 << 20;
    /// The most room that results earn by being reused.
    const MOST_EARNED: usize = 64 << 20;

    pub fn collected(&mut self, live: usize, kept: usize, pins: usize) {
        (self.live, self.kept, self.baseline, self.pins) = (live, kept, kept, pins);
        self.collections += 1;
    }

    pub fn advanced(&mut self, nodes_computed: u64) {
        let needed =
            usize::try_from(nodes_computed).unwrap_or(usize::MAX).saturating_mul(2 * NODE_BYTES);
        self.per_advance = needed.max(self.per_advance - self.per_advance.div_ceil(64));
    }

    pub fn set_baseline(&mut self, node_bytes: usize) {
        self.baseline = node_bytes;
    }

    fn allowance_for_patterns(&self) -> usize {
        // A deep tree's tables cost more than its few nodes, and a pin takes as long as a node.
        let in_use = self.live.max(self.kept / 6) + self.pins * NODE_BYTES / 4;
        GcPolicy::SMALLEST_ALLOWANCE.max(in_use.saturating_mul(8))
    }

    pub fn allowance_after_advance(&self) -> usize {
        // Results that are being reused earn more room, within a bound that follows the work.
        let earned = self.kept.saturating_mul(8).min(self.per_advance.saturating_mul(8192));
        self.allowance_for_patterns()
            .max(self.per_advance.saturating_mul(64))
            .max(earned.min(GcPolicy::MOST_EARNED))
    }

    pub fn allowance_after_edit(&self) -> usize {
        self.allowance_for_patterns().max(self.baseline.saturating_mul(2))
    }
}
