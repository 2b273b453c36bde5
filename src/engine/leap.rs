//! One advance's hold on the engine, and a leap of any length on an unbounded grid.

use std::sync::Arc;

use num_bigint::BigUint;
use parking_lot::RwLockWriteGuard;

use super::run::Run;
use super::scheduler::TileCount;
use super::{Core, Engine, LazyState};
use crate::step::Counts;
use crate::store::{CapacityError, Level, Tree};
use crate::tree::Planes;
use crate::{Method, Rule, StopReason, tree};

/// A collection has been in vain unless it makes room for a node for each so many bytes of the cap.
const BYTES_FOR_EACH_GAINED: usize = 2048;

/// Why a leap was given up.
pub(super) enum Abandoned {
    Capacity(CapacityError),
    Cancelled(StopReason),
    TooLong,
    /// A cell would come alive in the area that is watched.
    Entered,
    /// While progress was being reported, the stepper was taken for something else.
    Displaced,
    /// Another method promises to be quicker, even from the start of the leap.
    OtherMethod,
}

impl From<CapacityError> for Abandoned {
    fn from(error: CapacityError) -> Abandoned {
        Abandoned::Capacity(error)
    }
}

/// An advance under way.
pub(super) struct Advance<'a> {
    pub core: RwLockWriteGuard<'a, Core>,
    pub rule: &'a Rule,
    pub run: Run,
    /// The generation of the tree at the start, and how far past it the tiles were.
    start: (Arc<BigUint>, u64),
    /// The generations left in this advance, and about how many are to come after it.
    pub remaining: BigUint,
    pub later: f64,
    /// The stepper's work when hashing's turn began, and its counts when the scheduler was last told.
    pub first_work: u64,
    pub told: Counts,
    /// The tiles of the present tree, once they have been counted.
    pub tile_count: Option<TileCount>,
    /// The method that is wanted, and the one that the last leap took.
    pub method: Method,
    pub last_method: Method,
    /// Set once it has been cancelled, and is only keeping what it can.
    pub is_stopping: bool,
    pub engine: &'a Engine,
}

impl<'a> Advance<'a> {
    pub fn new(
        engine: &'a Engine,
        mut core: RwLockWriteGuard<'a, Core>,
        run: Run,
        remaining: BigUint,
        later: f64,
    ) -> Self {
        let (rule, method) = (engine.rule_of(&run.state), core.options.method);
        core.stepper.context.prepare(rule, run.layout);
        Advance {
            core,
            rule,
            start: (Arc::clone(&run.state.generation), run.generations),
            run,
            remaining,
            later,
            first_work: 0,
            told: Counts::default(),
            tile_count: None,
            method,
            last_method: Method::Hash,
            is_stopping: false,
            engine,
        }
    }

    pub fn root(&self) -> Tree {
        self.run.state.cells.tree()
    }

    /// The planes of the states that are stepped.
    pub fn states(&self) -> Planes {
        self.run.state.planes(self.run.layout.states)
    }

    /// The same, and then any sweeps.
    pub fn stepped(&self) -> Planes {
        self.run.state.to_step(self.run.layout)
    }

    pub fn is_odd(&self) -> bool {
        self.run.state.is_odd(self.rule)
    }

    /// What the stepped planes become on an unbounded grid after at least one generation, or exactly one if
    /// they start from an `odd` one. It gives up when the stepper's work passes `work_limit`.
    pub fn leap(
        &mut self,
        start: Planes,
        generations: &BigUint,
        odd: bool,
        work_limit: u64,
    ) -> Result<Planes, Abandoned> {
        if start.has_no_cells() {
            return Ok(start);
        }
        // The result is the root's central half. Cells that start in its central quarter and
        // move at the speed of light stay within that for 2^(level-3) generations.
        let for_time =
            Level::try_from((generations - 1u8).bits() + 3).map_err(|_| CapacityError::Depth)?;
        let core = &mut *self.core;
        core.stepper.abandon(&mut core.store);
        let level = for_time.max(start.top_level() + 2);
        let root =
            core.with_room(start, |store, start| start.try_map(|it| tree::pad(store, it, level)))?;
        self.last_method = self.hashing_method();
        let core = &mut *self.core;
        core.note_use(self.last_method);
        let descent = core.stepper.begin(&mut core.store, root, generations, odd, self.last_method);
        // Boxes share no results with the other methods, so those of the last one only take up memory.
        if core.scheduler.among_hashing.take_change_of_tables() {
            core.free_all_unused();
        }

        // The count of nodes computed at the last collection, and how many in a row have gained next to nothing.
        let (mut collected_at, mut in_vain) = (None, 0);
        loop {
            let work = self.work_to_next_pause();
            let core = &mut *self.core;
            core.stepper.context.planes.prepare(self.rule, self.run.layout);
            match core.stepper.resume(&mut core.store, work) {
                Ok(Some(result)) => return Ok(result),
                Ok(None) => {}
                Err(CapacityError::Memory) => {
                    let computed = core.stepper.context.nodes_computed;
                    let gained = collected_at.replace(computed).map(|then| computed - then);
                    in_vain = match gained {
                        Some(0) if in_vain >= 2 => return Err(CapacityError::Memory.into()),
                        Some(0) => 2,
                        Some(gained)
                            if gained < (core.store.cap() / BYTES_FOR_EACH_GAINED) as u64 =>
                        {
                            in_vain + 1
                        }
                        _ => 0,
                    };
                    core.make_room(in_vain)?;
                }
                Err(error) => return Err(error.into()),
            }
            if core.stepper.context.work > work_limit {
                return Err(Abandoned::TooLong);
            }
            core.collect_if_forced(&mut []);
            self.report(false);
            self.check_cancelled()?;
            if !self.core.stepper.is_running(descent) {
                return Err(Abandoned::Displaced);
            }
            if self.should_change_method() {
                return Err(Abandoned::OtherMethod);
            }
        }
    }

    /// Tells the watcher, and lets other threads at the store. Either may collect.
    pub fn report(&mut self, between_slices: bool) {
        // The tree may be from before this advance, which is no progress.
        let is_new =
            self.start.1 == 0 || *self.run.state.generation >= &*self.start.0 + self.start.1;
        match self.engine.control.watcher().filter(|_| is_new) {
            Some(watcher) => RwLockWriteGuard::unlocked_fair(&mut self.core, || {
                watcher(
                    &self.engine.shared,
                    &LazyState::Tree(Arc::clone(&self.run.state)),
                    between_slices,
                )
            }),
            None => RwLockWriteGuard::bump(&mut self.core),
        }
    }

    pub fn check_cancelled(&self) -> Result<(), Abandoned> {
        let reason = self.engine.check_cancelled().err().and_then(|error| error.stop_reason());
        reason
            .filter(|_| !self.is_stopping)
            .map_or(Ok(()), |reason| Err(Abandoned::Cancelled(reason)))
    }

    /// Gives up the leap that returned an error.
    pub fn abandon(&mut self) {
        let core = &mut *self.core;
        core.stepper.abandon(&mut core.store);
    }
}
