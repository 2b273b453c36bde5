//! Counting live cells.

use num_bigint::BigUint;

use crate::engine::{Array, Id, LEAF_LEVEL, Level, Reach, Store, Tree};

/// A count that needs no allocation while it is small.
enum Count {
    Small(u64),
    Big(Box<BigUint>),
}

impl Default for Count {
    fn default() -> Count {
        Count::Small(0)
    }
}

impl Count {
    fn plus(self, other: &Count) -> Count {
        match (self, other) {
            (Count::Small(a), &Count::Small(b)) if a.checked_add(b).is_some() => {
                Count::Small(a + b)
            }
            (sum, Count::Small(b)) => Count::Big(Box::new(sum.into_big() + b)),
            (sum, Count::Big(b)) => Count::Big(Box::new(sum.into_big() + &**b)),
        }
    }

    fn into_big(self) -> BigUint {
        match self {
            Count::Small(count) => count.into(),
            Count::Big(count) => *count,
        }
    }
}

pub(crate) fn population(store: &Store, tree: Tree) -> BigUint {
    let count = Reach::of(store, tree).fold(
        store,
        |leaf| Count::Small(leaf.population().into()),
        |_, children| children.into_iter().fold(Count::default(), Count::plus),
    );
    count.into_big()
}

/// Remembers the populations of nodes, so that a count after a small change costs what changed.
#[derive(Default)]
pub(crate) struct Counter {
    /// By id, for each level from [`Counter::LOWEST`] up. 0 is a count not yet known.
    known: Vec<Array<u64>>,
    queries: u32,
}

impl Counter {
    /// Smaller nodes are many, and quick to count afresh.
    const LOWEST: Level = LEAF_LEVEL + 2;
    /// This bounds the recursion in [`Counter::node`].
    const HIGHEST: Level = 128;
    /// Remembering takes memory for every node in the store, which a few queries do not repay.
    const QUERIES_TO_START: u32 = 4;

    pub fn population(&mut self, store: &Store, tree: Tree) -> BigUint {
        self.queries = self.queries.saturating_add(1);
        self.remembered(store, tree).map_or_else(|| population(store, tree), BigUint::from)
    }

    fn remembered(&mut self, store: &Store, tree: Tree) -> Option<u64> {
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
