//! A periodic cluster in its place, and when two such can meet.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::orbit::{Cell, Orbit, plus};

/// Cells further apart than this in x or y have no neighbour in common.
pub(super) const REACH: i64 = 2;

/// A cluster, whose orbit is shared with those of the same shape.
pub(super) struct Piece {
    pub orbit: Rc<Orbit>,
    pub place: Cell,
    pub extent: [[i64; 2]; 2],
}

impl Piece {
    pub fn at(&self, time: i64) -> impl Iterator<Item = Cell> {
        self.orbit.at(time).map(|cell| plus(cell, self.place))
    }

    /// Pieces are sorted by this, so those that stay in place come first.
    pub fn motion(&self) -> (bool, Cell, i64) {
        (self.orbit.moves(), self.orbit.displacement, self.orbit.period())
    }

    /// The times at which two pieces may be near enough to affect each other.
    pub fn meeting(&self, other: &Piece) -> Option<RangeInclusive<i64>> {
        let (mut first, mut last) = (i128::from(i64::MIN), i128::from(i64::MAX));
        let (ours, theirs) = (&self.orbit, &other.orbit);
        for axis in 0..2 {
            // They are near while our lead, which is speed * time / scale, lies in the range.
            let scale = i128::from(ours.period() * theirs.period());
            let speed = ours.displacement[axis] * theirs.period()
                - theirs.displacement[axis] * ours.period();
            let apart = i128::from(other.place[axis]) - i128::from(self.place[axis]);
            let low = apart + i128::from(other.extent[axis][0] - self.extent[axis][1] - REACH);
            let high = apart + i128::from(other.extent[axis][1] - self.extent[axis][0] + REACH);
            if speed != 0 {
                let [a, b] = [low, high].map(|lead| lead * scale / i128::from(speed));
                (first, last) = (first.max(a.min(b) - 1), last.min(a.max(b) + 1));
            } else if low > 0 || high < 0 {
                return None;
            }
        }
        (first <= last).then_some(first as i64..=last as i64)
    }
}
