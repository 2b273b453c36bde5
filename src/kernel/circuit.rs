//! Turns a rule's table into a short list of gates, for the kernels to interpret.
//!
//! Every signal is a function of the 3x3 square, so it is a [`RuleTable`] too. The inputs are the nine
//! cells and the bits of their total, and each gate chooses between two earlier signals by a third.
//! The search is a decision tree that cares only about the squares that reach each branch, and
//! stops as soon as a signal at hand, or one gate, is right for those. A typical Hensel rule
//! takes about twenty gates, and a random table about seventy.

use crate::rule::RuleTable;

/// The first signals are the constants 0 and 1, the cell itself, the total's four bits from the
/// lowest, and the neighbours in reading order.
pub(super) const INPUTS: usize = 15;
const SELF: usize = 2;

/// Other first choices are tried until this many gates have been made in all.
const EFFORT: usize = 150;

/// A new signal: `yes` where `condition` is set, and `no` elsewhere.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    pub condition: usize,
    pub yes: usize,
    pub no: usize,
}

pub(super) struct Circuit {
    pub gates: Vec<Gate>,
    pub output: usize,
}

impl Circuit {
    pub fn of(rule: &RuleTable) -> Circuit {
        let mut effort = 0;
        let attempts = [None].into_iter().chain((SELF..INPUTS).map(Some)).map_while(|first| {
            (effort < EFFORT).then(|| {
                let mut search = Search::new(rule);
                let output = search.signal_for(!RuleTable::NEVER, first);
                effort += search.gates.len();
                Circuit { gates: search.gates, output }
            })
        });
        attempts.min_by_key(|circuit| circuit.gates.len()).expect("one attempt at least")
    }
}

struct Search {
    rule: RuleTable,
    signals: Vec<RuleTable>,
    gates: Vec<Gate>,
}

impl Search {
    fn new(rule: &RuleTable) -> Search {
        let cell = |bit: usize| RuleTable::from_fn(|square| square >> bit & 1 == 1);
        let mut signals = vec![RuleTable::NEVER, !RuleTable::NEVER, cell(4)];
        signals.extend((0..4).map(|bit| RuleTable::from_fn(|it| it.count_ones() >> bit & 1 == 1)));
        signals.extend([8, 7, 6, 5, 3, 2, 1, 0].map(cell));

        Search { rule: *rule, signals, gates: Vec::new() }
    }

    /// A signal that agrees with the rule on `squares`. The depth is at most the inputs' number.
    fn signal_for(&mut self, squares: RuleTable, first: Option<usize>) -> usize {
        if let Some(signal) = self.at_hand(squares) {
            return signal;
        }
        let one_gate = (SELF..self.signals.len()).find_map(|condition| {
            let [yes, no] = self.split(squares, condition);
            Some(Gate { condition, yes: self.at_hand(yes)?, no: self.at_hand(no)? })
        });
        let gate = one_gate.unwrap_or_else(|| {
            let condition = first.unwrap_or_else(|| self.most_telling(squares));
            let [yes, no] = self.split(squares, condition).map(|half| self.signal_for(half, None));
            Gate { condition, yes, no }
        });
        let [condition, yes, no] = [gate.condition, gate.yes, gate.no].map(|at| self.signals[at]);
        self.signals.push(no ^ condition & (yes ^ no));
        self.gates.push(gate);
        self.signals.len() - 1
    }

    fn at_hand(&self, squares: RuleTable) -> Option<usize> {
        self.signals.iter().position(|&signal| (signal ^ self.rule) & squares == RuleTable::NEVER)
    }

    fn split(&self, squares: RuleTable, condition: usize) -> [RuleTable; 2] {
        [squares & self.signals[condition], squares & !self.signals[condition]]
    }

    /// The input that leaves the least doubt about the rule.
    fn most_telling(&self, squares: RuleTable) -> usize {
        let doubt = |half: RuleTable| {
            let all = f64::from(half.count());
            let outcomes = [half & self.rule, half & !self.rule].map(|it| f64::from(it.count()));
            outcomes.into_iter().filter(|&it| it > 0.0).map(|it| it * (all / it).ln()).sum::<f64>()
        };
        let splits = (SELF..INPUTS).map(|input| (input, self.split(squares, input)));
        let doubts = splits
            .filter(|(_, halves)| !halves.contains(&RuleTable::NEVER))
            .map(|(input, halves)| (input, doubt(halves[0]) + doubt(halves[1])));
        doubts.min_by(|a, b| a.1.total_cmp(&b.1)).expect("squares that differ in some input").0
    }
}
