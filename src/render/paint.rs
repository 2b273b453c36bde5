//! One frame, as an ink for each pixel, row by row.

use super::layout::Layout;
use super::palette::{
    self, ALIVE, BOUNDARY, DEAD, GRID, Ink, MARKED_ALIVE, MARKED_DEAD, NEVER_DIED, OUTSIDE,
    SPARSEST, TRAIL,
};
use super::shading::Shading;
use crate::{Error, Pattern, Viewport};

/// Cells of this many pixels or more give their last row and column to a grid line.
const GRID_FROM: usize = 5;

/// Paints the present cells. The shading matters only where they share pixels.
pub(super) fn frame(
    pattern: &Pattern,
    layout: &Layout,
    shading: &Shading,
) -> Result<Vec<Ink>, Error> {
    let mut inks = squares(pattern, &layout.viewport(), shading)?;
    if layout.scale.zoom == 0 {
        inks = enlarged(&inks, layout);
    }
    let [columns, rows] = &layout.inside;
    for (y, row) in inks.chunks_mut(layout.size[0] as usize).enumerate() {
        if rows.contains(&y) {
            row[..columns.start].fill(OUTSIDE);
            row[columns.end..].fill(OUTSIDE);
        } else {
            row.fill(OUTSIDE);
        }
    }
    Ok(inks)
}

/// An ink for each square of `view`.
fn squares(pattern: &Pattern, view: &Viewport, shading: &Shading) -> Result<Vec<Ink>, Error> {
    const HISTORY: [Ink; 7] = [DEAD, ALIVE, TRAIL, MARKED_ALIVE, MARKED_DEAD, NEVER_DIED, BOUNDARY];
    let ink_of = match palette::has_own_colours(pattern.rule()) {
        true => palette::ink_of,
        false if view.zoom() == 0 => |state: u8| HISTORY[usize::from(state)],
        false => return with_history(shading.inks(pattern, view), pattern, view),
    };
    Ok(pattern.pixel_states(view)?.into_iter().map(ink_of).collect())
}

/// Adds any trail under the live cells and any marks over them, where a square holds many cells. One marked
/// cell is enough to colour it.
fn with_history(mut inks: Vec<Ink>, pattern: &Pattern, view: &Viewport) -> Result<Vec<Ink>, Error> {
    let states = if pattern.rule().has_history() { pattern.cells_by_state()? } else { Vec::new() };
    for (state, cells) in states {
        for (ink, _) in inks.iter_mut().zip(cells.occupancy(view)).filter(|(_, is_in)| *is_in) {
            *ink = match (state, *ink) {
                (2, DEAD) => TRAIL,
                (3 | 4, SPARSEST..=ALIVE | MARKED_ALIVE) => MARKED_ALIVE,
                (3 | 4, _) => MARKED_DEAD,
                (5, _) => NEVER_DIED,
                (6, _) => BOUNDARY,
                (_, ink) => ink,
            };
        }
    }
    Ok(inks)
}

/// Gives each cell its pixels.
fn enlarged(cells: &[Ink], layout: &Layout) -> Vec<Ink> {
    let (view, side) = (layout.viewport(), layout.scale.pixels as usize);
    let ([width, height], [left, top]) =
        (layout.size.map(|it| it as usize), layout.inset().map(|it| it as usize));
    let is_line = |at: usize| side >= GRID_FROM && at % side == side - 1;
    let mut inks = Vec::with_capacity(width * height);
    for y in top..top + height {
        if is_line(y) {
            inks.resize(inks.len() + width, GRID);
        } else if y > top && y % side != 0 {
            inks.extend_from_within(inks.len() - width..);
        } else {
            let row = &cells[y / side * view.width() as usize..];
            inks.extend(
                (left..left + width).map(|x| if is_line(x) { GRID } else { row[x / side] }),
            );
        }
    }
    inks
}
