//! One level of nodes, with the results that they remember.

use std::sync::atomic::AtomicU8;

use bytemuck::Pod;

use super::crew::Crew;
use super::entry::Node;
use super::id_set::IdSet;
use super::lookup::Lookup;
use super::shared::{Results, Tail, atomics};
use super::table::Table;
use super::{Array, Full, Id};

/// Which result of a level-k node is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stride {
    /// 2^(k-2) generations on, the most that the node determines. It holds while the rule does.
    Full,
    /// n mod 2^(k-2) generations on, for the step size n now in use.
    Partial,
}

pub(super) struct Tier {
    pub nodes: Table<Node>,
    /// Partial results by id. It covers the table only while they are being asked for.
    partial: Array<Id>,
    /// The ids that have an entry in `partial`, so that clearing costs only those.
    with_partial: Array<Id>,
    /// By id, the clock when the node's result was last reused, or 0. It is empty until a
    /// collection is in prospect, and sits apart so that nodes stay small.
    pub stamps: Array<u8>,
}

/// A [`Tier`] as the threads of a pass see it.
pub(super) struct SharedTier<'a> {
    pub nodes: Lookup<'a, Node>,
    partial: Results<'a>,
    pub stamps: &'a [AtomicU8],
}

impl SharedTier<'_> {
    #[inline]
    pub fn results(&self, stride: Stride) -> Results<'_> {
        match stride {
            Stride::Full => self.nodes.results(),
            Stride::Partial => self.partial,
        }
    }
}

impl Tier {
    pub fn new(nodes: Array<Node>) -> Result<Tier, Full> {
        let (partial, with_partial, stamps) = (nodes.sibling(), nodes.sibling(), nodes.sibling());
        Ok(Tier { nodes: Table::new(nodes)?, partial, with_partial, stamps })
    }

    /// Makes room to add `inserts` nodes and then to claim `claims` results.
    #[inline]
    pub fn reserve(
        &mut self,
        stride: Stride,
        inserts: usize,
        claims: usize,
        crew: &mut Crew,
    ) -> Result<(), Full> {
        self.nodes.reserve(inserts, crew)?;
        if stride == Stride::Partial {
            self.partial.pad_to(1, Id::EMPTY)?;
            self.partial.pad_to(self.nodes.entries.len() + inserts, Id::UNKNOWN)?;
            self.with_partial.reserve(claims)?;
        }
        Ok(())
    }

    /// Makes room to stamp the present nodes and `inserts` more.
    pub fn reserve_stamps(&mut self, inserts: usize) -> Result<(), Full> {
        self.stamps.pad_to(self.nodes.entries.len() + inserts, 0)
    }

    /// The result of a node, which may be unknown or pending.
    #[inline(always)]
    pub fn result(&self, stride: Stride, id: Id) -> Id {
        match stride {
            Stride::Full => self.nodes.entries[id.index()].result,
            Stride::Partial => self.partial[id.index()],
        }
    }

    #[inline(always)]
    pub fn set_result(&mut self, stride: Stride, id: Id, result: Id) {
        match stride {
            Stride::Full => self.nodes.entries[id.index()].result = result,
            Stride::Partial => self.partial[id.index()] = result,
        }
    }

    /// Opens the level to a pass with this many threads, once room has been reserved.
    #[inline]
    pub fn share(&mut self, threads: usize) -> SharedTier<'_> {
        let (partial, stamps) = (Results::of(&mut self.partial), atomics(&mut self.stamps));
        SharedTier { nodes: self.nodes.lookup(threads), partial, stamps }
    }

    /// Call with the nodes whose results have just been marked as pending.
    #[inline]
    pub fn note_claimed(&mut self, stride: Stride, ids: &[Id]) {
        if stride == Stride::Partial {
            Tail::new(&mut self.with_partial).append(ids);
        }
    }

    pub fn forget_results(&mut self) {
        self.forget_partial_results();
        self.nodes.entries[1..].iter_mut().for_each(|node| node.result = Id::UNKNOWN);
    }

    pub fn forget_partial_results(&mut self) {
        for id in &*self.with_partial {
            self.partial[id.index()] = Id::UNKNOWN;
        }
        self.with_partial.clear();
    }

    /// A bit for each of the 64 nodes from id `64 * word`, set if its stamp is `oldest` or newer.
    pub fn reused_since(&self, oldest: u8, word: usize) -> u64 {
        let stamps = self.stamps.get(64 * word..).unwrap_or_default().iter();
        stamps.zip(0..64).map(|(&stamp, bit)| u64::from(stamp >= oldest) << bit).sum()
    }

    pub fn known_results(&self, id: Id) -> impl Iterator<Item = Id> {
        let partial = self.partial.get(id.index()).copied().unwrap_or(Id::UNKNOWN);
        [self.result(Stride::Full, id), partial].into_iter().filter(|result| result.is_known())
    }

    /// Keeps the nodes in `keep`, given that the level below keeps those in `below`. A result
    /// that does not survive becomes unknown.
    pub fn compact(&mut self, keep: &IdSet, below: &IdSet, keep_stamps: bool) {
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
        compact_by_id(&mut self.partial, keep, renumbered);
        compact_by_id(&mut self.stamps, keep, |stamp| if keep_stamps { stamp } else { 0 });
        self.with_partial.clear();
        for (id, _) in
            (0..).zip(&*self.partial).skip(1).filter(|&(_, &result)| result != Id::UNKNOWN)
        {
            self.with_partial.push_reserved(Id(id));
        }
    }

    /// Frees the memory that compacting left unused.
    pub fn shrink(&mut self) {
        self.nodes.shrink();
        self.partial.shrink_to(usize::MAX);
        self.with_partial.shrink_to(usize::MAX);
        self.stamps.shrink_to(usize::MAX);
    }
}

/// Compacts an array that has a value for each id up to some point.
fn compact_by_id<T: Pod>(values: &mut Array<T>, keep: &IdSet, mend: impl Fn(T) -> T) {
    let (mut kept, len) = (1, values.len());
    for id in keep.iter().take_while(|id| id.index() < len) {
        values[kept] = mend(values[id.index()]);
        kept += 1;
    }
    values.set_len(kept.min(len));
}
