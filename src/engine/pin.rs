//! Trees that are held outside the store, which the collector keeps and renumbers.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::store::{Id, Level, Tree};

/// Keeps a tree in its store for as long as any clone of it lives.
#[derive(Clone, Debug)]
pub(crate) struct Pin(Arc<Pinned>);

#[derive(Debug)]
struct Pinned {
    level: Level,
    /// It is read and written only under the engine's lock, so `Relaxed` is enough.
    id: AtomicU32,
}

impl Pin {
    /// The empty tree is the same in every store, and needs no registry.
    pub fn empty() -> Pin {
        Pin::new(Tree::EMPTY)
    }

    fn new(tree: Tree) -> Pin {
        Pin(Arc::new(Pinned { level: tree.level, id: AtomicU32::new(bytemuck::cast(tree.id)) }))
    }

    /// It holds until the next collection.
    pub(super) fn tree(&self) -> Tree {
        Tree { level: self.0.level, id: bytemuck::cast(self.0.id.load(Relaxed)) }
    }

    pub fn is_empty(&self) -> bool {
        self.tree().id.is_empty()
    }
}

/// Every pin of one store. One that only the registry holds is no longer in use.
#[derive(Default)]
pub(super) struct Registry(Vec<Pin>);

impl Registry {
    pub fn pin(&mut self, tree: Tree) -> Pin {
        if self.0.len() == self.0.capacity() {
            self.drop_unused();
        }
        let pin = Pin::new(tree);
        self.0.push(pin.clone());
        pin
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn drop_unused(&mut self) {
        self.0.retain(|pin| Arc::strong_count(&pin.0) > 1);
        // Room for as many again keeps this tidying rare.
        self.0.shrink_to(4 * self.0.len() + 16);
        self.0.reserve(self.0.len() + 16);
    }

    pub fn visit_ids(&self, visit: &mut dyn FnMut(Level, &mut Id)) {
        for pin in &self.0 {
            let mut tree = pin.tree();
            visit(tree.level, &mut tree.id);
            pin.0.id.store(bytemuck::cast(tree.id), Relaxed);
        }
    }
}
