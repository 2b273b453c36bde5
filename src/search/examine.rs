//! What one soup adds to a census, by the fast path if it can and otherwise by the full analysis.

use super::settle::Settler;
use super::{codes, thorough};
use crate::analysis::Cell;
use crate::rule::RuleTable;
use crate::{Engine, Error, Pattern};

/// Examines one soup after another. What it finds never depends on the soups before.
pub(super) struct Examiner {
    settler: Settler,
    empty: Pattern,
}

impl Examiner {
    /// About the memory that one takes outside its engine's cap.
    pub const BYTES: usize = Settler::BYTES;

    /// For an engine of one thread, with no bounded grid.
    pub fn new(engine: &Engine) -> Examiner {
        Examiner { settler: Settler::new(engine.empty()), empty: engine.empty() }
    }

    /// Calls `count` with the code of each object, and of anything else that is to be logged, and
    /// how many there are. It is not called if this fails.
    pub fn examine(
        &mut self,
        soup: &[Cell],
        mut count: impl FnMut(&str, u64),
    ) -> Result<(), Error> {
        let is_life = *self.empty.rule().table() == RuleTable::LIFE;
        match self.settler.settle(soup) {
            // A soup that takes long to die is logged with its exact lifespan.
            Ok(Some(it))
                if !(is_life && it.codes.is_empty() && it.generation >= codes::FIRST_MESSLESS) =>
            {
                it.codes.iter().flat_map(|codes| &**codes).for_each(|code| count(code, 1));
                return Ok(());
            }
            Ok(_) | Err(Error::OutOfMemory { .. }) => {}
            Err(error) => return Err(error),
        }
        thorough::examine(&self.empty, soup)?
            .into_iter()
            .for_each(|(code, copies)| count(&code, copies));
        Ok(())
    }
}
