//! Cropping, turning and moving a pattern as one change.

use num_bigint::{BigInt, BigUint};

use crate::{Error, Orientation, Rect, Rule, Universe};

/// A crop, then turns and flips, then a move. They apply in that order, however they were given.
///
/// A bounded grid cuts off only the cells that end outside it, so the move can bring back what a
/// turn took off the grid. The separate methods of [`Universe`] would lose those cells.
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
    orientations: Vec<Orientation>,
    offset: Option<(BigInt, BigInt)>,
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
    pub fn orient(mut self, orientation: Orientation) -> Transform {
        self.orientations.push(orientation);
        self
    }

    /// Moves `dx` to the right and `dy` down, in place of any move given before.
    #[must_use]
    pub fn translate(self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Transform {
        Transform { offset: Some((dx.into(), dy.into())), ..self }
    }

    /// Changes the cells of `universe`. Returns how many ended outside a bounded grid, and so were
    /// removed.
    ///
    /// # Errors
    /// Those of [`Universe::translate`]. Nothing has changed then.
    pub fn apply(&self, universe: &mut Universe) -> Result<BigUint, Error> {
        let before = universe.snapshot();
        self.apply_in_turn(universe).or_else(|error| universe.restore(&before).and(Err(error)))
    }

    fn apply_in_turn(&self, universe: &mut Universe) -> Result<BigUint, Error> {
        if let Some(rect) = &self.crop {
            universe.crop(rect)?;
        }
        if self.orientations.is_empty() && self.offset.is_none() {
            return Ok(BigUint::ZERO);
        }
        // The default rule has no grid to fall off.
        let rule = universe.rule().clone();
        universe.set_rule(Rule::default())?;
        for &orientation in &self.orientations {
            universe.orient(orientation)?;
        }
        if let Some((dx, dy)) = self.offset.clone() {
            universe.translate(dx, dy)?;
        }
        universe.set_rule(rule)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
