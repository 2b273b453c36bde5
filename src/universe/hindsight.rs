//! Comparing the present cells with those of the universe's own snapshots, for the analysis.

use num_bigint::{BigInt, BigUint};

use super::{Snapshot, Universe};
use crate::Error;
use crate::tree::{self, Operation};

impl Universe {
    /// How far a snapshot's cells have moved, if the present ones are the same.
    pub(crate) fn offset_from(&mut self, then: &Snapshot) -> Result<Option<[BigInt; 2]>, Error> {
        let bounds = [then.cells(), self.root].map(|cells| tree::bounding_box(&self.store, cells));
        let [Some(before), Some(now)] = bounds else { return Ok(None) };
        if (before.width, before.height) != (now.width, now.height)
            || tree::population(&self.store, then.cells()) != self.population()
        {
            return Ok(None);
        }
        let offset = [now.x - before.x, now.y - before.y];
        let expected = self.with_room([then.cells()], |store, [cells]| {
            tree::translate(store, cells, &offset).and_then(|cells| tree::trim(store, cells))
        })?;
        Ok((expected == self.root).then_some(offset))
    }

    /// Moves a distant pattern to the origin, along the grid's infinite sides.
    pub(crate) fn bring_near(&mut self) -> Result<(), Error> {
        let Some(bounds) = self.bounding_box() else { return Ok(()) };
        // No finite side reaches so far.
        let offset = [bounds.x, bounds.y].map(|at| if at.bits() > 32 { -at } else { BigInt::ZERO });
        if offset != [BigInt::ZERO; 2] {
            let moved = self
                .with_room([self.root], |store, [cells]| tree::translate(store, cells, &offset))?;
            self.root = self.settle(moved)?;
        }
        Ok(())
    }

    /// A snapshot of the present, with the cells of another added.
    pub(crate) fn laid_over(&mut self, other: &Snapshot) -> Result<Snapshot, Error> {
        let both = self.with_room([self.root, other.cells()], |store, trees| {
            tree::combine(store, Operation::UNION, trees)
        })?;
        let both = self.settle(both)?;
        Ok(self.snapshot_with(both))
    }

    /// How many of a snapshot's live cells are dead now.
    pub(crate) fn lost_since(&mut self, then: &Snapshot) -> Result<BigUint, Error> {
        let lost = self.with_room([then.cells(), self.root], |store, trees| {
            tree::combine(store, Operation::DIFFERENCE, trees)
        })?;
        self.settle(lost).map(|lost| tree::population(&self.store, lost)).map_err(Error::from)
    }

    /// How many live cells have another at each of these offsets behind them.
    pub(crate) fn occurrences(&mut self, offsets: &[[i8; 2]]) -> Result<BigUint, Error> {
        let found = self.with_room([self.root], |store, [cells]| {
            offsets.iter().try_fold(cells, |found, offset| {
                let moved = tree::translate(store, cells, &offset.map(BigInt::from))?;
                tree::combine(store, Operation::INTERSECTION, [found, moved])
            })
        })?;
        self.settle(found).map(|found| tree::population(&self.store, found)).map_err(Error::from)
    }
}
