//! What the stepper needs of every method that hashes.

use crate::store::{Holder, Level, Store};

/// The work in flight of one method, and what it remembers. Between pauses it can be collected.
pub(super) trait Descent: Holder {
    /// Gives up the work in flight, if any. The results that it finished stay.
    fn abandon(&mut self, store: &mut Store);

    /// The highest level whose work in flight has had its first round.
    fn highest_past_half(&self) -> Option<Level>;

    fn prepare_to_collect(&mut self, store: &Store);

    fn after_collection(&mut self, _: &Store) {}

    /// About the memory of what it remembers outside the store's tables.
    fn bytes(&self) -> usize {
        0
    }
}
