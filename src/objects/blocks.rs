//! Stepping a few cells as a sorted list of 8 by 8 blocks, with a word for each block.

use std::sync::LazyLock;

use super::bitmap::{Block, cells_of, in_each_row, locate};
use super::cells::{Cell, ends};
use crate::kernel::bits;
use crate::rule::{CENTRE, RuleTable};

/// A block's place as one number, which orders blocks by column and then by row.
type Key = i128;
const SOUTH: Key = 1;
const EAST: Key = 1 << 64;

fn key_of((x, y): Block) -> Key {
    Key::from(x) * EAST + Key::from(y)
}

fn block_of(key: Key) -> Block {
    (((key - Key::from(key as i64)) >> 64) as i64, key as i64)
}

/// A table, sorted by how many cells are alive in a square, the centre included.
#[derive(Clone, Debug)]
pub(super) struct Totals {
    table: RuleTable,
    /// The kinds of square that give a live cell in any arrangement, and those that do in some.
    always: Vec<Kind>,
    sometimes: Vec<Kind>,
}

/// The four bits of a total, and the centre. Each is a word of zeros where the bit is set, and of ones elsewhere.
type Kind = [u64; 5];

impl Totals {
    pub fn of(table: RuleTable) -> Totals {
        static KINDS: LazyLock<Vec<(Kind, RuleTable)>> = LazyLock::new(|| {
            let kind = |square: usize| square.count_ones() as usize | square & CENTRE;
            let with_squares = |bits: usize| {
                let words = std::array::from_fn(|bit| (bits as u64 >> bit & 1).wrapping_sub(1));
                (words, RuleTable::from_fn(|square| kind(square) == bits))
            };
            (0..=8).chain(CENTRE + 1..=CENTRE + 9).map(with_squares).collect()
        });
        let (mut always, mut sometimes) = (Vec::new(), Vec::new());
        for &(kind, squares) in KINDS.iter() {
            match table & squares {
                RuleTable::NEVER => {}
                live if live == squares => always.push(kind),
                _ => sometimes.push(kind),
            }
        }
        Totals { table, always, sometimes }
    }

    /// The future of 64 cells, given their neighbours in the order of the bits of a square, from the highest.
    #[inline(always)]
    fn next(&self, square: [[u64; 3]; 3]) -> u64 {
        let add = |[a, b, c]: [u64; 3]| [a ^ b ^ c, a & b | (a ^ b) & c];
        let rows = square.map(add);
        let ([one, two], [other_two, four]) =
            (add(rows.map(|it| it[0])), add(rows.map(|it| it[1])));
        let carry = two & other_two;
        let kinds = [one, two ^ other_two, carry ^ four, carry & four, square[1][1]];
        let cells_of = |wanted: &[Kind]| {
            let of_kind = |kind: &Kind| (0..5).fold(!0, |all, bit| all & (kinds[bit] ^ kind[bit]));
            wanted.iter().fold(0, |all, kind| all | of_kind(kind))
        };
        bits(cells_of(&self.sometimes)).fold(cells_of(&self.always), |all, at| {
            let bits = square.as_flattened().iter().fold(0, |all, word| all << 1 | word >> at & 1);
            all | u64::from(self.table.get(bits as usize)) << at
        })
    }
}

/// The blocks that have a live cell, in order.
#[derive(Clone)]
pub(super) struct Blocks(Vec<(Key, u64)>);

impl Blocks {
    /// What a block takes.
    pub const BYTES: usize = size_of::<(Key, u64)>();

    /// The most that a step takes for each block: 3 of three words and 9 of one, in lists that may be half empty.
    pub const STEP_BYTES: usize = 2 * (3 * size_of::<(Key, [u64; 3])>() + 9 * Blocks::BYTES);

    /// It takes the room of a block for each cell, for a moment.
    pub fn of(cells: &[Cell]) -> Blocks {
        let mut blocks = Vec::from_iter(
            cells.iter().map(|&cell| locate(cell)).map(|(block, bit)| (key_of(block), bit)),
        );
        blocks.sort_unstable_by_key(|it| it.0);
        blocks.dedup_by(|later, first| (later.0 == first.0).then(|| first.1 |= later.1).is_some());
        blocks.shrink_to_fit();
        Blocks(blocks)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Block, u64)> {
        self.0.iter().map(|&(key, cells)| (block_of(key), cells))
    }

