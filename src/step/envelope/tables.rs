//! What is remembered about sweeps.
//!
//! The sweep of a full result is kept by the node's id, and outlives a collection whenever the
//! result does. Those of partial results, and the merged pairs of nodes, are cheap to find again
//! from them, and last only until the next collection.

use num_bigint::BigUint;

use super::lived::Lived;
use crate::step::context::Context;
use crate::store::{
    Array, CapacityError, Id, IdSet, Level, LevelTable, Memo, NODE_BYTES, ResultKind, Store, Tree,
    compact_by_id, level_index,
};

#[derive(Default)]
pub(in crate::step) struct Tables {
    /// The kind of sweep in hand, and whether its step starts on an odd generation.
    pub lived: Lived,
    pub odd: bool,
    /// From the base level up, for each kind of sweep, by id.
    full: Vec<[Array<Id>; 2]>,
    /// The step size that `partial` is for.
    generations: BigUint,
    partial: Cache,
    merged: Cache,
}

/// A [`Memo`] that takes no memory until it is used.
#[derive(Default)]
struct Cache {
    memo: Option<Memo>,
    len: usize,
}

impl Cache {
    fn get(&mut self, level: Level, key: [Id; 3]) -> Result<Option<Id>, CapacityError> {
        self.memo.as_mut().map_or(Ok(None), |memo| Ok(memo.get(level, key)?.ok()))
    }

    fn set(
        &mut self,
        store: &Store,
        level: Level,
        key: [Id; 3],
        id: Id,
    ) -> Result<(), CapacityError> {
        let memo = match &mut self.memo {
            Some(memo) => memo,
            None => self.memo.insert(Memo::new(store)?),
        };
        if let Err(vacancy) = memo.get(level, key)? {
            memo.fill(vacancy, id);
            self.len += 1;
        }
        Ok(())
    }
}

impl Tables {
    pub fn select(&mut self, lived: Lived, generations: &BigUint, odd: bool) {
        (self.lived, self.odd) = (lived, odd);
        if self.generations != *generations {
            (self.generations, self.partial) = (generations.clone(), Cache::default());
        }
    }

    /// A node's result and its sweep, if both are known.
    pub fn get(
        &mut self,
        store: &mut Store,
        context: &Context,
        node: Tree,
        kind: ResultKind,
    ) -> Result<Option<[Id; 2]>, CapacityError> {
        if node.id.is_empty() {
            return Ok(Some([Id::EMPTY; 2]));
        }
        if kind == ResultKind::Partial {
            let [cells, swept] = self.partial_keys(node.id);
            let Some(swept) = self.partial.get(node.level, swept)? else { return Ok(None) };
            return Ok(self.partial.get(node.level, cells)?.map(|cells| [cells, swept]));
        }
        let at = level_index(node.level);
        let swept = self.full.get(at).and_then(|it| it[self.lived as usize].get(node.id.index()));
        let table = &mut store.levels[at];
        let found = [table.result(kind, node.id), swept.copied().unwrap_or(Id::UNKNOWN)];
        if !found.iter().all(|id| id.is_known()) {
            return Ok(None);
        }
        if let Some(now) = context.epoch.stamp() {
            table.reserve_stamps(0)?;
            table.stamps[node.id.index()] = now;
        }
        Ok(Some(found))
    }

    /// A full result goes in the store, where hashing finds it too.
    pub fn set(
        &mut self,
        store: &mut Store,
        node: Tree,
        kind: ResultKind,
        found: [Id; 2],
    ) -> Result<(), CapacityError> {
        if kind == ResultKind::Partial {
            let mut entries = self.partial_keys(node.id).into_iter().zip(found);
            return entries.try_for_each(|(key, id)| self.partial.set(store, node.level, key, id));
        }
        let at = level_index(node.level);
        if self.full.len() <= at {
            self.full.resize_with(at + 1, || [store.array(), store.array()]);
        }
        let sweeps = &mut self.full[at][self.lived as usize];
        sweeps.pad_to(node.id.index() + 1, Id::UNKNOWN)?;
        sweeps[node.id.index()] = found[1];
        store.levels[at].set_result(kind, node.id, found[0]);
        Ok(())
    }

    /// The keys of a node's partial result and of its sweep.
    fn partial_keys(&self, id: Id) -> [[Id; 3]; 2] {
        [0, 1 + self.lived as usize]
            .map(|what| [id, Id::from_index(what), Id::from_index(self.odd.into())])
    }

    pub fn merged(&mut self, level: Level, pair: [Id; 2]) -> Result<Option<Id>, CapacityError> {
        self.merged.get(level, self.merged_key(pair))
    }

    pub fn set_merged(
        &mut self,
        store: &Store,
        pair: [Id; 2],
        merged: Tree,
    ) -> Result<(), CapacityError> {
        self.merged.set(store, merged.level, self.merged_key(pair), merged.id)
    }

    fn merged_key(&self, [a, b]: [Id; 2]) -> [Id; 3] {
        [a.min(b), a.max(b), Id::from_index(self.lived as usize)]
    }

    /// About the memory that all this takes.
    pub fn bytes(&self) -> usize {
        let ids: usize = self.full.iter().flatten().map(|sweeps| sweeps.len()).sum();
        ids * size_of::<Id>() + (self.partial.len + self.merged.len) * NODE_BYTES
    }

    pub fn prepare_to_collect(&mut self) {
        (self.partial, self.merged) = Default::default();
    }

    /// See [`Holder::mark_results`](crate::store::Holder::mark_results).
    pub fn mark_results(
        &self,
        level: Level,
        table: &LevelTable,
        here: &IdSet,
        oldest: Option<u8>,
        below: &mut IdSet,
    ) -> usize {
        let (Some(both), Some(oldest)) = (self.full.get(level_index(level)), oldest) else {
            return 0;
        };
        for sweeps in both {
            for (&swept, &stamp) in sweeps.iter().zip(&*table.stamps) {
                if stamp >= oldest && swept.is_known() {
                    below.insert(swept);
                }
            }
        }
        both.iter().map(|sweeps| sweeps.len().min(here.count()) * size_of::<Id>()).sum()
    }

    pub fn compact(&mut self, level: Level, here: &IdSet, below: &IdSet) {
        for sweeps in self.full.get_mut(level_index(level)).into_iter().flatten() {
            compact_by_id(sweeps, here, |swept| {
                let survives = swept.is_known() && below.contains(swept);
                if survives { below.number(swept) } else { Id::UNKNOWN }
            });
            if sweeps.iter().any(|swept| swept.is_known()) {
                sweeps.shrink_to(usize::MAX);
            } else {
                sweeps.release();
            }
        }
    }
}
