//! Writing the multistate form, in which a node of level 1 holds the states of 2x2 cells.
//!
//! A node of the file is a *stack*: the nodes at one place in the live cells and in each layer.
//! Listing the distinct stacks takes memory and may need a collection, so it is done before
//! anything is written. The nodes below the leaves are numbered as they are written.

use std::array;
use std::io::{self, Write};

use ahash::AHashMap;
use bytemuck::{Pod, Zeroable};

use super::lines::{REMEMBERED, write_node};
use crate::format::states::state_of;
use crate::store::{Array, CapacityError, Id, LEAF_LEVEL, Leaf, Level, Memo, Store, Tree, Vacancy};
use crate::tree;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Stack {
    level: Level,
    /// The leaves themselves, or above them the quarters' places in the list.
    parts: [Id; 4],
    /// Its number in the file, once it has been written.
    number: u64,
}

enum Task {
    /// Leave this stack's place among the finished ones.
    List(Level, [Id; 4]),
    /// Replace the last four finished places by their parent's.
    Join(Level, Vacancy),
}

/// The distinct stacks, children first, after one that stands for all the empty ones. It holds
/// ids, so the store must not be collected before it is written.
pub(in crate::format) struct Stacks(Array<Stack>);

impl Stacks {
    /// Lists those of the live cells and the three layers, in that order.
    pub fn of(store: &mut Store, trees: [Tree; 4]) -> Result<Stacks, CapacityError> {
        let top = trees.iter().map(|tree| tree.level).fold(LEAF_LEVEL, Level::max);
        let mut roots = [Id::EMPTY; 4];
        for (root, tree) in roots.iter_mut().zip(trees) {
            *root = tree::pad(store, tree, top)?.id;
        }
        let (mut list, mut places) = (store.array(), Memo::new(store)?);
        list.push(Stack::zeroed())?;
        let (mut tasks, mut finished) = (vec![Task::List(top, roots)], Vec::new());
        while let Some(task) = tasks.pop() {
            let (level, parts, vacancy) = match task {
                Task::List(_, [Id::EMPTY, Id::EMPTY, Id::EMPTY, Id::EMPTY]) => {
                    finished.push(Id::EMPTY);
                    continue;
                }
                Task::List(level, ids) => match places.get(level, ids)? {
                    Ok(place) => {
                        finished.push(place);
                        continue;
                    }
                    Err(vacancy) if level == LEAF_LEVEL => (level, ids, vacancy),
                    Err(vacancy) => {
                        tasks.push(Task::Join(level, vacancy));
                        let children = ids.map(|id| store.children(level, id));
                        let quarter = |at| Task::List(level - 1, children.map(|four| four[at]));
                        tasks.extend((0..4).rev().map(quarter));
                        continue;
                    }
                },
                Task::Join(level, vacancy) => {
                    let quarters = *finished.last_chunk().expect("four children");
                    finished.truncate(finished.len() - 4);
                    (level, quarters, vacancy)
                }
            };
            let place = Id::from_index(list.len());
            list.push(Stack { level, parts, number: 0 })?;
            places.fill(vacancy, place);
            finished.push(place);
        }
        Ok(Stacks(list))
    }

    /// Writes a line for each node.
    pub(super) fn write(mut self, out: &mut impl Write, store: &Store) -> io::Result<()> {
        let mut lines = Lines { out, small: AHashMap::new(), count: 0 };
        if self.0.len() == 1 {
            return lines.add(LEAF_LEVEL, [0; 4]).map(drop);
        }
        for at in 1..self.0.len() {
            let Stack { level, parts, .. } = self.0[at];
            let quarters = match level {
                LEAF_LEVEL => lines.quarters(&parts.map(|id| store.leaf(id)), level, [0, 0])?,
                _ => parts.map(|place| self.0[place.index()].number),
            };
            self.0[at].number = lines.add(level, quarters)?;
        }
        Ok(())
    }
}

/// The lines written so far.
struct Lines<'w, W> {
    out: &'w mut W,
    /// The numbers of nodes below the leaves. One that is forgotten gets a second line.
    small: AHashMap<(Level, [u64; 4]), u64>,
    count: u64,
}

impl<W: Write> Lines<'_, W> {
    fn add(&mut self, level: Level, quarters: [u64; 4]) -> io::Result<u64> {
        write_node(self.out, level, quarters)?;
        self.count += 1;
        Ok(self.count)
    }

    /// The four numbers for the square of `level` at this corner of a stack of leaves.
    fn quarters(
        &mut self,
        leaves: &[Leaf; 4],
        level: Level,
        [left, top]: [usize; 2],
    ) -> io::Result<[u64; 4]> {
        let half = 1 << (level - 1);
        let corners: [_; 4] = array::from_fn(|at| [left + at % 2 * half, top + at / 2 * half]);
        let mut numbers = [0; 4];
        for (number, [x, y]) in numbers.iter_mut().zip(corners) {
            *number = match level {
                1 => state_of(leaves.each_ref().map(|leaf| leaf.0[y] >> x & 1 == 1)).into(),
                _ => self.square(leaves, level - 1, [x, y])?,
            };
        }
        Ok(numbers)
    }

    /// The number of a node below the leaves, which is written if it is new.
    fn square(&mut self, leaves: &[Leaf; 4], level: Level, corner: [usize; 2]) -> io::Result<u64> {
        let quarters = self.quarters(leaves, level, corner)?;
        if quarters == [0; 4] {
            return Ok(0);
        } else if let Some(&number) = self.small.get(&(level, quarters)) {
            return Ok(number);
        } else if self.small.len() == REMEMBERED / 4 {
            // An entry here is three times the size of a square's.
            self.small.clear();
        }
        let number = self.add(level, quarters)?;
        self.small.insert((level, quarters), number);
        Ok(number)
    }
}
