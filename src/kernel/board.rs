//! The kernel for soups: tiles that go four generations at a time, on a board of fixed size.
//!
//! The tiles are staggered and compared as in [`tile_pass`](super::tile_pass), but a soup needs no
//! report between generations and stays near home. So a tile is 24 by 24, which with eight lines
//! from its neighbours fills the registers, and its neighbours are found by position alone. Each
//! pass moves the tiles by four cells, and anything with a period that divides eight costs nothing.

use super::logic::{Logic, spread};
use super::program::UsesLogic;
use super::vector::{Vector, Words, row_sum};
use super::{Kernel, Program};

/// A bit for each tile.
pub(crate) type TileSet = [u64; Board::TILES];

/// The words of a tile and of a window, for each parity of row, and those before the first tile.
const PAIRS: usize = Board::SIDE / 2;
const WINDOW: usize = 16;
const PADDING: usize = WINDOW;

/// A column of tiles: its even rows, and its odd ones. The cells are in the bits of [`CELLS`].
type Column = [[u32; PAIRS * Board::TILES + 2 * PADDING]; 2];
const MARGIN: u32 = Board::STRIDE as u32;
const CELLS: u32 = ((1 << Board::SIDE) - 1) << MARGIN;

/// Which cells of a window are still right after a pass.
const MIDDLE: [u32; WINDOW] = {
    let mut words = [CELLS; WINDOW];
    (words[0], words[1], words[WINDOW - 2], words[WINDOW - 1]) = (0, 0, 0, 0);
    words
};

pub(crate) struct Board {
    /// The aligned phase, which holds the cells between advances, and the shifted one.
    phases: [Box<[Column; Board::TILES]>; 2],
    /// For each phase, the tiles that its next pass must compute.
    due: [TileSet; 2],
    /// The tiles that have been written since [`Board::take_written`], and since the board was clear.
    written: TileSet,
    used: TileSet,
    /// A bit for each row that has a tile due, for each phase.
    due_rows: [u64; 2],
    written_rows: u64,
    /// How many tiles have been computed since the board was clear.
    pub updates: u64,
}

/// The positions of the set bits, from the lowest.
#[inline(always)]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(at)
    })
}

impl Board {
    /// The tiles along each side, and the cells along each side of one.
    pub const TILES: usize = 64;
    pub const SIDE: usize = 24;
    /// The generations in a pass.
    pub const STRIDE: usize = 4;
    pub const BYTES: usize = 2 * Board::TILES * size_of::<Column>();

    pub fn new() -> Board {
        let phase = || {
            let columns = vec![[[0; PAIRS * Board::TILES + 2 * PADDING]; 2]; Board::TILES];
            columns.into_boxed_slice().try_into().expect("that many columns")
        };
        let none = [0; Board::TILES];
        let phases = [phase(), phase()];
        Board {
            phases,
            due: [none; 2],
            written: none,
            used: none,
            due_rows: [0; 2],
            written_rows: 0,
            updates: 0,
        }
    }

    pub fn clear(&mut self) {
        self.take_written(|_, _, _| {});
        for (row, columns) in
            std::mem::replace(&mut self.used, [0; Board::TILES]).into_iter().enumerate()
        {
            for column in bits(columns) {
                for words in self.phases.iter_mut().flat_map(|phase| &mut phase[column]) {
                    words[PADDING + PAIRS * row..][..PAIRS].fill(0);
                }
            }
        }
        (self.due, self.due_rows, self.updates) = ([[0; Board::TILES]; 2], [0; 2], 0);
    }

    /// Changes a cell, which must not be in the outer ring of tiles.
    pub fn flip(&mut self, [x, y]: [usize; 2]) {
        let (column, row) = (x / Board::SIDE, y / Board::SIDE);
        self.phases[0][column][y % 2][PADDING + y / 2] ^= 1 << MARGIN << (x % Board::SIDE);
        self.due[0][row] |= 1 << column;
        self.written[row] |= 1 << column;
        (self.due_rows[0], self.written_rows) =
            (self.due_rows[0] | 1 << row, self.written_rows | 1 << row);
        let is_read = |at: usize| usize::from(at % Board::SIDE < 2 * Board::STRIDE);
        for row in row - is_read(y)..=row {
            self.due[1][row] |= 1 << column | 1 << (column - is_read(x));
            self.due_rows[1] |= 1 << row;
        }
    }

