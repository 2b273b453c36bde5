//! Splitting some of the board's cells into clusters, on a bitmap of the board's size.

use super::field::ORIGIN;
use crate::analysis::{Cell, REACH};
use crate::kernel::Board;

/// There is room to look past the edge on every side.
const MARGIN: i64 = 8;
const SIDE: usize = Board::TILES * Board::SIDE + 3 * MARGIN as usize;

/// A bit for each cell, in rows. It is blank between uses.
pub(super) struct Sheet {
    bytes: Vec<u8>,
    cluster: Vec<Cell>,
}

/// The byte and the bit of a cell.
fn locate(cell: Cell) -> (usize, usize) {
    let [x, y] = cell.map(|at| (at + ORIGIN + MARGIN) as usize);
    (y * (SIDE / 8) + x / 8, x % 8)
}

impl Sheet {
    pub const BYTES: usize = SIDE * SIDE / 8;

    pub fn new() -> Sheet {
        Sheet { bytes: vec![0; Sheet::BYTES], cluster: Vec::new() }
    }

    /// Visits each group of cells that are linked by steps of at most [`REACH`] each way, for as
    /// long as `visit` returns true.
    pub fn all_clusters<E>(
        &mut self,
        cells: &[Cell],
        mut visit: impl FnMut(&mut [Cell]) -> Result<bool, E>,
    ) -> Result<bool, E> {
        cells.iter().map(|&cell| locate(cell)).for_each(|(at, bit)| self.bytes[at] |= 1 << bit);
        let mut outcome = Ok(true);
        for &seed in cells {
            let (at, bit) = locate(seed);
            if self.bytes[at] & 1 << bit != 0 {
                self.bytes[at] ^= 1 << bit;
                if let Ok(true) = outcome {
                    self.take_cluster(seed);
                    outcome = visit(&mut self.cluster);
                }
            }
        }
        outcome
    }

    fn take_cluster(&mut self, seed: Cell) {
        const WIDTH: usize = 2 * REACH as usize + 1;
        self.cluster.clear();
        self.cluster.push(seed);
        let mut next = 0;
        while let Some(corner) = self.cluster.get(next).map(|cell| cell.map(|at| at - REACH)) {
            let ((first, bit), mut near) = (locate(corner), 0u64);
            for row in 0..WIDTH {
                let pair =
                    self.bytes[first + row * (SIDE / 8)..].first_chunk_mut().expect("a margin");
                let (bits, mask) = (u16::from_le_bytes(*pair), ((1 << WIDTH) - 1) << bit);
                near |= u64::from((bits & mask) >> bit) << (8 * row);
                *pair = (bits & !mask).to_le_bytes();
            }
            for at in crate::kernel::bits(near).map(|at| at as i64) {
                self.cluster.push([corner[0] + at % 8, corner[1] + at / 8]);
            }
            next += 1;
        }
    }
}
