//! A periodic cluster in its place, and when two such can meet.

use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use super::bitmap::Bitmap;
use super::cells::{Cell, plus};
use super::orbit::Orbit;

/// Cells further apart than this in x or y have no neighbour in common.
pub(crate) const REACH: i64 = 2;

/// What is known of a periodic cluster, wherever it lies. [`Shapes`](super::Shapes) fills in the rest when asked.
pub(crate) struct Shape {
    pub orbit: Orbit,
    pub extent: [[i64; 2]; 2],
    /// Shapes of one fleet move alike, and are of about the same size.
    pub fleet: (Cell, i64, u32),
    pub(super) trail: OnceCell<Box<Bitmap>>,
    /// Its objects, if it has several.
    pub(super) objects: OnceCell<Vec<Piece>>,
    pub(super) code: OnceCell<String>,
}

impl Shape {
    pub fn of(orbit: Orbit) -> Rc<Shape> {
        let extent = orbit.extent();
        let [width, height] = extent.map(|[least, greatest]| greatest - least);
        let (period, size) = if orbit.moves() { (orbit.period(), 4) } else { (0, 16) };
        let fleet = (orbit.displacement, period, width.max(height).max(size).ilog(4));
        let (trail, objects, code) = Default::default();
        Rc::new(Shape { orbit, extent, fleet, trail, objects, code })
    }
}

/// A periodic cluster in its place.
#[derive(Clone)]
pub(crate) struct Piece {
    pub shape: Rc<Shape>,
    /// The corner of its bounding box at time 0.
    pub place: Cell,
}

impl Piece {
    pub fn orbit(&self) -> &Orbit {
        &self.shape.orbit
    }

    pub fn at(&self, time: i64) -> impl Iterator<Item = Cell> {
        self.orbit().at(time).map(|cell| plus(cell, self.place))
    }

    pub fn moved(&self, offset: Cell) -> Piece {
        Piece { shape: Rc::clone(&self.shape), place: plus(self.place, offset) }
    }

    /// Its code, once [`Shapes::code`](super::Shapes::code) has given it.
    pub fn known_code(&self) -> &str {
        self.shape.code.get().expect("it has been asked for")
    }

    pub fn is_still(&self) -> bool {
        self.orbit().period() == 1 && !self.orbit().moves()
    }

    /// For x and y, the ends of a box at time 0 that moves steadily with it, and holds it.
    #[inline]
    pub fn bounds(&self) -> [[i64; 2]; 2] {
        let ([[left, right], [top, bottom]], [x, y]) = (self.shape.extent, self.place);
        [[left + x, right + x], [top + y, bottom + y]]
    }

    /// Whether it is clear of another along some axis, and does not gain on it. This is a quick way to rule out
    /// most meetings from time 0 on.
    #[inline]
    pub fn recedes_from(&self, other: &Piece, velocity: [i128; 2]) -> bool {
        let (ours, theirs) = (self.bounds(), other.bounds());
        let recedes = |axis: usize| {
            (ours[axis][0] - theirs[axis][1] > REACH) & (velocity[axis] >= 0)
                | (theirs[axis][0] - ours[axis][1] > REACH) & (velocity[axis] <= 0)
        };
        recedes(0) | recedes(1)
    }

    /// How far it moves as seen from another, and in how many generations.
    pub fn velocity_from(&self, other: &Piece) -> ([i128; 2], i128) {
        let (ours, theirs) = (self.orbit(), other.orbit());
        let velocity = [0, 1].map(|axis| {
            ours.displacement[axis] * theirs.period() - theirs.displacement[axis] * ours.period()
        });
        (velocity.map(i128::from), (ours.period() * theirs.period()).into())
    }

    /// The same box with a margin. Two pieces can affect each other only while theirs have a point in common.
    pub fn territory(&self) -> [[i128; 2]; 2] {
        self.bounds()
            .map(|[least, greatest]| [least - REACH / 2, greatest + REACH / 2].map(i128::from))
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
