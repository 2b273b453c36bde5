//! Telling the scheduler how hashing is getting on.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Core;
use super::leap::Advance;
use super::scheduler::{self, Outlook, TileCount};
use crate::Method;
use crate::kernel::Tile;
use crate::step::{Layout, Tiles, count_tiles};
use crate::store::{Reachable, Tree};

/// Reuse is no longer noted once an advance has done this many times the work of all earlier ones. No
/// collection follows such an advance, unless the cap is near.
const TIMES_EARLIER_WORK: u64 = 4;

/// A number that can still be multiplied by a cost.
fn roughly(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::MAX).min(1e100)
}

impl Advance<'_> {
    pub(super) fn outlook(&self) -> Outlook {
        let tile_cost = self.core.stepper.context.tile_cost();
        Outlook {
            step: roughly(&self.remaining),
            later: self.later,
            tile_cost,
            has_planes: self.run.layout != Layout::PLAIN,
        }
    }

    pub(super) fn begin_hashing(&mut self) {
        let Core { store, stepper, .. } = &mut *self.core;
        stepper.context.note_reuse(stepper.context.work > 0);
        stepper.context.fit_runs_to(store.cap());
        (store.edits, self.tile_count) = (0, None);
        (self.first_work, self.told) = (stepper.context.work, stepper.counts());
    }

    fn work_in_turn(&self) -> u64 {
        self.core.stepper.context.work - self.first_work
    }

    /// The first pauses come early, so that a short run of chaos loses little to hashing.
    pub(super) fn work_to_next_pause(&self) -> u64 {
        let poll = self.core.options.tuning.poll_work;
        self.work_in_turn().clamp(poll / 4, poll)
    }

    /// The method for the next descent.
    pub(super) fn hashing_method(&self) -> Method {
        let wanted = match self.method {
            Method::Auto => self.core.scheduler.among_hashing.method(),
            forced => forced,
        };
        match wanted {
            _ if self.run.layout != Layout::PLAIN => Method::Boxes,
            Method::Streams if self.rule.table().needs_three_for_birth() => wanted,
            Method::Boxes => wanted,
            _ => Method::Hash,
        }
    }

    /// Call at each pause of a descent.
    pub(super) fn should_change_method(&mut self) -> bool {
        if self.work_in_turn() / TIMES_EARLIER_WORK > self.first_work {
            self.core.stepper.context.note_reuse(false);
        }
        self.review_hashing(roughly(
            &(BigUint::from(2u8) << self.core.stepper.log_generations_done()),
        ));
        !self.is_stopping && (self.wants_tiles() || self.hashing_method() != self.last_method)
    }

    pub(super) fn note_slice(&mut self, generations: &BigUint) {
        let cost =
            if self.rule.grid().is_some() { scheduler::LEAP_ON_GRID } else { scheduler::LEAP };
        self.tile_count = None;
        let edits = std::mem::take(&mut self.core.store.edits) as f64 * scheduler::EDIT;
        self.core.scheduler.hashed(cost + edits, roughly(generations));
    }

    /// The slice under way, if any, has got through about `unfinished` generations.
    pub(super) fn review_hashing(&mut self, unfinished: f64) {
        let counts = self.core.stepper.counts();
        let cost = scheduler::cost_of(counts.since(std::mem::replace(&mut self.told, counts)));
        self.core.scheduler.hashed(cost, 0.0);
        if self.method != Method::Auto || self.is_stopping {
            return;
        }
        let (outlook, may_have_tiles) = (self.outlook(), self.may_have_tiles());
        let (cells, layout, work_in_turn) = (self.states(), self.run.layout, self.work_in_turn());
        let Core { scheduler, store, stepper, survey, .. } = &mut *self.core;
        scheduler.review_hashing(unfinished, outlook, |most| {
            if self.tile_count.is_none() && may_have_tiles {
                let all = count_tiles(store, &cells, most.min(Tiles::most_in(store, layout) / 2))?;
                let distinct =
                    |&it: &Tree| Reachable::of(store, it).count(it.level.min(Tile::SIDE.ilog2()));
                let distinct = cells.iter().map(distinct).fold(0, usize::max);
                self.tile_count = Some(TileCount { all, distinct });
            }
            self.tile_count.filter(|it| it.all <= most)
        });
        let choice = &scheduler.among_hashing;
        if layout == Layout::PLAIN
            && choice.is_due(counts)
            && (scheduler.has_far_to_go(outlook, work_in_turn) || choice.has_short_leaps(counts))
        {
            scheduler.among_hashing.review(counts, || match self.last_method {
                _ if !self.rule.table().needs_three_for_birth() => 0.0,
                Method::Boxes => stepper.share_of_opposed_boxes(),
                _ => survey.share_of_opposed(store, &stepper.context),
            });
            survey.restart(store);
        }
    }
}
