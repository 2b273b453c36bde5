//! One level of nodes, with the results that they remember.

use super::table::{Node, Table};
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
}

impl Tier {
    pub fn new(nodes: Array<Node>) -> Result<Tier, Full> {
        let (partial, with_partial) = (nodes.sibling(), nodes.sibling());
        Ok(Tier { nodes: Table::new(nodes)?, partial, with_partial })
    }

    /// Makes room to add `inserts` nodes and then to claim `claims` results.
    #[inline]
    pub fn reserve(&mut self, stride: Stride, inserts: usize, claims: usize) -> Result<(), Full> {
        self.nodes.reserve(inserts)?;
        if stride == Stride::Partial {
            self.partial.pad_to(1, Id::EMPTY)?;
            self.partial.pad_to(self.nodes.entries.len() + inserts, Id::UNKNOWN)?;
            self.with_partial.reserve(claims)?;
        }
        Ok(())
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

    /// Marks an unknown result as pending, and says whether it was unknown. The caller that
    /// gets `true` must put the node on a list, so each node is listed once.
    #[inline(always)]
    pub fn claim(&mut self, stride: Stride, id: Id) -> bool {
        let unknown = self.result(stride, id) == Id::UNKNOWN;
        if unknown {
            self.set_result(stride, id, Id::PENDING);
            if stride == Stride::Partial {
                self.with_partial.push_reserved(id);
            }
        }
        unknown
    }

    pub fn forget_partial_results(&mut self) {
        for id in &*self.with_partial {
            self.partial[id.index()] = Id::UNKNOWN;
        }
        self.with_partial.clear();
    }
}
