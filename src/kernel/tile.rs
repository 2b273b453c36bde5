//! The bitmaps that the tile method steps.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Range};

use bytemuck::{Pod, Zeroable};

use super::Leaf;
use crate::Orientation;

/// Which of its two places a tile is in. The shifted one is a cell further right and down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Aligned,
    Shifted,
}

impl Phase {
    pub const BOTH: [Phase; 2] = [Phase::Aligned, Phase::Shifted];

    pub fn other(self) -> Phase {
        Phase::BOTH[1 - self as usize]
    }

    /// The columns, and the pair of rows, that other tiles read of this phase.
    #[inline(always)]
    pub(super) fn edge(self) -> (u32, usize) {
        if self == Phase::Shifted { (0b11 << 30, Tile::SIDE / 2 - 1) } else { (0b11, 0) }
    }
}

/// A square of cells, with bit 0 leftmost. The even rows come first and then the odd ones, so that
/// most rows have their neighbours in the same place of another vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Tile(pub(super) [[u32; Tile::SIDE / 2]; 2]);

impl Tile {
    pub const SIDE: usize = 32;
    pub const EMPTY: Tile = Tile([[0; Tile::SIDE / 2]; 2]);
    pub const FULL: Tile = Tile([[u32::MAX; Tile::SIDE / 2]; 2]);

    #[inline]
    pub fn from_rows(row: impl Fn(usize) -> u32) -> Tile {
        Tile([from_fn(|at| row(2 * at)), from_fn(|at| row(2 * at + 1))])
    }

    #[inline]
    pub fn row(&self, y: usize) -> u32 {
        self.0[y % 2][y / 2]
    }

    /// The cells with x in one range and y in the other. Those may reach outside the tile.
    pub fn rectangle([columns, rows]: [Range<i64>; 2]) -> Tile {
        let below = |x: i64| ((1u64 << x.clamp(0, Tile::SIDE as i64)) - 1) as u32;
        let columns = below(columns.end) & !below(columns.start);
        Tile::from_rows(|y| if rows.contains(&(y as i64)) { columns } else { 0 })
    }

    pub fn of_leaves(leaves: [&Leaf; 4]) -> Tile {
        Tile::from_rows(|y| {
            let half = |east: usize| u32::from(leaves[y / Leaf::SIDE * 2 + east].0[y % Leaf::SIDE]);
            half(0) | half(1) << Leaf::SIDE
        })
    }

    pub fn leaves(&self) -> [Leaf; 4] {
        from_fn(|at| {
            Leaf(from_fn(|y| (self.row(at / 2 * Leaf::SIDE + y) >> (at % 2 * Leaf::SIDE)) as u16))
        })
    }

    #[inline]
    pub fn words(&self) -> &[u64; 16] {
        bytemuck::cast_ref(self)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words().iter().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    pub fn population(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    /// A bit for each column that has a live cell, and one for each such row.
    pub fn occupied(&self) -> [u32; 2] {
        let columns = self.0.as_flattened().iter().fold(0, |all, row| all | row);
        [columns, (0..Tile::SIDE).map(|y| u32::from(self.row(y) != 0) << y).sum()]
    }

    /// When it is moved right and down by less than its side, what falls in one of the 2 by 2 tiles
    /// that it then covers.
    #[inline]
    pub fn moved(&self, [right, down]: [usize; 2], quadrant: usize) -> Tile {
        const HALF: usize = Tile::SIDE / 2;
        let mut part = Tile::EMPTY;
        for (parity, rows) in self.0.iter().enumerate() {
            let mut column = [0; 3 * HALF];
            column[HALF..2 * HALF].copy_from_slice(rows);
            let (to, by) = ((parity + down) % 2, (parity + down) / 2);
            let rows = &column[HALF * (1 + quadrant / 2) - by..][..HALF];
            part.0[to] = match quadrant % 2 {
                0 => from_fn(|at| rows[at] << right),
                _ => from_fn(|at| rows[at] >> 1 >> (31 - right)),
            };
        }
        part
    }

    /// Whether it has a live cell in the two lines that each of its [`Links`](super::Links) reads.
    pub fn reaches(&self, phase: Phase) -> [bool; 3] {
        let (columns, pair) = phase.edge();
        let all = self.0.as_flattened().iter().fold(0, |all, row| all | row);
        let rows = self.0[0][pair] | self.0[1][pair];
        [all & columns != 0, rows != 0, rows & columns != 0]
    }

    /// Turned about its middle.
    pub fn oriented(mut self, orientation: Orientation) -> Tile {
        let [swaps, negates_x, negates_y] = orientation.steps();
        if swaps {
            self = Tile::from_rows(|y| (0..Tile::SIDE).map(|x| (self.row(x) >> y & 1) << x).sum());
        }
        if negates_x {
            self = Tile::from_rows(|y| self.row(y).reverse_bits());
        }
        if negates_y {
            self = Tile::from_rows(|y| self.row(Tile::SIDE - 1 - y));
        }
        self
    }

    #[inline]
    fn zip(&self, other: &Tile, combine: impl Fn(u64, u64) -> u64) -> Tile {
        bytemuck::cast::<[u64; 16], _>(from_fn(|at| combine(self.words()[at], other.words()[at])))
    }
}

impl BitAnd for &Tile {
    type Output = Tile;

    #[inline]
    fn bitand(self, other: &Tile) -> Tile {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for &Tile {
    type Output = Tile;

    #[inline]
    fn bitor(self, other: &Tile) -> Tile {
        self.zip(other, |a, b| a | b)
    }
}

impl BitXor for &Tile {
    type Output = Tile;

    #[inline]
    fn bitxor(self, other: &Tile) -> Tile {
        self.zip(other, |a, b| a ^ b)
    }
}
