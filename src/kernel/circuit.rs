//! Turns a rule's table into a short list of gates, to be assembled or interpreted.
//!
//! Every signal is a function of the 3x3 square, so it is a [`RuleTable`] too. The inputs are the nine
//! cells and the bits of their total, and a gate is any function of three earlier signals.
//!
//! The search works down from the output, and cares only about the squares that are still open. It
//! takes a signal at hand or a single gate if that is right for those. Otherwise it takes the gate
//! that leaves the least doubt: one that chooses between two new signals, or one that settles some
//! squares by two signals and leaves the rest to one new signal.

use super::logic::Row;
use super::vector::{Cells, Total};
use crate::rule::RuleTable;

/// The first signals are the cell itself, the total's four bits from the lowest, and the neighbours
/// in reading order.
pub(super) const INPUTS: usize = 13;

/// The signals from which a circuit starts.
#[inline(always)]
pub(super) fn inputs<V: Cells>(square: [Row<V>; 3], total: Total<V>) -> [V; INPUTS] {
    let ([[nw, n, ne], [w, cell, e], [sw, s, se]], [one, two, four, eight]) =
        (square, total.bits());
    [cell, one, two, four, eight, nw, n, ne, w, e, sw, s, se]
}

/// Other first choices are tried until this many gates have been made in all.
const EFFORT: usize = 40;

/// A gate that settles squares is taken if it leaves this part of the doubt that a choice would.
/// Of 0.8, 1 and 1.3 it gave the fewest gates over six Hensel rules and a random table.
const SETTLING_GAIN: f32 = 0.8;

/// A new signal. Bit n of the table is its value when input k is bit k of n.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    pub inputs: [usize; 3],
    pub table: u8,
}

/// The last gate gives the output.
#[derive(Clone, Debug)]
pub(super) struct Circuit {
    pub gates: Vec<Gate>,
}

impl Circuit {
    pub fn of(rule: &RuleTable) -> Circuit {
        let cell = |bit: usize| RuleTable::from_fn(|square| square >> bit & 1 == 1);
        let mut inputs = vec![cell(4)];
        inputs.extend((0..4).map(|bit| RuleTable::from_fn(|it| it.count_ones() >> bit & 1 == 1)));
        inputs.extend([8, 7, 6, 5, 3, 2, 1, 0].map(cell));

        let (goal, mut effort) = (Goal { wanted: *rule, open: !RuleTable::NEVER }, 0);
        let attempts = [None].into_iter().chain((0..INPUTS).map(Some)).map_while(|first| {
            (effort < EFFORT).then(|| {
                let mut search = Search { signals: inputs.clone(), gates: Vec::new() };
                let operands = search.operands_for(goal, first);
                search.add_gate(goal, operands);
                effort += search.gates.len();
                Circuit { gates: search.gates }
            })
        });
        attempts.min_by_key(|circuit| circuit.gates.len()).expect("one attempt at least")
    }
}

/// What a signal must be, or else its opposite, on the open squares.
#[derive(Clone, Copy)]
struct Goal {
    wanted: RuleTable,
    open: RuleTable,
}

impl Goal {
    fn within(self, squares: RuleTable) -> Goal {
        Goal { open: self.open & squares, ..self }
    }

    fn is_met_by(self, signal: RuleTable) -> bool {
        [RuleTable::NEVER, self.open].contains(&((signal ^ self.wanted) & self.open))
    }

    /// How many of the open squares must be set, and how many clear.
    fn counts(self) -> [u32; 2] {
        [(self.open & self.wanted).count(), (self.open & !self.wanted).count()]
    }
}

/// The information in the outcomes, which the gates must supply.
fn doubt(counts: [u32; 2]) -> f32 {
    let all = (counts[0] + counts[1]) as f32;
    counts.into_iter().filter(|&it| it > 0).map(|it| it as f32 * (all / it as f32).ln()).sum()
}

struct Search {
    signals: Vec<RuleTable>,
    gates: Vec<Gate>,
}

impl Search {
    /// Each step down leaves fewer squares open, which bounds the recursion.
    fn signal_for(&mut self, goal: Goal) -> usize {
        if goal.is_met_by(RuleTable::NEVER) {
            return 0;
        }
        self.signals.iter().position(|&signal| goal.is_met_by(signal)).unwrap_or_else(|| {
            let operands = self.operands_for(goal, None);
            self.add_gate(goal, operands)
        })
    }