    pub fn population(&self) -> usize {
        self.0.iter().map(|it| it.1.count_ones() as usize).sum()
    }

    /// The width and the height of the bounding box, less one. There must be a cell.
    pub fn size(&self) -> Cell {
        let corners = self.iter().flat_map(|((x, y), cells)| {
            let columns = cells.to_le_bytes().into_iter().fold(0, |all, row| all | row);
            [
                [columns.trailing_zeros(), cells.trailing_zeros() / 8],
                [columns.ilog2(), cells.ilog2() / 8],
            ]
            .map(|[column, row]| [8 * x + i64::from(column), 8 * y + i64::from(row)])
        });
        ends(corners).map(|[least, greatest]| greatest - least)
    }

    /// They are sorted.
    pub fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(self.population());
        self.iter().for_each(|(block, bits)| cells.extend(cells_of(block, bits)));
        cells.sort_unstable();
        cells
    }

    /// The next generation, under a table that leaves empty space empty.
    pub fn next(&self, rule: &Totals) -> Blocks {
        let (west_side, east_side) = (in_each_row(1), in_each_row(0x80));
        let rows = with_neighbours(&self.0, SOUTH, |[north, own, south]| {
            let rows = [own << 8 | north >> 56, own, own >> 8 | south << 56];
            (rows, rows[0] | own | rows[2] != 0)
        });
        Blocks(with_neighbours(&rows, EAST, |[west, own, east]| {
            let next = rule.next(std::array::from_fn(|row| {
                [
                    own[row] << 1 & !west_side | west[row] >> 7 & west_side,
                    own[row],
                    own[row] >> 1 & !east_side | east[row] << 7 & east_side,
                ]
            }));
            (next, next != 0)
        }))
    }
}

/// For each place in a sorted list or one `step` from it, makes something of what is before it, there and after it.
/// `make` also says whether to keep that. There are no branches on the cells, since those could not be predicted.
#[inline(always)]
fn with_neighbours<T: Copy + Default, U>(
    list: &[(Key, T)],
    step: Key,
    make: impl Fn([T; 3]) -> (U, bool),
) -> Vec<(Key, U)> {
    let (mut made, mut cursors) = (Vec::with_capacity(2 * list.len() + 2), [0; 3]);
    let (end, nothing) = ((Key::MAX - step, T::default()), T::default());
    while cursors[0] < list.len() {
        let entries = cursors.map(|at| list.get(at).unwrap_or(&end));
        let keys = [entries[0].0 + step, entries[1].0, entries[2].0 - step];
        let key = keys[0].min(keys[1]).min(keys[2]);
        let (item, is_kept) = make(std::array::from_fn(|side| {
            cursors[side] += usize::from(keys[side] == key);
            *std::hint::select_unpredictable(keys[side] == key, &entries[side].1, &nothing)
        }));
        made.push((key, item));
        made.truncate(made.len() - usize::from(!is_kept));
    }
    made
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::objects::{plus, steps_to};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn blocks_step_as_single_cells_do(
            cells in prop::collection::btree_set([-12..12i64, -12..12], 1..400),
            corner in prop::sample::select(vec![[0, 0], [-1 << 61, 1 << 61], [1 << 61, -1 << 61]]),
            entries: [u64; 8],
            is_totalistic: bool,
        ) {
            let table = RuleTable::from_fn(|square| {
                let at = if is_totalistic { square.count_ones() as usize | square & CENTRE } else { square };
                square != 0 && entries[at / 64] >> (at % 64) & 1 == 1
            });
            let cells = Vec::from_iter(cells.into_iter().map(|cell| plus(cell, corner)));
            let blocks = Blocks::of(&cells);
            prop_assert_eq!(&blocks.cells(), &cells);
            prop_assert_eq!(blocks.size(), ends(cells.iter().copied()).map(|it| it[1] - it[0]));
            prop_assert!(steps_to(&cells, &blocks.next(&Totals::of(table)).cells(), &table));
        }
    }
}
