//! What a pattern is, apart from its engine.

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use super::Pin;
use crate::rule::Marks;
use crate::tree::Planes;
use crate::{Metadata, Rect, Rule};

/// A pattern whose cells are a tree.
#[derive(Clone)]
pub(crate) struct State {
    /// Plane 0, which holds the cells that are counted. Every tree here is trimmed.
    pub cells: Pin,
    /// The other planes of the rule's states. Any that are missing at the end are empty.
    pub later_planes: Vec<Pin>,
    /// What it adds to an engine's two-state rule.
    pub marks: Option<Marks>,
    /// The cells that have been counted at any generation since this was asked for.
    pub envelope: Option<Pin>,
    /// An advance ends early, with no error, before any slice in which a cell here is counted.
    pub watched: Option<Arc<Rect>>,
    pub generation: Arc<BigUint>,
    pub metadata: Arc<Metadata>,
    /// Set for a working copy that has no edges, whatever the engine's grid.
    pub is_off_grid: bool,
}

impl State {
    /// These cells at generation 0, with nothing else.
    pub fn of(cells: Pin) -> State {
        State::at(cells, Arc::default(), Arc::default())
    }

    pub fn at(cells: Pin, generation: Arc<BigUint>, metadata: Arc<Metadata>) -> State {
        let (later_planes, marks, envelope, watched) = Default::default();
        State {
            cells,
            later_planes,
            marks,
            envelope,
            watched,
            generation,
            metadata,
            is_off_grid: false,
        }
    }

    pub fn pins(&self) -> impl Iterator<Item = &Pin> {
        [&self.cells].into_iter().chain(&self.later_planes)
    }

    /// The first `count` planes. The engine must be locked.
    pub fn planes(&self, count: usize) -> Planes {
        Planes::of(self.pins().map(Pin::tree)).resized(count)
    }

    pub fn set_planes(&mut self, mut pins: Vec<Pin>) {
        while pins.len() > 1 && pins.pop_if(|pin| pin.is_empty()).is_some() {}
        self.cells = pins.remove(0);
        self.later_planes = pins;
    }

    /// Whether the next step is the second of the two that a rule takes in turn.
    pub fn is_odd(&self, rule: &Rule) -> bool {
        rule.alternates() && self.generation.bit(0)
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
    /// only in their trees and generations.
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
