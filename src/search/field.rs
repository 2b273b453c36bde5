//! A soup on the board: which tiles are alive, and how many cells.

use crate::kernel::{Board, Kernel, Program, TileSet, bits};
use crate::objects::{Bitmap, Cell};
use crate::rule::RuleTable;

const TILES: i64 = Board::TILES as i64;
const SIDE: i64 = Board::SIDE as i64;

/// Where the cell at 0,0 is on the board.
const ORIGIN: i64 = TILES / 2 * SIDE;

pub(super) struct Field {
    board: Board,
    kernel: Kernel,
    program: Program,
    counts: Box<[[u16; Board::TILES]; Board::TILES]>,
    live: TileSet,
    pub population: u32,
}

/// The rows of a set that have a tile, and their tiles.
fn rows(tiles: &TileSet) -> impl Iterator<Item = (usize, u64)> {
    tiles.iter().copied().enumerate().filter(|row| row.1 != 0)
}

impl Field {
    pub fn new(rule: &RuleTable, kernel: Kernel) -> Field {
        let counts = Box::new([[0; Board::TILES]; Board::TILES]);
        Field {
            board: Board::new(),
            kernel,
            program: Program::new(rule),
            counts,
            live: [0; Board::TILES],
            population: 0,
        }
    }

    pub fn clear(&mut self) {
        self.board.clear();
        for (row, columns) in rows(&self.live) {
            bits(columns).for_each(|column| self.counts[row][column] = 0);
        }
        (self.live, self.population) = ([0; Board::TILES], 0);
    }

    /// Changes some cells. Returns false, and spoils the field, if one is too near the edge.
    pub fn flip(&mut self, cells: impl IntoIterator<Item = Cell>) -> bool {
        for cell in cells {
            let cell = cell.map(|at| at + ORIGIN);
            if cell.iter().any(|at| !(SIDE..(TILES - 1) * SIDE).contains(at)) {
                return false;
            }
            self.board.flip(cell.map(|at| at as usize));
        }
        self.count();
        true
    }

    /// Advances by a multiple of eight generations. Returns false, and spoils the field, if anything
    /// reaches the edge.
    pub fn advance(&mut self, generations: u64) -> bool {
        let fits = self.board.advance(
            self.kernel,
            &self.program,
            generations as usize / (2 * Board::STRIDE),
        );
        self.count();
        fits
    }

    fn count(&mut self) {
        let Field { board, counts, live, population, .. } = self;
        Kernel::counting(
            #[inline(always)]
            || {
                board.take_written(
                    #[inline(always)]
                    |board, column, row| {
                        let count = board.population(column, row);
                        *population = *population + count
                            - u32::from(std::mem::replace(&mut counts[row][column], count as u16));
                        live[row] = live[row] & !(1 << column) | u64::from(count != 0) << column;
                    },
                );
            },
        );
    }

    /// Whether the cells will be the same in eight generations.
    pub fn is_idle(&self) -> bool {
        self.board.is_idle()
    }

    /// How many tiles have been computed since the field was clear.
    pub fn work(&self) -> u64 {
        self.board.updates
    }

    pub fn live_tiles(&self) -> &TileSet {
        &self.live
    }

    pub fn population_of(&self, tiles: &TileSet) -> u32 {
        rows(tiles)
            .flat_map(|(row, columns)| {
                bits(columns).map(move |column| u32::from(self.counts[row][column]))
            })
            .sum()
    }

    /// Puts the live cells of some tiles in a bitmap, in place of what was there.
    pub fn copy(&self, tiles: &TileSet, bitmap: &mut Bitmap) {
        bitmap.clear();
        for (row, columns) in rows(tiles) {
            for column in bits(columns) {
                let [left, top] = [column, row].map(|at| (at as i64 * SIDE - ORIGIN) / 8);
                for (y, blocks) in (top..).zip(self.board.blocks(column, row)) {
                    (left..)
                        .zip(blocks)
                        .filter(|it| it.1 != 0)
                        .for_each(|(x, cells)| _ = bitmap.add((x, y), cells));
                }
            }
        }
    }

    /// Whether a live tile reaches into a box, which is given by its ends in x and in y.
    pub fn has_life_in(&self, area: [[i64; 2]; 2]) -> bool {
        let [[left, right], [top, bottom]] =
            area.map(|ends| ends.map(|at| (at + ORIGIN).div_euclid(SIDE)));
        let below = |column: i64| {
            u64::MAX.checked_shl(column.clamp(0, TILES) as u32).map_or(u64::MAX, |it| !it)
        };
        let columns = below(right + 1) & !below(left);
        (top.max(0)..=bottom.min(TILES - 1)).any(|row| self.live[row as usize] & columns != 0)
    }
}

/// Takes from a set one tile, and all that are linked to it by steps of at most `reach` each way.
pub(super) fn take_group(tiles: &mut TileSet, reach: usize) -> Option<TileSet> {
    let (first, columns) = rows(tiles).next()?;
    let (mut group, mut fresh) = ([0; Board::TILES], [0; Board::TILES]);
    fresh[first] = 1 << columns.trailing_zeros();
    let mut fresh_rows = 1u64 << first;
    while let Some(row) = bits(fresh_rows).next() {
        fresh_rows &= fresh_rows - 1;
        let found = std::mem::take(&mut fresh[row]);
        (group[row], tiles[row]) = (group[row] | found, tiles[row] & !found);
        let near = (1..=reach).fold(found, |all, by| all | found << by | found >> by);
        for other in row.saturating_sub(reach)..=(row + reach).min(Board::TILES - 1) {
            fresh[other] |= tiles[other] & near;
            fresh_rows |= u64::from(fresh[other] != 0) << other;
        }
    }
    Some(group)
}
