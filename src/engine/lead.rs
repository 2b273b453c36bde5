//! Stepping tiles, which run ahead of a pattern's tree and bring it up to date now and then.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::leap::Advance;
use super::tile_choice::{CONVERSION, Outlook, PASS, WORK};
use super::{Core, Engine, State};
use crate::step::{Tiles, count_tiles};
use crate::store::CapacityError;
use crate::{Error, Method};

/// Tiles are not forced on a longer step, which they would take hours or for ever to finish.
const LONGEST_FORCED_STEP_BITS: u64 = 32;

/// The tree is brought up to date this many times in the work of a short slice, unless that would
/// take more than a small part of the time.
const TREES_IN_A_SLICE: f64 = 4.0;
const STEPPING_FOR_EACH_TREE: f64 = 32.0;

/// A short trial of tiles is reviewed well before progress is next due to be reported.
const REVIEWS_IN_A_POLL: f64 = 8.0;

/// How far a run is ahead of its pattern's tree. It belongs with one state of one engine.
#[derive(Default)]
pub(crate) struct Lead {
    tiles: Option<Box<Tiles>>,
    generations: u64,
    /// The cost since the watcher was last told, and since the tree was last made.
    since_report: f64,
    since_tree: f64,
    /// Set once tiles have failed to fit.
    is_barred: bool,
}

impl Lead {
    /// The present cells, if the tree is not up to date.
    pub fn tiles(&self) -> Option<&Tiles> {
        self.tiles.as_deref().filter(|_| self.generations > 0)
    }

    pub fn generations(&self) -> u64 {
        self.generations
    }

    pub(super) fn may_have_tiles(&self) -> bool {
        !self.is_barred
    }

    /// Drops the tiles, and returns how many generations are lost with them.
    fn discard(&mut self) -> u64 {
        std::mem::replace(self, Lead { is_barred: self.is_barred, ..Lead::default() }).generations
    }

    /// Drops tiles that did not fit.
    fn bar(&mut self, core: &mut Core) -> u64 {
        self.is_barred = true;
        core.chooser.tiles.give_up_tiles();
        self.discard()
    }
}

impl Engine {
    /// The state that a run has reached, for a caller that cannot change the run.
    pub(crate) fn state_reached(&self, state: &State, lead: &Lead) -> Result<State, Error> {
        let (mut core, mut state) = (self.write(), state.clone());
        core.take_tree(&mut state, lead)?;
        core.collect_after_edit();
        Ok(state)
    }
}

impl Core {
    fn take_tree(&mut self, state: &mut State, lead: &Lead) -> Result<(), CapacityError> {
        if let Some(tiles) = lead.tiles() {
            let cells = self.with_room([], |store, []| tiles.to_tree(store))?;
            state.cells = self.commit(cells)?;
            *Arc::make_mut(&mut state.generation) += lead.generations;
            self.chooser.tiles.recent.cost += tiles.len() as f64 * CONVERSION;
            self.chooser.note_use(Method::Tiles);
        }
        Ok(())
    }
}

