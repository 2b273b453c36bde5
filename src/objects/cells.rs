//! Lists of cells, and taking them out of the engine.

use std::ops::Deref;

use num_traits::ToPrimitive;

use crate::pattern::{Reservation, if_it_fits};
use crate::{Error, Pattern};

/// Lists of cells are kept to this length, and to what the memory cap leaves room for.
const MOST_CELLS: usize = 1 << 21;

/// What the holder of a [`Listed`] may build from each cell.
const WORKING_BYTES: usize = 150;

/// A loop over cells looks this often for a cancellation.
pub(crate) const CELLS_BETWEEN_CHECKS: usize = 1 << 12;

pub(crate) type Cell = [i64; 2];

pub(crate) fn plus(cell: Cell, offset: Cell) -> Cell {
    [cell[0] + offset[0], cell[1] + offset[1]]
}

pub(crate) fn minus(cell: Cell, offset: Cell) -> Cell {
    [cell[0] - offset[0], cell[1] - offset[1]]
}

/// For x and for y, the least and the greatest coordinate of some cells.
#[inline]
pub(crate) fn ends(cells: impl IntoIterator<Item = Cell>) -> [[i64; 2]; 2] {
    cells.into_iter().fold([[i64::MAX, i64::MIN]; 2], |[[left, right], [top, bottom]], [x, y]| {
        [[left.min(x), right.max(x)], [top.min(y), bottom.max(y)]]
    })
}

/// Cells sorted and moved to the corner of their bounding box, and that corner.
pub(crate) fn normalised(cells: impl IntoIterator<Item = Cell>) -> (Vec<Cell>, Cell) {
    let mut cells = Vec::from_iter(cells);
    let corner = ends(cells.iter().copied()).map(|[least, _]| least);
    cells.iter_mut().for_each(|cell| *cell = minus(*cell, corner));
    cells.sort_unstable();
    (cells, corner)
}

/// Sorted cells, which hold room for themselves and for the work on them.
pub(crate) struct Listed {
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
pub(crate) fn listed(pattern: &Pattern) -> Result<Option<Listed>, Error> {
    let Some(count) = listable(pattern) else { return Ok(None) };
    let mut room = Reservation::beside(pattern);
    let cells = room.take(count * WORKING_BYTES).and_then(|()| listed_in(pattern, &mut room));
    Ok(if_it_fits(cells)?.map(|cells| Listed { cells, _room: room }))
}

/// Like [`listed`], for a caller that takes room for its own work. A list has only two states.
pub(super) fn listed_in(
    pattern: &Pattern,
    room: &mut Reservation,
) -> Result<Option<Vec<Cell>>, Error> {
    if pattern.rule().states() == 2 { places_in(pattern, room) } else { Ok(None) }
}

/// The sorted places of the live cells, whatever their states.
pub(crate) fn places_in(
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

/// The population, if the cells can be listed.
pub(crate) fn listable(pattern: &Pattern) -> Option<usize> {
    let bounds = pattern.bounding_box()?;
    let corners = [bounds.right(), bounds.bottom(), bounds.x, bounds.y];
    let count = pattern.population().to_usize()?;
    (count <= MOST_CELLS && corners.iter().all(|at| at.bits() < 62)).then_some(count)
}

/// Whether these sorted cells are the live ones, each once.
pub(crate) fn consists_of(pattern: &Pattern, cells: &[Cell]) -> bool {
    let is_expected = |&cell: &(i64, i64)| cells.binary_search(&cell.into()).is_ok();
    pattern.population() == cells.len().into()
        && pattern.live_cells().take_while(is_expected).count() == cells.len()
}
