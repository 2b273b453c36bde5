//! What a pattern is, and when two are equal.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigUint;

use crate::engine::{LazyState, Pin, State};
use crate::step::Tiles;
use crate::store::{Store, Tree};
use crate::{Control, Engine, Error, Metadata, Rule, Stats, tree};

/// Some cells under a rule, as a value that never changes.
///
/// Every operation returns a new pattern in the same [`Engine`], and a clone takes constant time.
/// Patterns are compared and hashed by their rule and their cells in place, whatever their engines,
/// generations, metadata, trails and marks. x grows rightwards and y downwards.
///
/// `|` and `+` are union, `&` is intersection, `-` is difference and `^` is exclusive or. The result
/// has the left pattern's engine, rule, generation and metadata. The operators panic if the memory
/// cap has no room for it, where [`Pattern::try_union`] and the like return an error.
///
/// With more than two states, they go by the cells that are alive, or not in state 0. Where both have such a
/// cell, a union takes the right one's state.
///
/// It keeps the left one's [history](Pattern::with_history) too, and a union adds the right one's.
///
/// A move or a turn takes cells round the joined edges of a grid. Any other cells that an operation
/// puts outside it are removed.
///
/// ```
/// use quadlife::{Orientation, Pattern};
///
/// let glider: Pattern = "bo$2bo$3o!".parse()?;
/// assert_eq!(glider.advance(4)?, glider.translate(1, 1)?);
///
/// let head_on = &glider | &glider.orient(Orientation::Rotate180)?.translate(20, 20)?;
/// assert_eq!(head_on.population(), 10u64.into());
/// println!("{}", head_on.analyze());
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "a pattern never changes, so each operation returns a new one"]
pub struct Pattern {
    pub(crate) engine: Engine,
    pub(super) state: LazyState,
}

