//! A map from four words and a level to a node, whose memory counts as the store's.

use bytemuck::{Pod, Zeroable};

use super::entry::{Entry, Node};
use super::table::InternTable;
use super::{CapacityError, Id, Level, Quad, Store};

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct MemoKey {
    part: Quad,
    level: Level,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MemoEntry {
    key: MemoKey,
    node: Id,
}

impl Entry for MemoEntry {
    type Key = MemoKey;

    fn new(key: MemoKey) -> MemoEntry {
        MemoEntry { key, node: Id::UNKNOWN }
    }

    fn key(&self) -> &MemoKey {
        &self.key
    }

    fn hash(key: &MemoKey) -> u64 {
        let [a, b, c, d] = key.part;
        Node::hash(&[Id(a.0 ^ key.level.reverse_bits()), b, c, d])
    }
}

/// Lasts for one operation on trees, during which nothing is collected.
pub(crate) struct Memo(InternTable<MemoEntry>);

/// The place in a [`Memo`] for an answer that is not yet known.
pub(crate) struct Vacancy(Id);

impl Memo {
    pub fn new(store: &Store) -> Result<Memo, CapacityError> {
        let mut entries = store.array();
        entries.reserve(24)?;
        InternTable::new(entries).map(Memo)
    }

    pub fn get(
        &mut self,
        level: Level,
        part: impl Pod,
    ) -> Result<Result<Id, Vacancy>, CapacityError> {
        let mut key = MemoKey { part: Quad::default(), level };
        bytemuck::bytes_of_mut(&mut key.part)[..size_of_val(&part)]
            .copy_from_slice(bytemuck::bytes_of(&part));
        let place = self.0.intern(&key)?;
        let node = self.0.entries()[place.index()].node;
        Ok(if node.is_known() { Ok(node) } else { Err(Vacancy(place)) })
    }

    pub fn fill(&mut self, vacancy: Vacancy, node: Id) {
        self.0.entries_mut()[vacancy.0.index()].node = node;
    }
}
