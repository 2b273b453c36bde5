//! One frame, as an ink for each pixel, row by row.

use super::layout::Layout;
use super::palette::{ALIVE, DEAD, GRID, Ink, OUTSIDE};
use super::shading::Shading;
use crate::Universe;

/// Cells of this many pixels or more give their last row and column to a grid line.
const GRID_FROM: usize = 5;

/// Paints the present cells. Without a `shading`, the frame sets its own.
pub(super) fn frame(universe: &Universe, layout: &Layout, shading: Option<&Shading>) -> Vec<Ink> {
    let mut inks = if layout.scale.zoom == 0 {
        cells(universe, layout)
    } else {
        shades(universe, layout, shading)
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

fn shades(universe: &Universe, layout: &Layout, shading: Option<&Shading>) -> Vec<Ink> {
    let view = layout.viewport();
    let mut own = Shading::new();
    let shading = shading.unwrap_or_else(|| {
        own.learn(universe, &view);
        &own
    });
    shading.inks(universe, &view)
}

fn cells(universe: &Universe, layout: &Layout) -> Vec<Ink> {
    let (view, side) = (layout.viewport(), layout.scale.pixels as usize);
    let ([width, height], [left, top]) =
        (layout.size.map(|it| it as usize), layout.inset().map(|it| it as usize));
    let is_line = |at: usize| side >= GRID_FROM && at % side == side - 1;
    let alive = universe.occupancy(&view);
    let mut inks = Vec::with_capacity(width * height);
    for y in top..top + height {
        if is_line(y) {
            inks.resize(inks.len() + width, GRID);
        } else if y > top && y % side != 0 {
            inks.extend_from_within(inks.len() - width..);
        } else {
            let row = &alive[y / side * view.width() as usize..];
            let ink = |x: usize| if row[x / side] { ALIVE } else { DEAD };
            inks.extend((left..left + width).map(|x| if is_line(x) { GRID } else { ink(x) }));
        }
    }
    inks
}
