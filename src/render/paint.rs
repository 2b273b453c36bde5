//! One frame, as an ink for each pixel, row by row.

use super::layout::Layout;
use super::palette::{
    ALIVE, DEAD, GRID, Ink, MARKED_ALIVE, MARKED_DEAD, NEVER_DIED, OUTSIDE, SPARSEST, TRAIL,
};
use super::shading::Shading;
use crate::{Pattern, Rect, Viewport};

/// Cells of this many pixels or more give their last row and column to a grid line.
const GRID_FROM: usize = 5;

/// The smallest rectangle that holds all that would be painted.
pub(super) fn bounds(pattern: &Pattern) -> Option<Rect> {
    match pattern.history() {
        Some(history) => history.touched.bounding_box(),
        None => pattern.bounding_box(),
    }
}

/// Paints the present cells. The shading matters only where they share pixels.
pub(super) fn frame(pattern: &Pattern, layout: &Layout, shading: &Shading) -> Vec<Ink> {
    let mut inks = if layout.scale.zoom == 0 {
        cells(pattern, layout)
    } else {
        shades(pattern, layout, shading)
    };
    let [columns, rows] = &layout.inside;
    for (y, row) in inks.chunks_mut(layout.size[0] as usize).enumerate() {
        if rows.contains(&y) {
            row[..columns.start].fill(OUTSIDE);
            row[columns.end..].fill(OUTSIDE);
        } else {
            row.fill(OUTSIDE);
        }
    }
    inks
}

fn shades(pattern: &Pattern, layout: &Layout, shading: &Shading) -> Vec<Ink> {
    let view = layout.viewport();
    with_history(shading.inks(pattern, &view), pattern, &view)
}

/// Adds the trail under the live cells and the marks over them, given an ink for each square of
/// `view`. Where a square holds many cells, one marked cell is enough to colour it.
fn with_history(mut inks: Vec<Ink>, pattern: &Pattern, view: &Viewport) -> Vec<Ink> {
    let Some(history) = pattern.history() else { return inks };
    let mut repaint = |layer: &Pattern, new: fn(Ink) -> Ink| {
        for (ink, _) in inks.iter_mut().zip(layer.occupancy(view)).filter(|(_, is_in)| *is_in) {
            *ink = new(*ink);
        }
    };
    repaint(&history.marked, |ink| if ink >= SPARSEST { MARKED_ALIVE } else { MARKED_DEAD });
    repaint(&history.touched, |ink| if ink == DEAD { TRAIL } else { ink });
    repaint(&history.never_died, |_| NEVER_DIED);
    inks
}

fn cells(pattern: &Pattern, layout: &Layout) -> Vec<Ink> {
    let (view, side) = (layout.viewport(), layout.scale.pixels as usize);
    let ([width, height], [left, top]) =
        (layout.size.map(|it| it as usize), layout.inset().map(|it| it as usize));
    let is_line = |at: usize| side >= GRID_FROM && at % side == side - 1;
    let alive = pattern.occupancy(&view).into_iter().map(|it| if it { ALIVE } else { DEAD });
    let cells = with_history(alive.collect(), pattern, &view);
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
