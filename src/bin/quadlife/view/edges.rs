//! Where a bounded grid ends.

use std::ops::Range;

use quadlife::{BigInt, Rect, Rule, Viewport};

use super::pixels::clamp;

/// The grid's width and height, where they are finite. It is centred on the cell at 0,0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edges([Option<u32>; 2]);

impl Edges {
    pub fn of(rule: &Rule) -> Self {
        Self(rule.grid_size().into())
    }

    /// The whole grid, if it is finite both ways.
    pub fn area(self) -> Option<Rect> {
        let [Some(width), Some(height)] = self.0 else { return None };
        Some(Rect::new(first(width), first(height), width, height))
    }

    /// The columns and the rows of pixels that touch the grid.
    pub fn within(self, view: &Viewport) -> [Range<u32>; 2] {
        let Rect { x, y, .. } = view.area();
        [(x, view.width(), self.0[0]), (y, view.height(), self.0[1])].map(|(start, count, side)| {
            let Some(side) = side else { return 0..count };
            let pixel = |cell: BigInt| (cell - &start) >> view.zoom();
            clamp(pixel(first(side)), count)..clamp(pixel(first(side) + side - 1) + 1, count)
        })
    }
}

fn first(side: u32) -> BigInt {
    -BigInt::from(side / 2)
}

#[cfg(test)]
mod tests {
    use quadlife::Universe;

    use super::*;

    #[test]
    fn the_edges_are_where_the_library_has_them_on_every_shape() {
        for grid in
            ["", ":P7,4", ":T6+2,5", ":T5,8-1", ":T0,3", ":P9,0", ":K6*+1,3", ":C4,5", ":S7"]
        {
            let mut universe = Universe::new();
            universe.set_rule(format!("B3/S23{grid}").parse().unwrap()).unwrap();
            let [xs, ys] = Edges::of(universe.rule()).within(&Viewport::new(-8, -8, 0, 16, 16));
            for (x, y) in (0..256).map(|at| (at % 16, at / 16)) {
                let on_grid = universe.set_dead(i64::from(x) - 8, i64::from(y) - 8);
                assert_eq!(xs.contains(&x) && ys.contains(&y), on_grid, "{grid} at {x},{y}");
            }
        }
    }
}
