//! What lasts from one advance to the next, so that a loop of short ones makes no trees.

use std::sync::{Arc, OnceLock, Weak};

use super::state::Deferred;
use super::sweeps::Reached;
use super::{LazyState, State};
use crate::Rule;
use crate::step::{Layout, Tiles};

/// A pattern on its way. The engine keeps the last run that ended with tiles.
pub(super) struct Run {
    /// The latest state that is a tree.
    pub state: Arc<State>,
    /// Its rule, and what is stepped of it.
    pub rule: Rule,
    pub layout: Layout,
    /// The present cells, and how many generations they are past that state.
    pub tiles: Option<Box<Tiles>>,
    pub generations: u64,
    /// The cost since progress was last reported, and since the tree was last made.
    pub since_report: f64,
    pub since_tree: f64,
    /// Cleared once tiles have failed to fit.
    pub may_have_tiles: bool,
    /// The pattern that was last given the present cells in place of a tree.
    latest: Weak<Deferred>,
}

impl Run {
    pub fn new(state: Arc<State>, rule: Rule, layout: Layout) -> Run {
        Run {
            state,
            rule,
            layout,
            tiles: None,
            generations: 0,
            since_report: 0.0,
            since_tree: 0.0,
            may_have_tiles: true,
            latest: Weak::new(),
        }
    }

    /// Whether its present cells are those of this state.
    pub fn is_at(&self, state: &LazyState) -> bool {
        let (start, generations) = state.parts();
        Arc::ptr_eq(start, &self.state) && generations == self.generations
    }

    /// Whether some pattern has nothing but the tiles for its cells.
    pub fn is_needed(&self) -> bool {
        self.generations > 0 && self.latest.strong_count() > 0
    }

    /// The present cells, for a pattern to hold.
    pub fn present(&mut self) -> LazyState {
        let (start, generations) = (Arc::clone(&self.state), self.generations);
        if generations == 0 {
            return LazyState::Tree(start);
        }
        let deferred = Arc::new(Deferred { start, generations, tree: OnceLock::new() });
        self.latest = Arc::downgrade(&deferred);
        LazyState::Deferred(deferred)
    }

    /// Takes the tree that has been made of the present cells.
    pub fn take_tree(&mut self, reached: Reached) {
        self.state.reach(reached, &self.generations.into());
        self.tiles.iter_mut().for_each(|tiles| tiles.forget_sweep());
        if let Some(it) = self.latest.upgrade().filter(|it| it.generations == self.generations) {
            it.tree.get_or_init(|| Arc::clone(&self.state));
        }
        self.rewind();
    }

    /// Drops the tiles, and returns how many generations are lost with them.
    pub fn drop_tiles(&mut self) -> u64 {
        self.tiles = None;
        self.rewind()
    }

    fn rewind(&mut self) -> u64 {
        (self.latest, self.since_report, self.since_tree) = (Weak::new(), 0.0, 0.0);
        std::mem::take(&mut self.generations)
    }
}