impl Advance<'_> {
    /// Whether the next generations should go to tiles, and if so for up to how many of those.
    pub(super) fn tiles_wanted(&self, lead: &Lead, remaining: &BigUint) -> Option<usize> {
        match self.method {
            _ if lead.is_barred || !self.state.layers.is_empty() => None,
            Method::Auto => self.core.chooser.tiles.most_tiles,
            Method::Tiles if remaining.bits() <= LONGEST_FORCED_STEP_BITS => Some(usize::MAX),
            _ => None,
        }
    }

    /// Steps tiles until no generations remain, or hashing is to take over. `later` is as for
    /// [`Engine::follow`]. If they do not fit, the generations that they lose are added back.
    pub(super) fn step_tiles(
        &mut self,
        lead: &mut Lead,
        most: usize,
        remaining: &mut BigUint,
        later: f64,
    ) -> Result<(), Error> {
        let is_new = lead.tiles.is_none();
        if is_new && self.make_tiles(lead, most).is_none() {
            lead.bar(&mut self.core);
            return Ok(());
        }
        let tuning = self.core.options.tuning;
        while !remaining.is_zero() {
            if self.check_cancelled().is_err() {
                return Err(Error::Cancelled {});
            }
            let poll = tuning.poll_work as f64 * WORK;
            let (done, outcome) = self.run_tiles(
                lead,
                remaining.to_u64().unwrap_or(u64::MAX),
                poll / REVIEWS_IN_A_POLL,
            );
            *remaining -= done;
            let (Ok(()), Some(tiles)) = (outcome, &mut lead.tiles) else {
                *remaining += lead.bar(&mut self.core);
                return Ok(());
            };
            let slice = (tuning.slice_work as f64 * WORK / TREES_IN_A_SLICE)
                .max(tiles.len() as f64 * CONVERSION * STEPPING_FOR_EACH_TREE);
            let Core { chooser, stepper, .. } = &mut *self.core;
            if self.method == Method::Auto
                && chooser.tiles.is_due_on_tiles(poll / REVIEWS_IN_A_POLL)
            {
                let outlook = Outlook { step: remaining.to_f64().unwrap_or(f64::MAX), later };
                chooser.tiles.review_tiles(tiles, outlook, stepper.context.tile_cost());
                if chooser.tiles.most_tiles.is_none() {
                    if is_new && chooser.tiles.was_only_a_trial() && !remaining.is_zero() {
                        *remaining += lead.discard();
                    }
                    return Ok(());
                }
            }
            if lead.since_tree >= slice {
                *remaining += self.update_tree(lead);
                if lead.is_barred {
                    return Ok(());
                }
            } else if lead.since_report >= poll {
                lead.since_report = 0.0;
                self.report(false);
            }
        }
        Ok(())
    }

    fn make_tiles(&mut self, lead: &mut Lead, most: usize) -> Option<()> {
        let (core, cells) = (&mut *self.core, &self.state.cells);
        let count = count_tiles(&core.store, cells.tree(), most.min(Tiles::most_in(&core.store)))?;
        if core.store.memory_bytes() > core.store.cap() / 3 {
            core.free_all_unused();
        }
        lead.tiles = Some(Box::new(Tiles::of(&core.store, cells.tree(), self.rule).ok()?));
        core.chooser.tiles.recent.cost += count as f64 * CONVERSION;
        core.chooser.tiles.recent.conversions += 1.0;
        Some(())
    }

    /// Takes up to `most` generations, but at least one, and pauses after a cost of `pause`.
    fn run_tiles(
        &mut self,
        lead: &mut Lead,
        most: u64,
        pause: f64,
    ) -> (u64, Result<(), CapacityError>) {
        let Core { store, stepper, chooser, .. } = &mut *self.core;
        stepper.set_rule(store, self.rule.table());
        let (context, tiles) = (&mut stepper.context, lead.tiles.as_mut().expect("tiles"));
        let (alternates, each) = (self.rule.alternates(), context.tile_cost());
        let first = lead.generations + u64::from(self.state.generation.bit(0));
        let (mut done, mut cost, mut outcome) = (0, 0.0, Ok(()));
        while done < most && cost <= pause && outcome.is_ok() {
            let stepped =
                tiles.step(store, context, self.rule, alternates && (first + done) % 2 == 1);
            outcome = stepped.map(|updates| cost += updates as f64 * each + PASS);
            done += 1;
        }
        context.nodes_computed += (cost / WORK).ceil() as u64;
        (lead.since_report, lead.since_tree) = (lead.since_report + cost, lead.since_tree + cost);
        lead.generations += done;
        chooser.tiles.recent.cost += cost;
        chooser.tiles.recent.generations += done as f64;
        (done, outcome)
    }

    /// Brings the tree up to the tiles. If there is no room for that, it drops them and returns how
    /// many generations must be taken again.
    pub(super) fn update_tree(&mut self, lead: &mut Lead) -> u64 {
        if lead.generations == 0 {
            return 0;
        } else if self.core.take_tree(self.state, lead).is_err() {
            return lead.bar(&mut self.core);
        }
        (lead.generations, lead.since_report, lead.since_tree) = (0, 0.0, 0.0);
        self.core.collect_after_edit();
        self.report(true);
        0
    }

    /// Like [`Advance::update_tree`], and drops the tiles in any case.
    pub(super) fn leave_tiles(&mut self, lead: &mut Lead) -> u64 {
        let lost = self.update_tree(lead);
        lead.discard();
        lost
    }
}
