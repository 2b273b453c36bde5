//! The running total of the memory that one store's arrays hold.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The store has no room for what was asked of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Full {
    /// Out of memory, or a level is out of ids.
    Memory,
    /// The tree would pass [`MAX_LEVEL`](super::MAX_LEVEL).
    Depth,
}

/// Shared by a store's arrays. The counter guards no other data, so `Relaxed` is enough.
#[derive(Debug, Default)]
pub(super) struct Budget {
    used: AtomicUsize,
}

impl Budget {
    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    pub fn take(&self, bytes: usize) {
        self.used.fetch_add(bytes, Relaxed);
    }

    pub fn give_back(&self, bytes: usize) {
        self.used.fetch_sub(bytes, Relaxed);
    }
}
