//! Cells as small bitmaps, for splitting them into clusters and looking at the surroundings of each.

use std::convert::Infallible;

use ahash::AHashMap;

use super::cells::{Cell, plus};
use crate::Error;
use crate::kernel::bits;
use crate::pattern::{MAP_FACTOR, Reservation};
use crate::rule::Grid;

/// The place of 8 by 8 cells, in eighths of their coordinates. Their bits have a byte for each row.
pub(super) type Block = (i64, i64);

/// What a block takes in the map, in the order and in a search.
const BLOCK_BYTES: usize = (MAP_FACTOR + 2) * size_of::<(Block, u64)>();

#[derive(Default)]
pub(crate) struct Bitmap {
    blocks: AHashMap<Block, u64>,
    /// The blocks as they were added.
    order: Vec<Block>,
    /// Cells that have been taken, and whose neighbours have not.
    waiting: Vec<(Block, u64)>,
}

pub(super) fn locate([x, y]: Cell) -> (Block, u64) {
    ((x >> 3, y >> 3), 1 << (8 * (y & 7) + (x & 7)))
}

pub(super) fn cells_of((x, y): Block, cells: u64) -> impl Iterator<Item = Cell> {
    bits(cells).map(move |at| [8 * x + (at % 8) as i64, 8 * y + (at / 8) as i64])
}

pub(super) fn in_each_row(columns: u8) -> u64 {
    u64::from_le_bytes([columns; 8])
}

/// The cells within `reach` of some, in the block before theirs, in their own and in the next.
#[inline(always)]
fn spread_across(cells: u64, reach: i64) -> [u64; 3] {
    (1..=reach).fold([0, cells, 0], |[west, own, east], by| {
        let (stay_going_west, stay_going_east) = (in_each_row(0xff << by), in_each_row(0xff >> by));
        [
            west | (cells & !stay_going_west) << (8 - by),
            own | (cells & stay_going_west) >> by | (cells & stay_going_east) << by,
            east | (cells & !stay_going_east) >> (8 - by),
        ]
    })
}

#[inline(always)]
fn spread_down(cells: u64, reach: i64) -> [u64; 3] {
    (1..=reach).map(|rows| 8 * rows).fold([0, cells, 0], |[north, own, south], by| {
        [north | cells << (64 - by), own | cells >> by | cells << by, south | cells >> (64 - by)]
    })
}

impl Bitmap {
    pub fn of(cells: &[Cell]) -> Bitmap {
        let mut bitmap = Bitmap::default();
        bitmap.add_all(cells);
        bitmap
    }

    /// Of cells that need not be listed first.
    pub fn within(
        room: &mut Reservation,
        cells: impl Iterator<Item = Cell>,
    ) -> Result<Bitmap, Error> {
        let mut bitmap = Bitmap::default();
        for (block, bit) in cells.map(locate) {
            if bitmap.add(block, bit) {
                room.take(BLOCK_BYTES)?;
            }
        }
        Ok(bitmap)
    }

    pub fn add_all(&mut self, cells: &[Cell]) {
        cells.iter().copied().map(locate).for_each(|(block, bit)| _ = self.add(block, bit));
    }

    /// Adds cells to a block, and returns whether that is new.
    #[inline]
    pub fn add(&mut self, block: Block, cells: u64) -> bool {
        *self.blocks.entry(block).or_default() |= cells;
        let is_new = self.blocks.len() > self.order.len();
        self.order.extend(is_new.then_some(block));
        is_new
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
        self.order.clear();
    }

    /// The cells within `reach` of this one, which is at most 3, as 8 by 8 bits.
    pub fn surroundings(&self, cell: Cell, reach: i64) -> u64 {
        let [x, y] = plus(cell, [-reach; 2]);
        let block = |east, south| {
            self.blocks.get(&((x >> 3) + east, (y >> 3) + south)).copied().unwrap_or(0)
        };
        let column = |east| {
            ((u128::from(block(east, 0)) | u128::from(block(east, 1)) << 64) >> (8 * (y & 7)))
                as u64
        };
        let (from_west, unwanted) = (in_each_row(0xff >> (x & 7)), 7 - 2 * reach);
        let square = column(0) >> (x & 7) & from_west | column(1) << (8 - (x & 7)) & !from_west;
        square & in_each_row(0xff >> unwanted) >> (8 * unwanted)
    }

