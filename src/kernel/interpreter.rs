//! Runs a rule's circuit on eight vectors at a time, so that reading a gate costs little beside
//! its work.

use super::circuit::{Circuit, INPUTS};
use super::logic::Logic;
use super::vector::{Cells, row_sum, total};

/// Where signals are among the vectors. Each is eight in a row, so one array of ten serves for the
/// cells and their neighbours above and below, and likewise to the west and east.
const ONES: usize = 8;
const TOTAL: usize = 16;
const WEST: usize = 48;
const MIDDLE: usize = 58;
const EAST: usize = 68;
const GATES: usize = 78;

/// The place of each of a circuit's inputs.
#[rustfmt::skip]
const INPUT_PLACES: [usize; INPUTS] = [
    0, ONES, MIDDLE + 1,
    TOTAL, TOTAL + 8, TOTAL + 16, TOTAL + 24,
    WEST, MIDDLE, EAST, WEST + 1, EAST + 1, WEST + 2, MIDDLE + 2, EAST + 2,
];

/// A circuit in terms of places.
#[derive(Clone)]
pub(super) struct Listing {
    /// The condition, and the signals chosen where it is set and where it is not.
    pub gates: Vec<[usize; 3]>,
    output: usize,
}

impl Listing {
    pub fn of(circuit: &Circuit) -> Listing {
        let place = |signal: usize| match signal.checked_sub(INPUTS) {
            Some(gate) => GATES + 8 * gate,
            None => INPUT_PLACES[signal],
        };
        let gates = circuit.gates.iter().map(|gate| [gate.condition, gate.yes, gate.no].map(place));
        Listing { gates: gates.collect(), output: place(circuit.output) }
    }
}

pub(super) struct Interpreter<'a, V> {
    /// They take turns.
    listings: [&'a Listing; 2],
    signals: Vec<V>,
}

#[inline(always)]
fn signal<V>(signals: &[V], place: usize) -> &[V; 8] {
    signals[place..].first_chunk().expect("a signal")
}

#[inline(always)]
fn choose<V: Cells>(condition: &[V; 8], yes: &[V; 8], no: &[V; 8]) -> [V; 8] {
    let mut chosen = *no;
    for y in 0..8 {
        chosen[y] = no[y] ^ condition[y] & (yes[y] ^ no[y]);
    }
    chosen
}

impl<'a, V: Cells> Interpreter<'a, V> {
    #[inline(always)]
    pub fn new(listings: [&'a Listing; 2], zero: V) -> Self {
        let gates = listings[0].gates.len().max(listings[1].gates.len());
        let mut signals = vec![zero; GATES + 8 * gates];
        signals[ONES..][..8].fill(!zero);
        Interpreter { listings, signals }
    }

    /// The next generation of all but the first and last of these rows.
    #[inline(always)]
    fn band(&mut self, rows: &[V; 10], generation: usize) -> &[V; 8] {
        let inputs: &mut [V; GATES] = self.signals.first_chunk_mut().expect("the inputs");
        for (y, &row) in rows.iter().enumerate() {
            (inputs[WEST + y], inputs[MIDDLE + y], inputs[EAST + y]) =
                (row.west(), row, row.east());
        }
        let (mut above, mut level) = (row_sum(rows[0]), row_sum(rows[1]));
        for (y, &row) in rows[2..].iter().enumerate() {
            let below = row_sum(row);
            for (bit, cells) in total(above, level, below).bits().into_iter().enumerate() {
                inputs[TOTAL + 8 * bit + y] = cells;
            }
            (above, level) = (level, below);
        }
        // The last gate's output stays in registers, since the next one often wants it.
        let (listing, mut last, mut last_place) =
            (self.listings[generation % 2], *signal(inputs, 0), 0);
        for (&[condition, yes, no], place) in listing.gates.iter().zip((GATES..).step_by(8)) {
            let condition = signal(&self.signals, condition);
            last = if no == last_place {
                choose(condition, signal(&self.signals, yes), &last)
            } else if yes == last_place {
                choose(condition, &last, signal(&self.signals, no))
            } else {
                choose(condition, signal(&self.signals, yes), signal(&self.signals, no))
            };
            self.signals[place..][..8].copy_from_slice(&last);
            last_place = place;
        }
        signal(&self.signals, listing.output)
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
}
