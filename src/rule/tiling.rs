//! A grid with joined edges, seen as an unbounded one that is tiled with copies of it.
//!
//! ```text
//!     torus       Klein bottle    cross-surface      sphere
//!     b b b          d d d            q d q          half  ccw  half     (turns)
//!     b b b          b b b            p b p           cw   b    cw
//!     b b b          d d d            q d q          half  ccw  half
//! ```

use std::ops::RangeInclusive;

use num_bigint::BigInt;

use super::grid::{Grid, Shape};
use super::value::Rule;
use crate::Orientation::{self, FlipX, FlipY, Identity, Rotate180, RotateCcw, RotateCw};

/// A range of x and a range of y. `None` is the whole of an infinite side.
pub(crate) type Area = [Option<RangeInclusive<i64>>; 2];

/// Part of one copy of the grid: the cells in `source`, turned and then moved.
pub(crate) struct CopiedPart {
    pub source: Area,
    pub orientation: Orientation,
    pub offset: [i64; 2],
}

impl CopiedPart {
    /// Whether it is the grid itself.
    pub fn is_original(&self) -> bool {
        self.orientation == Identity && self.offset == [0; 2]
    }
}

impl Grid {
    /// The grid without this many lines at each finite edge.
    pub fn inset(&self, lines: i64) -> Area {
        self.ranges().map(|range| range.map(|range| range.start() + lines..=range.end() - lines))
    }

    /// Where the top-left corner of a rectangle of this size can be, for it to lie on the grid.
    pub fn corners_that_fit(&self, size: [i64; 2]) -> Area {
        let ranges = self.ranges();
        [0, 1].map(|axis| ranges[axis].as_ref().map(|it| *it.start()..=it.end() + 1 - size[axis]))
    }

    /// The same for just one of its copies, which may lie across a joined edge.
    pub fn corners_of_one_copy(&self, size: [i64; 2]) -> Area {
        let ([x, _], [_, y]) = (self.corners_that_fit(size), self.ranges());
        match self.shape {
            // What crosses the left or the right edge also crosses the top or the bottom.
            Shape::Sphere => [x, y.map(|it| it.start() + 1 - size[1]..=*it.end())],
            _ => self.ranges(),
        }
    }

    /// Whether every copy evolves as the grid itself does. If not, they are right for only one
    /// generation.
    pub fn copies_keep_step(&self, rule: &Rule) -> bool {
        let orientations = [[0, 1], [1, 0]].map(|place| self.orientation(place));
        orientations.into_iter().all(|it| rule.is_symmetric(it))
    }

    /// The parts of the copies that lie in `area`.
    pub fn tiles(&self, area: &Area) -> Vec<CopiedPart> {
        // Copies lie in lanes, rows or columns, and each lane may be slid along itself.
        let along = usize::from(self.slide(1, 1) != 0);
        let (across, sides, ranges) = (1 - along, self.sides(), self.ranges());
        let places = |axis: usize, slide: i64| match (&area[axis], &ranges[axis]) {
            (Some(area), Some(grid)) => {
                let place = |at: i64| (at - slide - grid.start()).div_euclid(sides[axis]);
                place(*area.start())..=place(*area.end())
            }
            _ => 0..=0,
        };
        let mut tiles = Vec::new();
        for lane in places(across, 0) {
            let slide = self.slide(along, lane);
            for position in places(along, slide) {
                let (mut place, mut moved) = ([lane; 2], [lane * sides[across]; 2]);
                (place[along], moved[along]) = (position, position * sides[along] + slide);
                tiles.push(self.tile(self.orientation(place), moved, area));
            }
        }
        tiles
    }

    /// The part in `area` of a copy that has been turned in place and then moved.
    fn tile(&self, orientation: Orientation, moved: [i64; 2], area: &Area) -> CopiedPart {
        // Twice the middle of the grid, which a turn about 0,0 displaces.
        let middle = self.ranges().map(|range| range.map_or(0, |it| it.start() + it.end()));
        let turned = orientation.apply(middle);
        let offset = [0, 1].map(|axis| moved[axis] + (middle[axis] - turned[axis]) / 2);
        let [first, last] = [RangeInclusive::start, RangeInclusive::end].map(|end| {
            let corner =
                [0, 1].map(|axis| area[axis].as_ref().map_or(0, |it| end(it) - offset[axis]));
            orientation.inverse().apply(corner)
        });
        let source = [0, 1].map(|axis| {
            let (low, high) = (first[axis].min(last[axis]), first[axis].max(last[axis]));
            self.ranges()[axis].as_ref().map(|grid| low.max(*grid.start())..=high.min(*grid.end()))
        });
        CopiedPart { source, orientation, offset }
    }

