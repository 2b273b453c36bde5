//! Ash whose ships have flown further than the 64 bits in which it is usually examined.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::One;

use crate::{Analysis, Error, Pattern, Rect};

/// Cells this close make one group, and only so many groups and cells are looked at.
const REACH: u64 = 1 << 16;
const MOST_GROUPS: usize = 256;
const MOST_CELLS: u32 = 1 << 14;

/// Cells that are periodic by themselves.
struct Group {
    /// The first and last column and row that it can reach in one period.
    extent: [[BigInt; 2]; 2],
    period: BigInt,
    displacement: [BigInt; 2],
}

impl Group {
    fn of(cells: &Pattern, ahead: &BigUint) -> Option<Group> {
        let Analysis {
            period: Some(period),
            displacement: Some((dx, dy)),
            lifespan: None,
            proved: true,
            ..
        } = cells.analyze_within(ahead)
        else {
            return None;
        };
        let (bounds, period): (Rect, BigInt) = (cells.bounding_box()?, period.into());
        // In mid-period it strays from its steady course by no more than twice the speed of light.
        let around =
            |first: &BigInt, last: BigInt| [first - 2 * &period - 1, last + 2 * &period + 1];
        let extent = [around(&bounds.x, bounds.right()), around(&bounds.y, bounds.bottom())];
        Some(Group { extent, period, displacement: [dx, dy] })
    }

    /// Whether it lies before another along an axis, and does not gain on it.
    fn stays_before(&self, other: &Group) -> bool {
        (0..2).any(|axis| {
            self.extent[axis][1] < other.extent[axis][0]
                && &self.displacement[axis] * &other.period
                    <= &other.displacement[axis] * &self.period
        })
    }
}

/// A period of the population, if the pattern is groups that each repeat within `ahead` generations,
/// and that never meet.
pub(super) fn period_of_population(
    pattern: &Pattern,
    ahead: &BigUint,
) -> Result<Option<BigUint>, Error> {
    if pattern.population() > MOST_CELLS.into() {
        return Ok(None);
    }
    let mut groups: Vec<Group> = Vec::new();
    for cluster in pattern.clusters(REACH) {
        let group = match cluster.and_then(|it| pattern.with_cluster(&it)) {
            Err(Error::TooLarge { .. } | Error::OutOfMemory { .. }) => None,
            cells => Group::of(&cells?, ahead),
        };
        let is_apart = |group: &Group| {
            groups.iter().all(|it| it.stays_before(group) || group.stays_before(it))
        };
        match group.filter(|it| groups.len() < MOST_GROUPS && is_apart(it)) {
            Some(group) => groups.push(group),
            None => return Ok(None),
        }
    }
    Ok(Some(groups.iter().fold(BigUint::one(), |all, it| all.lcm(it.period.magnitude()))))
}
