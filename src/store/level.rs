//! One level of nodes, with the results that they remember.

use std::iter;
use std::sync::atomic::AtomicU8;

use bytemuck::Pod;

use super::entry::Node;
use super::id_set::IdSet;
use super::lookup::Lookup;
use super::pool::{Pool, Sharing};
use super::shared::{Results, Tail, atomics};
use super::table::InternTable;
use super::{Array, CapacityError, Id};

/// Which result of a level-k node is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResultKind {
    /// 2^(k-2) generations on, the most that the node determines. It holds while the rule does.
    Full,
    /// n mod 2^(k-2) generations on, for the step size n now in use.
    Partial,
}

/// The partial results of one level for one step size.
struct PartialResults {
    /// Which of the stepper's step sizes they are for.
    slot: usize,
    /// It covers the table only while they are being asked for.
    by_id: Array<Id>,
    /// The ids that have an entry, so that clearing costs only those.
    filled: Array<Id>,
}

impl PartialResults {
    fn new<T: Pod>(slot: usize, beside: &Array<T>) -> PartialResults {
        PartialResults { slot, by_id: beside.sibling(), filled: beside.sibling() }
    }

    fn forget(&mut self) {
        self.filled.iter().for_each(|id| self.by_id[id.index()] = Id::UNKNOWN);
        self.filled.clear();
    }

    fn compact(&mut self, keep: &IdSet, renumbered: impl Fn(Id) -> Id) {
        compact_by_id(&mut self.by_id, keep, renumbered);
        self.filled.clear();
        for (id, _) in (0..).zip(&*self.by_id).skip(1).filter(|(_, it)| **it != Id::UNKNOWN) {
            self.filled.push_reserved(Id(id));
        }
    }
}

pub(crate) struct LevelTable {
    pub nodes: InternTable<Node>,
    /// For the step size in use, and for others that were used lately.
    partial: PartialResults,
    other_partials: Vec<PartialResults>,
    /// By id, the clock when the node's result was last reused, or 0. It is empty until a
    /// collection is in prospect, and sits apart so that nodes stay small.
    pub stamps: Array<u8>,
}

/// A [`LevelTable`] as the threads of a pass see it.
pub(crate) struct SharedLevel<'a> {
    pub nodes: Lookup<'a, Node>,
    partial: Results<'a>,
    pub stamps: &'a [AtomicU8],
}

impl SharedLevel<'_> {
    #[inline]
    pub fn results(&self, kind: ResultKind) -> Results<'_> {
        match kind {
            ResultKind::Full => self.nodes.results(),
            ResultKind::Partial => self.partial,
        }
    }
}

impl LevelTable {
    pub fn new(nodes: Array<Node>) -> Result<LevelTable, CapacityError> {
        let (partial, stamps) = (PartialResults::new(0, &nodes), nodes.sibling());
        Ok(LevelTable {
            nodes: InternTable::new(nodes)?,
            partial,
            other_partials: Vec::new(),
            stamps,
        })
    }

    /// Makes [`ResultKind::Partial`] mean the results for the step size in this slot.
    #[inline]
    pub fn use_step_size(&mut self, slot: usize) {
        if self.partial.slot == slot {
            return;
        }
        let at = self.other_partials.iter().position(|it| it.slot == slot).unwrap_or_else(|| {
            self.other_partials.reserve_exact(1);
            self.other_partials.push(PartialResults::new(slot, &self.stamps));
            self.other_partials.len() - 1
        });
        std::mem::swap(&mut self.partial, &mut self.other_partials[at]);
    }

    fn partials_mut(&mut self) -> impl Iterator<Item = &mut PartialResults> {
        iter::once(&mut self.partial).chain(&mut self.other_partials)
    }

    /// Makes room to add `inserts` nodes and then to claim `claims` results.
    #[inline]
    pub fn reserve(
        &mut self,
        kind: ResultKind,
        inserts: usize,
        claims: usize,
        pool: &mut Pool,
    ) -> Result<(), CapacityError> {
        self.nodes.reserve(inserts, pool)?;
        if kind == ResultKind::Partial {
            self.partial.by_id.pad_to(1, Id::EMPTY)?;
            self.partial.by_id.pad_to(self.nodes.entries().len() + inserts, Id::UNKNOWN)?;
            self.partial.filled.reserve(claims)?;
        }
        Ok(())
    }

