//! Where an object is, and which way and in what phase.

use num_bigint::BigInt;

use super::cells::listed;
use crate::pattern::Edit;
use crate::rule::Symmetry;
use crate::{Error, Orientation, Pattern};

/// How to put an object in a pattern: advance it by `phase`, orient it, and put the top-left corner
/// of its bounding box at `x`, `y`. It is a row of a parts list.
///
/// ```
/// use quadlife::{Orientation, Pattern, Placement, Rect};
///
/// let blinker: Pattern = "3o!".parse()?;
/// let placed = Placement::new(5, 7, Orientation::Identity, 1).apply(&blinker)?;
/// assert_eq!(placed.bounding_box(), Some(Rect::new(5, 7, 1u8, 3u8)));
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Placement {
    /// The leftmost column.
    pub x: BigInt,
    /// The top row.
    pub y: BigInt,
    /// How it is turned, after it has been advanced.
    pub orientation: Orientation,
    /// How many generations it is advanced by.
    pub phase: u64,
    /// Under a hexagonal rule, how many clockwise turns of 60 degrees follow the orientation.
    pub sixths: u8,
}

impl Placement {
    /// A placement with these fields.
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        orientation: Orientation,
        phase: u64,
    ) -> Placement {
        Placement { x: x.into(), y: y.into(), orientation, phase, sixths: 0 }
    }

    /// The orientation as a parts list has it, such as `cw`, or `identity+60` after a hexagonal turn.
    pub fn orientation_name(&self) -> String {
        match self.sixths {
            0 => self.orientation.to_string(),
            sixths => format!("{}+{}", self.orientation, 60 * u32::from(sixths)),
        }
    }

    pub(crate) fn turn(&self) -> Symmetry {
        Symmetry { orientation: self.orientation, sixths: self.sixths }
    }

    /// The object in this place, at its own generation. It is advanced as if its grid had no edges,
    /// and then any cells that lie off that grid are removed.
    ///
    /// # Errors
    /// Those of [`Pattern::advance`] and [`Pattern::translate`].
    pub fn apply(&self, object: &Pattern) -> Result<Pattern, Error> {
        let turned = object.off_grid().advance(self.phase)?.turned(self.turn())?;
        let moved = match turned.bounding_box().or_else(|| turned.extent()) {
            Some(bounds) => turned.translate(&self.x - bounds.x, &self.y - bounds.y)?,
            None => turned,
        };
        object.with_cells_of(&moved.onto_grid_of(object, Edit::WRAP)?.0)
    }
}

impl Pattern {
    /// The pattern turned about the cell at 0,0. A hexagonal turn needs a list of its cells.
    pub(super) fn turned(&self, turn: Symmetry) -> Result<Pattern, Error> {
        if turn.sixths == 0 {
            return self.orient(turn.orientation);
        }
        let mut turned = self.crop(&crate::Rect::new(0, 0, 0u8, 0u8))?;
        for (state, cells) in self.cells_by_state()? {
            let cause =
                "a turn of 60 degrees is only for up to 2^21 cells, within 2^61 of the origin";
            let cells = listed(&cells)?.ok_or(Error::TooLarge { cause: cause.into() })?;
            turned = turned.with_states(
                cells.iter().map(|&cell| turn.apply(cell)).map(|[x, y]| (x, y, state)),
            )?;
        }
        Ok(turned)
    }
}
