//! Any B/S rule as one formula, whose coefficients are vectors of all zeros or all ones.
//!
//! With exclusive or for adding, the next state is a polynomial in the cell and the low three bits
//! of its square's total. Totals of 8 and 9 look like 0 and 1 there, so three more terms mend them.

use std::array::from_fn;

use super::logic::{Formula, Row};
use super::vector::{Cells, Total};
use crate::rule::{CENTRE, RuleTable};

/// Term t below 16 multiplies the cell if bit 0 of t is set, and the total's bit k if bit k+1 is.
/// The last three multiply the total's bit 3: alone, with the cell, and with bit 0.
pub(super) struct Polynomial<T = bool>([T; 19]);

impl Polynomial {
    /// `None` if the rule depends on more than the cell and the total.
    pub fn of(rule: &RuleTable) -> Option<Polynomial> {
        let case =
            |square: usize| 2 * square.count_ones() as usize + usize::from(square & CENTRE != 0);
        let mut next = [false; 20];
        (0..512).for_each(|square| next[case(square)] = rule.get(square));
        if (0..512).any(|square| next[case(square)] != rule.get(square)) {
            return None;
        }
        let mend = |case: usize| next[16 + case] ^ next[case];
        Some(Polynomial(from_fn(|term| match term {
            16 => mend(0),
            17 => mend(0) ^ mend(1),
            18 => mend(1) ^ mend(3),
            _ => (0..16)
                .filter(|part| part & term == *part)
                .fold(false, |sum, part| sum ^ next[part]),
        })))
    }

    #[inline(always)]
    pub fn in_vectors<V: Cells>(&self, zero: V) -> Polynomial<V> {
        let mut terms = [zero; 19];
        for (term, &is_set) in terms.iter_mut().zip(&self.0) {
            *term = if is_set { !zero } else { zero };
        }
        Polynomial(terms)
    }
}

impl<V: Cells> Formula<V> for Polynomial<V> {
    #[inline(always)]
    fn next(&self, square: [Row<V>; 3], total: Total<V>) -> V {
        let (cells, [one, two, four, eight]) = (square[1][1], total.bits());
        let (both, terms) = (cells & one, &self.0);
        let mut parts = [cells; 4];
        for (part, terms) in parts.iter_mut().zip(terms.as_chunks::<4>().0) {
            *part = terms[0] ^ cells & terms[1] ^ one & terms[2] ^ both & terms[3];
        }
        let below_eight = parts[0] ^ two & parts[1] ^ four & (parts[2] ^ two & parts[3]);
        below_eight ^ eight & (terms[16] ^ cells & terms[17] ^ one & terms[18])
    }
}
