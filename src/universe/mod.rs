//! The public grid.

mod advance;
mod cells;
mod compose;
mod diff;
mod edges;
mod extend;
mod hindsight;
mod memory;
mod pace;
mod progress;
mod settings;
mod shortcuts;
mod snapshot;
mod soup;
#[cfg(test)]
mod stress;
mod system;

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub use diff::Diff;
use memory::Upkeep;
pub use progress::{CancelHandle, Progress};
pub use settings::{Settings, Stats};
use snapshot::Registry;
pub use snapshot::Snapshot;

use crate::engine::{Stepper, Store, Tree};
use crate::{Error, Rule, tree};

/// What a pattern file says about its pattern. It is kept from loading to saving.
///
/// ```
/// let glider: quadlife::Universe = "#N Glider\nx = 3, y = 3\nbo$2bo$3o!".parse()?;
/// assert_eq!(glider.metadata().name.as_deref(), Some("Glider"));
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// Other remarks, a line each.
    pub comments: Vec<String>,
}

/// A grid of cells, unbounded unless its [`Rule`] says otherwise, at some generation.
///
/// x grows rightwards and y downwards. A universe remembers what it has computed, so patterns
/// that repeat themselves in space or time can be run to astronomical generations.
///
/// A clone has the same cells and none of the remembered results. Two universes are equal when
/// they have the same rule and the same cells in the same places, whatever their generations.
///
/// Cloning, queries and setting a cell return no error. Like the standard collections, they give
/// up with a panic if the system itself has no memory for them.
///
/// ```
/// use quadlife::Universe;
///
/// let mut blinker = Universe::new();
/// for x in -1..=1 {
///     blinker.set_alive(x, 0);
/// }
/// let start = blinker.clone();
/// blinker.step()?;
/// assert!(blinker.is_alive(0, -1));
/// blinker.advance(999_999)?;
/// assert_eq!(blinker, start);
/// # Ok::<(), quadlife::Error>(())
/// ```
pub struct Universe {
    store: Store,
    stepper: Stepper,
    /// Always trimmed, so that the same cells give the same root.
    root: Tree,
    registry: Registry,
    counter: Mutex<tree::Counter>,
    upkeep: Upkeep,
    generation: BigUint,
    rule: Rule,
    metadata: Metadata,
    settings: Settings,
}

impl Universe {
    /// An empty, unbounded universe under Life, at generation 0.
    pub fn new() -> Universe {
        Universe::with_settings(Settings::new())
    }

    /// Like [`Universe::new`], with other settings than the defaults.
    pub fn with_settings(settings: Settings) -> Universe {
        let mut store = Store::new();
        store.set_cap(settings.store_cap());
        Universe {
            store,
            stepper: Stepper::new(settings.kernel, settings.thread_count()),
            root: Tree::EMPTY,
            registry: Registry::default(),
            counter: Mutex::default(),
            upkeep: Upkeep::default(),
            generation: BigUint::ZERO,
            rule: Rule::default(),
            metadata: Metadata::default(),
            settings,
        }
    }

    /// The settings in use.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings. The cells stay, and so do the remembered results that fit the cap.
    pub fn set_settings(&mut self, settings: Settings) {
        self.stepper.tools.kernel = settings.kernel;
        self.stepper.tools.crew.resize(settings.thread_count());
        self.store.set_cap(settings.store_cap());
        self.settings = settings;
        self.restore_room();
    }

    /// The memory and work used so far.
    pub fn stats(&self) -> Stats {
        Stats {
            kernel: self.settings.kernel,
            threads: self.stepper.tools.crew.threads(),
            parallel_time: self.stepper.tools.crew.shared_time,
            collections: self.upkeep.collections,
            memory_cap_bytes: self.settings.cap(),
            memory_bytes: self.store.memory_bytes(),
            nodes_computed: self.stepper.nodes_computed,
        }
    }

    /// The rule, with the shape of the grid.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Changes the rule and the grid. No result of another rule is ever reused. Returns how many
    /// live cells lay outside a new bounded grid, and so were removed.
    ///
    /// ```
    /// let mut universe: quadlife::Universe = "2o!".parse()?;
    /// universe.set_rule("B2/S".parse()?)?;
    /// universe.step()?;
    /// assert_eq!(universe.population_u64(), Some(4));
    /// assert_eq!(universe.set_rule("B2/S:P9,1".parse()?)?, 4u8.into());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if there is no room to cut the pattern to the grid. Nothing has
    /// changed then.
    pub fn set_rule(&mut self, rule: Rule) -> Result<BigUint, Error> {
        self.replace(self.root, rule)
    }

    /// The number of generations since the start, counting any that a loaded file gave.
    pub fn generation(&self) -> BigUint {
        self.generation.clone()
    }

    /// The generation, if it fits in a `u64`.
    pub fn generation_u64(&self) -> Option<u64> {
        self.generation.to_u64()
    }

    /// Renumbers the present generation, and changes no cell. Under a B0 rule without S8, its
    /// parity says whether the background is alive.
    pub fn set_generation(&mut self, generation: BigUint) {
        self.generation = generation;
    }

    /// The pattern's name, author and comments.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The name, author and comments, to change before saving.
    pub fn metadata_mut(&mut self) -> &mut Metadata {
        &mut self.metadata
    }

    /// Kills every cell and goes back to generation 0. The rule, the metadata and the remembered
    /// results stay, so a search that reuses one universe gets faster as it goes.
    pub fn clear(&mut self) {
        self.root = Tree::EMPTY;
        self.generation = BigUint::ZERO;
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    pub(crate) fn store_mut(&mut self) -> &mut Store {
        &mut self.store
    }

    pub(crate) fn root(&self) -> Tree {
        self.root
    }

    /// Replaces the cells and the rule. Returns how many cells were dropped for lying outside
    /// a bounded grid.
    pub(crate) fn install(&mut self, cells: Tree, rule: Rule) -> Result<BigUint, Error> {
        self.count_all_as_live();
        self.replace(cells, rule)
    }

    fn replace(&mut self, cells: Tree, rule: Rule) -> Result<BigUint, Error> {
        let mut cells = self.settle(cells)?;
        let mut dropped = BigUint::ZERO;
        if let Some(grid) = rule.grid() {
            dropped = tree::population(&self.store, cells);
            cells = self.confine(cells, &grid.ranges()).and_then(|cells| self.settle(cells))?;
            dropped -= tree::population(&self.store, cells);
        }
        (self.root, self.rule) = (cells, rule);
        Ok(dropped)
    }
}

impl Default for Universe {
    fn default() -> Universe {
        Universe::new()
    }
}

impl Clone for Universe {
    fn clone(&self) -> Universe {
        let mut clone = Universe::with_settings(self.settings.clone());
        let copy = clone.store.ignoring_cap(|store| tree::import(store, &self.store, self.root));
        clone.root = copy.expect("memory for a copy");
        clone.count_all_as_live();
        clone.generation = self.generation.clone();
        clone.rule = self.rule.clone();
        clone.metadata = self.metadata.clone();
        clone
    }
}

impl PartialEq for Universe {
    fn eq(&self, other: &Universe) -> bool {
        self.rule == other.rule && self.same_cells(other)
    }
}

impl Eq for Universe {}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("rule", &format_args!("{}", self.rule))
            .field("generation", &self.generation)
            .field("population", &self.population())
            .field("bounding_box", &self.bounding_box())
            .finish_non_exhaustive()
    }
}

/// No panic can leave the guarded values half changed, so poisoning is ignored.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
