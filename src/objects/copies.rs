//! Finding the copies of an object, in any orientation and phase, and replacing them.

use ahash::AHashMap;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::orbit::LONGEST_PERIOD;
use super::placement::Placement;
use super::stepping::{Stepping, square_bits};
use crate::pattern::{Edit, flatten};
use crate::rule::Symmetry;
use crate::{Error, Orientation, Pattern, Rect};

/// The copies of an object that [`Pattern::find`] has found.
#[derive(Clone, Debug)]
pub struct Copies(Vec<Form>);

/// One way that the object can look, and where it does.
#[derive(Clone, Debug)]
struct Form {
    turn: Symmetry,
    phase: u64,
    /// The object, advanced and oriented in its own coordinates, and its bounding box.
    cells: Pattern,
    bounds: Rect,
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
            |Form { turn: Symmetry { orientation, sixths }, phase, bounds, moves, .. }| {
                Ok(moves.cells_anywhere().map(move |moved| {
                    moved.map(|[dx, dy]| Placement {
                        x: &bounds.x + dx,
                        y: &bounds.y + dy,
                        orientation,
                        phase,
                        sixths,
                    })
                }))
            },
        ))
    }
}

/// An object to look for: each different way that it can look, with no moves yet, and the cells that must be dead.
pub(crate) struct Target(Vec<(Form, Pattern)>);

impl Target {
    /// For patterns of this one's engine, and at a generation that is as odd.
    pub fn new(pattern: &Pattern, object: &Pattern) -> Result<Target, Error> {
        let (mut object, rule) = (pattern.unbounded_copy_of(object)?, Stepping::of(pattern));
        let square = Orientation::ALL.into_iter().filter(|&it| rule.rule.is_symmetric(it));
        let hexagonal =
            Vec::from_iter(rule.symmetries().iter().copied().filter(|it| it.sixths != 0));
        // Two of the eight neighbours would come to lie two cells away after a hexagonal turn.
        let around =
            square_bits().filter(|(bit, _)| hexagonal.is_empty() || rule.heeded() & bit != 0);
        let around = object.blank().try_with_all_alive(around.map(|(_, cell)| cell.into()))?;
        let turns = Vec::from_iter(
            square.map(|orientation| Symmetry { orientation, sixths: 0 }).chain(hexagonal),
        );

        let (mut forms, mut shapes) = (Vec::new(), AHashMap::<_, Vec<Pattern>>::new());
        for phase in 0..object.cycle(LONGEST_PERIOD)?.map_or(1, |it| it.period) {
            // With a flashing background, cells mean the same only in generations of the same parity.
            let is_possible = object.is_odd() == pattern.is_odd() || phase == 0;
            for &turn in turns.iter().filter(|_| is_possible) {
                let cells = object.turned(turn)?;
                let bounds = cells
                    .bounding_box()
                    .ok_or(Error::Setting { cause: "the object has no live cells".into() })?;
                let shape = cells.translate(-&bounds.x, -&bounds.y)?;
                let alike = shapes.entry(shape.digest()).or_default();
                if !alike.contains(&shape) {
                    alike.push(shape);
                    let (rim, moves) =
                        (cells.convolve(&around)?.try_difference(&cells)?, cells.blank());
                    forms.push((Form { turn, phase, cells, bounds, moves }, rim));
                }
            }
            object = object.step()?;
        }
        Ok(Target(forms))
    }

    pub fn copies_in(&self, pattern: &Pattern) -> Result<Copies, Error> {
        let size = |form: &Form| {
            [&form.bounds.width, &form.bounds.height]
                .map(|side| side.to_u32().unwrap_or(u32::MAX).into())
        };
        let margin = self.0.iter().flat_map(|(form, _)| size(form)).max().unwrap_or(0);
        let (cells, population, mut forms) =
            (pattern.with_margin(margin)?, pattern.population(), Vec::new());
        for (form, rim) in self.0.iter().filter(|(form, _)| form.cells.population() <= population) {
            let mut moves = cells.matches(&form.cells, rim)?;
            if let Some(grid) = pattern.joined_grid() {
                let Rect { x, y, .. } = &form.bounds;
                let corners = moves
                    .translate(x.clone(), y.clone())?
                    .within(&grid.corners_of_one_copy(size(form)))?;
                moves = corners.translate(-x, -y)?;
            }
            forms.extend((!moves.is_empty()).then(|| Form { moves, ..form.clone() }));
        }
        Ok(Copies(forms))
    }
}

impl Pattern {
    /// Finds each copy of `object` whose cells have no other live neighbour, in any of its phases
    /// and in any orientation that this pattern's rule treats alike. A copy that fits in several ways
    /// is found once, with the least phase and then the first of [`Orientation::ALL`].
    ///
    /// The cost follows the distinct nodes, and not the cells or the copies. A copy may lie across the
    /// joined edges of a grid.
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
        Target::new(self, object)?.copies_in(self)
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
        for Form { turn, phase, cells, moves, .. } in &copies.0 {
            kept =
                kept.try_difference(&moves.convolve(cells)?.onto_grid_of(self, Edit::WRAP)?.0)?;
            let new = new.advance(*phase)?.turned(*turn)?;
            for (state, cells) in new.cells_by_state()? {
                added = added.try_union(&new.with_only(&moves.convolve(&cells)?, state)?)?;
            }
        }
        let (added, lost) = added.onto_grid_of(self, Edit::WRAP)?;
        Ok((kept.try_union(&added)?, lost))
    }
}
