//! The runs of an RLE or MCell body, built into a tree for each plane after the first.
//!
//! The builder of plane 0 has the store, so these runs wait, and are built a batch at a time.

use num_bigint::BigInt;

use crate::rule::{Code, MOST_STATE_PLANES};
use crate::store::{CapacityError, Store, Tree};
use crate::tree::{self, Builder, Operation, Planes, Run};

/// How many runs wait at most. They take 1 MiB.
const BATCH: usize = 1 << 15;

pub(super) struct LaterPlanes {
    corner: [BigInt; 2],
    waiting: Vec<(Run, Code)>,
    built: Planes,
}

impl LaterPlanes {
    /// Runs will be measured from this cell.
    pub fn new(corner: [BigInt; 2]) -> LaterPlanes {
        LaterPlanes { corner, waiting: Vec::new(), built: Planes::empty(MOST_STATE_PLANES) }
    }

    /// Adds cells after all earlier ones in reading order.
    pub fn add(&mut self, store: &mut Store, run: Run, code: Code) -> Result<(), CapacityError> {
        self.waiting.extend((code > 1).then_some((run, code)));
        if self.waiting.len() == BATCH { self.build(store) } else { Ok(()) }
    }

    /// All the planes, given the first.
    pub fn finish(mut self, store: &mut Store, first: Tree) -> Result<Planes, CapacityError> {
        self.build(store)?;
        self.built[0] = first;
        Ok(self.built)
    }

    fn build(&mut self, store: &mut Store) -> Result<(), CapacityError> {
        let used = self.waiting.iter().fold(0, |all, (_, code)| all | code) & !1;
        for (bit, plane) in self.built.iter_mut().enumerate().filter(|it| used >> it.0 & 1 == 1) {
            let mut builder = Builder::new(store, &self.corner[0], &self.corner[1]);
            for (run, _) in self.waiting.iter().filter(|(_, code)| code >> bit & 1 == 1) {
                builder.add_run(run.x, run.y, run.length)?;
            }
            let batch = builder.finish()?;
            *plane = tree::combine(store, Operation::UNION, [*plane, batch])?;
        }
        self.waiting.clear();
        Ok(())
    }
}
