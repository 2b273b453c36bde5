//! Showing the choosers how hashing is getting on.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Core;
use super::leap::{Advance, Stretch};
use super::tile_choice::{LEAP, LEAP_ON_GRID, Tally, WORK};
use crate::Method;

/// Hashing is not stopped in mid-slice once it has got through one part in this many.
const NEARLY_DONE: u8 = 4;

/// How many times the work of all earlier advances one must do, to be treated like a first.
const DWARFS: u64 = 4;

fn roughly(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::MAX).min(1e100)
}

impl Advance<'_> {
    pub(super) fn begin_hashing(&mut self, generations: &BigUint, allows_tiles: bool) {
        let Core { store, stepper, .. } = &mut *self.core;
        stepper.context.note_reuse(stepper.context.work > 0);
        stepper.context.fit_runs_to(store.cap());
        let start = &*self.state.generation;
        self.stretch = Stretch {
            span: (start.clone(), start + generations),
            first_work: stepper.context.work,
            allows_tiles: allows_tiles
                && self.method == Method::Auto
                && self.state.layers.is_empty(),
            ..Stretch::default()
        };
    }

    fn work_behind(&self) -> u64 {
        self.core.stepper.context.work - self.stretch.first_work
    }

    /// The first pauses come early, so that a short run of chaos loses little to hashing.
    pub(super) fn work_to_next_pause(&self) -> u64 {
        let poll = self.core.options.tuning.poll_work;
        self.work_behind().clamp(poll / 4, poll)
    }

    /// No collection follows an advance that dwarfs all those before it, unless the cap is near.
    pub(super) fn reconsider_noting_reuse(&mut self) {
        if self.work_behind() / DWARFS > self.stretch.first_work {
            self.core.stepper.context.note_reuse(false);
        }
    }

    fn update_most_done(&mut self) {
        let done = &*self.state.generation - &self.stretch.span.0
            + (BigUint::from(2u8) << self.core.stepper.log_generations_done());
        // A slice that was given up got further than the shorter ones that follow it at first.
        self.stretch.most_done = done.max(std::mem::take(&mut self.stretch.most_done));
    }

    /// Whether the engine now prefers the other of the two hashing methods.
    pub(super) fn reconsider_streams(&mut self) -> bool {
        let is_open = self.method == Method::Auto && !self.is_stopping;
        if !(is_open && self.core.chooser.is_due(&self.core.stepper) && self.has_far_to_go()) {
            return false;
        }
        let core = &mut *self.core;
        core.chooser.reconsider(&core.store, &core.stepper, self.rule.table())
    }

    /// Another method must first learn what this one knows. That pays only if the work ahead, at the
    /// rate so far, is at least twice the work behind or else several seconds' worth.
    fn has_far_to_go(&mut self) -> bool {
        self.update_most_done();
        let ((start, goal), behind) = (&self.stretch.span, self.work_behind());
        let enough = 2 * behind.min(self.core.options.tuning.slice_work);
        (goal - start) * behind >= &self.stretch.most_done * (behind + enough)
    }

    /// Whether the engine now prefers tiles, in the middle of a slice.
    pub(super) fn reconsider_tiles(&mut self) -> bool {
        let (behind, (generations, work)) = (self.work_behind(), self.stretch.finished);
        if !self.stretch.allows_tiles || self.is_stopping || behind < self.stretch.next_review {
            return false;
        }
        self.stretch.next_review = behind + (behind - work) / 2;
        self.update_most_done();
        // Tiles would start the slice again, and a pattern that grows costs them more than it seems.
        if &self.stretch.most_done * NEARLY_DONE >= &self.stretch.span.1 - &self.stretch.span.0 {
            return false;
        }
        let slice = Tally {
            cost: (behind - work) as f64 * WORK,
            generations: roughly(&self.stretch.most_done) - generations,
            conversions: 0.0,
        };
        let Core { chooser, store, stepper, .. } = &mut *self.core;
        chooser.tiles.review_unfinished(
            slice,
            store,
            self.state.cells.tree(),
            stepper.context.tile_cost(),
        );
        chooser.tiles.most_tiles.is_some()
    }

    /// Call after each slice.
    pub(super) fn review_slices(&mut self) {
        if !self.stretch.allows_tiles {
            return;
        }
        let now = (roughly(&(&*self.state.generation - &self.stretch.span.0)), self.work_behind());
        let before = std::mem::replace(&mut self.stretch.finished, now);
        let Core { chooser, store, stepper, options, .. } = &mut *self.core;
        let leap = if self.rule.grid().is_some() { LEAP_ON_GRID } else { LEAP };
        chooser.tiles.recent.cost += (now.1 - before.1) as f64 * WORK + leap;
        chooser.tiles.recent.generations += now.0 - before.0;
        if chooser.tiles.is_due(options.tuning.poll_work as f64 * WORK) {
            let tile_cost = stepper.context.tile_cost();
            let is_ahead = chooser.tiles.review_hashing(store, self.state.cells.tree(), tile_cost);
            // How far an unfinished slice has got is only a guess, and a low one at first.
            self.stretch.next_review = if is_ahead { u64::MAX } else { 0 };
        }
    }
}
