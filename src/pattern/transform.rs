//! Cropping, turning and moving a pattern as one change.

use num_bigint::{BigInt, BigUint};

use super::{Edit, Pattern};
use crate::{Error, Orientation, Rect};

/// A crop, then turns and flips, then a move. They apply in that order, however they were given.
///
/// A bounded plane cuts off only the cells that end outside it, so the move can bring back what a
/// turn took off the grid. The separate methods of a pattern would lose those cells.
///
/// ```
/// use quadlife::{Orientation, Rect, Transform, Universe};
///
/// let mut line: Universe = "9o!".parse()?;
/// let transform =
///     Transform::new().crop(Rect::new(1, 0, 2u8, 1u8)).orient(Orientation::RotateCw).translate(5, 0);
/// transform.apply(&mut line)?;
/// assert_eq!(line, Universe::from_iter([(5, 1), (5, 2)]));
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Transform {
    crop: Option<Rect>,
    orientation: Orientation,
    offset: [BigInt; 2],
}

impl Transform {
    /// A transform that changes nothing.
    pub fn new() -> Transform {
        Transform::default()
    }

    /// Keeps only the cells in this rectangle, in place of any given before.
    #[must_use]
    pub fn crop(self, rect: Rect) -> Transform {
        Transform { crop: Some(rect), ..self }
    }

    /// Rotates or reflects about the cell at 0,0, after any orientations given before.
    #[must_use]
    pub fn orient(self, orientation: Orientation) -> Transform {
        Transform { orientation: self.orientation.then(orientation), ..self }
    }

    /// Moves `dx` to the right and `dy` down, in place of any move given before.
    #[must_use]
    pub fn translate(self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Transform {
        Transform { offset: [dx.into(), dy.into()], ..self }
    }

    /// Changes the cells of a universe, or of a pattern in place. Returns how many were lost off the grid.
    ///
    /// # Errors
    /// Those of [`Pattern::translate`]. Nothing has changed then.
    pub fn apply(&self, whole: &mut Pattern) -> Result<BigUint, Error> {
        let cropped = self.crop.as_ref().map_or(Ok(whole.clone()), |rect| whole.crop(rect))?;
        let (moved, lost) = cropped.apply(Edit::Move(self.orientation, self.offset.clone()))?;
        *whole = moved;
        Ok(lost)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Universe;

    fn on_a_strip() -> Universe {
        let mut universe = Universe::from_iter([(3, 0), (4, 0)]);
        universe.set_rule("B36/S23:P10,3".parse().unwrap()).unwrap();
        universe
    }

    #[test]
    fn only_cells_that_end_off_the_grid_are_lost() {
        let turn = Transform::new().orient(Orientation::RotateCw);
        for (dy, lost) in [(0, 2u8), (-2, 1), (-3, 0)] {
            let mut universe = on_a_strip();
            assert_eq!(turn.clone().translate(0, dy).apply(&mut universe).unwrap(), lost.into());
            assert_eq!(universe.population(), (2 - lost).into());
        }
    }

    #[test]
    fn a_failure_leaves_the_cells_and_the_rule() {
        let (mut universe, before) = (on_a_strip(), on_a_strip());
        let too_far = Transform::new()
            .crop(Rect::new(3, 0, 1u8, 1u8))
            .orient(Orientation::FlipX)
            .translate(BigInt::from(1) << 200_000, 0);
        assert!(matches!(too_far.apply(&mut universe), Err(Error::TooDeep { .. })));
        assert!(universe.same_cells(&before));
        assert_eq!(universe.rule(), before.rule());
    }
}
