//! Moving a universe forward in time.

use num_bigint::BigUint;
use num_traits::Zero;

use super::Universe;
use crate::engine::{Full, Level, Tree};
use crate::{Error, tree};

impl Universe {
    /// Advances by one generation.
    ///
    /// # Errors
    /// As for [`Universe::advance_big`].
    pub fn step(&mut self) -> Result<(), Error> {
        self.advance(1)
    }

    /// Advances by any number of generations.
    ///
    /// ```
    /// let mut r_pentomino: quadlife::Universe = "b2o$2o$bo!".parse()?;
    /// r_pentomino.advance(1103)?;
    /// assert_eq!(r_pentomino.population_u64(), Some(116));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Universe::advance_big`].
    pub fn advance(&mut self, generations: u64) -> Result<(), Error> {
        self.advance_big(&generations.into())
    }

    /// Advances by a number of generations that may not fit in 64 bits.
    ///
    /// ```
    /// use quadlife::{BigInt, BigUint, Universe};
    ///
    /// let mut glider: Universe = "bo$2bo$3o!".parse()?;
    /// glider.advance_big(&BigUint::from(10u8).pow(100))?;
    /// assert_eq!(glider.bounding_box().unwrap().x, BigInt::from(10).pow(100) / 4);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] or [`Error::TooDeep`]. The universe is then still valid, and
    /// [`Universe::generation`] says how far it got.
    pub fn advance_big(&mut self, generations: &BigUint) -> Result<(), Error> {
        if generations.is_zero() {
            return Ok(());
        }
        match self.rule.grid() {
            Some(grid) => self.advance_on_grid(grid, generations)?,
            None => {
                self.root = self.leap(self.root, generations)?;
                self.generation += generations;
            }
        }
        Ok(())
    }

    /// Advances until [`Universe::generation`] is `target`.
    ///
    /// ```
    /// let mut blinker: quadlife::Universe = "#CXRLE Gen=7\nx = 3, y = 1\n3o!".parse()?;
    /// blinker.advance_to(&10u8.into())?;
    /// assert_eq!(blinker.generation_u64(), Some(10));
    /// assert!(blinker.advance_to(&9u8.into()).is_err());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::AlreadyPassed`] if it is later than that now, and those of [`Universe::advance_big`].
    pub fn advance_to(&mut self, target: &BigUint) -> Result<(), Error> {
        if *target < self.generation {
            return Err(Error::AlreadyPassed {
                target: target.clone(),
                generation: self.generation.clone(),
            });
        }
        self.advance_big(&(target - &self.generation))
    }

    /// What a tree becomes on an unbounded grid, after at least one generation.
    pub(super) fn leap(&mut self, start: Tree, generations: &BigUint) -> Result<Tree, Full> {
        if start.id.is_empty() {
            return Ok(start);
        }
        // The result is the root's central half. Cells that start in its central quarter and
        // move at the speed of light stay within that for 2^(level-3) generations.
        let for_time = Level::try_from((generations - 1u8).bits() + 3).map_err(|_| Full::Depth)?;
        let root = tree::pad(&mut self.store, start, for_time.max(start.level + 2))?;
        self.stepper.begin(&mut self.store, root, generations)?;
        let result = self.stepper.resume(&mut self.store)?;
        tree::trim(&mut self.store, result)
    }
}
