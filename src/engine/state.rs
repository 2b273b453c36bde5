//! What a pattern is, apart from its engine.

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use super::{Layers, Pin};
use crate::{Metadata, Rule};

/// A pattern whose cells are a tree.
#[derive(Clone)]
pub(crate) struct State {
    /// Always trimmed.
    pub cells: Pin,
    pub generation: Arc<BigUint>,
    pub metadata: Arc<Metadata>,
    pub layers: Layers,
    /// Set for a working copy that has no edges, whatever the engine's grid.
    pub is_off_grid: bool,
}

impl State {
    /// These cells at generation 0, with nothing else.
    pub fn of(cells: Pin) -> State {
        let (generation, metadata, layers) = Default::default();
        State { cells, generation, metadata, layers, is_off_grid: false }
    }

    /// Whether the next step is the second of the two that a rule takes in turn.
    pub fn is_odd(&self, rule: &Rule) -> bool {
        rule.alternates() && self.generation.bit(0)
    }

    /// The state that has these cells, some generations on.
    pub(super) fn later(&self, cells: Pin, generations: u64) -> Arc<State> {
        let generation = Arc::new(&*self.generation + generations);
        Arc::new(State { cells, generation, ..self.clone() })
    }
}

/// A state whose tree may not have been made yet, because tiles hold its cells.
#[derive(Clone)]
pub(crate) enum LazyState {
    Tree(Arc<State>),
    Deferred(Arc<Deferred>),
}

/// The state some generations after another. If the tiles have moved on by the time that its tree is
/// wanted, those generations are taken again.
pub(crate) struct Deferred {
    pub(super) start: Arc<State>,
    pub(super) generations: u64,
    pub(super) tree: OnceLock<Arc<State>>,
}

impl LazyState {
    /// The latest state that is a tree, and how many generations later this one is. The two differ
    /// only in their cells and generations.
    pub fn parts(&self) -> (&Arc<State>, u64) {
        match self {
            LazyState::Tree(state) => (state, 0),
            LazyState::Deferred(it) => {
                it.tree.get().map_or((&it.start, it.generations), |it| (it, 0))
            }
        }
    }

    pub fn generation(&self) -> BigUint {
        let (start, generations) = self.parts();
        &*start.generation + generations
    }
}

impl From<State> for LazyState {
    fn from(state: State) -> LazyState {
        LazyState::Tree(Arc::new(state))
    }
}
