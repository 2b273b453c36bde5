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

/// An advance under way.
pub(super) struct Advance<'a> {
    pub core: RwLockWriteGuard<'a, Core>,
    pub rule: &'a Rule,
    /// The end of the last slice.
    pub state: &'a mut State,
    /// The generations at which it began and will end, and the stepper's work when it began.
    span: (BigUint, BigUint),
    first_work: u64,
    /// About how many generations it has covered, with those of unfinished slices.
    most_done: BigUint,
    /// The method that is wanted, and the one that the last leap took.
    pub method: Method,
    pub last_method: Method,
    /// Set once it has been cancelled, and is only keeping what it can.
    pub is_stopping: bool,
    engine: &'a Engine,
    watcher: Option<&'a Watcher>,
}

impl<'a> Advance<'a> {
    pub fn new(
        engine: &'a Engine,
        state: &'a mut State,
        watcher: Option<&'a Watcher>,
        generations: &BigUint,
    ) -> Self {
        let core = engine.write();
        let (method, last_method) = (core.options.method, Method::Hash);
        Advance {
            span: (BigUint::clone(&state.generation), &*state.generation + generations),
            most_done: BigUint::ZERO,
            first_work: core.stepper.context.work,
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
        self.reconsider();
        let core = &mut *self.core;
        self.last_method = core.chooser.choose(self.method, self.rule.table());
        let descent = core.stepper.begin(&mut core.store, root, generations, odd, self.last_method);

        // The count of nodes computed at the last collection, and whether two have come at it.
        let (mut collected_at, mut twice) = (u64::MAX, false);
        loop {
            let core = &mut *self.core;
            match core.stepper.resume(&mut core.store, core.options.tuning.poll_work) {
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
            if self.reconsider() {
                return Err(Abandoned::OtherMethod);
            }
        }
    }

    /// Whether the engine now prefers another method.
    fn reconsider(&mut self) -> bool {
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
        let (stepper, (start, goal)) = (&self.core.stepper, &self.span);
        let done = &*self.state.generation - start
            + (BigUint::from(2u8) << stepper.log_generations_done());
        // A slice that was given up got further than the shorter ones that follow it at first.
        self.most_done = done.max(std::mem::take(&mut self.most_done));
        let behind = stepper.context.work - self.first_work;
        let enough = 2 * behind.min(stepper.context.pool.tuning.slice_work);
        (goal - start) * behind >= &self.most_done * (behind + enough)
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