    fn sides(&self) -> [i64; 2] {
        [self.width, self.height].map(i64::from)
    }

    /// How far a lane of copies is slid along this axis.
    fn slide(&self, axis: usize, lane: i64) -> i64 {
        match self.shape {
            Shape::Torus { shifts } => -lane * shifts[axis],
            Shape::Klein { shifts, .. } => -lane.rem_euclid(2) * shifts[axis],
            _ => 0,
        }
    }

    /// How the copy in this column and row is turned.
    fn orientation(&self, place: [i64; 2]) -> Orientation {
        match (self.shape, place.map(|at| at % 2 != 0)) {
            (Shape::Klein { twists: [true, _], .. }, [_, true]) => FlipX,
            (Shape::Klein { twists: [_, true], .. }, [true, _]) => FlipY,
            (Shape::Cross | Shape::Sphere, [true, true]) => Rotate180,
            (Shape::Cross, [false, true]) => FlipX,
            (Shape::Cross, [true, false]) => FlipY,
            (Shape::Sphere, [false, true]) => RotateCcw,
            (Shape::Sphere, [true, false]) => RotateCw,
            _ => Identity,
        }
    }

    /// For x and for y, whether a pattern that is moved that way has the same future, moved.
    pub fn free_axes(&self) -> [bool; 2] {
        self.sides().map(|side| side == 0 || matches!(self.shape, Shape::Torus { .. }))
    }

    /// For each finite axis of a grid with joined edges, the move twice round it, which takes
    /// every cell to a copy of itself. The first may also move along the second axis.
    pub fn periods(&self) -> impl Iterator<Item = (usize, [i64; 2])> {
        let along = usize::from(self.slide(1, 1) != 0);
        let axes = [1 - along, along].into_iter();
        axes.filter(|&axis| !self.is_plane() && self.sides()[axis] != 0).map(|axis| {
            let mut period = [self.slide(1 - axis, 2); 2];
            period[axis] = 2 * self.sides()[axis];
            (axis, period)
        })
    }

    /// A move that goes round the grid less than twice, and has the same effect.
    pub fn shortened(&self, mut offset: [BigInt; 2]) -> [BigInt; 2] {
        for (axis, period) in self.periods() {
            let laps = &offset[axis] / period[axis];
            offset = [0, 1].map(|axis| &offset[axis] - &laps * period[axis]);
        }
        offset
    }

    /// On a torus, the cell of the grid that any cell is a copy of. Elsewhere, the cell itself.
    pub fn wrapped(&self, mut cell: [i64; 2]) -> [i64; 2] {
        let along = usize::from(self.slide(1, 1) != 0);
        for axis in
            [1 - along, along].into_iter().filter(|_| matches!(self.shape, Shape::Torus { .. }))
        {
            let side = self.sides()[axis];
            let laps = (cell[axis] + side / 2).checked_div_euclid(side).unwrap_or(0);
            cell[axis] -= laps * side;
            cell[1 - axis] -= laps * self.slide(1 - axis, 1);
        }
        cell
    }

    /// Whether cells are too far from their own copies, and from a twisted edge, to be affected.
    pub fn leaves_alone(&self, cells: &[[i64; 2]]) -> bool {
        (0..2).all(|axis| {
            let places = cells.iter().map(|cell| cell[axis]);
            let (Some(range), Some(least), Some(greatest)) =
                (&self.ranges()[axis], places.clone().min(), places.max())
            else {
                return true;
            };
            match self.shape {
                Shape::Plane => true,
                Shape::Torus { .. } => greatest - least + 2 < self.sides()[axis],
                _ => *range.start() < least && greatest < *range.end(),
            }
        })
    }
}
