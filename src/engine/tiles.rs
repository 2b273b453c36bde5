//! The tiles' turn in an advance. They run ahead of the tree, and bring it up to date now and then.

use num_traits::Zero;

use super::Core;
use super::leap::Advance;
use super::scheduler::{CONVERSION, PASS, WORK};
use crate::step::{Tiles, count_tiles};
use crate::store::CapacityError;
use crate::{Error, Method};

/// Tiles are not forced on a longer step, which they would take hours or for ever to finish.
const LONGEST_FORCED_STEP_BITS: u64 = 32;

/// The tree is brought up to date this many times in the work of a short slice, unless that would
/// take more than a small part of the time.
const TREES_IN_A_SLICE: f64 = 4.0;
const STEPPING_FOR_EACH_TREE: f64 = 32.0;

impl Advance<'_> {
    pub(super) fn may_have_tiles(&self) -> bool {
        self.run.may_have_tiles && self.run.layout.sweeps < 2 && self.run.state.watched.is_none()
    }

    /// Whether the next generations should go to tiles.
    pub(super) fn wants_tiles(&self) -> bool {
        self.may_have_tiles()
            && match self.method {
                Method::Auto => self.core.scheduler.most_tiles().is_some(),
                Method::Tiles => self.remaining.bits() <= LONGEST_FORCED_STEP_BITS,
                _ => false,
            }
    }

    /// Steps tiles until no generations remain, or hashing is to take over.
    pub(super) fn step_tiles(&mut self) -> Result<(), Error> {
        if self.run.tiles.is_none() {
            self.make_tiles();
        }
        let tuning = self.core.options.tuning;
        let poll = tuning.poll_work as f64 * WORK;
        while !self.remaining.is_zero() && self.wants_tiles() {
            self.engine.check_cancelled()?;
            // A slice ends where the generations left are a round number, which suits hashing.
            let slice = self.core.scheduler.tile_slice();
            let to_end =
                self.remaining.iter_u64_digits().next().unwrap_or(0).wrapping_sub(1) % slice + 1;
            let Ok(done) = self.take_generations(to_end, poll) else {
                self.give_up_tiles();
                break;
            };
            if done == to_end
                && self.method == Method::Auto
                && self.core.scheduler.is_due_on_tiles()
            {
                self.review_tiles();
            }
            let tree_cost =
                self.run.tiles.as_ref().map_or(0, |tiles| tiles.len() * self.run.layout.planes())
                    as f64
                    * CONVERSION;
            let interval = (tuning.slice_work as f64 * WORK / TREES_IN_A_SLICE)
                .max(tree_cost * STEPPING_FOR_EACH_TREE);
            if self.run.since_tree >= interval {
                self.update_tree();
            } else if self.run.since_report >= poll {
                self.run.since_report = 0.0;
                self.report(false);
            }
        }
        Ok(())
    }

    fn make_tiles(&mut self) {
        let (outlook, core) = (self.outlook(), &mut *self.core);
        let most = core
            .scheduler
            .most_tiles()
            .filter(|_| self.method == Method::Auto)
            .unwrap_or(usize::MAX);
        let (state, layout) = (&self.run.state, self.run.layout);
        let room = Tiles::most_in(&core.store, layout);
        let Some(count) = count_tiles(&core.store, &state.planes(layout.states), most.min(room))
        else {
            self.run.may_have_tiles = most < room;
            return core.scheduler.prefer_hashing();
        };
        if core.store.memory_bytes() > core.store.cap() / 3 {
            core.free_all_unused();
        }
        core.scheduler.made_tiles(count, outlook);
        match Tiles::of(&core.store, &state.planes(layout.states), self.rule, layout) {
            Ok(tiles) => self.run.tiles = Some(Box::new(tiles)),
            Err(_) => self.give_up_tiles(),
        }
    }

    /// Takes up to `most` generations, but at least one, and pauses after a cost of `pause`. Returns how
    /// many it took.
    fn take_generations(&mut self, most: u64, pause: f64) -> Result<u64, CapacityError> {
        let (Core { store, stepper, scheduler, .. }, run) = (&mut *self.core, &mut self.run);
        let (context, tiles) = (&mut stepper.context, run.tiles.as_mut().expect("tiles"));
        context.planes.prepare(self.rule, run.layout);
        let (alternates, each) = (self.rule.alternates(), context.tile_cost());
        let first = run.generations + u64::from(run.state.generation.bit(0));
        let (mut done, mut cost) = (0, 0.0);
        while done < most && cost <= pause {
            let odd = alternates && (first + done) % 2 == 1;
            cost += tiles.step(store, context, self.rule, odd)? as f64 * each + PASS;
            done += 1;
        }
        context.nodes_computed += (cost / WORK).ceil() as u64;
        (run.since_report, run.since_tree) = (run.since_report + cost, run.since_tree + cost);
        run.generations += done;
        self.remaining -= done;
        scheduler.tiled(cost, done as f64);
        Ok(done)
    }

    fn review_tiles(&mut self) {
        let (outlook, tiles) = (self.outlook(), self.run.tiles.as_mut().expect("tiles"));
        let scheduler = &mut self.core.scheduler;
        scheduler.review_tiles(tiles.len(), tiles.take_novelty(), outlook);
        // Hashing's remembered results apply where it stopped, so it goes on from there if it got further.
        if scheduler.most_tiles().is_none()
            && scheduler.take_back(self.run.generations as f64, outlook)
        {
            self.remaining += self.run.drop_tiles();
        }
    }

    /// Drops tiles that do not fit. The generations that they lose are taken again.
    fn give_up_tiles(&mut self) {
        self.run.may_have_tiles = false;
        self.remaining += self.run.drop_tiles();
        self.core.scheduler.prefer_hashing();
    }

    /// Brings the tree up to the tiles, or gives them up if there is no room for that.
    pub(super) fn update_tree(&mut self) {
        let Some(tiles) = self.run.tiles.as_mut().filter(|_| self.run.generations > 0) else {
            return;
        };
        let (made, layout) =
            (self.core.with_room([], |store, []| tiles.planes(store)), self.run.layout);
        let Ok(reached) =
            made.and_then(|it| self.core.later(&self.run.state, (self.rule, layout), it))
        else {
            return self.give_up_tiles();
        };
        self.core.scheduler.converted(tiles.len() * layout.planes());
        self.run.take_tree(reached);
        self.core.note_use(Method::Tiles);
        self.core.collect_after_edit();
        self.report(true);
    }

    /// Like [`Advance::update_tree`], and drops the tiles in any case.
    pub(super) fn leave_tiles(&mut self) {
        self.update_tree();
        self.run.drop_tiles();
    }
}
