//! The lanes that a node's cells lie in, and whether two nodes keep clear of each other.
//!
//! A cell's *lane* is the number that motion along an axis leaves unchanged. A half that just moves
//! is a shifted copy of itself every 4 generations, so it is then back in its lanes. In the 3
//! generations between, it spreads by at most one lane in each; on a diagonal that needs a rule with
//! no birth on fewer than three neighbours. The margins then leave the halves more than 2 apart in x
//! or y, or more than 4 in x+y or x-y, so no cell has both in its neighbourhood.
//!
//! The lanes are those of *all* the live cells, out to the node's rim. Leaving out the rim is wrong.

use crate::kernel::Leaf;
use crate::store::{Array, CapacityError, Id, Level, Store};

/// The highest level whose lanes fit in an `i32`.
pub(super) const HIGHEST_LEVEL: Level = 29;

/// A larger set of lanes is always safe, so a list is never longer than this.
const MOST_INTERVALS: usize = 64;

/// The line of motion of heading `i` and of its opposite, `i + 4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Axis(pub u8);

impl Axis {
    pub fn lane(self, x: i32, y: i32) -> i32 {
        [x - y, x, x + y, y][usize::from(self.0)]
    }
}

/// How many lanes apart two halves must be.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    pub diagonal: i32,
    pub orthogonal: i32,
}

impl Default for Margins {
    fn default() -> Margins {
        Margins { diagonal: 11, orthogonal: 9 }
    }
}

impl Margins {
    pub fn on(self, axis: Axis) -> i32 {
        if axis.0.is_multiple_of(2) { self.diagonal } else { self.orthogonal }
    }
}

/// The first and the last of some lanes.
pub(super) type Interval = [i32; 2];

/// Whether every lane of one sorted list differs from every lane of another by `margin` or more.
#[inline]
pub(super) fn are_apart(mut a: &[Interval], mut b: &[Interval], margin: i32) -> bool {
    while let ([ours, rest_of_a @ ..], [theirs, rest_of_b @ ..]) = (a, b) {
        if ours[1] + margin <= theirs[0] {
            a = rest_of_a;
        } else if theirs[1] + margin <= ours[0] {
            b = rest_of_b;
        } else {
            return false;
        }
    }
    true
}

/// Sorts intervals, and joins those with no room between them for a lane of the other half.
pub(super) fn join(intervals: &mut Vec<Interval>, margin: i32) {
    intervals.sort_unstable();
    let mut gap = 2 * i64::from(margin);
    loop {
        intervals.dedup_by(|next, last| {
            let is_near = i64::from(next[0]) - i64::from(last[1]) < gap;
            last[1] = if is_near { last[1].max(next[1]) } else { last[1] };
            is_near
        });
        if intervals.len() <= MOST_INTERVALS {
            return;
        }
        gap *= 2;
    }
}

/// Adds the lanes of a leaf's cells, as they are and not yet joined.
pub(super) fn of_leaf(leaf: &Leaf, axis: Axis, offset: i32, intervals: &mut Vec<Interval>) {
    for (y, &row) in (0..).zip(&leaf.0).filter(|(_, row)| **row != 0) {
        let mut rest = u32::from(row);
        while rest != 0 {
            let first = rest.trailing_zeros();
            let end = first + (rest >> first).trailing_ones();
            intervals.push([first, end - 1].map(|x| offset + axis.lane(x as i32, y)));
            rest &= u32::MAX << end;
        }
    }
}

/// The lanes of those nodes of one level that have needed them.
pub(super) struct LaneLists {
    /// For each axis and id, where the list is in `lists`, or 0.
    places: [Array<u32>; 4],
    /// Each list follows an entry that holds its length.
    lists: Array<Interval>,
    /// Where some lists are, by their hash. The nodes of a stream have few distinct ones.
    recent: Array<u32>,
}

impl LaneLists {
    pub fn new(store: &Store) -> LaneLists {
        LaneLists {
            places: std::array::from_fn(|_| store.array()),
            lists: store.array(),
            recent: store.array(),
        }
    }

    #[inline]
    pub fn get(&self, id: Id, axis: Axis) -> Option<&[Interval]> {
        self.at(*self.places[usize::from(axis.0)].get(id.index())?)
    }

    #[inline]
    fn at(&self, place: u32) -> Option<&[Interval]> {
        let length = self.lists[(place as usize).checked_sub(1)?][0];
        Some(&self.lists[place as usize..][..length as usize])
    }

    pub fn insert(&mut self, id: Id, axis: Axis, list: &[Interval]) -> Result<(), CapacityError> {
        self.recent.pad_to(256, 0)?;
        let mix = |hash: u32, &lane: &i32| (hash ^ lane as u32).wrapping_mul(0x9e37_79b1);
        let slot = (list.as_flattened().iter().fold(0, mix) >> 24) as usize;
        if self.at(self.recent[slot]) != Some(list) {
            self.lists.reserve(list.len() + 1)?;
            self.lists.push_reserved([list.len() as i32, 0]);
            let place = u32::try_from(self.lists.len()).map_err(|_| CapacityError::Memory)?;
            list.iter().for_each(|&interval| self.lists.push_reserved(interval));
            self.recent[slot] = place;
        }
        let places = &mut self.places[usize::from(axis.0)];
        places.pad_to(id.index() + 1, 0)?;
        places[id.index()] = self.recent[slot];
        Ok(())
    }

    pub fn forget(&mut self) {
        self.places.iter_mut().for_each(Array::release);
        self.lists.release();
        self.recent.release();
    }
}
