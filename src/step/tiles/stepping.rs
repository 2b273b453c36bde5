//! Taking tiles through a generation.

use super::field::Tiles;
use crate::Rule;
use crate::kernel::{TilePass, TileRange};
use crate::step::context::Context;
use crate::store::{CapacityError, Store, atomics};

/// A thread is worth having for this many tiles. Two threads were slower than one on 1,100.
const TILES_PER_THREAD: usize = 1000;

/// A shared pass is cut into this many ranges for each thread, so that they end together.
const RANGES_PER_THREAD: usize = 8;

impl Tiles {
    /// The generations from one sample of the changing tiles to the next.
    pub const SAMPLE_INTERVAL: u64 = 16;

    /// About what share of the tiles sampled since the last call were new.
    pub fn take_novelty(&mut self) -> f64 {
        self.novelty.take_share()
    }

    /// Advances by one generation under the context's rule, and returns the cost in updates of a
    /// tile. `odd` is as for [`Stepper::begin`](crate::step::Stepper::begin). After an error
    /// the tiles are of no use.
    pub fn step(
        &mut self,
        store: &Store,
        context: &mut Context,
        rule: &Rule,
        odd: bool,
    ) -> Result<u64, CapacityError> {
        let weight = if self.layout.states > 1 { context.tile_cost() as usize } else { 1 };
        let margin_cost = self.renew_margin()?;
        self.prune(store, rule)?;
        let (to, planes) = (self.phase.other(), self.layout.states);
        let [present, next] =
            self.halves.get_disjoint_mut([self.phase as usize, to as usize]).expect("two phases");
        if self.generations % Tiles::SAMPLE_INTERVAL == Tiles::SAMPLE_INTERVAL - 1 {
            self.novelty.sample(&present.cells, planes, next.due.as_flattened());
        }
        let pass = TilePass {
            program: &context.program,
            transition: context.planes.transition(),
            planes,
            odd,
            to,
            links: &next.links,
            masks: &self.edges.masks,
            present: &present.cells,
            due_next: atomics(present.due.as_flattened_mut()),
        };
        let counts = self.counts.get_mut().expect("counting does not panic");
        let computed = if self.layout.sweeps > 0 {
            &mut self.computed
        } else {
            &mut counts[to as usize].spoilt
        };
        let mut whole = TileRange::new(0, &mut next.cells, &mut next.due, computed);
        let (kernel, threads) = (
            context.kernel,
            context.pool.threads_for(self.last_updates * weight, TILES_PER_THREAD),
        );
        if threads.size == 1 {
            kernel.step_tiles(&pass, &mut whole);
        } else {
            whole.in_parts(threads.size * RANGES_PER_THREAD, planes, |parts| {
                threads.share_items(parts, 1, |_, part| kernel.step_tiles(&pass, &mut part[0]));
            });
        }
        let TileRange { updates, missing, .. } = whole;
        (self.phase, self.last_updates) = (to, updates as usize);
        self.generations += 1;
        if self.layout.sweeps > 0 {
            self.sweep();
        }
        for [number, side] in missing {
            self.wake_neighbour(number as usize, side as usize)?;
        }
        Ok(updates + margin_cost)
    }
}
