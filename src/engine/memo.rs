//! A map from four words and a level to a node, whose memory counts as the store's.

use bytemuck::{Pod, Zeroable};

use super::entry::{Entry, Node};
use super::table::Table;
use super::{Full, Id, Level, Quad, Store};

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct Question {
    part: Quad,
    level: Level,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Answer {
    question: Question,
    node: Id,
}

impl Entry for Answer {
    type Key = Question;

    fn new(question: Question) -> Answer {
        Answer { question, node: Id::UNKNOWN }
    }

    fn key(&self) -> &Question {
        &self.question
    }

    fn hash(question: &Question) -> u64 {
        let [a, b, c, d] = question.part;
        Node::hash(&[Id(a.0 ^ question.level.reverse_bits()), b, c, d])
    }
}

/// Lasts for one operation on trees, during which nothing is collected.
pub(crate) struct Memo(Table<Answer>);

/// The place in a [`Memo`] for an answer that is not yet known.
pub(crate) struct Vacancy(Id);

impl Memo {
    pub fn new(store: &Store) -> Result<Memo, Full> {
        let mut entries = store.array();
        entries.reserve(24)?;
        Table::new(entries).map(Memo)
    }

    pub fn get(&mut self, level: Level, part: impl Pod) -> Result<Result<Id, Vacancy>, Full> {
        let mut question = Question { part: Quad::default(), level };
        bytemuck::bytes_of_mut(&mut question.part)[..size_of_val(&part)]
            .copy_from_slice(bytemuck::bytes_of(&part));
        let place = self.0.intern(&question)?;
        let node = self.0.entries[place.index()].node;
        Ok(if node.is_known() { Ok(node) } else { Err(Vacancy(place)) })
    }

    pub fn fill(&mut self, vacancy: Vacancy, node: Id) {
        self.0.entries[vacancy.0.index()].node = node;
    }
}
