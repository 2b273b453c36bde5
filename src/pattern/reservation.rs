//! Counting lists, maps and pixels against the engine's memory cap.

use super::Pattern;
use crate::store::{CapacityError, Charge, Store};
use crate::{Engine, Error};

/// The cap is asked for at least this much at a time.
const CHUNK: usize = 1 << 13;

/// What a hash map takes for each byte of its entries, at the moment when it grows.
pub(crate) const MAP_FACTOR: usize = 4;

/// A part of the memory cap. It keeps the most that was ever in use, until it is dropped.
pub(crate) struct Reservation {
    engine: Engine,
    charge: Option<Charge>,
    charged: usize,
    used: usize,
}

impl Reservation {
    pub fn beside(pattern: &Pattern) -> Reservation {
        Reservation { engine: pattern.engine().clone(), charge: None, charged: 0, used: 0 }
    }

    /// How much is in use.
    pub fn bytes(&self) -> usize {
        self.used
    }

    /// An empty reservation under the same cap, for things with another lifetime.
    pub fn another(&self) -> Reservation {
        Reservation { engine: self.engine.clone(), charge: None, charged: 0, used: 0 }
    }

    /// Call before allocating. The engine's remembered results are freed if they are in the way.
    #[inline]
    pub fn take(&mut self, bytes: usize) -> Result<(), Error> {
        if bytes > self.charged - self.used {
            self.enlarge((bytes - (self.charged - self.used)).max(CHUNK))?;
        }
        self.used += bytes;
        Ok(())
    }

    fn enlarge(&mut self, bytes: usize) -> Result<(), Error> {
        self.check_cancelled()?;
        let mut charge = |store: &Store| -> Result<(), CapacityError> {
            // Queries cannot collect, so they must be left their share.
            store.charge(bytes).and_then(|_trial| store.check_room_for_queries())?;
            match &mut self.charge {
                Some(charge) => charge.grow(bytes),
                None => store.charge(bytes).map(|charge| self.charge = Some(charge)),
            }
        };
        if charge(&self.engine.read().store).is_err() {
            let mut core = self.engine.write();
            if self.charged.saturating_add(bytes) < core.store.cap() {
                core.free_all_unused();
            }
            charge(&core.store)?;
        }
        self.charged += bytes;
        Ok(())
    }

    /// Adds to a list, and takes what it grows by.
    #[inline]
    pub fn push<T>(&mut self, list: &mut Vec<T>, item: T) -> Result<(), Error> {
        if list.len() == list.capacity() {
            let more = list.len().max(16);
            self.take(more * size_of::<T>())?;
            list.try_reserve_exact(more).or(Err(Error::NO_ROOM))?;
        }
        list.push(item);
        Ok(())
    }

    /// An empty list that can hold this many items.
    pub fn list<T>(&mut self, items: usize) -> Result<Vec<T>, Error> {
        self.take(items.saturating_mul(size_of::<T>()))?;
        let mut list = Vec::new();
        list.try_reserve_exact(items).or(Err(Error::NO_ROOM))?;
        Ok(list)
    }

    /// Runs `work`. What it takes can be used again afterwards, so it must have been freed.
    pub fn briefly<T>(&mut self, work: impl FnOnce(&mut Reservation) -> T) -> T {
        let used = self.used;
        let outcome = work(self);
        self.used = used;
        outcome
    }

    /// Like [`Reservation::briefly`], but if `work` makes something, that keeps its room.
    pub fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Reservation) -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        let used = self.used;
        let outcome = work(self);
        if !matches!(outcome, Ok(Some(_))) {
            self.used = used;
        }
        outcome
    }

    /// For loops that have no timeline at hand.
    pub fn check_cancelled(&self) -> Result<(), Error> {
        self.engine.check_cancelled()
    }
}

/// Does without something that the cap has no room for.
pub(crate) fn if_it_fits<T>(outcome: Result<Option<T>, Error>) -> Result<Option<T>, Error> {
    match outcome {
        Err(Error::OutOfMemory { .. }) => Ok(None),
        outcome => outcome,
    }
}
