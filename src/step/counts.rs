//! What the methods that hash have done, for the scheduler to go by.

/// Totals over an engine's life.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    /// See [`Context::work`](super::context::Context::work).
    pub work: u64,
    pub leaps: u64,
    /// The passes of plain hashing.
    pub passes: u64,
    /// The pairs that streams have computed, and how often two live halves were advanced apart.
    pub pairs: u64,
    pub passings: u64,
    /// The boxes that were computed, those of the lowest level, the results that came from the hash
    /// table, and the nodes that were turned into faces.
    pub boxes: u64,
    pub leaf_boxes: u64,
    pub table_hits: u64,
    pub converted: u64,
    /// The collections in mid-step that had to drop boxes which were in use.
    pub crowded: u64,
}

impl Counts {
    pub fn since(self, earlier: Counts) -> Counts {
        Counts {
            work: self.work - earlier.work,
            leaps: self.leaps - earlier.leaps,
            passes: self.passes - earlier.passes,
            pairs: self.pairs - earlier.pairs,
            passings: self.passings - earlier.passings,
            boxes: self.boxes - earlier.boxes,
            leaf_boxes: self.leaf_boxes - earlier.leaf_boxes,
            table_hits: self.table_hits - earlier.table_hits,
            converted: self.converted - earlier.converted,
            crowded: self.crowded - earlier.crowded,
        }
    }
}
