//! A pattern that is moved back and forth in time.

use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::verdict::Analysis;
use crate::{Error, Pattern};

pub(super) struct Timeline {
    /// The present.
    pub pattern: Pattern,
    /// The start, where its coordinates are small.
    origin: Pattern,
    furthest: u64,
    /// The verdict to give if the search ends without a better one.
    pub best_so_far: Option<Analysis>,
}

/// Moves a distant pattern to the origin, along the grid's infinite sides.
fn brought_near(pattern: &Pattern) -> Option<Pattern> {
    let bounds = pattern.bounding_box()?;
    // No finite side reaches so far.
    let [dx, dy] = [bounds.x, bounds.y].map(|at| if at.bits() > 32 { -at } else { BigInt::ZERO });
    pattern.translate(dx, dy).ok()
}

impl Pattern {
    /// Just what decides the future of the counted cells. With no room to find that, it is all the states.
    pub(super) fn for_analysis(&self) -> Pattern {
        let mut pattern = self.without_inert_states().unwrap_or_else(|_| self.clone());
        if pattern.some_state().envelope.is_some() {
            drop(pattern.take_envelope());
        }
        pattern
    }
}

impl Timeline {
    pub fn new(pattern: &Pattern) -> Timeline {
        let pattern = &pattern.for_analysis();
        // With no room to move it, it stays where it is, and at worst its cells cannot be listed.
        let origin = brought_near(pattern).unwrap_or_else(|| pattern.clone());
        Timeline { pattern: origin.clone(), origin, furthest: 0, best_so_far: None }
    }

    /// The generations since the start.
    pub fn now(&self) -> u64 {
        (self.pattern.generation() - self.origin.generation()).to_u64().unwrap_or(u64::MAX)
    }

    /// The most that [`Timeline::now`] has been after an advance.
    pub fn furthest(&self) -> u64 {
        self.furthest
    }

    /// The nodes computed in the engine's whole life.
    pub fn work(&self) -> u64 {
        self.pattern.engine().stats().nodes_computed
    }

    pub fn advance(&mut self, generations: u64) -> Result<(), Error> {
        let outcome = self.pattern.advance_in_place(&generations.into());
        self.furthest = self.furthest.max(self.now());
        outcome
    }

    /// Advances, and hands on the population after each generation. It stops early once the engine's
    /// work has passed `work_limit`.
    pub fn count_each(
        &mut self,
        generations: u64,
        work_limit: u64,
        mut count: impl FnMut(BigUint),
    ) -> Result<(), Error> {
        let mut reports = 0u64;
        let outcome = self.pattern.advance_each(&generations.into(), &1u8.into(), |report| {
            if reports > 0 {
                count(report.population());
            }
            reports += 1;
            let is_over = reports.is_multiple_of(16) && report.stats().nodes_computed > work_limit;
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.furthest = self.furthest.max(self.now());
        outcome.map(drop)
    }

    /// For loops that do not advance.
    pub fn check_cancelled(&self) -> Result<(), Error> {
        self.pattern.engine().check_cancelled()
    }

    /// The best verdict so far, if there is one and the error is an interruption.
    pub fn interrupted_by(&mut self, error: &Error) -> Option<Analysis> {
        let why = error.stop_reason()?;
        Some(Analysis { interruption: Some(why), ..self.best_so_far.take()? })
    }

    pub fn go_to(&mut self, generation: u64) -> Result<(), Error> {
        if generation < self.now() {
            self.pattern = self.origin.clone();
        }
        self.advance(generation - self.now())
    }

    /// Runs `look`, and comes back to the present even if it fails.
    pub fn excursion<T>(
        &mut self,
        look: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let present = self.pattern.clone();
        let seen = look(self);
        self.pattern = present;
        seen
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
            self.check_cancelled()?;
            let before = self.pattern.clone();
            self.advance(1 << (latest - self.now() - 1).ilog2())?;
            if self.excursion(&mut holds)? {
                latest = self.now();
                self.pattern = before;
            }
        }
        self.advance(1)
    }
}
