//! Walking several planes as one tree, whose nodes are *stacks*: the planes' nodes at one place.
//!
//! The stacks that have been visited are remembered for as long as there is room. One that is forgotten
//! is visited again, which takes longer and is no less right.

use ahash::AHashMap;

use super::planes::{MOST_PLANES, Planes};
use crate::store::{Charge, Id, LEAF_LEVEL, Leaf, Level, Store};

type Stack = [Id; MOST_PLANES];

/// What an entry takes in a table that may be half empty, and is copied when it grows.
const ENTRY_BYTES: usize = 7 * (size_of::<(Stack, u64)>() + 1) / 2;

/// This many are remembered however little room there is.
const FEWEST: usize = 7 << 9;

/// A stack, with what is known of its parts.
pub(crate) enum Stacked<'a> {
    Leaves(&'a [Leaf]),
    /// Its level, and the numbers of its quarters.
    Node(Level, [u64; 4]),
}

enum Task {
    /// Leave this stack's number among the finished ones.
    Visit(Level, Stack),
    /// Replace the last four finished numbers by their parent's.
    Join(Level, Stack),
}

/// The numbers of the stacks, for each level from the leaves up.
struct Numbers {
    levels: Vec<AHashMap<Stack, u64>>,
    /// How many more fit in what has been charged, and how much more may be.
    room: usize,
    bytes_left: usize,
    charge: Option<Charge>,
}

impl Numbers {
    fn at(&mut self, level: Level) -> &mut AHashMap<Stack, u64> {
        &mut self.levels[(level - LEAF_LEVEL) as usize]
    }

    /// The lowest stacks are the first to be forgotten, as they take the least work.
    fn remember(&mut self, level: Level, stack: Stack, number: u64) {
        const BATCH: usize = 256;
        if self.room == 0
            && let Some(left) = self.bytes_left.checked_sub(BATCH * ENTRY_BYTES)
            && self.charge.as_mut().is_some_and(|it| it.grow(BATCH * ENTRY_BYTES).is_ok())
        {
            (self.room, self.bytes_left) = (BATCH, left);
        } else if self.room == 0 {
            let most = self.levels.iter().map(|it| it.len()).max().unwrap_or(0);
            let lowest = self.levels.iter_mut().find(|it| it.len() > most / 4);
            self.room = lowest.map_or(1, |it| std::mem::take(it).len());
        }
        self.room -= 1;
        self.at(level).insert(stack, number);
    }
}

/// Has `number` give a number to each stack that is not empty, parts first, and returns that of the root.
/// An empty one has 0. The planes must have one level. The walk takes up to `bytes` of the cap.
pub(crate) fn number_stacks<E>(
    store: &Store,
    planes: &Planes,
    bytes: usize,
    mut number: impl FnMut(Stacked) -> Result<u64, E>,
) -> Result<u64, E> {
    let (top, count) = (planes.top_level(), planes.len());
    let levels = vec![AHashMap::new(); (top - LEAF_LEVEL + 1) as usize];
    let mut numbers =
        Numbers { levels, room: FEWEST, bytes_left: bytes, charge: store.charge(0).ok() };
    let roots = std::array::from_fn(|at| planes.get(at).map_or(Id::EMPTY, |tree| tree.id));
    let (mut tasks, mut finished) = (vec![Task::Visit(top, roots)], Vec::new());
    while let Some(task) = tasks.pop() {
        let (level, stack, made) = match task {
            Task::Visit(level, stack) => {
                let known = (stack == Stack::default()).then_some(0);
                if let Some(number) = known.or_else(|| numbers.at(level).get(&stack).copied()) {
                    finished.push(number);
                    continue;
                } else if level > LEAF_LEVEL {
                    tasks.push(Task::Join(level, stack));
                    let children = stack.map(|id| store.children(level, id));
                    let quarter = |at| Task::Visit(level - 1, children.map(|four| four[at]));
                    tasks.extend((0..4).rev().map(quarter));
                    continue;
                }
                (level, stack, number(Stacked::Leaves(&stack.map(|id| store.leaf(id))[..count]))?)
            }
            Task::Join(level, stack) => {
                let quarters = *finished.last_chunk().expect("four children");
                finished.truncate(finished.len() - 4);
                (level, stack, number(Stacked::Node(level, quarters))?)
            }
        };
        numbers.remember(level, stack, made);
        finished.push(made);
    }
    Ok(finished[0])
}
