//! Moving, turning, cutting and combining whole patterns, at a cost that follows their nodes.

use num_bigint::{BigInt, BigUint};

use super::Universe;
use crate::engine::{Full, Store, Tree};
use crate::tree::{self, Operation};
use crate::{Error, Orientation, Rect};

/// Composing. These calls change the cells alone, and after an error they have changed nothing.
///
/// Those that can put live cells outside a bounded grid remove them, even where the edges are
/// joined, and return how many there were. On an unbounded grid that is always 0.
impl Universe {
    /// Moves every cell `dx` to the right and `dy` down. Returns how many left a bounded grid.
    ///
    /// ```
    /// use quadlife::{BigInt, Universe};
    ///
    /// let mut glider: Universe = "bo$2bo$3o!".parse()?;
    /// glider.translate(-5, BigInt::from(1) << 200)?;
    /// assert_eq!(glider.bounding_box().unwrap().y.bits(), 201);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::TooDeep`] for a distance near 2^100,000 or more, and [`Error::OutOfMemory`].
    pub fn translate(
        &mut self,
        dx: impl Into<BigInt>,
        dy: impl Into<BigInt>,
    ) -> Result<BigUint, Error> {
        let offset = [dx.into(), dy.into()];
        self.edit(|store, root| tree::translate(store, root, &offset))
    }

    /// Rotates or reflects the cells about the one at 0,0. The rule and its grid are not turned.
    /// Returns how many cells left a bounded grid.
    ///
    /// ```
    /// use quadlife::{Orientation, Universe};
    ///
    /// let mut universe = Universe::from_iter([(3, 1)]);
    /// universe.orient(Orientation::RotateCw)?;
    /// assert!(universe.is_alive(-1, 3));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Universe::translate`].
    pub fn orient(&mut self, orientation: Orientation) -> Result<BigUint, Error> {
        self.edit(|store, root| tree::orient(store, root, orientation, &[BigInt::ZERO; 2]))
    }

    /// Kills every cell outside a rectangle: all of them, if its width or height is 0.
    ///
    /// ```
    /// use quadlife::{Rect, Universe};
    ///
    /// let mut line: Universe = "9o!".parse()?;
    /// line.crop(&Rect::new(2, 0, 3u32, 1u32))?;
    /// line.clear_rect(&Rect::new(3, 0, 1u32, 1u32))?;
    /// assert_eq!(line, Universe::from_iter([(2, 0), (4, 0)]));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn crop(&mut self, rect: &Rect) -> Result<(), Error> {
        self.edit(|store, root| tree::crop(store, root, rect)).map(drop)
    }

    /// Kills every cell inside a rectangle: none, if its width or height is 0.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn clear_rect(&mut self, rect: &Rect) -> Result<(), Error> {
        self.edit(|store, root| without(store, root, rect)).map(drop)
    }

    /// Adds the live cells of `other`. Returns how many of them lay outside a bounded grid.
    ///
    /// ```
    /// use quadlife::Universe;
    ///
    /// let mut universe: Universe = "2o!".parse()?;
    /// universe.union_with(&"b2o!".parse()?)?;
    /// assert_eq!(universe, "3o!".parse()?);
    /// universe.xor_with(&"2b2o!".parse()?)?;
    /// assert_eq!(universe, "2obo!".parse()?);
    /// universe.intersect_with(&"3o!".parse()?)?;
    /// universe.subtract(&"bo!".parse()?)?;
    /// assert_eq!(universe, "o!".parse()?);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`]. The cap must have room for a copy of `other` as well.
    pub fn union_with(&mut self, other: &Universe) -> Result<BigUint, Error> {
        self.combine(Operation::UNION, other)
    }

    /// Kills the cells that are dead in `other`.
    ///
    /// # Errors
    /// As for [`Universe::union_with`].
    pub fn intersect_with(&mut self, other: &Universe) -> Result<(), Error> {
        self.combine(Operation::INTERSECTION, other).map(drop)
    }

    /// Kills the cells that are alive in `other`.
    ///
    /// # Errors
    /// As for [`Universe::union_with`].
    pub fn subtract(&mut self, other: &Universe) -> Result<(), Error> {
        self.combine(Operation::DIFFERENCE, other).map(drop)
    }

    /// Toggles the cells that are alive in `other`. Returns how many lay outside a bounded grid.
    ///
    /// # Errors
    /// As for [`Universe::union_with`].
    pub fn xor_with(&mut self, other: &Universe) -> Result<BigUint, Error> {
        self.combine(Operation::XOR, other)
    }

    fn combine(&mut self, operation: Operation, other: &Universe) -> Result<BigUint, Error> {
        self.edit(|store, ours| {
            let theirs = tree::import(store, &other.store, other.root)?;
            tree::combine(store, operation, [ours, theirs])
        })
    }

    /// Replaces the root, or on failure leaves it. Returns how many cells fell off the grid.
    pub(super) fn edit(
        &mut self,
        edit: impl Fn(&mut Store, Tree) -> Result<Tree, Full>,
    ) -> Result<BigUint, Error> {
        let edited = self.with_room([self.root], |store, [root]| edit(store, root));
        let dropped =
            edited.map_err(Error::from).and_then(|cells| self.replace(cells, self.rule.clone()));
        if dropped.is_err() {
            self.restore_room();
        }
        self.tidy_after_edit();
        dropped
    }
}

/// The cells of a tree that lie outside a rectangle.
pub(super) fn without(store: &mut Store, cells: Tree, rect: &Rect) -> Result<Tree, Full> {
    let inside = tree::crop(store, cells, rect)?;
    tree::combine(store, Operation::DIFFERENCE, [cells, inside])
}
