//! Listed cells as small bitmaps, for looking at the surroundings of each.

use std::collections::VecDeque;

use ahash::AHashMap;

use super::orbit::{Cell, plus};
use crate::pattern::{MAP_FACTOR, Reservation};
use crate::rule::Grid;
use crate::{Error, Pattern};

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

    /// The live cells of a pattern, which need not be listed first.
    pub fn of_pattern(pattern: &Pattern, room: &mut Reservation) -> Result<Bitmap, Error> {
        let mut blocks = AHashMap::new();
        for (block, bit) in pattern.live_cells().map(|cell| locate(cell.into())) {
            if let Some(bits) = blocks.get_mut(&block) {
                *bits |= bit;
            } else {
                room.take(MAP_FACTOR * size_of::<(Cell, u64)>())?;
                blocks.insert(block, bit);
            }
        }
        Ok(Bitmap(blocks))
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
        let mut cluster: Vec<_> = self.take_linked(seed, reach, None).collect();
        cluster.sort_unstable();
        cluster
    }

    /// Like [`Bitmap::take_cluster`], a cell at a time and in no set order. Links cross the joined
    /// edges of a grid, and the cells beyond are given as if it were unrolled.
    pub fn take_linked(
        &mut self,
        seed: Cell,
        reach: i64,
        grid: Option<Grid>,
    ) -> impl Iterator<Item = Cell> {
        let on_grid = move |cell| grid.map_or(cell, |grid| grid.wrapped(cell));
        let mut waiting = VecDeque::from_iter(self.take(seed).then_some(seed));
        std::iter::from_fn(move || {
            let cell = waiting.pop_front()?;
            let [from, to] = [-reach, reach].map(|it| plus(cell, [it; 2]));
            if on_grid(from) == from && on_grid(to) == to {
                self.take_rectangle(from, to, &mut waiting);
            } else {
                let near = (from[0]..=to[0]).flat_map(|x| (from[1]..=to[1]).map(move |y| [x, y]));
                waiting.extend(near.filter(|&near| self.take(on_grid(near))));
            }
            Some(cell)
        })
    }

    fn take_rectangle(&mut self, from: Cell, to: Cell, taken: &mut VecDeque<Cell>) {
        let blocks = |axis: usize| from[axis] >> 3..=to[axis] >> 3;
        for block in blocks(0).flat_map(|x| blocks(1).map(move |y| [x, y])) {
            let Some(bits) = self.0.get_mut(&block) else { continue };
            // How many lines of the block lie outside, before the rectangle and after it.
            let [[west, east], [north, south]] = [0, 1].map(|axis| {
                [from[axis] - 8 * block[axis], 8 * block[axis] + 7 - to[axis]].map(|it| it.max(0))
            });
            let columns = u64::from_le_bytes([0xff << west & 0xff >> east; 8]);
            let mut inside = *bits & columns & u64::MAX << (8 * north) & u64::MAX >> (8 * south);
            *bits &= !inside;
            while inside != 0 {
                let at = i64::from(inside.trailing_zeros());
                taken.push_back([8 * block[0] + at % 8, 8 * block[1] + at / 8]);
                inside &= inside - 1;
            }
        }
    }
}
