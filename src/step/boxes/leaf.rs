//! The boxes of the lowest level, for two states. To the recursion, the tables and the collector, their
//! faces are just words.

use bytemuck::{cast, cast_ref};

use super::recursion::LeafRule;
use super::tables::{Faces, Tables};
use crate::kernel::{Kernel, Leaf, LeafBox, Program};
use crate::store::Id;

/// The words of a North face. One that lasts less than a whole box has its generations in one more.
const NORTH_WORDS: usize = 9;

pub(super) struct TwoStates<'a> {
    pub kernel: Kernel,
    pub program: &'a Program,
}

impl LeafRule for TwoStates<'_> {
    #[inline(never)]
    fn run(&self, tables: &mut Tables, [cells, west, north]: Faces) -> Faces {
        let generations = tables.words(north).get(NORTH_WORDS).map(|&it| it as u32);
        let mut faces = LeafBox {
            cells: cast(words::<4>(tables, cells)),
            west: cast(words::<8>(tables, west)),
            north: cast(words::<NORTH_WORDS>(tables, north)),
            generations: generations.unwrap_or(Leaf::SIDE as u32),
        };
        self.kernel.run_box(self.program, &mut faces);
        let cells: &[u64; 4] = cast_ref(&faces.cells);
        let west: &[u64; 8] = cast_ref(&faces.west);
        let north: &[u64; NORTH_WORDS] = cast_ref(&faces.north);
        let hashes = [Tables::hash_leaf(cells), Tables::hash_leaf(west), Tables::hash_leaf(north)];
        hashes.into_iter().for_each(|hash| tables.prefetch_leaf(hash));
        let north = match generations {
            Some(generations) => short_north(tables, north, generations),
            None => tables.leaf(north, hashes[2]),
        };
        [tables.leaf(cells, hashes[0]), tables.leaf(west, hashes[1]), north]
    }
}

#[inline(always)]
fn words<const N: usize>(tables: &Tables, face: Id) -> [u64; N] {
    *tables.words(face).first_chunk().unwrap_or(&[0; N])
}

fn short_north(tables: &mut Tables, rows: &[u64; NORTH_WORDS], generations: u32) -> Id {
    let mut words = [generations.into(); NORTH_WORDS + 1];
    words[..NORTH_WORDS].copy_from_slice(rows);
    tables.leaf(&words, Tables::hash_leaf(&words))
}

/// The North face with no live cells that lasts from 1 to 15 generations.
pub(super) fn lasting(tables: &mut Tables, generations: u32) -> Id {
    short_north(tables, &[0; NORTH_WORDS], generations)
}

pub(super) fn face_of(tables: &mut Tables, leaf: &Leaf) -> Id {
    let words: [u64; 4] = cast(*leaf);
    tables.leaf(&words, Tables::hash_leaf(&words))
}

pub(super) fn cells_of(tables: &Tables, face: Id) -> Leaf {
    cast(words::<4>(tables, face))
}
