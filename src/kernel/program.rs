//! A rule in the form that the kernels run.
//!
//! A rule that depends only on a cell and the total of its square is a formula, which stays in
//! registers: a fixed one for Life, and a polynomial for the rest. Any other rule is a circuit.

use super::circuit::Circuit;
use super::interpreter::Listing;
use super::polynomial::Polynomial;
use crate::rule::RuleTable;

/// The steps of a rule, from the kernel's first generation on.
pub(crate) struct Program {
    rule: RuleTable,
    pub(super) steps: Steps,
    starts_odd: bool,
}

/// Pairs are for even generations and odd ones.
pub(super) enum Steps {
    Life,
    Polynomials([Polynomial; 2]),
    Circuits([Listing; 2]),
}

impl Program {
    pub fn new(rule: &RuleTable) -> Program {
        let phases = rule.phases();
        let steps = match phases.each_ref().map(Polynomial::of) {
            _ if phases == [RuleTable::LIFE; 2] => Steps::Life,
            [Some(even), Some(odd)] => Steps::Polynomials([even, odd]),
            _ => {
                let even = Listing::of(&Circuit::of(&phases[0]));
                let odd =
                    if rule.get(0) { Listing::of(&Circuit::of(&phases[1])) } else { even.clone() };
                Steps::Circuits([even, odd])
            }
        };
        Program { rule: *rule, steps, starts_odd: false }
    }

    pub fn runs(&self, rule: &RuleTable) -> bool {
        self.rule == *rule
    }

    /// Whether the kernel's first generation is an odd one.
    pub fn start_odd(&mut self, odd: bool) {
        self.starts_odd = odd;
    }

    /// A pair of steps in the order that the kernel takes them.
    pub(super) fn in_turn<'a, T>(&self, [even, odd]: &'a [T; 2]) -> [&'a T; 2] {
        if self.starts_odd { [odd, even] } else { [even, odd] }
    }

    /// About how many times as long as Life's a generation takes.
    pub fn cost(&self) -> usize {
        match &self.steps {
            Steps::Life => 1,
            Steps::Polynomials(_) => 2,
            Steps::Circuits([even, _]) => 3 + even.gates.len() / 5,
        }
    }
}
