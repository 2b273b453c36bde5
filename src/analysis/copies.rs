//! Finding the copies of an object, in any orientation and phase, and replacing them.

use num_bigint::{BigInt, BigUint};

use super::Placement;
use crate::pattern::{Edit, flatten};
use crate::{Error, Orientation, Pattern};

/// An object that is not back within this many generations is looked for only as it is.
const LONGEST_PERIOD: u64 = 4096;

/// The copies of an object that [`Pattern::find`] has found.
#[derive(Clone, Debug)]
pub struct Copies(Vec<Form>);

/// One way that the object can look, and where it does.
#[derive(Clone, Debug)]
struct Form {
    orientation: Orientation,
    phase: u64,
    /// The object, advanced and oriented in its own coordinates, and the corner of its bounding box.
    cells: Pattern,
    corner: [BigInt; 2],
    /// A cell for each move that takes that to a copy.
    moves: Pattern,
}

impl Copies {
    /// How many there are. This never lists them.
    pub fn count(&self) -> BigUint {
        self.0.iter().map(|form| form.moves.population()).sum()
    }

    /// Where each is, found lazily: by phase, then by orientation, then from the top down. The list
    /// ends early with [`Error::Cancelled`] or [`Error::OutOfMemory`].
    pub fn placements(&self) -> impl Iterator<Item = Result<Placement, Error>> + use<> {
        flatten(self.0.clone().into_iter().map(
            |Form { orientation, phase, corner, moves, .. }| {
                Ok(moves.cells_anywhere().map(move |moved| {
                    moved.map(|[dx, dy]| {
                        Placement::new(&corner[0] + dx, &corner[1] + dy, orientation, phase)
                    })
                }))
            },
        ))
    }
}

impl Pattern {
    /// Finds each copy of `object` whose cells have no other live neighbour, in any of its phases
    /// and in any orientation that this pattern's rule treats alike. A copy that fits in several ways
    /// is found once, with the least phase and then the first of [`Orientation::ALL`].
    ///
    /// The cost follows the distinct nodes, and not the cells or the copies. The edges of a bounded
    /// grid are not looked across.
    ///
    /// ```
    /// use quadlife::{BigUint, Pattern};
    ///
    /// let later = Pattern::load("patterns/gosper-gun.rle")?.advance(30_000_000_000_000)?;
    /// let gliders = later.find(&"bo$2bo$3o!".parse()?)?;
    /// assert_eq!(gliders.count(), BigUint::from(1_000_000_000_000u64));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Pattern::matches`].
    pub fn find(&self, object: &Pattern) -> Result<Copies, Error> {
        self.expect_two_states("finding objects")?;
        let (cells, mut object) = (self.unbounded(), self.unbounded_copy_of(object)?);
        let square = cells.blank().try_with_all_alive((0..9).map(|at| (at % 3 - 1, at / 3 - 1)))?;
        let symmetries =
            Orientation::ALL.into_iter().filter(|&it| self.rule().table().is_symmetric(it));
        let (mut forms, mut shapes) = (Vec::new(), Vec::new());
        for phase in 0..period_of(&object)? {
            // With a flashing background, cells mean the same only in generations of the same parity.
            let is_possible = object.is_odd() == self.is_odd() || phase == 0;
            for orientation in symmetries.clone().filter(|_| is_possible) {
                let form = object.orient(orientation)?;
                let bounds = form
                    .bounding_box()
                    .ok_or(Error::Setting { cause: "the object has no live cells".into() })?;
                let shape = form.translate(-&bounds.x, -&bounds.y)?;
                if !shapes.contains(&shape) {
                    let moves =
                        cells.matches(&form, &form.convolve(&square)?.try_difference(&form)?)?;
                    forms.push(Form {
                        orientation,
                        phase,
                        cells: form,
                        corner: [bounds.x, bounds.y],
                        moves,
                    });
                    shapes.push(shape);
                }
            }
            object = object.step()?;
        }
        forms.retain(|form| !form.moves.is_empty());
        Ok(Copies(forms))
    }

    /// Puts `new` in place of each copy of `old` that [`Pattern::find`] finds, advanced by the same
    /// phase and turned the same way. Their own coordinates say how the two line up. All the copies
    /// are removed before any is added.
    ///
    /// ```
    /// use quadlife::Pattern;
    ///
    /// let (block, tub): (Pattern, Pattern) = ("2o$2o!".parse()?, "bo$obo$bo!".parse()?);
    /// let blocks = &block | &block.translate(10, 0)?;
    /// assert_eq!(blocks.replace(&block, &tub)?, &tub | &tub.translate(10, 0)?);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Pattern::find`] and [`Pattern::advance`].
    pub fn replace(&self, old: &Pattern, new: &Pattern) -> Result<Pattern, Error> {
        Ok(self.replace_copies(&self.find(old)?, new)?.0)
    }

    /// It also returns how many of the new cells were left out for lying off a bounded grid.
    pub(crate) fn replace_copies(
        &self,
        copies: &Copies,
        new: &Pattern,
    ) -> Result<(Pattern, BigUint), Error> {
        let new = self.unbounded().blank().try_union(new)?;
        let (mut kept, mut added) = (self.clone(), new.blank());
        for Form { orientation, phase, cells, moves, .. } in &copies.0 {
            kept = kept.try_difference(&moves.convolve(cells)?)?;
            let new = new.advance(*phase)?.orient(*orientation)?;
            for (state, cells) in new.cells_by_state()? {
                added = added.try_union(&new.with_only(&moves.convolve(&cells)?, state)?)?;
            }
        }
        let (added, lost) = added.onto_grid_of(self, Edit::WRAP)?;
        Ok((kept.try_union(&added)?, lost))
    }
}

/// The period of an object, or 1 if none is found.
fn period_of(object: &Pattern) -> Result<u64, Error> {
    let mut later = object.clone();
    for period in 1..=LONGEST_PERIOD {
        later = later.step()?;
        if !later.is_odd() && object.offset_to(&later)?.is_some() {
            return Ok(period);
        } else if later.is_empty() || later.population() > (object.population() + 64u8) * 16u8 {
            break;
        }
    }
    Ok(1)
}
