//! Taking cells out of the engine, as a list.

use std::ops::Deref;

use num_traits::ToPrimitive;

use super::orbit::Cell;
use crate::pattern::{Reservation, if_it_fits};
use crate::{Error, Pattern};

/// Lists of cells are kept to this length, and to what the memory cap leaves room for.
const MOST_CELLS: usize = 1 << 21;

/// What the holder of a [`Listed`] may build from each cell.
const WORKING_BYTES: usize = 150;

/// A loop over cells looks this often for a cancellation.
pub(super) const CELLS_BETWEEN_CHECKS: usize = 1 << 12;

/// No list of cells is followed for longer.
pub(super) const LONGEST_PERIOD: u64 = 1 << 12;

/// Sorted cells, which hold room for themselves and for the work on them.
pub(super) struct Listed {
    cells: Vec<Cell>,
    _room: Reservation,
}

impl Deref for Listed {
    type Target = [Cell];

    fn deref(&self) -> &[Cell] {
        &self.cells
    }
}

/// The live cells, if there are some, few enough to list and well within 64 bits.
pub(super) fn listed(pattern: &Pattern) -> Result<Option<Listed>, Error> {
    let Some(count) = listable(pattern) else { return Ok(None) };
    let mut room = Reservation::beside(pattern);
    let cells = room.take(count * WORKING_BYTES).and_then(|()| listed_in(pattern, &mut room));
    Ok(if_it_fits(cells)?.map(|cells| Listed { cells, _room: room }))
}

/// Like [`listed`], for a caller that takes room for its own work.
pub(super) fn listed_in(
    pattern: &Pattern,
    room: &mut Reservation,
) -> Result<Option<Vec<Cell>>, Error> {
    let Some(count) = listable(pattern) else { return Ok(None) };
    let mut cells = room.list(count)?;
    for cell in pattern.live_cells() {
        if cells.len() % CELLS_BETWEEN_CHECKS == 0 {
            room.check_cancelled()?;
        }
        cells.push(cell.into());
    }
    cells.sort_unstable();
    Ok(Some(cells))
}

/// The population, if the cells can be listed. A list has only two states.
pub(super) fn listable(pattern: &Pattern) -> Option<usize> {
    let bounds = pattern.bounding_box().filter(|_| pattern.rule().states() == 2)?;
    let corners = [bounds.right(), bounds.bottom(), bounds.x, bounds.y];
    let count = pattern.population().to_usize()?;
    (count <= MOST_CELLS && corners.iter().all(|at| at.bits() < 62)).then_some(count)
}

/// Whether these sorted cells are the live ones, each once.
pub(super) fn consists_of(pattern: &Pattern, cells: &[Cell]) -> bool {
    let is_expected = |&cell: &(i64, i64)| cells.binary_search(&cell.into()).is_ok();
    pattern.population() == cells.len().into()
        && pattern.live_cells().take_while(is_expected).count() == cells.len()
}
