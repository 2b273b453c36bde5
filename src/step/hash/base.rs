//! Chooses between the two base cases.
//!
//! A 64x64 node can be computed from its 32x32 parts, most of which may be known already, or go
//! straight through the wide kernel, which takes a fixed time and half the lookups. Which is
//! quicker depends on how often the parts are new, so that is sampled now and then.

use crate::Kernel;

/// A shorter list would leave most of the wide kernel's lanes empty.
const SHORTEST_LIST: usize = 6;

/// For this few generations the wide kernel is always the quicker.
const FEW_GENERATIONS: u32 = 4;

/// If the wide kernel wins a sample, it is used for this many samples' worth of nodes. That doubles
/// with each win in a row, up to the most.
const FEWEST_SAMPLES: usize = 4;
const MOST_SAMPLES: usize = 64;

#[derive(Default)]
pub(super) struct BaseChoice {
    /// How many nodes the last win gave to the wide kernel.
    wide_nodes: usize,
    wide_nodes_left: usize,
    sampled_nodes: usize,
    new_parts: usize,
}

impl BaseChoice {
    /// Whether the next `count` nodes of 64x64 should go through the wide kernel.
    pub fn prefers_wide(&self, count: usize, generations: u32) -> bool {
        count >= SHORTEST_LIST && (generations <= FEW_GENERATIONS || self.wide_nodes_left > 0)
    }

    pub fn computed_wide(&mut self, count: usize) {
        self.wide_nodes_left = self.wide_nodes_left.saturating_sub(count);
    }

    pub fn computed_parts(&mut self, count: usize) {
        self.new_parts += count;
    }

    /// `cost` is that of the rule, with 1 for Life, and `sample` is the nodes in a sample.
    pub fn computed_from_parts(&mut self, count: usize, kernel: Kernel, cost: f64, sample: usize) {
        self.sampled_nodes += count;
        if self.sampled_nodes < sample {
            return;
        }
        // The new parts for each node at which the two ways took about equally long in Life.
        let break_even = match kernel {
            Kernel::Avx512 => 1.2,
            Kernel::Avx2 => 2.4,
            Kernel::Neon | Kernel::Portable => 4.0,
        };
        let wins = self.new_parts as f64 > (break_even * cost).min(6.0) * self.sampled_nodes as f64;
        let doubled = (2 * self.wide_nodes).clamp(FEWEST_SAMPLES * sample, MOST_SAMPLES * sample);
        let wide_nodes = if wins { doubled } else { 0 };
        *self = BaseChoice { wide_nodes, wide_nodes_left: wide_nodes, ..BaseChoice::default() };
    }
}
