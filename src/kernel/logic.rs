//! What the kernels compute in a generation.

use super::vector::{Cells, Total, row_sum, total};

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