    /// A tile as three rows of three blocks. A block is 8 by 8 cells, with a byte for each row.
    #[inline(always)]
    pub fn blocks(&self, column: usize, row: usize) -> [[u64; 3]; 3] {
        let [even, odd] =
            self.phases[0][column].each_ref().map(|words| &words[PADDING + PAIRS * row..][..PAIRS]);
        std::array::from_fn(|y| {
            let rows: [u32; 8] =
                std::array::from_fn(|at| [even, odd][at % 2][4 * y + at / 2] >> MARGIN);
            std::array::from_fn(|x| u64::from_le_bytes(rows.map(|row| (row >> (8 * x)) as u8)))
        })
    }

    /// The live cells of a tile.
    #[inline(always)]
    pub fn population(&self, column: usize, row: usize) -> u32 {
        let half = |words: &[u32]| {
            let pairs = words[PADDING + PAIRS * row..][..PAIRS].as_chunks::<2>().0.iter();
            pairs.map(|&pair| bytemuck::cast::<_, u64>(pair).count_ones()).sum::<u32>()
        };
        half(&self.phases[0][column][0]) + half(&self.phases[0][column][1])
    }

    /// Visits the column and row of each tile that may have changed since the last call.
    #[inline(always)]
    pub fn take_written(&mut self, mut visit: impl FnMut(&Board, usize, usize)) {
        for row in bits(std::mem::take(&mut self.written_rows)) {
            let columns = std::mem::take(&mut self.written[row]);
            self.used[row] |= columns;
            for column in bits(columns) {
                visit(self, column, row);
            }
        }
    }

    /// Whether nothing will change in eight generations.
    pub fn is_idle(&self) -> bool {
        self.due_rows == [0; 2]
    }

    /// Advances by twice [`Board::STRIDE`] generations, some number of times. Returns false, and is
    /// of no use until it is cleared, if anything changes near the edge.
    pub fn advance(&mut self, kernel: Kernel, program: &Program, times: usize) -> bool {
        let mut fits = true;
        kernel.dispatch(program, false, Advance { board: self, times, fits: &mut fits });
        fits
    }

