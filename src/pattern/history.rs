//! LifeHistory's states, as two-state patterns beside the live cells.

use super::{Pattern, or_panic};
use crate::engine::Core;
use crate::rule::{Encoding, Marks};
use crate::store::Store;
use crate::tree::{self, Operation, Planes};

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
    /// Every state but 0. An advance adds every cell that lives.
    pub touched: Pattern,
    /// States 3 to 5. An advance never changes it.
    pub marked: Pattern,
    /// State 5. An advance removes every cell that dies.
    pub never_died: Pattern,
}

impl Pattern {
    /// The same pattern, keeping LifeHistory's states from now on. Its live cells start in state 1.
    /// One that has more than two states already is unchanged.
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
        if self.rule().states() == 2 {
            pattern.tree_state_mut().marks = Some(Marks::History);
        }
        pattern
    }

    /// The same live cells, without the other states of a History, Super or Investigator rule.
    pub fn without_history(&self) -> Pattern {
        let mut pattern = self.clone();
        if self.rule().has_history() {
            let state = pattern.tree_state_mut();
            (state.marks, state.later_planes) = Default::default();
        }
        pattern
    }

    /// The cells in each state, if the pattern keeps them. See [`Pattern::with_history`] and
    /// [`Loader::history`](crate::Loader::history).
    ///
    /// # Panics
    /// If the memory cap has no room for them. [`Pattern::cells_by_state`] returns an error instead.
    pub fn history(&self) -> Option<History> {
        self.rule().marks().filter(|it| it.encoding() == Encoding::Odd)?;
        let gather = |store: &mut Store, [planes, _]: [Planes; 2]| {
            let mut layers = Planes::empty(3);
            for (state, cells) in planes.by_state(store, Encoding::Odd)? {
                for (layer, states) in layers.iter_mut().zip([1..=u8::MAX, 3..=5, 5..=5]) {
                    if states.contains(&state) {
                        *layer = tree::combine(store, Operation::UNION, [*layer, cells])?;
                    }
                }
            }
            Ok(layers)
        };
        let layers = or_panic(self.work_with_planes(self, gather, Core::commit_planes));
        let [touched, marked, never_died] = [0, 1, 2].map(|at| self.with_cells(layers[at].clone()));
        Some(History { touched, marked, never_died })
    }
}
