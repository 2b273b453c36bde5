//! When to collect: when the cap is reached, and between calls so that memory stays flat.

use super::{Universe, lock};
use crate::engine::{self, Full, NODE_BYTES, Store, Tree};
use crate::tree;

/// Decides when garbage is worth collecting although the cap is not near.
///
/// The allowance follows the pattern and the work that one call does, so a program that makes
/// millions of small calls levels off, while one that takes giant steps keeps its results.
#[derive(Default)]
pub(super) struct Upkeep {
    /// The size of the trees in use at the last collection or load.
    live: usize,
    /// The bytes that recent advances have each needed. It follows a peak and then decays.
    appetite: usize,
    /// The size of all that the last collection kept, reused results included.
    kept: usize,
    /// The size of the nodes after the last advance or collection.
    settled: usize,
    pub collections: u64,
}

impl Upkeep {
    /// Below this a collection costs more time than the memory is worth.
    const FLOOR: usize = 1 << 20;
    const MOST_EARNED: usize = 64 << 20;

    fn for_pattern(&self) -> usize {
        Upkeep::FLOOR.max(self.live.saturating_mul(8))
    }

    fn after_advance(&self) -> usize {
        // Results that are being reused earn more room, within a bound that follows the work.
        let earned = self.kept.saturating_mul(8).min(self.appetite.saturating_mul(8192));
        self.for_pattern()
            .max(self.appetite.saturating_mul(64))
            .max(earned.min(Upkeep::MOST_EARNED))
    }

    fn after_edit(&self) -> usize {
        self.for_pattern().max(self.settled.saturating_mul(2))
    }
}

/// How full a collection leaves the store at most, unless the trees in use need more.
const USEFUL_PERCENT: usize = 65;

/// How much of what was remembered a collection keeps.
#[derive(Clone, Copy)]
pub(super) enum Keep {
    /// The most useful results, for a store that may grow back to this size.
    Useful(usize),
    Nothing,
}

impl Universe {
    /// Collects, keeping `extra` as well as the root, the snapshots and the work in flight.
    pub(super) fn collect(&mut self, keep: Keep, extra: &mut [Tree]) {
        self.collect_in_place(keep, extra);
        self.store.shrink();
    }

    /// Like [`Universe::collect`], but the store holds on to its memory.
    fn collect_in_place(&mut self, keep: Keep, extra: &mut [Tree]) {
        let target = match keep {
            Keep::Useful(limit) => limit / 100 * USEFUL_PERCENT,
            Keep::Nothing => 0,
        };
        lock(&self.counter).forget();
        let pins = self.registry.pins();
        let pinned = pins.iter().map(|pin| *lock(pin));
        let mut roots: Vec<Tree> =
            [self.root].into_iter().chain(pinned).chain(extra.iter().copied()).collect();
        self.upkeep.live = engine::collect(&mut self.store, &mut self.stepper, &mut roots, target);
        self.root = roots[0];
        pins.iter().zip(&roots[1..]).for_each(|(pin, &root)| *lock(pin) = root);
        extra.copy_from_slice(&roots[1 + pins.len()..]);
        self.upkeep.kept = self.store.node_bytes();
        self.upkeep.settled = self.upkeep.kept;
        self.upkeep.collections += 1;
    }

    /// Collects in the middle of a descent that found the store full. `again` says that the
    /// descent has got nowhere since the last time.
    pub(super) fn make_room(&mut self, again: bool) -> Result<(), Full> {
        self.collect(if again { Keep::Nothing } else { Keep::Useful(self.store.cap()) }, &mut []);
        // With less room than this, the time would go on collections that free next to nothing.
        let crowded = self.upkeep.live > self.store.cap() / 3 * 2;
        if crowded { Err(Full::Memory) } else { Ok(()) }
    }

    /// Runs an operation on some trees, and if the store fills up collects and starts it again.
    pub(super) fn with_room<const N: usize, T>(
        &mut self,
        mut trees: [Tree; N],
        mut operation: impl FnMut(&mut Store, [Tree; N]) -> Result<T, Full>,
    ) -> Result<T, Full> {
        #[cfg(test)]
        if self.settings.collect_always {
            self.collect(Keep::Useful(Upkeep::FLOOR), &mut trees);
        }
        for keep in [Keep::Useful(self.store.cap()), Keep::Nothing] {
            match operation(&mut self.store, trees) {
                Err(Full::Memory) => self.collect(keep, &mut trees),
                outcome => return outcome,
            }
        }
        operation(&mut self.store, trees)
    }

    /// Trims a tree that is to become the root. Queries cannot collect, so this also makes sure
    /// that there is room to count and save it.
    pub(super) fn settle(&mut self, cells: Tree) -> Result<Tree, Full> {
        self.with_room([cells], |store, [cells]| {
            let trimmed = tree::trim(store, cells)?;
            store.check_room_for_queries().map(|()| trimmed)
        })
    }

    /// Makes room to query the root again, after work that did not end in a new one.
    pub(super) fn restore_room(&mut self) {
        self.stepper.abandon(&mut self.store);
        // This fails only if edits or a new cap have left the pattern itself too large.
        let _ = self.with_room([], |store, []| store.check_room_for_queries());
    }

    /// Replaces the root, for a caller that cannot report an error. If the cap has no room even
    /// after a collection, the pattern outgrows it rather than lose the change.
    pub(super) fn edit_regardless(
        &mut self,
        edit: impl Fn(&mut Store, Tree) -> Result<Tree, Full>,
    ) {
        let edit = |store: &mut Store, [root]: [Tree; 1]| {
            edit(store, root).and_then(|edited| tree::trim(store, edited))
        };
        let hopeless = self.upkeep.live > self.store.cap() / 2;
        let within_cap = |store: &mut Store, root| {
            edit(store, root).and_then(|edited| store.check_room_for_queries().map(|()| edited))
        };
        let edited =
            if hopeless { Err(Full::Memory) } else { self.with_room([self.root], within_cap) };
        let root = [self.root];
        self.root = edited
            .or_else(|_| self.store.ignoring_cap(|store| edit(store, root)))
            .expect("memory for an edit");
        self.tidy_after_edit();
    }

    pub(super) fn tidy_after_edit(&mut self) {
        self.tidy(self.upkeep.after_edit());
    }

    pub(super) fn tidy_after_advance(&mut self, nodes_computed: u64) {
        let needed =
            usize::try_from(nodes_computed).unwrap_or(usize::MAX).saturating_mul(2 * NODE_BYTES);
        self.upkeep.appetite = needed.max(self.upkeep.appetite - self.upkeep.appetite.div_ceil(64));
        self.tidy(self.upkeep.after_advance());
        self.upkeep.settled = self.store.node_bytes();
    }

    /// Takes all that the store holds now to be in use, as it is after a load.
    pub(super) fn count_all_as_live(&mut self) {
        self.upkeep.live = self.store.node_bytes();
    }

    fn tidy(&mut self, allowance: usize) {
        if self.store.node_bytes() > allowance {
            self.collect_in_place(Keep::Useful(self.store.cap().min(allowance / 2)), &mut []);
            // Memory that will soon be filled again is not worth the page faults of returning it.
            if self.store.memory_bytes() / 4 > allowance {
                self.store.shrink();
            }
            // A deep tree's tables cost more than its few nodes.
            self.upkeep.live = self.upkeep.live.max(self.upkeep.kept / 6);
        }
    }
}
