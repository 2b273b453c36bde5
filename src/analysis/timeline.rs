//! A universe that is moved back and forth in time, and put back when the analysis ends.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::{Error, Snapshot, Universe};

pub(super) struct Timeline<'a> {
    pub universe: &'a mut Universe,
    as_given: Snapshot,
    /// The same pattern, where its coordinates are small.
    origin: Snapshot,
    start: BigUint,
    furthest: u64,
}

impl<'a> Timeline<'a> {
    pub fn new(universe: &'a mut Universe) -> Self {
        let as_given = universe.snapshot();
        // With no room for that it stays where it is, and at worst its cells cannot be listed.
        let _ = universe.bring_near();
        Timeline {
            as_given,
            origin: universe.snapshot(),
            start: universe.generation(),
            universe,
            furthest: 0,
        }
    }

    /// The generations since the start.
    pub fn now(&self) -> u64 {
        (self.universe.generation() - &self.start).to_u64().unwrap_or(u64::MAX)
    }

    /// The most that [`Timeline::now`] has been after an advance.
    pub fn furthest(&self) -> u64 {
        self.furthest
    }

    /// The nodes computed in the universe's whole life.
    pub fn work(&self) -> u64 {
        self.universe.stats().nodes_computed
    }

    pub fn is_empty(&self) -> bool {
        self.universe.root().id.is_empty()
    }

    pub fn advance(&mut self, generations: u64) -> Result<(), Error> {
        let outcome = self.universe.advance(generations);
        self.furthest = self.furthest.max(self.now());
        outcome
    }

    pub fn go_to(&mut self, generation: u64) -> Result<(), Error> {
        if generation < self.now() {
            self.universe.restore(&self.origin)?;
        }
        self.advance(generation - self.now())
    }

    /// Runs `look`, and comes back to the present.
    pub fn excursion<T>(
        &mut self,
        look: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let present = self.universe.snapshot();
        let seen = look(self)?;
        self.universe.restore(&present).map(|()| seen)
    }

    /// Goes to the first generation, from `earliest` to now, at which `holds`. It must hold now,
    /// and once it does, at every later generation.
    pub fn go_to_first(
        &mut self,
        earliest: u64,
        mut holds: impl FnMut(&mut Self) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let mut latest = self.now();
        self.go_to(earliest)?;
        if latest == earliest || self.excursion(&mut holds)? {
            return Ok(());
        }
        // Steps that are powers of two share their results.
        while latest - self.now() > 1 {
            let before = self.universe.snapshot();
            self.advance(1 << (latest - self.now() - 1).ilog2())?;
            if self.excursion(&mut holds)? {
                latest = self.now();
                self.universe.restore(&before)?;
            }
        }
        self.advance(1)
    }
}

impl Drop for Timeline<'_> {
    fn drop(&mut self) {
        self.universe.restore(&self.as_given).expect("the universe's own snapshot");
    }
}