    /// Three signals that together decide the goal.
    fn operands_for(&mut self, goal: Goal, first: Option<usize>) -> [usize; 3] {
        if let Some(operands) = self.operands_at_hand(goal) {
            return operands;
        }
        let halves = |at: usize| [self.signals[at], !self.signals[at]].map(|it| goal.within(it));
        let choices = (0..self.signals.len()).filter(|&at| first.is_none_or(|first| at == first));
        let choices = choices
            .map(|at| (at, halves(at).map(Goal::counts)))
            .filter(|it| !it.1.contains(&[0; 2]));
        let (choice, left) = choices
            .map(|(at, [yes, no])| (at, doubt(yes) + doubt(no)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .expect("squares that differ in some input");
        let pairs = (0..INPUTS).flat_map(|a| (a + 1..INPUTS).map(move |b| [a, b]));
        let settling = pairs.filter(|_| first.is_none()).filter_map(|pair| {
            let rest = self.unsettled(goal, pair)?;
            Some((pair, rest, doubt(rest.counts())))
        });
        match settling.min_by(|a, b| a.2.total_cmp(&b.2)) {
            Some(([a, b], rest, less)) if less <= left * SETTLING_GAIN => {
                [a, b, self.signal_for(rest)]
            }
            _ => {
                let [yes, no] = halves(choice).map(|half| self.signal_for(half));
                [choice, yes, no]
            }
        }
    }

    /// The goal without the squares that two signals settle, if they settle any.
    fn unsettled(&self, goal: Goal, pair: [usize; 2]) -> Option<Goal> {
        let [a, b] = pair.map(|at| self.signals[at]);
        let cases = [a & b, a & !b, !a & b, !a & !b].map(|case| goal.within(case));
        let unsettled = cases.into_iter().filter(|case| !case.is_met_by(RuleTable::NEVER));
        let open = unsettled.fold(RuleTable::NEVER, |all, case| all ^ case.open);
        (open != goal.open).then_some(Goal { open, ..goal })
    }

    fn operands_at_hand(&self, goal: Goal) -> Option<[usize; 3]> {
        // Up to 32 squares of each outcome rule out nearly all triples, at a word for each signal.
        let sample = |outcome: RuleTable| {
            let squares: Vec<_> = (0..512).filter(|&it| (goal.open & outcome).get(it)).collect();
            let spaced = |at: usize| squares.get(at * squares.len() / 32).copied().unwrap_or(0);
            let sample: [usize; 32] = std::array::from_fn(spaced);
            move |signal: &RuleTable| {
                sample.iter().fold(0, |all, &it| all << 1 | u32::from(signal.get(it)))
            }
        };
        let (set, clear) = (sample(goal.wanted), sample(!goal.wanted));
        let samples: Vec<_> = self.signals.iter().map(|it| [set(it), clear(it)]).collect();
        for a in 0..samples.len() {
            for b in a + 1..samples.len() {
                let case =
                    |x: u32, y: u32| [0, 1].map(|at| (samples[a][at] ^ x) & (samples[b][at] ^ y));
                let cases = [case(0, 0), case(0, !0), case(!0, 0), case(!0, !0)];
                let separates = |c: &[u32; 2], [set, clear]: &[u32; 2]| {
                    let (ones, zeros) = (c[0] & set, c[1] & clear);
                    (ones == 0 || zeros == 0) && (ones == *set || zeros == *clear)
                };
                let hardest = cases
                    .iter()
                    .max_by_key(|it| it[0].count_ones().min(it[1].count_ones()))
                    .expect("cases");
                let fits = |&c: &usize| {
                    separates(&samples[c], hardest)
                        && cases.iter().all(|case| separates(&samples[c], case))
                        && self.table(goal, [a, b, c]).is_some()
                };
                if let Some(c) = (b + 1..samples.len()).find(fits) {
                    return Some([a, b, c]);
                }
            }
        }
        None
    }

    /// The squares on which three signals are the bits of `case`.
    fn squares(&self, inputs: [usize; 3], case: u8) -> RuleTable {
        let [a, b, c] = [0, 1, 2].map(|at| {
            let signal = self.signals[inputs[at]];
            if case >> at & 1 == 1 { signal } else { !signal }
        });
        a & b & c
    }

    /// The function of three signals that meets the goal, if there is one.
    fn table(&self, goal: Goal, inputs: [usize; 3]) -> Option<u8> {
        (0..8).try_fold(0, |table, case| {
            let part = goal.within(self.squares(inputs, case));
            let is_set = part.open & part.wanted != RuleTable::NEVER;
            part.is_met_by(RuleTable::NEVER).then_some(table | u8::from(is_set) << case)
        })
    }

    fn add_gate(&mut self, goal: Goal, inputs: [usize; 3]) -> usize {
        let table = self.table(goal, inputs).expect("signals that decide the goal");
        let set = (0..8).filter(|case| table >> case & 1 == 1);
        let signal = set.fold(RuleTable::NEVER, |all, case| all ^ self.squares(inputs, case));
        self.signals.push(signal);
        self.gates.push(Gate { inputs, table });
        self.signals.len() - 1
    }
}
