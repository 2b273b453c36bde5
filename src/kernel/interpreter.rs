//! Runs a rule's circuit where it cannot be machine code. It takes eight vectors at a time, so that
//! reading a step costs little beside its work.

use super::circuit::{INPUTS, inputs};
use super::listing::{Listing, Operation};
use super::logic::{Group, Logic, Row, spread};
use super::vector::{Cells, row_sum, total};

pub(super) struct Interpreter<'a, V> {
    /// They take turns.
    listings: [&'a Listing; 2],
    signals: Vec<[V; 8]>,
}

#[inline(always)]
fn zip<V: Cells>(mut first: [V; 8], second: &[V; 8], combine: impl Fn(V, V) -> V) -> [V; 8] {
    for y in 0..8 {
        first[y] = combine(first[y], second[y]);
    }
    first
}

impl<'a, V: Cells> Interpreter<'a, V> {
    #[inline(always)]
    pub fn new(listings: [&'a Listing; 2], zero: V) -> Self {
        let steps = listings[0].steps.len().max(listings[1].steps.len());
        Interpreter { listings, signals: vec![[zero; 8]; INPUTS + steps] }
    }

    /// Sets one of the eight places of each input.
    #[inline(always)]
    fn set(&mut self, place: usize, square @ [above, level, below]: [Row<V>; 3]) {
        let values = inputs(square, total(row_sum(above), row_sum(level), row_sum(below)));
        for (signal, value) in self.signals[..INPUTS].iter_mut().zip(values) {
            signal[place] = value;
        }
    }

    #[inline(always)]
    fn output(&mut self, generation: usize) -> &[V; 8] {
        let (steps, signals) = (&self.listings[generation % 2].steps, &mut self.signals);
        for (&(operation, [a, b]), at) in steps.iter().zip(INPUTS..) {
            let (a, b) = (signals[a], &signals[b]);
            signals[at] = match operation {
                Operation::Ones => [!a[0] | a[0]; 8],
                Operation::And => zip(a, b, V::bitand),
                Operation::NotFirstAnd => zip(
                    a,
                    b,
                    #[inline(always)]
                    |a, b| !a & b,
                ),
                Operation::Or => zip(a, b, V::bitor),
                Operation::Xor => zip(a, b, V::bitxor),
            };
        }
        &signals[INPUTS + steps.len() - 1]
    }

    /// The next generation of all but the first and last of these rows.
    #[inline(always)]
    fn band(&mut self, rows: &[V; 10], generation: usize) -> &[V; 8] {
        for y in 0..8 {
            self.set(y, [spread(rows[y]), spread(rows[y + 1]), spread(rows[y + 2])]);
        }
        self.output(generation)
    }
}

impl<V: Cells> Logic<V> for Interpreter<'_, V> {
    #[inline(always)]
    fn narrow(&mut self, [a, b, c, d, e, f, g, h]: [V; 8], generation: usize) -> [V; 8] {
        *self.band(&[h.eight_above(), a, b, c, d, e, f, g, h, a.eight_below()], generation)
    }

    #[inline(always)]
    fn wide(&mut self, rows: &mut [V], generation: usize) {
        let last = rows.len() - 10;
        // The last band may overlap the one before it, so it is computed while that is unchanged.
        let end = *self.band(rows.last_chunk().expect("ten rows"), generation);
        let mut above = rows[0];
        for y in (0..last).step_by(8) {
            let band: &mut [V; 10] = rows[y..].first_chunk_mut().expect("ten rows");
            let done = std::mem::replace(&mut band[0], above);
            let next = self.band(band, generation);
            (above, band[0]) = (band[8], done);
            band[1..9].copy_from_slice(next);
        }
        rows[last + 1..last + 9].copy_from_slice(&end);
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
            let ([a, b, c, d], _) = rows(group);
            self.set(2 * group, [a, b, c]);
            self.set(2 * group + 1, [b, c, d]);
        }
        for (group, &pair) in self.output(generation).as_chunks().0[..count].iter().enumerate() {
            done(group, pair);
        }
    }
}
