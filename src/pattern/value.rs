//! What a pattern is, and when two are equal.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::engine::{Layers, Pin, State};
use crate::store::{Store, Tree};
use crate::{Engine, Metadata, Rule, tree};

/// Some live cells under a rule, as a value that never changes.
///
/// Every operation returns a new pattern in the same [`Engine`], and a clone takes constant time.
/// Patterns are compared and hashed by their rule and their cells in place, whatever their engines,
/// generations, metadata, trails and marks. x grows rightwards and y downwards.
///
/// `|` and `+` are union, `&` is intersection, `-` is difference and `^` is exclusive or. The result
/// has the left pattern's engine, rule, generation and metadata. The operators panic if the memory
/// cap has no room for it, where [`Pattern::try_union`] and the like return an error.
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
/// assert_eq!(head_on.population_u64(), Some(10));
/// println!("{}", head_on.analyze());
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone)]
pub struct Pattern {
    pub(crate) engine: Engine,
    pub(crate) state: State,
}

impl Engine {
    /// The pattern with no live cells, at generation 0.
    pub fn empty(&self) -> Pattern {
        let state = State {
            cells: Pin::empty(),
            generation: Arc::default(),
            metadata: Arc::default(),
            layers: Layers::default(),
        };
        let empty = Pattern { engine: self.clone(), state };
        if self.rule().has_history() { empty.with_history() } else { empty }
    }
}

impl Pattern {
    /// The engine that holds it.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The rule, with the shape of the grid.
    pub fn rule(&self) -> &Rule {
        self.engine.rule_of(&self.state)
    }

    /// The number of generations since the start, counting any that a loaded file gave.
    pub fn generation(&self) -> BigUint {
        BigUint::clone(&self.state.generation)
    }

    /// The generation, if it fits in a `u64`.
    pub fn generation_u64(&self) -> Option<u64> {
        self.state.generation.to_u64()
    }

    /// The same cells at another generation. Under a B0 rule without S8, its parity says whether
    /// the background is alive.
    #[must_use]
    pub fn with_generation(&self, generation: BigUint) -> Pattern {
        let mut pattern = self.clone();
        pattern.state.generation = Arc::new(generation);
        pattern
    }

    /// The name, author and comments.
    pub fn metadata(&self) -> &Metadata {
        &self.state.metadata
    }

    /// The same cells with another name, author and comments.
    #[must_use]
    pub fn with_metadata(&self, metadata: Metadata) -> Pattern {
        let mut pattern = self.clone();
        pattern.state.metadata = Arc::new(metadata);
        pattern
    }

    /// Whether no cell is alive.
    pub fn is_empty(&self) -> bool {
        self.state.cells.is_empty()
    }

    /// Whether both have the same cells in the same places. Unlike `==`, this ignores the rule.
    pub fn same_cells(&self, other: &Pattern) -> bool {
        let (core, their_core) = self.engine.lock_both(Engine::read, &other.engine);
        let ours = core.tree(&self.state.cells);
        match their_core {
            Some(theirs) => {
                tree::equal(&core.store, ours, &theirs.store, theirs.tree(&other.state.cells))
            }
            None => ours == core.tree(&other.state.cells),
        }
    }

    pub(crate) fn is_odd(&self) -> bool {
        self.state.is_odd(self.rule())
    }

    /// Other cells of the same engine, with no layers and everything else the same.
    pub(crate) fn with_cells(&self, cells: Pin) -> Pattern {
        let (generation, metadata) = (self.state.generation.clone(), self.state.metadata.clone());
        Pattern {
            engine: self.engine.clone(),
            state: State { cells, generation, metadata, layers: Layers::default() },
        }
    }

    /// Looks at the tree. `query` must not use the engine, which is locked.
    pub(crate) fn query<T>(&self, query: impl FnOnce(&Store, Tree) -> T) -> T {
        let core = self.engine.read();
        query(&core.store, core.tree(&self.state.cells))
    }

    /// `Debug` for a pattern, or for a type that is a layer on one.
    pub(crate) fn debug_as(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (population, bounding_box) = self
            .query(|store, root| (tree::population(store, root), tree::bounding_box(store, root)));
        f.debug_struct(name)
            .field("rule", &format_args!("{}", self.rule()))
            .field("generation", &self.state.generation)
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
