//! A periodic cluster in its place, and when two such can meet.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::orbit::{Cell, Orbit, plus};

/// Cells further apart than this in x or y have no neighbour in common.
pub(crate) const REACH: i64 = 2;

/// A cluster, whose orbit is shared with those of the same shape.
#[derive(Clone)]
pub(crate) struct Piece {
    pub orbit: Rc<Orbit>,
    pub place: Cell,
    pub extent: [[i64; 2]; 2],
}

impl Piece {
    pub fn at(&self, time: i64) -> impl Iterator<Item = Cell> {
        self.orbit.at(time).map(|cell| plus(cell, self.place))
    }

    /// The displacement and the period, which is 0 for all that stay in place.
    pub fn motion(&self) -> (Cell, i64) {
        (self.orbit.displacement, if self.orbit.moves() { self.orbit.period() } else { 0 })
    }

    /// Pieces are sorted by this. Those of one fleet move alike, and are of about the same size.
    pub fn fleet(&self) -> ((Cell, i64), u32) {
        let [width, height] = self.extent.map(|[least, greatest]| greatest - least);
        (self.motion(), width.max(height).max(4).ilog(4))
    }

    /// How far it moves as seen from another, and in how many generations.
    pub fn velocity_from(&self, other: &Piece) -> ([i128; 2], i128) {
        let (ours, theirs) = (&self.orbit, &other.orbit);
        let velocity = [0, 1].map(|axis| {
            ours.displacement[axis] * theirs.period() - theirs.displacement[axis] * ours.period()
        });
        (velocity.map(i128::from), (ours.period() * theirs.period()).into())
    }

    /// For x and y, the ends of a box at time 0 that moves steadily with it. Two pieces can affect
    /// each other only while their boxes have a point in common.
    pub fn territory(&self) -> [[i128; 2]; 2] {
        [0, 1].map(|axis| {
            let [least, greatest] = self.extent[axis];
            [least - REACH / 2, greatest + REACH / 2].map(|it| (self.place[axis] + it).into())
        })
    }

    /// The first and last lane of its territory. A move at this velocity changes no point's lane.
    pub fn lanes(&self, velocity: [i128; 2]) -> [i128; 2] {
        let [dx, dy] = if velocity == [0; 2] { [1, 0] } else { velocity };
        let [x, y] = self.territory();
        let (x, y) = (x.map(|x| x * dy), y.map(|y| -y * dx));
        [x[0].min(x[1]) + y[0].min(y[1]), x[0].max(x[1]) + y[0].max(y[1])]
    }

    /// The times at which two pieces may be near enough to affect each other. Those beyond 64 bits
    /// are given as the furthest there is.
    pub fn meeting(&self, other: &Piece) -> Option<RangeInclusive<i64>> {
        let (velocity, scale) = self.velocity_from(other);
        let (ours, theirs) = (self.lanes(velocity), other.lanes(velocity));
        if ours[0] > theirs[1] || theirs[0] > ours[1] {
            return None;
        }
        let (ours, theirs) = (self.territory(), other.territory());
        let (mut first, mut last) = (i128::MIN, i128::MAX);
        for (axis, speed) in velocity.into_iter().enumerate() {
            // They are near while our lead, which is speed * time / scale, lies in the range.
            let (low, high) = (theirs[axis][0] - ours[axis][1], theirs[axis][1] - ours[axis][0]);
            if speed != 0 {
                let [a, b] = [low, high].map(|lead| lead * scale / speed);
                (first, last) = (first.max(a.min(b) - 1), last.min(a.max(b) + 1));
            } else if low > 0 || high < 0 {
                return None;
            }
        }
        let shorten = |time: i128| time.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        (first <= last).then(|| shorten(first)..=shorten(last))
    }
}