    /// Makes room to stamp the present nodes and `inserts` more.
    pub fn reserve_stamps(&mut self, inserts: usize) -> Result<(), CapacityError> {
        self.stamps.pad_to(self.nodes.entries().len() + inserts, 0)
    }

    /// The result of a node, which may be unknown or pending.
    #[inline(always)]
    pub fn result(&self, kind: ResultKind, id: Id) -> Id {
        match kind {
            ResultKind::Full => self.nodes.entries()[id.index()].result,
            ResultKind::Partial => self.partial.by_id[id.index()],
        }
    }

    #[inline(always)]
    pub fn set_result(&mut self, kind: ResultKind, id: Id, result: Id) {
        match kind {
            ResultKind::Full => self.nodes.entries_mut()[id.index()].result = result,
            ResultKind::Partial => self.partial.by_id[id.index()] = result,
        }
    }

    /// Opens the level to a pass, once room has been reserved.
    #[inline]
    pub fn share(&mut self, sharing: Sharing) -> SharedLevel<'_> {
        let (partial, stamps) = (Results::of(&mut self.partial.by_id), atomics(&mut self.stamps));
        SharedLevel { nodes: self.nodes.lookup(sharing), partial, stamps }
    }

    /// Call with the nodes whose results have just been marked as pending.
    #[inline]
    pub fn note_claimed(&mut self, kind: ResultKind, ids: &[Id]) {
        if kind == ResultKind::Partial {
            Tail::new(&mut self.partial.filled).append(ids);
        }
    }

    /// Forgets the partial results for the step size in this slot.
    pub fn forget_step_size(&mut self, slot: usize) {
        self.partials_mut().filter(|it| it.slot == slot).for_each(PartialResults::forget);
    }

    /// A bit for each of the 64 nodes from id `64 * word`, set if its stamp is `oldest` or newer.
    pub fn reused_since(&self, oldest: u8, word: usize) -> u64 {
        let stamps = self.stamps.get(64 * word..).unwrap_or_default().iter();
        stamps.zip(0..64).map(|(&stamp, bit)| u64::from(stamp >= oldest) << bit).sum()
    }

    pub fn known_results(&self, id: Id) -> impl Iterator<Item = Id> {
        let partials = iter::once(&self.partial).chain(&self.other_partials);
        let partials = partials.filter_map(move |it| it.by_id.get(id.index()).copied());
        partials.chain([self.result(ResultKind::Full, id)]).filter(|result| result.is_known())
    }

    /// Keeps the nodes in `keep`, given that the level below keeps those in `below`. A result
    /// that does not survive becomes unknown. Unless `keep_extras`, so do the stamps and the results
    /// for other step sizes.
    pub(super) fn compact(&mut self, keep: &IdSet, below: &IdSet, keep_extras: bool) {
        let renumbered = |result: Id| match result.is_known() {
            true if below.contains(result) => below.number(result),
            true => Id::UNKNOWN,
            false => result,
        };
        self.nodes.compact(keep, |node| {
            *node = Node {
                children: node.children.map(|id| below.number(id)),
                result: renumbered(node.result),
            };
        });
        compact_by_id(&mut self.stamps, keep, |stamp| if keep_extras { stamp } else { 0 });
        if !keep_extras {
            self.other_partials.clear();
        }
        self.partials_mut().for_each(|partial| partial.compact(keep, renumbered));
    }

    /// Frees the memory that compacting left unused.
    pub fn shrink(&mut self) {
        self.nodes.shrink();
        for partial in self.partials_mut() {
            partial.by_id.shrink_to(usize::MAX);
            partial.filled.shrink_to(usize::MAX);
        }
        self.stamps.shrink_to(usize::MAX);
    }
}

/// Compacts an array that has a value for each id up to some point.
pub(crate) fn compact_by_id<T: Pod>(values: &mut Array<T>, keep: &IdSet, mend: impl Fn(T) -> T) {
    let (mut kept, len) = (1, values.len());
    for id in keep.iter().take_while(|id| id.index() < len) {
        values[kept] = mend(values[id.index()]);
        kept += 1;
    }
    values.set_len(kept.min(len));
}
