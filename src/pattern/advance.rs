//! A pattern's future.

use num_bigint::BigUint;

use super::Pattern;
use crate::Error;

impl Pattern {
    /// The next generation.
    ///
    /// # Errors
    /// As for [`Pattern::advance_big`].
    pub fn step(&self) -> Result<Pattern, Error> {
        self.advance(1)
    }

    /// The pattern any number of generations on.
    ///
    /// # Errors
    /// As for [`Pattern::advance_big`].
    pub fn advance(&self, generations: u64) -> Result<Pattern, Error> {
        self.advance_big(&generations.into())
    }

    /// Like [`Pattern::advance`], for a number that may not fit in 64 bits.
    ///
    /// # Errors
    /// [`Error::Cancelled`], [`Error::OutOfMemory`], [`Error::TooDeep`] or [`Error::TooManyDigits`].
    /// A [`Universe`](crate::Universe) keeps the part of an advance that was done; this does not.
    pub fn advance_big(&self, generations: &BigUint) -> Result<Pattern, Error> {
        let mut later = self.clone();
        later.advance_in_place(generations).map(|()| later)
    }

    /// The pattern when its [generation](Pattern::generation) is `target`.
    ///
    /// # Errors
    /// [`Error::AlreadyPassed`] if it is later than that now, and those of [`Pattern::advance_big`].
    pub fn advance_to(&self, target: &BigUint) -> Result<Pattern, Error> {
        self.advance_big(&self.generations_until(target)?)
    }

    /// Puts a later pattern in place of this one. Its clones stay as they are.
    ///
    /// # Errors
    /// As for [`Pattern::advance_big`], but the part of the advance that was done is kept.
    pub fn advance_in_place(&mut self, generations: &BigUint) -> Result<(), Error> {
        self.engine.advance(&mut self.state, generations, 0.0)
    }

    pub(crate) fn generations_until(&self, target: &BigUint) -> Result<BigUint, Error> {
        let generation = self.generation();
        if *target < generation {
            return Err(Error::AlreadyPassed { target: target.clone(), generation });
        }
        Ok(target - generation)
    }
}
