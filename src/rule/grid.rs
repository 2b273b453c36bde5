//! Bounded grids: the part of a rule string after the colon.

use std::fmt;
use std::ops::RangeInclusive;

/// The longest side of a bounded grid, which is Golly's limit too.
pub(crate) const MAX_SIDE: u32 = 2_000_000_000;

/// A plane whose surroundings are always dead. A side of 0 is infinite, but not both are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    pub width: u32,
    pub height: u32,
}

impl Grid {
    /// Reads a suffix such as `P30,20`. Two infinite sides are no grid at all.
    pub(super) fn parse(suffix: &str) -> Result<Option<Grid>, String> {
        let Some(sides) = suffix.strip_prefix(['P', 'p']) else {
            return Err("the only bounded grid supported is the plane, such as :P30,20".into());
        };
        let side = |text: &str| {
            let side = text.trim().parse().ok().filter(|&side| side <= MAX_SIDE);
            side.ok_or_else(|| {
                format!("a side of the grid must be a whole number up to {MAX_SIDE}")
            })
        };
        let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
        let (width, height) = (side(width)?, side(height)?);
        Ok((width != 0 || height != 0).then_some(Grid { width, height }))
    }

    /// The range of x and the range of y, where they are finite.
    pub fn ranges(&self) -> [Option<RangeInclusive<i64>>; 2] {
        [self.width, self.height]
            .map(i64::from)
            .map(|side| (side != 0).then(|| -(side / 2)..=side - 1 - side / 2))
    }

    pub fn contains(&self, x: i64, y: i64) -> bool {
        self.ranges()
            .into_iter()
            .zip([x, y])
            .all(|(range, at)| range.is_none_or(|range| range.contains(&at)))
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "P{},{}", self.width, self.height)
    }
}
