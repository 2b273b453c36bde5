//! What the kernels compute in a generation: Life by a formula, and any other rule by its circuit.

use super::circuit::{AROUND, Circuit, Gate, INPUTS, SELF, TOTAL};
use super::vector::{Cells, Total, next_pair, row_sum, total};
use crate::rule::Table;

/// The steps of a rule, from the kernel's first generation on.
pub(crate) struct Program {
    rule: Table,
    /// They take turns. Life needs none.
    pub(super) circuits: Option<[Circuit; 2]>,
    /// Whether the second goes first.
    pub(super) starts_odd: bool,
}

impl Program {
    pub fn new(rule: &Table) -> Program {
        let phases = rule.phases();
        let circuits = (phases != [Table::LIFE; 2]).then(|| {
            let even = Circuit::of(&phases[0]);
            [even.clone(), if phases[0] == phases[1] { even } else { Circuit::of(&phases[1]) }]
        });
        Program { rule: *rule, circuits, starts_odd: false }
    }

    pub fn runs(&self, rule: &Table) -> bool {
        self.rule == *rule
    }

    /// Returns whether that is a change.
    pub fn start_odd(&mut self, odd: bool) -> bool {
        std::mem::replace(&mut self.starts_odd, odd) != odd
    }

    /// How many gates a generation takes, or 0 for Life.
    pub fn gates(&self) -> usize {
        self.circuits.iter().flatten().map(|circuit| circuit.gates.len()).max().unwrap_or(0)
    }
}

/// One generation, for each kernel's layout. `generation` counts from 0 within the kernel.
pub(super) trait Logic<V> {
    /// Advances the eight vectors of the narrow layout.
    fn narrow(&mut self, rows: [V; 8], generation: usize) -> [V; 8];
    /// Advances all but the first and last of an even number of rows.
    fn wide(&mut self, rows: &mut [V], generation: usize);
}

pub(super) struct Life;

impl<V: Cells> Logic<V> for Life {
    #[inline(always)]
    fn narrow(&mut self, mut rows: [V; 8], _: usize) -> [V; 8] {
        // sums[j + 1] is for rows[j].
        let mut sums = [[rows[0]; 2]; 10];
        for j in 0..8 {
            sums[j + 1] = row_sum(rows[j]);
        }
        sums[0] = [sums[8][0].eight_above(), sums[8][1].eight_above()];
        sums[9] = [sums[1][0].eight_below(), sums[1][1].eight_below()];
        for j in [0, 2, 4, 6] {
            [rows[j], rows[j + 1]] =
                next_pair([rows[j], rows[j + 1]], [sums[j], sums[j + 1], sums[j + 2], sums[j + 3]]);
        }
        rows
    }

    #[inline(always)]
    fn wide(&mut self, rows: &mut [V], _: usize) {
        let (mut above, mut upper) = (row_sum(rows[0]), row_sum(rows[1]));
        for y in (1..rows.len() - 2).step_by(2) {
            let (lower, below) = (row_sum(rows[y + 1]), row_sum(rows[y + 2]));
            [rows[y], rows[y + 1]] =
                next_pair([rows[y], rows[y + 1]], [above, upper, lower, below]);
            (above, upper) = (lower, below);
        }
    }
}

/// Runs circuits on eight rows at a time, so that reading a gate costs little beside its work.
pub(super) struct Interpreter<'a, V> {
    circuits: [&'a Circuit; 2],
    signals: Vec<[V; 8]>,
}

impl<'a, V: Cells> Interpreter<'a, V> {
    #[inline(always)]
    pub fn new(program: &Program, [even, odd]: &'a [Circuit; 2], zero: V) -> Self {
        let mut signals = vec![[zero; 8]; INPUTS + program.gates()];
        signals[1] = [!zero; 8];
        Interpreter {
            circuits: if program.starts_odd { [odd, even] } else { [even, odd] },
            signals,
        }
    }

    /// The next generation of eight rows, given the rows above and below them.
    #[inline(always)]
    fn band(&mut self, above: V, rows: &[V; 8], below: V, generation: usize) -> &[V; 8] {
        let circuit = self.circuits[generation % 2];
        let inputs: &mut [[V; 8]; INPUTS] = self.signals.first_chunk_mut().expect("the inputs");
        let row = |y: usize| if y == 0 { above } else { *rows.get(y - 1).unwrap_or(&below) };
        let (mut first, mut upper) = (row_sum(above), row_sum(rows[0]));
        for y in [0, 2, 4, 6] {
            let (lower, last) = (row_sum(row(y + 2)), row_sum(row(y + 3)));
            for (y, outer) in [(y, first), (y + 1, last)] {
                let Total { one, two, other_two, four } = total(upper, lower, outer);
                let carry = two & other_two;
                inputs[SELF][y] = rows[y];
                inputs[TOTAL][y] = one;
                inputs[TOTAL + 1][y] = two ^ other_two;
                inputs[TOTAL + 2][y] = carry ^ four;
                inputs[TOTAL + 3][y] = carry & four;
            }
            (first, upper) = (lower, last);
        }
        if circuit.reads_neighbours {
            for y in 0..8 {
                let (n, c, s) = (row(y), row(y + 1), row(y + 2));
                let around = [n.west(), n, n.east(), c.west(), c.east(), s.west(), s, s.east()];
                for (input, cells) in inputs[AROUND..].iter_mut().zip(around) {
                    input[y] = cells;
                }
            }
        }
        for (at, &Gate { condition, yes, no }) in circuit.gates.iter().enumerate() {
            let (earlier, later) = self.signals.split_at_mut(INPUTS + at);
            let (condition, yes, no) = (&earlier[condition], &earlier[yes], &earlier[no]);
            for (y, output) in later[0].iter_mut().enumerate() {
                *output = no[y] ^ condition[y] & (yes[y] ^ no[y]);
            }
        }
        &self.signals[circuit.output]
    }
}

impl<V: Cells> Logic<V> for Interpreter<'_, V> {
    #[inline(always)]
    fn narrow(&mut self, rows: [V; 8], generation: usize) -> [V; 8] {
        *self.band(rows[7].eight_above(), &rows, rows[0].eight_below(), generation)
    }

    #[inline(always)]
    fn wide(&mut self, rows: &mut [V], generation: usize) {
        // The last band may overlap the one before it, so it is computed while that is unchanged.
        let last = rows.len() - 9;
        let band = rows[last..].first_chunk().expect("eight rows");
        let end = *self.band(rows[last - 1], band, rows[last + 8], generation);
        let mut above = rows[0];
        for y in (1..last).step_by(8) {
            let below = rows[y + 8];
            let band: &mut [V; 8] = rows[y..].first_chunk_mut().expect("eight rows");
            let next = self.band(above, band, below, generation);
            (above, *band) = (band[7], *next);
        }
        rows[last..last + 8].copy_from_slice(&end);
    }
}
