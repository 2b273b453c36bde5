//! The last few step sizes, each of which has a slot for partial results at every level.
//!
//! One descent covers any number of generations n. A level-k node's full result takes two rounds of
//! full results from level k-1. Its partial result, for n mod 2^(k-2), takes a round of full
//! results if bit k-3 of n is set, and a round of partial ones if any lower bit is.
//!
//! So a partial result depends on the low k-2 bits of the step size. The low levels
//! share a slot between sizes that agree there, and a slot that is given to a new size keeps the
//! results of the levels where the two agree.

use num_bigint::BigUint;

use crate::store::{LEAF_LEVEL, Level, ResultKind, Store};

/// Each slot in use takes four bytes for each node of the levels that need it.
const SLOTS: usize = 4;

struct StepSize {
    generations: BigUint,
    odd: bool,
    last_used: u64,
    /// How many low bits it shares with the size in use.
    shared_bits: u64,
}

#[derive(Default)]
pub(super) struct StepSizes {
    slots: Vec<StepSize>,
    current: usize,
    changes: u64,
    lowest_bit: u64,
}

impl StepSizes {
    /// Makes this the size in use. If it is new, it takes the slot that has been idle longest.
    pub fn set(&mut self, store: &mut Store, generations: &BigUint, odd: bool) {
        let is_wanted = |size: &StepSize| size.odd == odd && size.generations == *generations;
        if self.slots.get(self.current).is_some_and(is_wanted) {
            return;
        }
        for size in &mut self.slots {
            let first_difference = (&size.generations ^ generations).trailing_zeros();
            size.shared_bits =
                if size.odd == odd { first_difference.unwrap_or(u64::MAX) } else { 0 };
        }
        self.changes += 1;
        let (generations, last_used) = (generations.clone(), self.changes);
        self.lowest_bit = generations.trailing_zeros().unwrap_or(0);
        let size = StepSize { generations, odd, last_used, shared_bits: u64::MAX };
        let known = self.slots.iter().position(|size| size.shared_bits == u64::MAX);
        if known.is_none() && self.slots.len() < SLOTS {
            self.current = self.slots.len();
            return self.slots.push(size);
        }
        let idlest = (0..self.slots.len()).min_by_key(|&slot| self.slots[slot].last_used);
        self.current = known.or(idlest).expect("a slot");
        let old = std::mem::replace(&mut self.slots[self.current], size);
        for (level, table) in (LEAF_LEVEL + 1..).zip(&mut store.levels) {
            if !old.serves(level) {
                table.forget_step_size(self.current);
            }
        }
    }

    /// Points each level up to `top` at its partial results for the size in use.
    pub fn select(&self, store: &mut Store, top: Level) {
        for (level, table) in (LEAF_LEVEL + 1..=top).zip(&mut store.levels) {
            let slot = self.slots.iter().position(|size| size.serves(level));
            table.use_step_size(slot.expect("the size in use serves every level"));
        }
    }

    pub fn generations(&self) -> &BigUint {
        &self.slots[self.current].generations
    }

    /// Whether the step starts from an odd generation.
    pub fn is_odd(&self) -> bool {
        self.slots[self.current].odd
    }

    /// The results that a node's two rounds ask for. With no second round, it takes centres.
    pub fn rounds(&self, level: Level, kind: ResultKind) -> (ResultKind, Option<ResultKind>) {
        let bit = u64::from(level - 3);
        match kind {
            ResultKind::Full => (ResultKind::Full, Some(ResultKind::Full)),
            ResultKind::Partial if !self.generations().bit(bit) => (ResultKind::Partial, None),
            ResultKind::Partial => {
                (ResultKind::Full, (self.lowest_bit < bit).then_some(ResultKind::Partial))
            }
        }
    }

    /// The generations in a result of a level that the kernel can do.
    pub fn kernel_generations(&self, level: Level, kind: ResultKind) -> u32 {
        let full = 1 << (level - 2);
        match kind {
            ResultKind::Full => full,
            ResultKind::Partial => self.generations().iter_u32_digits().next().unwrap_or(0) % full,
        }
    }
}

impl StepSize {
    fn serves(&self, level: Level) -> bool {
        self.shared_bits >= u64::from(level - 2)
    }
}
