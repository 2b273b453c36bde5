//! What the states in a file become.

use crate::Rule;
use crate::rule::Code;

/// Turns a file's states into codes, and notes what it has seen.
#[derive(Default)]
pub(super) struct StateCodes {
    /// For each state that the file may use: its code, if the pattern's rule has a place for it, and whether
    /// that is another state.
    codes: Vec<(Option<Code>, bool)>,
    /// The rules that the file's states and the pattern's are those of.
    rules: Option<[Rule; 2]>,
    pub has_dropped: bool,
    /// Whether a macrocell file numbers them as lifelib does.
    pub are_lifelibs: bool,
    /// Set if the rules have changed what some state that was already read becomes.
    pub is_stale: bool,
    /// The highest state so far, and the line where it first stood.
    pub highest: (u8, u64),
}

impl StateCodes {
    pub fn set_rules(&mut self, from: Rule, to: Rule) {
        let code = |state| {
            let kept = to.state_from(&from, state);
            (kept.map(|it| to.encoding().code(it)), kept != Some(state))
        };
        let (codes, read) = (
            Vec::from_iter((0..from.states()).map(|state| code(state as u8))),
            ..=self.highest.0.into(),
        );
        self.is_stale |= self.highest.0 > 1 && codes.get(read) != self.codes.get(read);
        (self.codes, self.rules) = (codes, Some([from, to]));
    }

    /// How many states the file may use.
    pub fn states(&self) -> usize {
        self.codes.len()
    }

    /// The state for a number in a macrocell file.
    pub fn state(&self, number: u64) -> Result<u64, String> {
        let Some([rule, _]) = self.rules.as_ref().filter(|_| self.are_lifelibs) else {
            return Ok(number);
        };
        rule.state_of_lifelib(number)
            .ok_or_else(|| format!("lifelib's value {number} is no state of {rule}"))
    }

    /// The code for a state on a line, or why it has none. `symbol` is how the file spells it, if not as
    /// a number.
    #[inline]
    pub fn code(&mut self, state: u64, symbol: &[u8], line: u64) -> Result<Code, String> {
        let entry = usize::try_from(state).ok().and_then(|state| self.codes.get(state));
        let Some(&(Some(code), is_changed)) = entry else {
            let rule = self.rules.as_ref().map(|it| &it[usize::from(entry.is_some())]);
            return Err(no_such_state(state, symbol, rule.filter(|_| state < 256)));
        };
        self.has_dropped |= is_changed;
        if state as u8 > self.highest.0 {
            self.highest = (state as u8, line);
        }
        Ok(code)
    }
}

#[cold]
pub(super) fn no_such_state(state: u64, symbol: &[u8], rule: Option<&Rule>) -> String {
    let symbol =
        if symbol.is_empty() { String::new() } else { format!(" ({})", symbol.escape_ascii()) };
    let rule = match rule {
        Some(rule) if rule.states() == 2 => {
            "a two-state rule; if the cells have marks, give the rule LifeHistory".into()
        }
        Some(rule) => format!("{rule}, whose last state is {}", rule.states() - 1),
        None => "any rule".into(),
    };
    format!("state {state}{symbol} does not exist in {rule}")
}

/// The state of `A` to `X`, after `prefixes` steps of 24.
pub(super) fn lettered(prefixes: u8, letter: u8) -> u64 {
    u64::from(prefixes) * 24 + u64::from(letter - b'A') + 1
}
