//! The turns and reflections that a rule treats alike, on a square grid or a hexagonal one.

use super::counts::HEXAGONAL;
use super::table::{CENTRE, RuleTable, mapped};
use crate::Orientation;

/// An orientation, followed by some turns of 60 degrees on the hexagonal grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symmetry {
    pub orientation: Orientation,
    pub sixths: u8,
}

impl Symmetry {
    /// The orientation that does the same, if it has no hexagonal turn.
    pub fn orientation(self) -> Option<Orientation> {
        (self.sixths == 0).then_some(self.orientation)
    }

    /// Where a cell goes. Its coordinates must be less than 2^62 either way.
    pub fn apply(self, cell: [i64; 2]) -> [i64; 2] {
        (0..self.sixths).fold(self.orientation.apply(cell), |[x, y], _| [x - y, x])
    }
}

impl RuleTable {
    /// The ways to turn a pattern that turn its whole future the same way: those of the square,
    /// or those of the hexagon if they are more.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        // These two make all the others.
        let has_all =
            self.is_symmetric(Orientation::FlipX) && self.is_symmetric(Orientation::Transpose);
        let square = Orientation::ALL.into_iter().filter(|&it| has_all || self.is_symmetric(it));
        let square: Vec<_> =
            square.map(|orientation| Symmetry { orientation, sixths: 0 }).collect();
        if square.len() == Orientation::ALL.len() {
            return square;
        }
        let holds = |symmetry: &Symmetry| {
            let turned = |at| mapped(at & (HEXAGONAL | CENTRE), |cell| symmetry.apply(cell));
            (0..512).all(|at| self.get(at) == self.get(turned(at)))
        };
        let hexagonal = [Orientation::Identity, Orientation::Transpose]
            .into_iter()
            .flat_map(|orientation| (0..6).map(move |sixths| Symmetry { orientation, sixths }));
        let hexagonal: Vec<_> = hexagonal.filter(holds).collect();
        if hexagonal.len() > square.len() { hexagonal } else { square }
    }
}
