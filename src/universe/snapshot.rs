//! Remembering a state of the universe and going back to it.

use std::sync::{Arc, Mutex, Weak};

use num_bigint::BigUint;

use super::{Universe, lock};
use crate::engine::Tree;
use crate::{Error, Rule};

/// The cells, generation and rule that a universe once had. See [`Universe::snapshot`].
#[derive(Clone, Debug)]
pub struct Snapshot {
    pin: Pin,
    generation: BigUint,
    rule: Rule,
}

impl Snapshot {
    pub(super) fn cells(&self) -> Tree {
        self.pin.tree()
    }
}

/// Keeps a tree in its store for as long as any clone of it lives.
#[derive(Clone, Debug)]
pub(super) struct Pin(Arc<Mutex<Tree>>, Weak<()>);

impl Pin {
    pub fn tree(&self) -> Tree {
        *lock(&self.0)
    }
}

/// Every tree held outside the store, apart from the root.
#[derive(Default)]
pub(super) struct Registry {
    trees: Mutex<Vec<Weak<Mutex<Tree>>>>,
    /// Its address tells this registry's pins from any other's.
    identity: Arc<()>,
}

impl Registry {
    pub fn pin(&self, tree: Tree) -> Pin {
        let pin = Pin(Arc::new(Mutex::new(tree)), Arc::downgrade(&self.identity));
        let mut trees = lock(&self.trees);
        if trees.len() == trees.capacity() {
            trees.retain(|tree| tree.strong_count() > 0);
            // Room for as many again keeps these sweeps rare.
            let live = trees.len();
            trees.reserve(live);
        }
        trees.push(Arc::downgrade(&pin.0));
        pin
    }

    /// The trees that are still pinned, for the collector to keep and renumber.
    pub fn pins(&self) -> Vec<Arc<Mutex<Tree>>> {
        lock(&self.trees).iter().filter_map(Weak::upgrade).collect()
    }

    fn owns(&self, pin: &Pin) -> bool {
        pin.1.as_ptr() == Arc::as_ptr(&self.identity)
    }
}

impl Universe {
    /// Remembers the cells, generation and rule, at next to no cost.
    ///
    /// ```
    /// let mut universe: quadlife::Universe = "b2o$2o$bo!".parse()?;
    /// let start = universe.snapshot();
    /// universe.advance(1103)?;
    /// universe.restore(&start)?;
    /// assert_eq!(universe.population_u64(), Some(5));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn snapshot(&self) -> Snapshot {
        self.snapshot_with(self.root)
    }

    pub(super) fn snapshot_with(&self, cells: Tree) -> Snapshot {
        Snapshot {
            pin: self.registry.pin(cells),
            generation: self.generation.clone(),
            rule: self.rule.clone(),
        }
    }

    /// Goes back to a snapshot. The results computed since then are kept.
    ///
    /// # Errors
    /// [`Error::ForeignSnapshot`] if it was taken of another universe, even a clone.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        if !self.registry.owns(&snapshot.pin) {
            return Err(Error::ForeignSnapshot {});
        }
        self.root = snapshot.pin.tree();
        self.generation.clone_from(&snapshot.generation);
        self.rule.clone_from(&snapshot.rule);
        Ok(())
    }
}
