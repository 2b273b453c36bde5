//! What the kernels compute in a generation.

use super::vector::{Cells, Total, row_sum, total};

/// A row of cells between its neighbours to the west and to the east.
pub(super) type Row<V> = [V; 3];

#[inline(always)]
pub(super) fn spread<V: Cells>(cells: V) -> Row<V> {
    [cells.west(), cells, cells.east()]
}

/// Four adjacent rows, and their sums.
pub(super) type Group<V> = ([Row<V>; 4], [[V; 2]; 4]);

/// One generation, for each kernel's layout. `generation` counts from 0 within the kernel.
pub(super) trait Logic<V> {
    /// Advances the eight vectors of the narrow layout.
    fn narrow(&mut self, rows: [V; 8], generation: usize) -> [V; 8];
    /// Advances all but the first and last of an even number of rows.
    fn wide(&mut self, rows: &mut [V], generation: usize);
    /// For each of up to four groups of four adjacent rows, hands on the future of the middle two.
    fn groups(
        &mut self,
        count: usize,
        generation: usize,
        rows: impl Fn(usize) -> Group<V>,
        done: impl FnMut(usize, [V; 2]),
    );
}

/// The next state of some cells, from their 3x3 squares and the totals of those.
pub(super) trait Formula<V> {
    fn next(&self, square: [Row<V>; 3], total: Total<V>) -> V;
}

#[derive(Clone, Copy)]
pub(super) struct Life;

impl<V: Cells> Formula<V> for Life {
    #[inline(always)]
    fn next(&self, square: [Row<V>; 3], total: Total<V>) -> V {
        square[1][1].life(total)
    }
}

/// The next generation of the middle two of four rows, given their sums.
#[inline(always)]
fn next_pair<V: Cells>(formula: &impl Formula<V>, rows: [Row<V>; 4], sums: [[V; 2]; 4]) -> [V; 2] {
    // The rows share two of their three sums. Adding those first shares the work.
    let [above, upper, lower, below] = sums;
    [
        formula.next([rows[0], rows[1], rows[2]], total(upper, lower, above)),
        formula.next([rows[1], rows[2], rows[3]], total(upper, lower, below)),
    ]
}

/// Two formulas that take turns. The compiler drops whatever they do not look at.
impl<V: Cells, F: Formula<V>> Logic<V> for [F; 2] {
    #[inline(always)]
    fn narrow(&mut self, mut rows: [V; 8], generation: usize) -> [V; 8] {
        // sums[j + 1] and old[j + 1] are for rows[j].
        let (mut sums, mut old) = ([[rows[0]; 2]; 10], [rows[0]; 10]);
        for j in 0..8 {
            (sums[j + 1], old[j + 1]) = (row_sum(spread(rows[j])), rows[j]);
        }
        (old[0], old[9]) = (rows[7].eight_above(), rows[0].eight_below());
        sums[0] = [sums[8][0].eight_above(), sums[8][1].eight_above()];
        sums[9] = [sums[1][0].eight_below(), sums[1][1].eight_below()];
        for j in [0, 2, 4, 6] {
            let old = [spread(old[j]), spread(old[j + 1]), spread(old[j + 2]), spread(old[j + 3])];
            let sums = [sums[j], sums[j + 1], sums[j + 2], sums[j + 3]];
            [rows[j], rows[j + 1]] = next_pair(&self[generation % 2], old, sums);
        }
        rows
    }

    #[inline(always)]
    fn wide(&mut self, rows: &mut [V], generation: usize) {
        let (mut above, mut upper) = (spread(rows[0]), spread(rows[1]));
        let mut sums = [row_sum(above), row_sum(upper)];
        for y in (1..rows.len() - 2).step_by(2) {
            let (lower, below) = (spread(rows[y + 1]), spread(rows[y + 2]));
            let all = [sums[0], sums[1], row_sum(lower), row_sum(below)];
            [rows[y], rows[y + 1]] =
                next_pair(&self[generation % 2], [above, upper, lower, below], all);
            (above, upper, sums) = (lower, below, [all[2], all[3]]);
        }
    }

    #[inline(always)]
    fn groups(
        &mut self,
        count: usize,
        generation: usize,
        rows: impl Fn(usize) -> Group<V>,
        mut done: impl FnMut(usize, [V; 2]),
    ) {
        for group in 0..count {
            let (rows, sums) = rows(group);
            done(group, next_pair(&self[generation % 2], rows, sums));
        }
    }
}
