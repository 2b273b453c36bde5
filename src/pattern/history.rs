//! LifeHistory's states, as two-state patterns beside the live cells.

use super::Pattern;
use crate::engine::{self, Pin};

/// The cells of a pattern that are in LifeHistory's states. See [`Pattern::history`].
///
/// | State | Meaning | Alive | `touched` | `marked` | `never_died` |
/// | --- | --- | --- | --- | --- | --- |
/// | 1 | Alive | yes | yes | | |
/// | 2 | Once alive | | yes | | |
/// | 3 | Marked and alive | yes | yes | yes | |
/// | 4 | Marked and dead | | yes | yes | |
/// | 5 | Alive since the start | yes | yes | yes | yes |
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct History {
    /// States 1 to 5. An advance adds every cell that lives.
    pub touched: Pattern,
    /// States 3 to 5. An advance never changes it.
    pub marked: Pattern,
    /// State 5. An advance removes every cell that dies.
    pub never_died: Pattern,
}

impl Pattern {
    /// The same pattern, keeping LifeHistory's states from now on. Its live cells start in state 1.
    /// One that keeps them already is unchanged.
    ///
    /// The states follow advances and edits, and are drawn and saved. Counts, comparisons and
    /// analyses are still about the live cells alone.
    ///
    /// ```
    /// let blinker = "3o!".parse::<quadlife::Pattern>()?.with_history().step()?;
    /// let trail = &blinker.history().unwrap().touched - &blinker;
    /// assert_eq!(trail, "obo!".parse()?);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn with_history(&self) -> Pattern {
        let mut pattern = self.clone();
        pattern.tree_state_mut().layers.history.get_or_insert_with(|| engine::History {
            touched: self.cells().clone(),
            marked: Pin::empty(),
            never_died: Pin::empty(),
        });
        pattern
    }

    /// The same live cells, with no trail and no marks.
    pub fn without_history(&self) -> Pattern {
        let mut pattern = self.clone();
        if self.layers().history.is_some() {
            pattern.tree_state_mut().layers.history = None;
        }
        pattern
    }

    /// The cells in each state, if the pattern keeps them. See [`Pattern::with_history`] and
    /// [`Loader::history`](crate::Loader::history).
    pub fn history(&self) -> Option<History> {
        let engine::History { touched, marked, never_died } = self.layers().history.clone()?;
        let [touched, marked, never_died] =
            [touched, marked, never_died].map(|layer| self.with_cells(layer));
        Some(History { touched, marked, never_died })
    }
}
