//! Reducing the states of a History or Super file to dead and alive.

use crate::rule::States;

/// The states that a file may use, and whether it has used any that are lost.
#[derive(Default)]
pub(super) struct Reducer {
    pub states: States,
    pub dropped_marks: bool,
}

impl Reducer {
    /// Whether a cell in `state` is alive, or why it cannot be run. `symbol` is how the file
    /// spells it, if not as a number.
    pub fn is_alive(&mut self, state: u64, symbol: &[u8]) -> Result<bool, String> {
        let (last, family) = match self.states {
            States::Two => (1, "a two-state rule"),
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
