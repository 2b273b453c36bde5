//! The runs of an RLE or MCell body that are in states 2 to 5, built into a tree for each layer.
//!
//! The live cells' builder has the store, so these runs wait, and are built a batch at a time.

use num_bigint::BigInt;

use crate::format::states::{LEAST_STATES, Marks};
use crate::store::{CapacityError, Store, Tree};
use crate::tree::{self, Builder, Operation, Run};

/// How many runs wait at most. They take 1 MiB.
const BATCH: usize = 1 << 15;

pub(super) struct MarkBuilder {
    corner: [BigInt; 2],
    waiting: Vec<(Run, u8)>,
    built: Marks,
}

impl MarkBuilder {
    /// Runs will be measured from this cell.
    pub fn new(corner: [BigInt; 2]) -> MarkBuilder {
        MarkBuilder { corner, waiting: Vec::new(), built: [Tree::EMPTY; 3] }
    }

    /// Adds cells after all earlier ones in reading order.
    pub fn add(&mut self, store: &mut Store, run: Run, state: u8) -> Result<(), CapacityError> {
        self.waiting.push((run, state));
        if self.waiting.len() == BATCH { self.build(store) } else { Ok(()) }
    }

    pub fn finish(mut self, store: &mut Store) -> Result<Marks, CapacityError> {
        if !self.waiting.is_empty() {
            self.build(store)?;
        }
        Ok(self.built)
    }

    fn build(&mut self, store: &mut Store) -> Result<(), CapacityError> {
        for (layer, least) in self.built.iter_mut().zip(LEAST_STATES) {
            let mut builder = Builder::new(store, &self.corner[0], &self.corner[1]);
            for (run, _) in self.waiting.iter().filter(|(_, state)| *state >= least) {
                builder.add_run(run.x, run.y, run.length)?;
            }
            let batch = builder.finish()?;
            *layer = tree::combine(store, Operation::UNION, [*layer, batch])?;
        }
        self.waiting.clear();
        Ok(())
    }
}
