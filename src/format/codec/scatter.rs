//! Builds a tree from cells that come in any order, from anywhere.
//!
//! The plane is cut into tiles that the tree builder can span. Each gathers its cells in memory
//! that counts against the cap, and is sorted and built once. Nearly every file stays in the home
//! tile, which is centred on 0,0 and needs no big numbers.

use std::collections::BTreeMap;
use std::mem;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::store::{Array, CapacityError, Store, Tree};
use crate::tree::{Builder, Operation, combine};

const TILE_LOG: u32 = 62;
const HALF_TILE: i64 = 1 << (TILE_LOG - 1);

/// The other tiles are built whenever there are this many, as their keys are outside the cap.
const FAR_TILES: usize = 32;

pub(super) struct Scatter<'s> {
    store: &'s mut Store,
    home: Tile,
    far: BTreeMap<[BigInt; 2], Tile>,
    built: Tree,
}

impl<'s> Scatter<'s> {
    pub fn new(store: &'s mut Store) -> Self {
        Scatter { home: Tile::new(store), store, far: BTreeMap::new(), built: Tree::EMPTY }
    }

    #[inline]
    pub fn add(&mut self, x: i128, y: i128) -> Result<(), CapacityError> {
        match [x, y].map(|at| u64::try_from(at + i128::from(HALF_TILE))) {
            [Ok(x), Ok(y)] if (x | y) >> TILE_LOG == 0 => self.home.add(x, y),
            _ => self.add_big([x.into(), y.into()]),
        }
    }

    pub fn add_big(&mut self, cell: [BigInt; 2]) -> Result<(), CapacityError> {
        if self.far.len() == FAR_TILES {
            self.build_far()?;
        }
        let corner =
            cell.each_ref().map(|at| ((at + HALF_TILE) >> TILE_LOG << TILE_LOG) - HALF_TILE);
        let [x, y] =
            [0, 1].map(|axis| (&cell[axis] - &corner[axis]).to_u64().expect("in its tile"));
        self.far.entry(corner).or_insert_with(|| Tile::new(self.store)).add(x, y)
    }

    pub fn finish(mut self) -> Result<Tree, CapacityError> {
        self.build_far()?;
        let home = self.home.build(self.store, &[-HALF_TILE; 2].map(BigInt::from))?;
        combine(self.store, Operation::UNION, [self.built, home])
    }

    fn build_far(&mut self) -> Result<(), CapacityError> {
        for (corner, tile) in mem::take(&mut self.far) {
            let tree = tile.build(self.store, &corner)?;
            self.built = combine(self.store, Operation::UNION, [self.built, tree])?;
        }
        Ok(())
    }
}

struct Tile {
    /// Stretches of 64 cells, as y, x / 64 and a bit for each cell.
    words: Array<[u64; 3]>,
    /// How many there were when they were last merged.
    merged: usize,
}

impl Tile {
    fn new(store: &Store) -> Tile {
        Tile { words: store.array(), merged: 0 }
    }

    #[inline]
    fn add(&mut self, x: u64, y: u64) -> Result<(), CapacityError> {
        let bit = 1 << (x % 64);
        match self.words.last_mut() {
            Some([row, column, cells]) if (*row, *column) == (y, x / 64) => *cells |= bit,
            _ => self.words.push([y, x / 64, bit])?,
        }
        if self.words.len() > 2 * self.merged + 4096 {
            self.merge();
        }
        Ok(())
    }

    /// Sorts the words into reading order, and leaves one for each place.
    fn merge(&mut self) {
        self.words.sort_unstable();
        let mut kept = 0;
        for index in 0..self.words.len() {
            let word = self.words[index];
            match self.words[..kept].last_mut() {
                Some(last) if last[..2] == word[..2] => last[2] |= word[2],
                _ => (self.words[kept], kept) = (word, kept + 1),
            }
        }
        self.words.shrink_to(kept);
        self.merged = kept;
    }

    fn build(
        mut self,
        store: &mut Store,
        [left, top]: &[BigInt; 2],
    ) -> Result<Tree, CapacityError> {
        self.merge();
        let mut builder = Builder::new(store, left, top);
        for &[y, column, mut cells] in self.words.iter() {
            while cells != 0 {
                let start = cells.trailing_zeros();
                let length = (cells >> start).trailing_ones();
                builder.add_run(column * 64 + u64::from(start), y, length.into())?;
                cells &= cells.wrapping_add(1 << start);
            }
        }
        builder.finish()
    }
}
