//! The cells that a pattern's future touches.

use num_bigint::BigUint;

use super::{Pattern, or_panic};
use crate::Error;

impl Pattern {
    /// The cells that are alive at any generation from this one to `generations` later, both
    /// included. It goes at HashLife's speed, and the result has the later generation.
    ///
    /// ```
    /// let blinker: quadlife::Pattern = "3o!".parse()?;
    /// let cross = blinker.envelope(&quadlife::parse_number("10^100").unwrap())?;
    /// assert_eq!(cross, &blinker | &blinker.step()?);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Pattern::advance_big`].
    pub fn envelope(&self, generations: &BigUint) -> Result<Pattern, Error> {
        let mut later = self.without_inert_states()?;
        later.start_envelope();
        later.advance_in_place(generations)?;
        Ok(later.take_envelope().expect("an advance keeps its envelope"))
    }

    /// The cells that have been alive since [`Universe::start_envelope`](crate::Universe::start_envelope),
    /// if that recording is going on.
    pub fn envelope_so_far(&self) -> Option<Pattern> {
        self.some_state().envelope.as_ref()?;
        or_panic(self.try_tree_state()).envelope.clone().map(|cells| self.with_cells(cells))
    }

    pub(crate) fn start_envelope(&mut self) {
        let state = self.tree_state_mut();
        state.envelope = Some(state.cells.clone());
    }

    pub(crate) fn take_envelope(&mut self) -> Option<Pattern> {
        self.tree_state_mut().envelope.take().map(|cells| self.with_cells(cells))
    }
}
