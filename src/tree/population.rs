//! Counting live cells.

use num_bigint::BigUint;

use crate::store::{Array, Id, LEAF_LEVEL, Level, Reachable, Store, Tree};

/// The highest level whose populations all fit in a `u64`.
const SMALL_LEVEL: Level = 31;

pub(crate) fn population(store: &Store, tree: Tree) -> BigUint {
    let reach = Reachable::of(store, tree);
    let small_top = tree.level.min(SMALL_LEVEL);
    let small: Array<u64> = reach.fold(
        store,
        small_top,
        |leaf| leaf.population().into(),
        |_, children| children.into_iter().sum(),
    );
    let mut counts: Vec<BigUint> = small.iter().map(|&count| count.into()).collect();
    for level in small_top + 1..=tree.level {
        let sums = reach.gather(store, level, &counts).map(|children| children.into_iter().sum());
        counts = std::iter::once(BigUint::ZERO).chain(sums).collect();
    }
    counts.pop().expect("the root's count")
}

/// The population, unless that takes more than `visits` nodes.
fn small_population(store: &Store, level: Level, id: Id, visits: &mut u32) -> Option<u32> {
    *visits = visits.checked_sub(1)?;
    if level == LEAF_LEVEL {
        return Some(store.leaf(id).population());
    }
    let children = store.children(level, id).into_iter().filter(|id| !id.is_empty());
    children.map(|id| small_population(store, level - 1, id, visits)).sum()
}

/// Remembers the populations of nodes, so that a count after a small change costs what changed.
#[derive(Default)]
pub(crate) struct PopulationCache {
    /// By id, for each level from [`PopulationCache::LOWEST`] up. 0 is a count not yet known.
    known: Vec<Array<u64>>,
    queries: u32,
}

impl PopulationCache {
    /// Smaller nodes are many, and quick to count afresh.
    const LOWEST: Level = LEAF_LEVEL + 2;
    /// This bounds the recursion in [`PopulationCache::node`].
    const HIGHEST: Level = 128;
    /// Remembering takes memory for every node in the store, which a few queries do not repay.
    const QUERIES_TO_START: u32 = 4;
    /// Nor does a tree with only this many nodes, counting repeats.
    const SMALL: u32 = 48;

    pub fn population(&mut self, store: &Store, tree: Tree) -> BigUint {
        if self.known.is_empty()
            && let Some(count) = small_population(store, tree.level, tree.id, &mut { Self::SMALL })
        {
            return count.into();
        }
        self.queries = self.queries.saturating_add(1);
        self.remembered(store, tree).map_or_else(|| population(store, tree), BigUint::from)
    }

    /// Call when ids change.
    pub fn forget(&mut self) {
        self.known.clear();
    }

    fn remembered(&mut self, store: &Store, tree: Tree) -> Option<u64> {
        if store.memory_bytes() > store.cap() / 2 {
            // The rest of the cap may be needed by other queries.
            self.forget();
            return None;
        }
        if self.queries < Self::QUERIES_TO_START || tree.level > Self::HIGHEST {
            return None;
        }
        for (at, level) in (Self::LOWEST..=tree.level).enumerate() {
            if at == self.known.len() {
                self.known.push(store.array());
            }
            self.known[at].pad_to(store.id_limit(level), 0).ok()?;
        }
        self.node(store, tree.level, tree.id)
    }

    /// The population of a node, if it fits.
    fn node(&mut self, store: &Store, level: Level, id: Id) -> Option<u64> {
        if level < Self::LOWEST {
            let leaves = if level == LEAF_LEVEL { &[id][..] } else { &store.children(level, id) };
            return Some(leaves.iter().map(|&id| u64::from(store.leaf(id).population())).sum());
        }
        let at = (level - Self::LOWEST) as usize;
        let mut count = self.known[at][id.index()];
        if count == 0 {
            for child in store.children(level, id).into_iter().filter(|id| !id.is_empty()) {
                count = count.checked_add(self.node(store, level - 1, child)?)?;
            }
            self.known[at][id.index()] = count;
        }
        Some(count)
    }
}
