//! What the kernels compute in a generation.
//!
//! A rule that depends only on a cell and the total of its square is a formula, which stays in
//! registers: a fixed one for Life, and a polynomial for the rest. Any other rule is a circuit.

use super::circuit::Circuit;
use super::interpreter::Listing;
use super::polynomial::Polynomial;
use super::vector::{Cells, Total, row_sum, total};
use crate::rule::Table;

/// The steps of a rule, from the kernel's first generation on.
pub(crate) struct Program {
    rule: Table,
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
    pub fn new(rule: &Table) -> Program {
        let phases = rule.phases();
        let steps = match phases.each_ref().map(Polynomial::of) {
            _ if phases == [Table::LIFE; 2] => Steps::Life,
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

    pub fn runs(&self, rule: &Table) -> bool {
        self.rule == *rule
    }

    /// Returns whether that is a change.
    pub fn start_odd(&mut self, odd: bool) -> bool {
        std::mem::replace(&mut self.starts_odd, odd) != odd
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

/// One generation, for each kernel's layout. `generation` counts from 0 within the kernel.
pub(super) trait Logic<V> {
    /// Advances the eight vectors of the narrow layout.
    fn narrow(&mut self, rows: [V; 8], generation: usize) -> [V; 8];
    /// Advances all but the first and last of an even number of rows.
    fn wide(&mut self, rows: &mut [V], generation: usize);
}

/// The next state of some cells, from them and the totals of their squares.
pub(super) trait Formula<V> {
    fn next(&self, cells: V, total: Total<V>) -> V;
}

#[derive(Clone, Copy)]
pub(super) struct Life;

impl<V: Cells> Formula<V> for Life {
    #[inline(always)]
    fn next(&self, cells: V, total: Total<V>) -> V {
        cells.life(total)
    }
}

/// The next generation of two adjacent rows, given the sums of the four rows around them.
#[inline(always)]
fn next_pair<V: Cells>(formula: &impl Formula<V>, rows: [V; 2], sums: [[V; 2]; 4]) -> [V; 2] {
    // The rows share two of their three sums. Adding those first shares the work.
    let [above, upper, lower, below] = sums;
    [
        formula.next(rows[0], total(upper, lower, above)),
        formula.next(rows[1], total(upper, lower, below)),
    ]
}

/// Two formulas that take turns.
impl<V: Cells, F: Formula<V>> Logic<V> for [F; 2] {
    #[inline(always)]
    fn narrow(&mut self, mut rows: [V; 8], generation: usize) -> [V; 8] {
        // sums[j + 1] is for rows[j].
        let mut sums = [[rows[0]; 2]; 10];
        for j in 0..8 {
            sums[j + 1] = row_sum(rows[j]);
        }
        sums[0] = [sums[8][0].eight_above(), sums[8][1].eight_above()];
        sums[9] = [sums[1][0].eight_below(), sums[1][1].eight_below()];
        for j in [0, 2, 4, 6] {
            let sums = [sums[j], sums[j + 1], sums[j + 2], sums[j + 3]];
            [rows[j], rows[j + 1]] = next_pair(&self[generation % 2], [rows[j], rows[j + 1]], sums);
        }
        rows
    }

    #[inline(always)]
    fn wide(&mut self, rows: &mut [V], generation: usize) {
        let (mut above, mut upper) = (row_sum(rows[0]), row_sum(rows[1]));
        for y in (1..rows.len() - 2).step_by(2) {
            let (lower, below) = (row_sum(rows[y + 1]), row_sum(rows[y + 2]));
            let sums = [above, upper, lower, below];
            [rows[y], rows[y + 1]] = next_pair(&self[generation % 2], [rows[y], rows[y + 1]], sums);
            (above, upper) = (lower, below);
        }
    }
}
