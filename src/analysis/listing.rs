//! Taking cells out of the engine, as a list.

use super::orbit::Cell;
use crate::Pattern;

/// Lists of cells are kept to this length, and to what the memory cap leaves room for.
const MOST_CELLS: usize = 1 << 21;
const BYTES_PER_CELL: usize = 128;

/// No list of cells is followed for longer.
pub(super) const LONGEST_PERIOD: u64 = 1 << 12;

/// The live cells, sorted, if they are few enough to list and well within 64 bits.
pub(super) fn listed(pattern: &Pattern) -> Option<Vec<Cell>> {
    let (bounds, stats) = (pattern.bounding_box()?, pattern.engine().stats());
    let room = stats.memory_cap_bytes.saturating_sub(stats.memory_bytes).max(2 << 20);
    let is_few = pattern.population() <= MOST_CELLS.min(room / BYTES_PER_CELL).into();
    let corners = [bounds.right(), bounds.bottom(), bounds.x, bounds.y];
    (is_few && corners.iter().all(|at| at.bits() < 62)).then(|| {
        let mut cells: Vec<_> = pattern.live_cells().map(Cell::from).collect();
        cells.sort_unstable();
        cells
    })
}