/// For a call that cannot return an error.
#[track_caller]
pub(crate) fn or_panic<T>(outcome: Result<T, Error>) -> T {
    match outcome {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

impl Engine {
    /// The pattern with no live cells, at generation 0.
    pub fn empty(&self) -> Pattern {
        Pattern::new(self.clone(), State { marks: self.rule().marks(), ..State::of(Pin::empty()) })
    }
}

impl Pattern {
    pub(crate) fn new(engine: Engine, state: State) -> Pattern {
        Pattern { engine, state: state.into() }
    }

    /// The same pattern, whose calls obey this control. So do those of the patterns that they return.
    pub fn with_control(&self, control: Control) -> Pattern {
        let mut pattern = self.clone();
        pattern.engine.control = control;
        pattern
    }

    /// The memory and work used so far, by all of its engine's patterns.
    pub fn stats(&self) -> Stats {
        self.engine.stats()
    }

    /// The engine that holds it.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The rule, with the shape of the grid.
    pub fn rule(&self) -> &Rule {
        self.engine.rule_of(self.state.parts().0)
    }

    /// The number of generations since the start, counting any that a loaded file gave.
    pub fn generation(&self) -> BigUint {
        self.state.generation()
    }

    /// The same cells at another generation. Under a B0 rule without S8, its parity says whether
    /// the background is alive.
    pub fn with_generation(&self, generation: BigUint) -> Pattern {
        let mut pattern = self.clone();
        pattern.tree_state_mut().generation = Arc::new(generation);
        pattern
    }

    /// The name, author and comments.
    pub fn metadata(&self) -> &Metadata {
        &self.state.parts().0.metadata
    }

    /// The same cells with another name, author and comments.
    pub fn with_metadata(&self, metadata: Metadata) -> Pattern {
        let mut pattern = self.clone();
        pattern.tree_state_mut().metadata = Arc::new(metadata);
        pattern
    }

    /// Whether no cell is alive.
    pub fn is_empty(&self) -> bool {
        self.ask_tiles(|tiles| tiles.population() == 0).unwrap_or_else(|| self.cells().is_empty())
    }

    /// Whether both have the same cells in the same places and states, apart from trails and marks. Unlike `==`,
    /// this ignores the rule.
    pub fn same_cells(&self, other: &Pattern) -> bool {
        let both = [self, other].map(|it| or_panic(it.without_marks()));
        let [ours, theirs] = both.each_ref().map(|it| or_panic(it.try_tree_state()));
        let count = ours.later_planes.len();
        if count != theirs.later_planes.len()
            || count > 0 && both[0].rule().encoding() != both[1].rule().encoding()
        {
            return false;
        }
        let (core, their_core) = self.engine.lock_both(Engine::read, &other.engine);
        ours.pins().zip(theirs.pins()).all(|(ours, theirs)| match &their_core {
            Some(their_core) => tree::equal(
                &core.store,
                core.tree(ours),
                &their_core.store,
                their_core.tree(theirs),
            ),
            None => core.tree(ours) == core.tree(theirs),
        })
    }

    pub(crate) fn is_odd(&self) -> bool {
        self.rule().alternates() && self.generation().bit(0)
    }

    /// Its state or an earlier one, which differs only in its trees and its generation.
    pub(crate) fn some_state(&self) -> &State {
        self.state.parts().0
    }

    pub(crate) fn is_off_grid(&self) -> bool {
        self.state.parts().0.is_off_grid
    }

    /// Its state, with the cells as a tree. That may have to be made, so the engine must not be locked.
    pub(crate) fn try_tree_state(&self) -> Result<&State, Error> {
        self.engine.tree_state(&self.state).map(|state| &**state)
    }

    /// The tree. A pattern goes without one only while there is ample room to make it.
    pub(crate) fn cells(&self) -> &Pin {
        &or_panic(self.try_tree_state()).cells
    }

    pub(crate) fn tree_state_mut(&mut self) -> &mut State {
        if let LazyState::Deferred(_) = self.state {
            self.state = or_panic(self.try_tree_state()).clone().into();
        }
        let LazyState::Tree(state) = &mut self.state else { unreachable!("it has just been made") };
        Arc::make_mut(state)
    }

    /// What the tiles say, if they hold its cells in place of a tree.
    pub(super) fn ask_tiles<T>(&self, ask: impl FnOnce(&Tiles) -> T) -> Option<T> {
        self.engine.ask_tiles(&self.state, ask)
    }

    /// Another state in the same engine.
    pub(crate) fn in_state(&self, state: State) -> Pattern {
        Pattern::new(self.engine.clone(), state)
    }

    /// Other cells of the same engine, in state 1 and with no marks and no envelope. All else is the same.
    pub(crate) fn with_cells(&self, cells: Pin) -> Pattern {
        let (start, deferred) = self.state.parts();
        let generation =
            if deferred == 0 { start.generation.clone() } else { self.generation().into() };
        let (metadata, is_off_grid) = (start.metadata.clone(), start.is_off_grid);
        self.in_state(State { is_off_grid, ..State::at(cells, generation, metadata) })
    }

    /// The cells of plane 0 alone, as [`Pattern::with_cells`] has them.
    pub(crate) fn counted(&self) -> Pattern {
        let State { marks, envelope, watched, .. } = self.some_state();
        let is_bare = marks.is_none() && envelope.is_none() && watched.is_none();
        if is_bare && self.rule().states() == 2 {
            self.clone()
        } else {
            self.with_cells(self.cells().clone())
        }
    }

    /// No cells and no history at generation 0, in the same engine and on the same grid.
    pub(crate) fn blank(&self) -> Pattern {
        self.in_state(State { is_off_grid: self.is_off_grid(), ..State::of(Pin::empty()) })
    }

    /// Looks at the tree. `query` must not use the engine, which is locked.
    pub(crate) fn query<T>(&self, query: impl FnOnce(&Store, Tree) -> T) -> T {
        let (cells, core) = (self.cells(), self.engine.read());
        query(&core.store, core.tree(cells))
    }

    /// `Debug` for a pattern, or for a type that is a layer on one.
    pub(crate) fn debug_as(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (population, bounding_box) = self
            .query(|store, root| (tree::population(store, root), tree::bounding_box(store, root)));
        f.debug_struct(name)
            .field("rule", &format_args!("{}", self.rule()))
            .field("generation", &self.generation())
            .field("population", &population)
            .field("bounding_box", &bounding_box)
            .finish_non_exhaustive()
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Pattern) -> bool {
        self.rule().without_history() == other.rule().without_history() && self.same_cells(other)
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let cells =
            self.query(|store, root| (tree::digest(store, root), tree::bounding_box(store, root)));
        (self.rule().without_history(), cells).hash(state);
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.debug_as("Pattern", f)
    }
}
