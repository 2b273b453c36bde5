//! The thresholds that decide how work is cut up. None of them changes a result.
//!
//! They are one value so that tests can shrink them, and make small patterns take the paths that
//! only large ones take otherwise.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// Share every pass between all the threads, however short it is.
    pub always_share: bool,
    /// How many ids a thread takes at a time when there are others, so that they seldom meet.
    pub id_batch: usize,
    /// The most nodes in one level. Ids stop short of the values that stand in for results.
    pub most_ids: usize,
    /// How many 64x64 nodes are sampled before choosing between the two kernels.
    pub kernel_sample: usize,
    /// The work between two looks at the cancel handle: a few milliseconds' worth.
    pub poll_work: u64,
    /// The work in a short slice: about a second's worth.
    pub slice_work: u64,
    /// The work before the engine first considers another method.
    pub choice_work: u64,
    /// Collect at every point where that is allowed.
    pub always_collect: bool,
}

impl Tuning {
    pub const SHIPPED: Tuning = Tuning {
        always_share: false,
        id_batch: 128,
        most_ids: u32::MAX as usize - 1,
        kernel_sample: 1 << 11,
        poll_work: 1 << 14,
        slice_work: 1 << 22,
        choice_work: 1 << 16,
        always_collect: false,
    };

    #[cfg(test)]
    pub const TINY: Tuning = Tuning {
        always_share: true,
        id_batch: 2,
        most_ids: 1 << 14,
        kernel_sample: 16,
        poll_work: 0,
        slice_work: 1 << 6,
        choice_work: 1 << 5,
        always_collect: false,
    };
}
