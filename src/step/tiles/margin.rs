//! Where edges are joined, the grid has a margin of copies of itself. That goes wrong from the
//! outside in, a line in each generation, and is renewed before the errors reach the grid.

use super::edges::{SIDE, within};
use super::field::Tiles;
use crate::Orientation;
use crate::kernel::Tile;
use crate::rule::CopiedPart;
use crate::store::CapacityError;

/// Clearing a tile of the rim, pasting a copy of one and turning it take as long as this many updates.
const CLEARING: u64 = 4;
const PASTING: u64 = 12;
const TURNING: u64 = 24;

impl Tiles {
    /// Call before each generation. Returns its cost, in updates of a tile.
    pub(super) fn renew_margin(&mut self) -> Result<u64, CapacityError> {
        let mut cost = 0;
        if self.edges.margin > 0 && self.edges.right_for == 0 {
            for plane in 0..self.layout.states {
                cost += self.copy_into_margin(plane)?;
            }
            self.edges.right_for = self.edges.margin;
        }
        self.edges.right_for -= i64::from(self.edges.margin > 0);
        Ok(cost)
    }

    fn copy_into_margin(&mut self, plane: usize) -> Result<u64, CapacityError> {
        let mut cost = CLEARING * self.edges.rim.len() as u64;
        let rim = 0..self.edges.rim.len();
        for at in rim.clone() {
            let number = self.edges.rim[at] as usize;
            let shown = self.counts.get_mut().expect("counting does not panic")
                [self.phase as usize]
                .shown[number];
            self.replace(
                number,
                plane,
                self.cells(number, plane) & &self.edges.masks[usize::from(shown)],
            )?;
        }
        for at in rim {
            let number = self.edges.rim[at] as usize;
            let (cells, corner) =
                (*self.cells(number, plane), self.corner(self.places[number], self.phase));
            if cells.is_empty() {
                continue;
            }
            for copy in 0..self.edges.copies.len() {
                let CopiedPart { ref source, orientation, offset } = self.edges.copies[copy];
                let source = within(source, corner);
                if source.iter().all(|range| range.start < SIDE && range.end > 0) {
                    let part = (&cells & &Tile::rectangle(source)).oriented(orientation);
                    cost += PASTING + TURNING * u64::from(orientation != Orientation::Identity);
                    let ends =
                        [corner, corner.map(|at| at + SIDE - 1)].map(|it| orientation.apply(it));
                    self.paste(
                        plane,
                        &part,
                        [0, 1].map(|axis| ends[0][axis].min(ends[1][axis]) + offset[axis]),
                    )?;
                }
            }
        }
        Ok(cost)
    }
}
