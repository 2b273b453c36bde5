//! The envelope of a run that is made of many advances.

use super::Universe;
use crate::{Error, Pattern};

impl Universe {
    /// Starts to record every cell that is alive, now or at any generation that advances pass.
    /// They are slower until [`Universe::take_envelope`].
    ///
    /// ```
    /// let mut blinker: quadlife::Universe = "3o!".parse()?;
    /// blinker.start_envelope();
    /// blinker.advance(1000)?;
    /// assert_eq!(blinker.take_envelope().unwrap().population(), 5u64.into());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn start_envelope(&mut self) {
        self.pattern.start_envelope();
    }

    /// Like [`Universe::start_envelope`], but goes on from the envelope of an earlier run.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn continue_envelope(&mut self, earlier: &Pattern) -> Result<(), Error> {
        let both = self.pattern.counted().try_union(&earlier.counted())?;
        self.pattern.tree_state_mut().envelope = Some(both.cells().clone());
        Ok(())
    }

    /// Ends the recording, and returns its cells with the present rule and generation. That is
    /// right even after an advance has failed.
    ///
    /// It is `None` if there is no recording. Edits, clones and snapshots carry one along, as they
    /// do a history.
    pub fn take_envelope(&mut self) -> Option<Pattern> {
        self.pattern.take_envelope()
    }
}
