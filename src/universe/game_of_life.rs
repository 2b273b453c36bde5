//! A bounded board, as an adapter over [`Universe`].

use std::fmt;

use num_traits::ToPrimitive;

use super::Universe;
use crate::pattern::or_panic;
use crate::rule::{Grid, MAX_SIDE};
use crate::tree::Run;
use crate::{Engine, Error, Rule};

/// A rectangular board of Life whose surroundings are always dead.
///
/// Cells are named by row and column, from 0 at the top left. Memory follows the live cells and
/// not the area. Like the standard collections, a board panics if the machine has no memory
/// left for it; a [`Universe`] returns an error instead.
///
/// ```
/// use quadlife::GameOfLife;
///
/// let mut board = GameOfLife::new(3);
/// for column in 0..3 {
///     board.set_alive(1, column);
/// }
/// board.step();
/// assert_eq!(board.to_string(), "0 1 0 \n0 1 0 \n0 1 0 \n");
/// assert_eq!((board.generation(), board.population()), (1, 3));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameOfLife {
    universe: Universe,
    rows: usize,
    columns: usize,
}

impl GameOfLife {
    /// An empty square board.
    ///
    /// # Panics
    /// If the width is 0 or above 2,000,000,000.
    pub fn new(board_width: usize) -> GameOfLife {
        GameOfLife::with_size(board_width, board_width)
    }

    /// An empty rectangular board.
    ///
    /// # Panics
    /// If a side is 0 or above 2,000,000,000.
    pub fn with_size(rows: usize, columns: usize) -> GameOfLife {
        or_panic(GameOfLife::try_with_size(rows, columns))
    }

    /// An empty rectangular board, for sizes that come from outside the program.
    ///
    /// ```
    /// assert!(quadlife::GameOfLife::try_with_size(0, 5).is_err());
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`] if a side is 0 or above 2,000,000,000.
    pub fn try_with_size(rows: usize, columns: usize) -> Result<GameOfLife, Error> {
        let side = |side| u32::try_from(side).ok().filter(|side| (1..=MAX_SIDE).contains(side));
        let (Some(width), Some(height)) = (side(columns), side(rows)) else {
            let cause = format!(
                "a board cannot be {rows} by {columns}: each side must be from 1 to {MAX_SIDE}"
            );
            return Err(Error::Setting { cause });
        };
        let pattern = Engine::new(Rule::life_on(Grid::plane(width, height))).empty();
        Ok(GameOfLife { universe: Universe { pattern }, rows, columns })
    }

    /// The height of the board.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The width of the board.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The x and y of a cell, if it is on the board.
    fn place(&self, row: usize, column: usize) -> Option<(i64, i64)> {
        (row < self.rows && column < self.columns)
            .then(|| (column as i64 - self.columns as i64 / 2, row as i64 - self.rows as i64 / 2))
    }

    /// Makes a cell alive. Returns `false`, and does nothing, if it is off the board.
    pub fn set_alive(&mut self, row: usize, column: usize) -> bool {
        self.place(row, column).is_some_and(|(x, y)| self.universe.set_alive(x, y))
    }

    /// Makes a cell dead. Returns `false` if it is off the board.
    pub fn set_dead(&mut self, row: usize, column: usize) -> bool {
        self.place(row, column).is_some_and(|(x, y)| self.universe.set_dead(x, y))
    }

    /// Whether a cell is alive. One off the board is dead.
    pub fn is_alive(&self, row: usize, column: usize) -> bool {
        self.place(row, column).is_some_and(|(x, y)| self.universe.is_alive(x, y))
    }

    /// Advances by one generation.
    pub fn step(&mut self) {
        self.advance(1);
    }

    /// Advances by any number of generations. Once the board repeats itself, the rest are free.
    pub fn advance(&mut self, generations: u64) {
        or_panic(self.universe.advance(generations));
    }

    /// Kills every cell and goes back to generation 0.
    pub fn clear(&mut self) {
        self.universe.clear();
    }

    /// The number of live cells.
    pub fn population(&self) -> u64 {
        self.universe.population().to_u64().expect("a board has fewer than 2^62 cells")
    }

    /// The number of generations since the start. It stops at `u64::MAX`; the count in
    /// [`GameOfLife::universe`] does not.
    pub fn generation(&self) -> u64 {
        self.universe.generation().to_u64().unwrap_or(u64::MAX)
    }

    /// The row and column of each live cell, in reading order.
    ///
    /// ```
    /// let mut board = quadlife::GameOfLife::default();
    /// board.set_alive(4, 1);
    /// board.set_alive(2, 9);
    /// assert_eq!(board.live_cells().collect::<Vec<_>>(), [(2, 9), (4, 1)]);
    /// ```
    pub fn live_cells(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.universe().bounding_box().into_iter().flat_map(|bounds| {
            let top = (&bounds.y + self.rows / 2).to_usize().expect("on the board");
            let left = (&bounds.x + self.columns / 2).to_usize().expect("on the board");
            self.universe.runs(bounds).flat_map(move |run| {
                let Run { x, y, length } = run.expect("memory for a row of the board");
                (x..x + length).map(move |x| (top + y as usize, left + x as usize))
            })
        })
    }

    /// The grid underneath, for saving and for questions that a board does not answer. Its rule
    /// is `B3/S23:P<columns>,<rows>`, with x = column - columns/2 and y = row - rows/2.
    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// Prints the board to standard output, followed by an empty line.
    pub fn print(&self) {
        println!("{self}");
    }
}

/// An empty board of 10 by 10.
impl Default for GameOfLife {
    fn default() -> GameOfLife {
        GameOfLife::new(10)
    }
}

/// A line for each row, with each cell as `0` or `1` and a space.
impl fmt::Display for GameOfLife {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut live = self.live_cells().peekable();
        for row in 0..self.rows {
            for column in 0..self.columns {
                f.write_str(if live.next_if_eq(&(row, column)).is_some() { "1 " } else { "0 " })?;
            }
            f.write_str("\n")?;
        }
        Ok(())
    }
}
