//! Building a tree from cells in no particular order.

use super::{Builder, Operation, combine};
use crate::store::{CapacityError, Store, Tree};

type Cell = (i64, i64);

/// Adds cells to a tree. They may repeat, and are left sorted.
pub(crate) fn scatter(
    store: &mut Store,
    tree: Tree,
    cells: &mut Vec<Cell>,
) -> Result<Tree, CapacityError> {
    cells.sort_unstable_by_key(|&(x, y)| (x < 0, y, x));
    cells.dedup();
    // A builder spans 2^63 cells, which is one sign's share of each axis.
    let mut quadrants = cells.chunk_by(|a, b| (a.0 ^ b.0) >= 0 && (a.1 ^ b.1) >= 0);
    quadrants.try_fold(tree, |whole, cells| {
        let part = build(store, cells)?;
        combine(store, Operation::UNION, [whole, part])
    })
}

/// Builds one or more distinct cells of one quadrant, given in reading order.
fn build(store: &mut Store, cells: &[Cell]) -> Result<Tree, CapacityError> {
    let (left, top) = (cells.iter().fold(i64::MAX, |left, &(x, _)| left.min(x)), cells[0].1);
    let mut builder = Builder::new(store, &left.into(), &top.into());
    for &(x, y) in cells {
        builder.add_run(x.abs_diff(left), y.abs_diff(top), 1)?;
    }
    builder.finish()
}