    /// Removes those of some cells that are there, and puts them among the waiting ones.
    #[inline(always)]
    fn take(&mut self, (block, cells): (Block, u64)) {
        if cells != 0
            && let Some(present) = self.blocks.get_mut(&block).filter(|it| **it & cells != 0)
        {
            self.waiting.push((block, *present & cells));
            *present &= !cells;
        }
    }

    /// Removes a cell and all that are linked to it by steps of at most `reach` each way, and visits them in no set
    /// order. Links cross the joined edges of a torus, and the cells beyond are given as if it were unrolled.
    #[inline]
    pub fn take_linked<E>(
        &mut self,
        seed: Cell,
        reach: i64,
        grid: Option<Grid>,
        mut visit: impl FnMut(Cell) -> Result<(), E>,
    ) -> Result<(), E> {
        self.waiting.clear();
        self.take(locate(seed));
        while let Some((block @ (x, y), cells)) = self.waiting.pop() {
            cells_of(block, cells).try_for_each(&mut visit)?;
            let corners =
                || [[8 * x - reach, 8 * y - reach], [8 * x + 7 + reach, 8 * y + 7 + reach]];
            match grid.filter(|grid| corners().iter().any(|&it| grid.wrapped(it) != it)) {
                Some(grid) => {
                    cells_of(block, cells).for_each(|cell| self.take_round_edges(cell, reach, grid))
                }
                None if reach < 8 => {
                    for (x, column) in
                        (x - 1..).zip(spread_across(cells, reach)).filter(|it| it.1 != 0)
                    {
                        (y - 1..)
                            .zip(spread_down(column, reach))
                            .for_each(|(y, near)| self.take(((x, y), near)));
                    }
                }
                None => cells_of(block, cells).for_each(|cell| self.take_square(cell, reach)),
            }
        }
        Ok(())
    }

    fn take_round_edges(&mut self, [x, y]: Cell, reach: i64, grid: Grid) {
        for near in
            (x - reach..=x + reach).flat_map(|x| (y - reach..=y + reach).map(move |y| [x, y]))
        {
            let waiting = self.waiting.len();
            self.take(locate(grid.wrapped(near)));
            self.waiting[waiting..].fill(locate(near));
        }
    }

    fn take_square(&mut self, middle: Cell, reach: i64) {
        let [from, to] = [-reach, reach].map(|it| plus(middle, [it; 2]));
        let blocks = |axis: usize| from[axis] >> 3..=to[axis] >> 3;
        for block in blocks(0).flat_map(|x| blocks(1).map(move |y| [x, y])) {
            // How many lines of the block lie outside, before the square and after it.
            let [[west, east], [north, south]] = [0, 1].map(|axis| {
                [from[axis] - 8 * block[axis], 8 * block[axis] + 7 - to[axis]].map(|it| it.max(0))
            });
            let rows = u64::MAX << (8 * north) & u64::MAX >> (8 * south);
            self.take((block.into(), in_each_row(0xff << west & 0xff >> east) & rows));
        }
    }

    /// Like [`Bitmap::take_linked`] on an unbounded grid. The cells take the place of what was in the list, which is
    /// empty if the seed has already gone.
    #[inline]
    pub fn take_cluster(&mut self, seed: Cell, reach: i64, cluster: &mut Vec<Cell>) {
        cluster.clear();
        let Ok(()) = self.take_linked(seed, reach, None, |cell| {
            cluster.push(cell);
            Ok::<(), Infallible>(())
        });
    }

    /// Takes any cluster that is left, and returns whether there was one.
    #[inline]
    pub fn take_next(&mut self, reach: i64, cluster: &mut Vec<Cell>) -> bool {
        while let Some(&block) = self.order.last() {
            if let Some(seed) = cells_of(block, self.blocks[&block]).next() {
                self.take_cluster(seed, reach, cluster);
                return true;
            }
            self.blocks.remove(&block);
            self.order.pop();
        }
        false
    }

    /// The clusters, each sorted.
    pub fn into_clusters(mut self, reach: i64) -> impl Iterator<Item = Vec<Cell>> {
        std::iter::from_fn(move || {
            let mut cluster = Vec::new();
            self.take_next(reach, &mut cluster).then(|| {
                cluster.sort_unstable();
                cluster
            })
        })
    }
}