    /// Computes the tiles of the shifted phase that are due, or else those of the aligned one.
    #[inline(always)]
    fn pass<V: Words, const SHIFTED: bool>(&mut self, logic: &mut impl Logic<V>) -> bool {
        const RING: u64 = 1 | 1 << (Board::TILES - 1);
        let (to, from) = (usize::from(SHIFTED), usize::from(!SHIFTED));
        let [present, next] = self.phases.get_disjoint_mut([from, to]).expect("two phases");
        // What the next pass reads of a tile: its last lines after this pass to the shifted phase.
        let (edge_columns, edge_pairs) =
            if SHIFTED { (0xff << 20, 0xf << 10) } else { (0xff << MARGIN, 0xf << 2) };
        let rows = std::mem::take(&mut self.due_rows[to]);
        self.written_rows |= rows;
        if rows & RING != 0 {
            return false;
        }
        for row in bits(rows) {
            let columns = std::mem::take(&mut self.due[to][row]);
            if columns & RING != 0 {
                return false;
            }
            self.written[row] |= columns;
            self.updates += u64::from(columns.count_ones());
            let (mut here, mut upright) = (0, 0);
            for column in bits(columns) {
                let (west, first) = if SHIFTED {
                    (column, PAIRS * row + PADDING)
                } else {
                    (column - 1, PAIRS * row + PADDING - 4)
                };
                let (west, east) =
                    (&present[west % Board::TILES], &present[(west + 1) % Board::TILES]);
                let window = advance::<V, SHIFTED>(logic, west, east, first);

                let (mut changed, mut changed_at_edge) = (0, 0);
                let [even, odd] = &mut next[column];
                let old = [
                    &mut even[PAIRS * row + PADDING - 2..][..WINDOW],
                    &mut odd[PAIRS * row + PADDING - 2..][..WINDOW],
                ];
                for (group, &[even, odd]) in window[..WINDOW / V::WORDS].iter().enumerate() {
                    let at = group * V::WORDS;
                    let (middle, before) =
                        (V::read(&MIDDLE[at..]), [V::read(&old[0][at..]), V::read(&old[1][at..])]);
                    let changes = [(even ^ before[0]) & middle, (odd ^ before[1]) & middle];
                    (before[0] ^ changes[0]).write(&mut old[0][at..]);
                    (before[1] ^ changes[1]).write(&mut old[1][at..]);
                    changed |= (changes[0] | changes[1]).words_meeting(u32::MAX) << at;
                    changed_at_edge |= (changes[0] | changes[1]).words_meeting(edge_columns) << at;
                }
                let beside = if SHIFTED { column + 1 } else { column - 1 };
                here |=
                    u64::from(changed != 0) << column | u64::from(changed_at_edge != 0) << beside;
                upright |= u64::from(changed & edge_pairs != 0) << column
                    | u64::from(changed_at_edge & edge_pairs != 0) << beside;
            }
            let other_row = if SHIFTED { row + 1 } else { row - 1 } % Board::TILES;
            self.due[from][row] |= here;
            self.due[from][other_row] |= upright;
            self.due_rows[from] |=
                u64::from(here != 0) << row | u64::from(upright != 0) << other_row;
        }
        true
    }
}

/// Takes the window that starts at a word of two columns through a pass. Each group of its rows is
/// a vector of even rows and one of odd rows.
#[inline(always)]
fn advance<V: Words, const SHIFTED: bool>(
    logic: &mut impl Logic<V>,
    west: &Column,
    east: &Column,
    first: usize,
) -> [[V; 2]; 4] {
    let count = WINDOW / V::WORDS;
    let (right, left) = if SHIFTED { (MARGIN, 20) } else { (20, MARGIN) };
    let mut window = [[V::read(&MIDDLE); 2]; 4];
    for parity in 0..2 {
        let (west, east) = (&west[parity][first..][..WINDOW], &east[parity][first..][..WINDOW]);
        for (group, rows) in window[..count].iter_mut().enumerate() {
            let at = group * V::WORDS;
            rows[parity] =
                V::read(&west[at..]).words_right(right) | V::read(&east[at..]).words_left(left);
        }
    }
    for generation in 0..Board::STRIDE {
        let old = window;
        logic.groups(
            count,
            generation,
            #[inline(always)]
            |group| {
                // At the rim, the rows above and below may be anything.
                let [even, odd] = old[group];
                let [above, below] = [old[group.max(1) - 1][1], old[(group + 1).min(count - 1)][0]];
                let rows = [
                    spread(odd.after_last_of(above)),
                    spread(even),
                    spread(odd),
                    spread(even.then_first_of(below)),
                ];
                let [even, odd] = [row_sum(rows[1]), row_sum(rows[2])];
                let [above, below] = [row_sum(spread(above)), row_sum(spread(below))];
                let above = [odd[0].after_last_of(above[0]), odd[1].after_last_of(above[1])];
                let below = [even[0].then_first_of(below[0]), even[1].then_first_of(below[1])];
                (rows, [above, even, odd, below])
            },
            #[inline(always)]
            |group, rows| window[group] = rows,
        );
    }
    window
}

struct Advance<'a> {
    board: &'a mut Board,
    times: usize,
    fits: &'a mut bool,
}

impl UsesLogic for Advance<'_> {
    #[inline(always)]
    fn run<V: Vector<N>, const N: usize>(self, mut logic: impl Logic<V>) {
        for _ in 0..self.times {
            if !(self.board.pass::<V, true>(&mut logic) && self.board.pass::<V, false>(&mut logic))
            {
                *self.fits = false;
                return;
            }
        }
    }
}
