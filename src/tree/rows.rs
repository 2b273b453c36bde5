//! Lists a tree's live cells as runs, in reading order.
//!
//! A *strip* is the non-empty nodes that lie side by side, as a run-length list. Splitting it
//! gives two strips of the level below, and so on down to leaves. Positions count from the
//! bounding box's corner, modulo 2^64: those of large nodes wrap, but those of cells come out true.

use bytemuck::{Pod, Zeroable};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Rect, corner};
use crate::store::{Array, CapacityError, Id, LEAF_LEVEL, Leaf, Level, Store, Tree};

/// Live cells side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Run {
    pub x: u64,
    pub y: u64,
    pub length: u64,
}

/// Copies of one node side by side.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Repeat {
    x: u64,
    count: u32,
    id: Id,
}

struct Strip {
    level: Level,
    y: u64,
    nodes: Array<Repeat>,
}

/// The width of a node, modulo 2^64.
fn width(level: Level) -> u64 {
    1u64.checked_shl(level).unwrap_or(0)
}

impl Strip {
    fn push(&mut self, x: u64, count: u32, id: Id) -> Result<(), CapacityError> {
        let width = width(self.level);
        let continues = |last: &Repeat| {
            let end = last.x.wrapping_add(width.wrapping_mul(last.count.into()));
            last.id == id && end == x && width != 0 && last.count.checked_add(count).is_some()
        };
        match self.nodes.last_mut() {
            _ if id.is_empty() => {}
            Some(last) if continues(last) => last.count += count,
            _ => self.nodes.push(Repeat { x, count, id })?,
        }
        Ok(())
    }

    /// The upper (0) or lower (1) half of this strip.
    fn half(&self, store: &Store, half: usize) -> Result<Strip, CapacityError> {
        let (level, step) = (self.level - 1, width(self.level - 1));
        let mut strip =
            Strip { level, y: self.y.wrapping_add(step * half as u64), nodes: store.array() };
        for &Repeat { mut x, count, id } in &*self.nodes {
            let children = store.children(self.level, id);
            let (west, east) = (children[2 * half], children[2 * half + 1]);
            let (turns, each) = if west == east { (1, count) } else { (count, 1) };
            for child in (0..turns).flat_map(|_| [west, east]) {
                strip.push(x, each, child)?;
                x = x.wrapping_add(step.wrapping_mul(each.into()));
            }
        }
        Ok(strip)
    }
}

/// The maximal runs of a tree whose bounding box is less than 2^63 cells each way. It holds
/// ids, so the store must not be collected between two runs.
pub(crate) struct Rows {
    /// The root's id and x, until it is made into the first strip.
    root: Option<(Id, u64)>,
    /// Strips still to read, the topmost last.
    stack: Vec<Strip>,
    /// The strip of leaves being read, the row of it, the entry, and how many copies are done.
    leaves: Strip,
    row: usize,
    entry: usize,
    copies: u32,
    /// Cells of one leaf's row that are still to be listed, and the x of bit 0.
    bits: u32,
    x: u64,
    /// A run that the next may extend.
    held: Option<Run>,
}

impl Rows {
    pub fn new(store: &Store, tree: Tree, bounds: &Rect) -> Self {
        let (left, top) = corner(tree.level);
        let wrapped =
            |at: BigInt| (at & BigInt::from(u64::MAX)).to_u64().expect("masked to 64 bits");
        let strip = |level, y| Strip { level, y, nodes: store.array() };
        Rows {
            root: Some((tree.id, wrapped(left - &bounds.x))),
            stack: vec![strip(tree.level, wrapped(top - &bounds.y))],
            leaves: strip(LEAF_LEVEL, 0),
            row: Leaf::SIDE,
            entry: 0,
            copies: 0,
            bits: 0,
            x: 0,
            held: None,
        }
    }

    fn next_leaves(&mut self, store: &Store) -> Result<Option<Strip>, CapacityError> {
        if let Some((id, x)) = self.root.take() {
            self.stack[0].push(x, 1, id)?;
        }
        while let Some(strip) = self.stack.pop() {
            if strip.level == LEAF_LEVEL {
                return Ok(Some(strip));
            }
            let halves = [strip.half(store, 1)?, strip.half(store, 0)?];
            self.stack.extend(halves.into_iter().filter(|half| !half.nodes.is_empty()));
        }
        Ok(None)
    }

    /// The next run, which may stop at the edge of a leaf.
    fn next_piece(&mut self, store: &Store) -> Result<Option<Run>, CapacityError> {
        loop {
            let y = self.leaves.y.wrapping_add(self.row as u64);
            if self.bits != 0 {
                let start = self.bits.trailing_zeros();
                let length = (self.bits >> start).trailing_ones();
                self.bits &= u32::MAX << (start + length);
                return Ok(Some(Run {
                    x: self.x.wrapping_add(start.into()),
                    y,
                    length: length.into(),
                }));
            }
            if self.row == Leaf::SIDE {
                let Some(leaves) = self.next_leaves(store)? else { return Ok(None) };
                (self.leaves, self.row) = (leaves, 0);
            } else if let Some(&Repeat { x, count, id }) = self.leaves.nodes.get(self.entry) {
                let bits = store.leaf(id).0[self.row];
                self.x = x.wrapping_add(u64::from(self.copies) << LEAF_LEVEL);
                self.copies += 1;
                if bits == 0 || bits == u16::MAX || self.copies == count {
                    (self.entry, self.copies) = (self.entry + 1, 0);
                }
                if bits == u16::MAX {
                    return Ok(Some(Run { x, y, length: u64::from(count) << LEAF_LEVEL }));
                }
                self.bits = bits.into();
            } else {
                (self.row, self.entry) = (self.row + 1, 0);
            }
        }
    }

    pub fn next(&mut self, store: &Store) -> Option<Result<Run, CapacityError>> {
        loop {
            match (self.next_piece(store), &mut self.held) {
                (Err(full), _) => return Some(Err(full)),
                (Ok(Some(piece)), Some(held))
                    if (piece.x, piece.y) == (held.x + held.length, held.y) =>
                {
                    held.length += piece.length;
                }
                (Ok(piece @ Some(_)), held @ None) => *held = piece,
                (Ok(piece), held) => return std::mem::replace(held, piece).map(Ok),
            }
        }
    }
}
