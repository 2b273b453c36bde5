//! One advance's hold on the engine, and a leap of any length on an unbounded grid.

use num_bigint::BigUint;
use parking_lot::RwLockWriteGuard;

use super::{Core, Engine, State, Watcher};
use crate::store::{CapacityError, Level, Tree};
use crate::{Method, Rule, tree};

/// Why a leap was given up.
pub(super) enum Abandoned {
    Capacity(CapacityError),
    Cancelled,
    TooLong,
    /// A cell would come alive in the area that the layers watch.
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

/// A part of an advance that is hashed without a break.
#[derive(Default)]
pub(super) struct Stretch {
    /// The generations at which it began and would end, and the stepper's work when it began.
    pub span: (BigUint, BigUint),
    pub first_work: u64,
    /// About how many generations it has covered, with those of unfinished slices.
    pub most_done: BigUint,
    /// The generations and the work of its finished slices.
    pub finished: (f64, u64),
    /// Whether tiles may take over at all, and from what work on they may in mid-slice.
    pub allows_tiles: bool,
    pub next_review: u64,
}

/// An advance under way.
pub(super) struct Advance<'a> {
    pub core: RwLockWriteGuard<'a, Core>,
    pub rule: &'a Rule,
    /// The end of the last slice.
    pub state: &'a mut State,
    pub stretch: Stretch,
    /// The method that is wanted, and the one that the last leap took.
    pub method: Method,
    pub last_method: Method,
    /// Set once it has been cancelled, and is only keeping what it can.
    pub is_stopping: bool,
    engine: &'a Engine,
    watcher: Option<&'a Watcher>,
}

impl<'a> Advance<'a> {
    pub fn new(engine: &'a Engine, state: &'a mut State, watcher: Option<&'a Watcher>) -> Self {
        let mut core = engine.write();
        core.stepper.context.pool.notice_fork();
        let (method, last_method) = (core.options.method, Method::Hash);
        Advance {
            stretch: Stretch::default(),
            core,
            rule: engine.rule(),
            state,
            method,
            last_method,
            is_stopping: false,
            engine,
            watcher,
        }
    }

    pub fn root(&self) -> Tree {
        self.state.cells.tree()
    }

    pub fn is_odd(&self) -> bool {
        self.state.is_odd(self.rule)
    }

    /// What a tree becomes on an unbounded grid after at least one generation, or exactly one if
    /// it starts from an `odd` one. It gives up when the stepper's work passes `work_limit`.
    pub fn leap(
        &mut self,
        start: Tree,
        generations: &BigUint,
        odd: bool,
        work_limit: u64,
    ) -> Result<Tree, Abandoned> {
        if start.id.is_empty() {
            return Ok(start);
        }
        // The result is the root's central half. Cells that start in its central quarter and
        // move at the speed of light stay within that for 2^(level-3) generations.
        let for_time =
            Level::try_from((generations - 1u8).bits() + 3).map_err(|_| CapacityError::Depth)?;
        let core = &mut *self.core;
        core.stepper.set_rule(&mut core.store, self.rule.table());
        let root = core.with_room([start], |store, [start]| {
            tree::pad(store, start, for_time.max(start.level + 2))
        })?;
        self.reconsider_streams();
        let core = &mut *self.core;
        self.last_method = core.chooser.choose(self.method, self.rule.table());
        let descent = core.stepper.begin(&mut core.store, root, generations, odd, self.last_method);

        // The count of nodes computed at the last collection, and whether two have come at it.
        let (mut collected_at, mut twice) = (u64::MAX, false);
        loop {
            let work = self.work_to_next_pause();
            let core = &mut *self.core;
            match core.stepper.resume(&mut core.store, work) {
                Ok(Some(result)) => return Ok(result),
                Ok(None) if core.stepper.context.work > work_limit => {
                    return Err(Abandoned::TooLong);
                }
                Ok(None) => {}
                Err(CapacityError::Memory)
                    if !twice || collected_at != core.stepper.context.nodes_computed =>
                {
                    twice = collected_at == core.stepper.context.nodes_computed;
                    collected_at = core.stepper.context.nodes_computed;
                    core.make_room(twice)?;
                }
                Err(error) => return Err(error.into()),
            }
            core.collect_if_forced(&mut []);
            self.report(false);
            self.check_cancelled()?;
            if !self.core.stepper.is_running(descent) {
                return Err(Abandoned::Displaced);
            }
            self.reconsider_noting_reuse();
            if self.reconsider_streams() || self.reconsider_tiles() {
                return Err(Abandoned::OtherMethod);
            }
        }
    }

    /// Tells the watcher, and lets other threads at the store. Either may collect.
    pub fn report(&mut self, between_slices: bool) {
        match self.watcher {
            Some(watcher) => RwLockWriteGuard::unlocked_fair(&mut self.core, || {
                watcher(self.engine, self.state, between_slices)
            }),
            None => RwLockWriteGuard::bump(&mut self.core),
        }
    }

    pub fn check_cancelled(&self) -> Result<(), Abandoned> {
        if !self.is_stopping && self.core.options.is_cancelled() {
            Err(Abandoned::Cancelled)
        } else {
            Ok(())
        }
    }

    /// Gives up the leap that returned an error.
    pub fn abandon(&mut self) {
        let core = &mut *self.core;
        core.stepper.abandon(&mut core.store);
    }
}
