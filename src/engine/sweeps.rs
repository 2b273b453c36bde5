//! Bringing a pattern's layers up to date, from the sweeps of the generations that pass.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use super::leap::{Abandoned, Advance};
use super::{Layers, Pin};
use crate::Orientation;
use crate::rule::Grid;
use crate::step::Lived;
use crate::tree::{self, Operation};

impl Advance<'_> {
    /// The layers after some generations, whose sweeps `sweep` gives if they are needed.
    pub(super) fn layers_after(
        &mut self,
        mut sweep: impl FnMut(&mut Self, Lived) -> Result<Pin, Abandoned>,
    ) -> Result<Layers, Abandoned> {
        let mut layers = self.run.state.layers.clone();
        if layers.is_empty() {
            return Ok(layers);
        }
        let ever = sweep(self, Lived::Ever)?;
        if let Some(area) = &layers.watched {
            let inside =
                self.core.with_room([ever.tree()], |store, [it]| tree::crop(store, it, area))?;
            if !inside.id.is_empty() {
                return Err(Abandoned::Entered);
            }
        }
        if let Some(envelope) = &mut layers.envelope {
            *envelope = self.combine(Operation::UNION, [envelope, &ever])?;
        }
        if let Some(history) = &mut layers.history {
            history.touched = self.combine(Operation::UNION, [&history.touched, &ever])?;
            if !history.never_died.is_empty() {
                let always = sweep(self, Lived::Always)?;
                history.never_died =
                    self.combine(Operation::INTERSECTION, [&history.never_died, &always])?;
            }
        }
        Ok(layers)
    }

    /// The sweep of one [`Advance::leap_in_rule`].
    pub(super) fn sweep(
        &mut self,
        lived: Lived,
        cells: &Pin,
        generations: &BigUint,
        odd: bool,
        work_limit: u64,
    ) -> Result<Pin, Abandoned> {
        self.core.stepper.next_sweeps = Some(lived);
        let swept = self.leap_in_rule(cells.tree(), generations, odd, work_limit);
        // The leap may have ended before it needed a descent.
        self.core.stepper.next_sweeps = None;
        Ok(self.core.commit(swept?)?)
    }

    /// The sweep of any number of generations on a grid, from cells at the present one.
    pub(super) fn sweep_on(
        &mut self,
        grid: Grid,
        lived: Lived,
        start: &Pin,
        generations: &BigUint,
    ) -> Result<Pin, Abandoned> {
        let (mut cells, mut swept, mut odd) = (start.clone(), start.clone(), self.is_odd());
        let mut remaining = generations.clone();
        while !remaining.is_zero() {
            self.check_cancelled()?;
            let amount = if odd {
                BigUint::one()
            } else {
                self.longest_leap(cells.tree(), grid, &remaining)
            };
            let part = self.sweep(lived, &cells, &amount, odd, u64::MAX)?;
            swept = self.combine(lived.operation(), [&swept, &part])?;
            let later = self.leap_on(grid, cells.tree(), &amount, odd, u64::MAX)?;
            cells = self.core.commit(later)?;
            odd ^= self.rule.alternates() && amount.bit(0);
            remaining -= amount;
        }
        Ok(swept)
    }

    /// The sweep of some laps from now, each of which moves the pattern by `offset`. It is that of
    /// one lap, merged with moved copies of itself, whose number doubles each time.
    pub(super) fn sweep_laps(
        &mut self,
        grid: Grid,
        lived: Lived,
        (period, offset): (&BigUint, &[BigInt; 2]),
        laps: &BigUint,
    ) -> Result<Pin, Abandoned> {
        let lap = self.sweep_on(grid, lived, &self.run.state.cells.clone(), period)?;
        let (mut swept, mut done) = (lap.clone(), BigInt::one());
        for bit in (0..laps.bits() - 1).rev() {
            let doubling = (swept.clone(), done.clone());
            let one_more = laps.bit(bit).then(|| (lap.clone(), BigInt::one()));
            for (part, count) in [doubling].into_iter().chain(one_more) {
                let offset = offset.each_ref().map(|moved| moved * &done);
                let both = self.core.with_room([swept.tree(), part.tree()], |store, [a, b]| {
                    let moved = tree::moved_on(store, b, grid, Orientation::Identity, &offset)?;
                    tree::combine(store, lived.operation(), [a, moved])
                })?;
                swept = self.core.commit(both)?;
                done += count;
            }
            self.report(false);
            self.check_cancelled()?;
        }
        Ok(swept)
    }

    pub(super) fn combine(&mut self, how: Operation, both: [&Pin; 2]) -> Result<Pin, Abandoned> {
        let trees = both.map(Pin::tree);
        let combined = self.core.with_room(trees, |store, it| tree::combine(store, how, it))?;
        Ok(self.core.commit(combined)?)
    }
}
