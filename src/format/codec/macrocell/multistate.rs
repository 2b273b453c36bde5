//! Writing the multistate form, in which a node of level 1 holds the states of 2x2 cells.
//!
//! A node of the file is a *stack*: the nodes at one place in the live cells and in each layer.
//! The stacks that have been written are remembered for as long as the memory cap has room. One that
//! is forgotten gets a second line, which makes the file longer and no less right.

use std::array;
use std::io::{self, Write};

use ahash::AHashMap;

use super::lines::{REMEMBERED, write_node};
use crate::format::states::state_of;
use crate::store::{Id, LEAF_LEVEL, Leaf, Level, Store, Tree};

type Stack = [Id; 4];

/// What an entry takes in a table that may be half empty, and is copied when it grows.
const ENTRY_BYTES: usize = 7 * (size_of::<(Stack, u64)>() + 1) / 2;

enum WriteStep {
    /// Leave this stack's number among the finished ones.
    Write(Level, Stack),
    /// Replace the last four finished numbers by their parent's.
    Join(Level, Stack),
}

/// The numbers of the stacks that have been written, for each level from the leaves up.
struct Numbers {
    levels: Vec<AHashMap<Stack, u64>>,
    room: usize,
}

impl Numbers {
    fn at(&mut self, level: Level) -> &mut AHashMap<Stack, u64> {
        &mut self.levels[(level - LEAF_LEVEL) as usize]
    }

    /// The lowest stacks are the first to be forgotten, as they take the fewest lines.
    fn remember(&mut self, level: Level, stack: Stack, number: u64) {
        if self.room == 0 {
            let most = self.levels.iter().map(|it| it.len()).max().unwrap_or(0);
            let lowest = self.levels.iter_mut().find(|it| it.len() > most / 4);
            self.room = lowest.map_or(1, |it| std::mem::take(it).len());
        }
        self.room -= 1;
        self.at(level).insert(stack, number);
    }
}

/// Writes a line for each node of the live cells and the three layers, which have one level.
pub(super) fn write(out: &mut impl Write, store: &Store, trees: [Tree; 4]) -> io::Result<()> {
    let (top, roots) = (trees[0].level, trees.map(|tree| tree.id));
    let mut lines = Lines { out, small: AHashMap::new(), count: 0 };
    if roots == Stack::default() {
        return lines.add(LEAF_LEVEL, [0; 4]).map(drop);
    }
    let levels = vec![AHashMap::new(); (top - LEAF_LEVEL + 1) as usize];
    let room = store.cap().saturating_sub(store.memory_bytes()) / ENTRY_BYTES;
    let mut numbers = Numbers { levels, room: room.max(REMEMBERED / 8) };
    let (mut tasks, mut finished) = (vec![WriteStep::Write(top, roots)], Vec::new());
    while let Some(task) = tasks.pop() {
        let (level, stack, quarters) = match task {
            WriteStep::Write(level, stack) => {
                let known = (stack == Stack::default()).then_some(0);
                if let Some(number) = known.or_else(|| numbers.at(level).get(&stack).copied()) {
                    finished.push(number);
                    continue;
                } else if level > LEAF_LEVEL {
                    tasks.push(WriteStep::Join(level, stack));
                    let children = stack.map(|id| store.children(level, id));
                    let quarter = |at| WriteStep::Write(level - 1, children.map(|four| four[at]));
                    tasks.extend((0..4).rev().map(quarter));
                    continue;
                }
                (level, stack, lines.quarters(&stack.map(|id| store.leaf(id)), level, [0, 0])?)
            }
            WriteStep::Join(level, stack) => {
                let quarters = *finished.last_chunk().expect("four children");
                finished.truncate(finished.len() - 4);
                (level, stack, quarters)
            }
        };
        let number = lines.add(level, quarters)?;
        numbers.remember(level, stack, number);
        finished.push(number);
    }
    Ok(())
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
