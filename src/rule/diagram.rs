//! A rule of many states as a decision diagram, which reads one cell of the 3x3 square at each level.

use std::hash::Hash;

use ahash::AHashMap;

use super::Allowance;

/// A cell of the 3x3 square, from 0 to 8 in reading order.
pub(super) type Place = u8;

pub(super) const MIDDLE: Place = 4;

/// What an entry takes while it is found, stored and merged.
pub(super) const ENTRY_BYTES: usize = 6 * size_of::<u32>();

/// What a node takes in the maps of a search, apart from its entries and what is known there.
const NODE_BYTES: usize = 192;

pub(super) struct Diagram {
    /// The cell that each level reads.
    pub order: Vec<Place>,
    /// A node is where its entries start, of which it has one for each state. An entry is a node of the next
    /// level, or at the last level the new state.
    pub entries: Vec<u32>,
    pub root: u32,
}

/// A rule that reads the cells one after another, and remembers only what still matters.
pub(super) trait Reader {
    type Memory: Clone + Eq + Hash;

    /// What it knows once it has also seen `state`, in the cell that it reads at this level.
    fn read(&self, known: &Self::Memory, level: usize, state: u8) -> Self::Memory;

    /// The new state, once it has seen all.
    fn outcome(&self, known: &Self::Memory) -> u8;

    /// About how many steps a [`Reader::read`] of this takes.
    fn cost(&self, _: &Self::Memory) -> usize {
        1
    }
}

impl Diagram {
    /// `None` if that takes more than `work` steps, or the allowance is spent.
    pub(super) fn of<R: Reader>(
        reader: &R,
        start: R::Memory,
        order: &[Place],
        states: usize,
        work: usize,
        allowance: &mut Allowance,
    ) -> Option<Diagram> {
        let levels = order.iter().map(|_| Default::default()).collect();
        let mut search = Search { reader, states, work, allowance, levels, entries: Vec::new() };
        let root = search.node(0, start)?;
        Some(Diagram { order: order.to_vec(), entries: search.entries, root })
    }

    /// The new state of the middle cell of a square.
    pub fn next(&self, square: [u8; 9]) -> u8 {
        let states = self.order.iter().map(|&place| square[usize::from(place)]);
        states.fold(self.root, |node, state| self.entries[node as usize + usize::from(state)]) as u8
    }
}

/// The nodes of a level, by what is known there and by their entries.
type Nodes<Memory> = (AHashMap<Memory, u32>, AHashMap<Vec<u32>, u32>);

struct Search<'a, R: Reader> {
    reader: &'a R,
    states: usize,
    work: usize,
    allowance: &'a mut Allowance,
    levels: Vec<Nodes<R::Memory>>,
    entries: Vec<u32>,
}

impl<R: Reader> Search<'_, R> {
    fn node(&mut self, level: usize, known: R::Memory) -> Option<u32> {
        let Some((by_memory, _)) = self.levels.get(level) else {
            return Some(self.reader.outcome(&known).into());
        };
        if let Some(&node) = by_memory.get(&known) {
            return Some(node);
        }
        let cost = self.reader.cost(&known);
        self.work = self.work.checked_sub(self.states * cost)?;
        self.allowance
            .take(NODE_BYTES + cost * size_of::<u64>() + self.states * ENTRY_BYTES)
            .ok()?;
        let states = self.states;
        let child = |state| self.node(level + 1, self.reader.read(&known, level, state as u8));
        let entries = (0..states).map(child).collect::<Option<Vec<u32>>>()?;
        let (by_memory, by_entries) = &mut self.levels[level];
        let node = *by_entries.entry(entries).or_insert_with_key(|entries| {
            self.entries.extend(entries);
            (self.entries.len() - entries.len()) as u32
        });
        by_memory.insert(known, node);
        Some(node)
    }
}
