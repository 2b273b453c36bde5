//! The states of a History or Super file: reducing them to dead and alive, or to layers.

use crate::rule::States;
use crate::store::Tree;

/// A tree for each layer of a history: `touched`, `marked` and `never_died`. From a reader, the
/// first may lack live cells.
pub(super) type Marks = [Tree; 3];

/// For each layer, the least state that a reader puts in it.
pub(super) const LEAST_STATES: [u8; 3] = [2, 3, 5];

/// The state of a cell, from whether it is alive and whether each layer has it.
pub(super) fn state_of([alive, touched, marked, never_died]: [bool; 4]) -> u8 {
    match (alive, marked) {
        (true, true) if never_died => 5,
        (true, true) => 3,
        (true, false) => 1,
        (false, true) => 4,
        (false, false) => 2 * u8::from(touched),
    }
}

/// The states that a file may use, and whether it has used any that are lost.
#[derive(Default)]
pub(super) struct Reducer {
    pub states: States,
    /// Whether states 2 to 5 are wanted.
    pub keeps_history: bool,
    pub dropped_marks: bool,
}

impl Reducer {
    /// The state from 0 to 5 that stands for `state`, or why it cannot be run. `symbol` is how
    /// the file spells it, if not as a number.
    pub fn reduce(&mut self, state: u64, symbol: &[u8]) -> Result<u8, String> {
        if self.keeps_history && self.states != States::Two && state <= 5 {
            return Ok(state as u8);
        }
        self.is_alive(state, symbol).map(u8::from)
    }

    /// Like [`Reducer::reduce`], for a reader that keeps no marks.
    pub fn is_alive(&mut self, state: u64, symbol: &[u8]) -> Result<bool, String> {
        let (last, family) = match self.states {
            States::Two => {
                (1, "a two-state rule; if the cells have marks, give the rule LifeHistory")
            }
            States::History => (6, "a History rule"),
            States::Super => (25, "a Super rule"),
        };
        if state > last {
            return Err(format!("{} does not exist in {family}", name(state, symbol)));
        } else if state == 6 {
            return Err(format!(
                "{} kills its live neighbours, so this pattern does not follow a two-state rule",
                name(state, symbol)
            ));
        }
        self.dropped_marks |= state > 1;
        Ok(state % 2 == 1)
    }
}

fn name(state: u64, symbol: &[u8]) -> String {
    match symbol {
        [] => format!("state {state}"),
        _ => format!("state {state} ({})", symbol.escape_ascii()),
    }
}

/// The state of `A` to `X`, after `prefixes` steps of 24.
pub(super) fn lettered(prefixes: u8, letter: u8) -> u64 {
    u64::from(prefixes) * 24 + u64::from(letter - b'A') + 1
}
