//! Moving a pattern forward in time, by whichever method the scheduler prefers.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::Zero;
use parking_lot::RwLockWriteGuard;

use super::leap::Advance;
use super::run::Run;
use super::{Engine, LazyState, State};
use crate::step::Tiles;
use crate::{Error, MAX_DIGITS, Method};

/// An advance makes a tree once this many patterns start from the last one. Each that has been left
/// behind may have to be computed again.
const MOST_DEFERRED: usize = 8;

/// Unless more steps are known to come, it also makes a tree of tiles that have over this part of their
/// room. Smaller ones leave the memory to make it later.
const PART_OF_ROOM: usize = 4;

/// What is to come after an advance.
#[derive(Clone, Copy, PartialEq)]
enum Afterwards {
    /// About this many more generations, as far as is known.
    Generations(f64),
    /// A question that needs the tree.
    Tree,
}

impl Engine {
    /// Advances one of this engine's patterns, with about `later` more generations to come. After an
    /// error it is a tree, at the end of the last slice.
    pub(crate) fn advance(
        &self,
        state: &mut LazyState,
        generations: &BigUint,
        later: f64,
    ) -> Result<(), Error> {
        let (start, deferred) = state.parts();
        let near_limit = start.generation.bits().max(generations.bits()) > 3 * MAX_DIGITS as u64;
        if near_limit
            && state.generation() + generations >= BigUint::from(10u8).pow(MAX_DIGITS as u32)
        {
            return Err(Error::TooManyDigits {});
        } else if generations.is_zero() && deferred == 0 {
            return Ok(());
        }
        self.run(state, generations.clone(), Afterwards::Generations(later))
    }

    /// The state with its cells as a tree. No control stops this, and it takes less than a slice.
    pub(crate) fn tree_state<'a>(&self, state: &'a LazyState) -> Result<&'a Arc<State>, Error> {
        if let (LazyState::Deferred(deferred), 1..) = (state, state.parts().1) {
            let mut core = self.write();
            if core.run.as_ref().is_some_and(|run| run.is_at(state)) {
                core.give_run_a_tree();
                core.collect_after_edit();
            }
            drop(core);
            if deferred.tree.get().is_none() {
                let mut again = LazyState::Tree(Arc::clone(&deferred.start));
                let engine = Engine::sharing(&self.shared);
                engine.run(&mut again, deferred.generations.into(), Afterwards::Tree)?;
                deferred.tree.get_or_init(|| Arc::clone(again.parts().0));
            }
        }
        Ok(state.parts().0)
    }

    /// Asks the tiles, if the state has no tree and they still hold its cells.
    pub(crate) fn ask_tiles<T>(
        &self,
        state: &LazyState,
        ask: impl FnOnce(&Tiles) -> T,
    ) -> Option<T> {
        let core = (state.parts().1 > 0).then(|| self.read())?;
        core.run.as_ref().filter(|run| run.is_at(state))?.tiles.as_deref().map(ask)
    }

    fn run(
        &self,
        state: &mut LazyState,
        generations: BigUint,
        afterwards: Afterwards,
    ) -> Result<(), Error> {
        // A question does not wait for another thread's advance, but displaces it for a moment. Cells
        // that only the tiles hold must not be left there after an error.
        let waits = afterwards != Afterwards::Tree;
        let _turn = waits.then(|| self.take_turn(state.parts().1 == 0)).transpose()?;
        let mut core = self.write();
        let run = match core.run.take_if(|run| run.is_at(state)) {
            Some(run) => run,
            None => {
                core.end_run();
                let tree = RwLockWriteGuard::unlocked(&mut core, || self.tree_state(state))?;
                let rule = self.rule_of(tree);
                Run::new(Arc::clone(tree), rule.clone(), core.layout_of(tree, rule)?)
            }
        };
        let later = if let Afterwards::Generations(later) = afterwards { later } else { 0.0 };
        let mut advance = Advance::new(self, core, run, generations, later);
        let work_before = advance.core.stepper.context.nodes_computed;
        let outcome = advance.by_any_method(afterwards);
        if outcome.is_err() {
            advance.abandon();
            advance.leave_tiles();
            advance.core.restore_room();
        }

        let Advance { mut core, mut run, .. } = advance;
        let is_deferred = run.generations > 0;
        *state = run.present();
        core.run = Some(run).filter(|run| run.tiles.is_some());
        if is_deferred {
            core.note_use(Method::Tiles);
        } else {
            let work = core.stepper.context.nodes_computed - work_before;
            core.collect_after_advance(work);
        }
        drop(core);
        if let Some(watcher) = self.control.watcher().filter(|_| is_deferred && later == 0.0) {
            watcher(&self.shared, state, true);
        }
        outcome
    }
}

impl Advance<'_> {
    fn by_any_method(&mut self, afterwards: Afterwards) -> Result<(), Error> {
        self.core.scheduler.begin_step(self.later == 0.0);
        loop {
            while !self.remaining.is_zero() {
                if self.wants_tiles() {
                    self.step_tiles()?;
                } else {
                    self.leave_tiles();
                    self.hash()?;
                }
            }
            if afterwards == Afterwards::Tree || !self.may_defer_tree() {
                self.update_tree();
            }
            if self.remaining.is_zero() {
                return Ok(());
            }
        }
    }

    fn may_defer_tree(&self) -> bool {
        let is_small = |tiles: &Tiles| {
            tiles.len() <= Tiles::most_in(&self.core.store, self.run.layout) / PART_OF_ROOM
        };
        Arc::strong_count(&self.run.state) <= MOST_DEFERRED
            && (self.later > 0.0 || self.run.tiles.as_deref().is_some_and(is_small))
    }
}
