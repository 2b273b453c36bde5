//! Listed cells as small bitmaps, for looking at the surroundings of each.

use ahash::AHashMap;

use crate::analysis::orbit::{Cell, plus};

/// Blocks of 8 by 8 cells, a byte for each row.
pub(super) struct Bitmap(AHashMap<Cell, u64>);

fn locate([x, y]: Cell) -> (Cell, u64) {
    ([x >> 3, y >> 3], 1 << (8 * (y & 7) + (x & 7)))
}

impl Bitmap {
    pub fn of(cells: &[Cell]) -> Bitmap {
        let mut blocks = AHashMap::new();
        for (block, bit) in cells.iter().copied().map(locate) {
            *blocks.entry(block).or_default() |= bit;
        }
        Bitmap(blocks)
    }

    /// The 8 by 8 cells that have this one next to their middle.
    pub fn surroundings(&self, cell: Cell) -> u64 {
        let [x, y] = plus(cell, [-3; 2]);
        let block =
            |east, south| self.0.get(&[(x >> 3) + east, (y >> 3) + south]).copied().unwrap_or(0);
        let column = |east| {
            ((u128::from(block(east, 0)) | u128::from(block(east, 1)) << 64) >> (8 * (y & 7)))
                as u64
        };
        let from_west = u64::from_le_bytes([0xff >> (x & 7); 8]);
        column(0) >> (x & 7) & from_west | column(1) << (8 - (x & 7)) & !from_west
    }

    fn take(&mut self, cell: Cell) -> bool {
        let (block, bit) = locate(cell);
        self.0.get_mut(&block).is_some_and(|bits| std::mem::replace(bits, *bits & !bit) & bit != 0)
    }

    /// Removes a cell and all that are linked to it by steps of at most `reach` each way, and returns
    /// them sorted. It is empty if the cell has already gone.
    pub fn take_cluster(&mut self, seed: Cell, reach: i64) -> Vec<Cell> {
        let mut cluster = Vec::from_iter(self.take(seed).then_some(seed));
        let mut done = 0;
        while let Some(&[x, y]) = cluster.get(done) {
            let blocks = |at: i64| (at - reach) >> 3..=(at + reach) >> 3;
            for block in blocks(x).flat_map(|x| blocks(y).map(move |y| [x, y])) {
                let mut bits = self.0.get(&block).copied().unwrap_or(0);
                while bits != 0 {
                    let at = i64::from(bits.trailing_zeros());
                    let near = [8 * block[0] + at % 8, 8 * block[1] + at / 8];
                    bits &= bits - 1;
                    if (near[0] - x).abs().max((near[1] - y).abs()) <= reach && self.take(near) {
                        cluster.push(near);
                    }
                }
            }
            done += 1;
        }
        cluster.sort_unstable();
        cluster
    }
}
