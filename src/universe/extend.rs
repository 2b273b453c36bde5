//! Setting many cells at once.

use super::Universe;
use crate::engine::{Full, Store, Tree};
use crate::tree::{self, Builder, Operation};

/// How many cells are sorted and built at a time, in a buffer of 4 MiB.
const BATCH: usize = 1 << 18;

type Cell = (i64, i64);

impl Universe {
    /// Like [`Universe::set_alive`] for each x and y, but much faster. The cells may come in any
    /// order, and repeat. Returns how many of the items lay outside a bounded grid and were left
    /// out. `extend` and `collect` do the same without that count.
    ///
    /// ```
    /// use quadlife::Universe;
    ///
    /// let mut diagonal: Universe = (0..100).map(|at| (at, at)).collect();
    /// diagonal.set_rule("B3/S23:P200,200".parse()?)?;
    /// assert_eq!(diagonal.set_all_alive([(-1, -1), (500, 500)]), 1);
    /// assert_eq!(diagonal.population_u64(), Some(101));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn set_all_alive(&mut self, cells: impl IntoIterator<Item = (i64, i64)>) -> u64 {
        let (grid, mut off_grid) = (self.rule.grid(), 0);
        let mut batch = Vec::new();
        for (x, y) in cells {
            if grid.is_some_and(|grid| !grid.contains(x, y)) {
                off_grid += 1;
                continue;
            }
            batch.push((x, y));
            if batch.len() == BATCH {
                self.add_batch(&mut batch);
            }
        }
        self.add_batch(&mut batch);
        off_grid
    }

    fn add_batch(&mut self, batch: &mut Vec<Cell>) {
        batch.sort_unstable_by_key(|&(x, y)| (x < 0, y, x));
        batch.dedup();
        self.edit_regardless(|store, root| {
            // A builder spans 2^63 cells, which is one sign's share of each axis.
            let mut quadrants = batch.chunk_by(|a, b| (a.0 ^ b.0) >= 0 && (a.1 ^ b.1) >= 0);
            quadrants.try_fold(root, |whole, cells| {
                let part = build(store, cells)?;
                tree::combine(store, Operation::UNION, [whole, part])
            })
        });
        batch.clear();
    }
}

/// Builds one or more distinct cells of one quadrant, given in reading order.
fn build(store: &mut Store, cells: &[Cell]) -> Result<Tree, Full> {
    let (left, top) = (cells.iter().fold(i64::MAX, |left, &(x, _)| left.min(x)), cells[0].1);
    let mut builder = Builder::new(store, &left.into(), &top.into());
    for &(x, y) in cells {
        builder.add_run(x.abs_diff(left), y.abs_diff(top), 1)?;
    }
    builder.finish()
}

/// Cells outside a bounded grid are left out. [`Universe::set_all_alive`] counts them.
impl Extend<(i64, i64)> for Universe {
    fn extend<I: IntoIterator<Item = (i64, i64)>>(&mut self, cells: I) {
        self.set_all_alive(cells);
    }
}

/// An unbounded universe under Life, with a live cell at each x and y.
impl FromIterator<(i64, i64)> for Universe {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(cells: I) -> Universe {
        let mut universe = Universe::new();
        universe.extend(cells);
        universe
    }
}
