//! The eight ways to lay a pattern on the grid.

use std::fmt;
use std::ops::Neg;

/// A rotation or reflection about the cell at 0,0. x grows rightwards and y downwards.
///
/// ```
/// use quadlife::{Orientation, Universe};
///
/// let glider: Universe = "bo$2bo$3o!".parse()?;
/// for orientation in Orientation::ALL {
///     let mut turned = glider.clone();
///     turned.orient(orientation)?;
///     turned.orient(orientation.inverse())?;
///     assert_eq!(turned, glider);
/// }
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Orientation {
    /// No change.
    #[default]
    Identity,
    /// x,y goes to -x,y.
    FlipX,
    /// x,y goes to x,-y.
    FlipY,
    /// x,y goes to -x,-y.
    Rotate180,
    /// x,y goes to y,x.
    Transpose,
    /// x,y goes to -y,x.
    RotateCw,
    /// x,y goes to y,-x.
    RotateCcw,
    /// x,y goes to -y,-x.
    AntiTranspose,
}

impl Orientation {
    /// All eight, in the order in which they are preferred where several fit.
    pub const ALL: [Orientation; 8] = {
        use Orientation::*;
        [Identity, RotateCw, Rotate180, RotateCcw, FlipX, FlipY, Transpose, AntiTranspose]
    };

    /// The orientation that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Orientation {
        match self {
            Orientation::RotateCw => Orientation::RotateCcw,
            Orientation::RotateCcw => Orientation::RotateCw,
            other => other,
        }
    }

    /// This orientation and then another.
    pub(crate) fn then(self, other: Orientation) -> Orientation {
        let image = other.apply(self.apply([1, 2]));
        Orientation::ALL.into_iter().find(|it| it.apply([1, 2]) == image).expect("a group")
    }

    /// Whether it swaps x and y, and whether it then negates x and negates y.
    pub(crate) fn steps(self) -> [bool; 3] {
        [4, 1, 2].map(|bit| self as u8 & bit != 0)
    }

    /// Where a point goes.
    pub(crate) fn apply<T: Neg<Output = T>>(self, [x, y]: [T; 2]) -> [T; 2] {
        let [swaps, negates_x, negates_y] = self.steps();
        let [x, y] = if swaps { [y, x] } else { [x, y] };
        [if negates_x { -x } else { x }, if negates_y { -y } else { y }]
    }
}

/// In the order of the variants.
const NAMES: [&str; 8] =
    ["identity", "flip-x", "flip-y", "180", "transpose", "cw", "ccw", "anti-transpose"];

/// The name that a parts list has for it, such as `cw` or `flip-x`.
impl fmt::Display for Orientation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize])
    }
}
