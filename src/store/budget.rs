//! The running total of the memory that one store holds, and the cap on it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::Error;

/// The store has no room for what was asked of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CapacityError {
    /// The cap is reached, the system has no more memory, or a level is out of ids.
    Memory,
    /// The tree would pass [`MAX_LEVEL`](crate::limits::MAX_LEVEL).
    Depth,
}

impl From<CapacityError> for Error {
    fn from(error: CapacityError) -> Error {
        match error {
            CapacityError::Memory => Error::NO_ROOM,
            CapacityError::Depth => Error::TooDeep {},
        }
    }
}

/// Shared by a store's arrays. The counters guard no other data, so `Relaxed` is enough.
#[derive(Debug)]
pub(super) struct Budget {
    used: AtomicUsize,
    cap: AtomicUsize,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget { used: AtomicUsize::new(0), cap: AtomicUsize::new(usize::MAX) }
    }
}

impl Budget {
    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    pub fn cap(&self) -> usize {
        self.cap.load(Relaxed)
    }

    pub fn set_cap(&self, cap: usize) {
        self.cap.store(cap, Relaxed);
    }

    pub fn spare(&self) -> usize {
        self.cap().saturating_sub(self.used())
    }

    pub fn take(&self, bytes: usize) -> Result<(), CapacityError> {
        let within_cap = |used: usize| used.checked_add(bytes).filter(|&sum| sum <= self.cap());
        self.used
            .fetch_update(Relaxed, Relaxed, within_cap)
            .map(drop)
            .or(Err(CapacityError::Memory))
    }

    pub fn give_back(&self, bytes: usize) {
        self.used.fetch_sub(bytes, Relaxed);
    }

    /// The system refused `bytes` that the cap allowed, so the cap was too high. The new one
    /// leaves the rest of the program some room.
    pub fn learn_from_refusal(&self, bytes: usize) {
        self.cap.fetch_min(self.used().saturating_add(bytes) / 8 * 7, Relaxed);
    }
}

/// Counts some bytes that are held outside any array, for as long as it lives.
pub(crate) struct Charge(Arc<Budget>, usize);

impl Charge {
    pub(super) fn new(budget: &Arc<Budget>, bytes: usize) -> Result<Charge, CapacityError> {
        budget.take(bytes).map(|()| Charge(Arc::clone(budget), bytes))
    }

    pub fn grow(&mut self, bytes: usize) -> Result<(), CapacityError> {
        self.0.take(bytes).map(|()| self.1 += bytes)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.0.give_back(self.1);
    }
}
