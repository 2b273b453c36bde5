//! The headings along which a node's contents just move.
//!
//! A node has a heading if, after 4 generations, all of it but a rim of 4 cells is a copy of itself
//! moved that way. It then goes on moving that way for as long as the node decides anything. A node
//! above the base level has the headings that all nine of its overlapping parts have.

use std::array::from_fn;

use super::lanes::Axis;
use crate::kernel::{Leaf, Width, Work};
use crate::step::context::Context;
use crate::step::parts::BASE_LEVEL;
use crate::step::quadtrees::Quadtrees;
use crate::store::Id;

/// How far a ship moves in 4 generations, for each bit of [`Headings`].
const MOVES: [[i32; 2]; 8] = [[1, 1], [0, 2], [-1, 1], [-2, 0], [-1, -1], [0, -2], [1, -1], [2, 0]];

/// How many nodes go through the kernel together.
pub(super) const BATCH: usize = 8;

/// A set of headings, in the low byte, and three flags that hold if they do for any child.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Headings(pub u16);

const SET: u16 = 0xff;
const NOT_KNOWN: u16 = 1 << 8;
/// Some node of the base level within this one moves, and plainly belongs in that half of a pair.
const SHIPS_FOR_FIRST: u16 = 1 << 9;
const SHIPS_FOR_SECOND: u16 = 1 << 10;

impl Headings {
    pub const NONE: Headings = Headings(0);
    pub const ALL: Headings = Headings(SET);
    pub const UNKNOWN: Headings = Headings(NOT_KNOWN | SET);

    /// For a node of the base level.
    fn of_cells(set: u8) -> Headings {
        let ships = match (set & 0x0f, set & 0xf0) {
            (1.., 0) => SHIPS_FOR_FIRST,
            (0, 1..) => SHIPS_FOR_SECOND,
            _ => 0,
        };
        Headings(u16::from(set) | ships)
    }

    #[inline]
    pub fn is_known(self) -> bool {
        self.0 & NOT_KNOWN == 0
    }

    /// Whether the set is not empty, or may not be.
    #[inline]
    pub fn any(self) -> bool {
        self.0 & SET != 0
    }

    /// Whether the node holds ships for each half of a pair.
    #[inline]
    pub fn is_mixed(self) -> bool {
        !self.0 & (SHIPS_FOR_FIRST | SHIPS_FOR_SECOND) == 0
    }

    /// Whether a node with these headings belongs in the second half of a pair.
    #[inline]
    pub fn belongs_in_second(self) -> bool {
        self.0 & 0xf0 != 0
    }

    /// An axis on which one of these is opposite to one of the others.
    #[inline]
    pub fn opposing(self, other: Headings) -> Option<Axis> {
        let common = self.0 as u8 & (other.0 as u8).rotate_left(4);
        (common != 0).then(|| Axis(common.trailing_zeros() as u8 % 4))
    }

    /// The same headings and their opposites.
    pub fn both_ways(self) -> Headings {
        Headings(self.0 | u16::from((self.0 as u8).rotate_left(4)))
    }

    /// The most that a node with these parts can have.
    #[inline]
    pub fn common(parts: impl IntoIterator<Item = Headings>) -> Headings {
        let common = |all: u16, part: Headings| all & part.0 | (all | part.0) & !SET;
        Headings(parts.into_iter().fold(SET, common))
    }
}

/// Calls `found` with each of some nodes of the base level and its headings, from their cells.
pub(super) fn on_cells(
    store: &impl Quadtrees,
    context: &Context,
    ids: &[Id],
    mut found: impl FnMut(Id, Headings),
) {
    let [mut before, mut after] = [[[Leaf::EMPTY; 4]; BATCH]; 2];
    for ids in ids.chunks(BATCH) {
        for (block, &id) in before.iter_mut().zip(ids) {
            *block = store.children(BASE_LEVEL, id).map(|leaf| store.leaf(leaf));
        }
        let work = Work {
            program: &context.program,
            blocks: &before[..ids.len()],
            width: Width::Whole,
            generations: 4,
        };
        context.kernel.run(work, after.as_flattened_mut());
        for (&id, (before, after)) in ids.iter().zip(before.iter().zip(&after)) {
            found(id, compare(&rows(before), &rows(after)));
        }
    }
}

fn rows(block: &[Leaf; 4]) -> [u32; 32] {
    let mut rows = [0; 32];
    for (rows, [west, east]) in rows.as_chunks_mut::<16>().0.iter_mut().zip(block.as_chunks().0) {
        *rows = from_fn(|y| u32::from(west.0[y]) | u32::from(east.0[y]) << 16);
    }
    rows
}

#[inline]
fn compare(before: &[u32; 32], after: &[u32; 32]) -> Headings {
    const WITHIN_RIM: u32 = 0x0fff_fff0;
    let difference = |[dx, dy]: [i32; 2], y: usize| {
        (before[(y as i32 - dy) as usize].rotate_left(dx as u32) ^ after[y]) & WITHIN_RIM
    };
    // One row that has live cells rules out most headings.
    let telling = (4..28).find(|&y| after[y] & WITHIN_RIM != 0).unwrap_or(4);
    let mut set = 0;
    for (bit, moved) in MOVES.into_iter().enumerate() {
        if difference(moved, telling) == 0 {
            set |= u8::from((4..28).fold(0, |all, y| all | difference(moved, y)) == 0) << bit;
        }
    }
    Headings::of_cells(set)
}
