//! Computes the results of some nodes, a list at a time.
//!
//! This is the usual HashLife recursion, turned into a loop over one [`Frame`] for each level.
//! A frame takes a run of nodes from its list through the passes in [`pass`](super::pass). When a
//! pass lists nodes for the level below, the loop descends, and comes back once that list is done.

use super::base::BaseChoice;
use super::frame::{Frame, LevelMut, PassContext};
use super::pass::PassScratch;
use crate::step::context::Context;
use crate::step::descent::Descent;
use crate::step::parts::{BASE_LEVEL, Stage};
use crate::store::Holder;
use crate::store::{CapacityError, Id, Level, ResultKind, Store, level_index};

#[derive(Default)]
pub(in crate::step) struct HashDescent {
    /// From the base level up.
    frames: Vec<Frame>,
    scratches: Vec<PassScratch>,
    /// The level whose list was asked for, while it is being computed, and where the loop is.
    top: Option<Level>,
    level: Level,
    base: BaseChoice,
}

impl HashDescent {
    pub fn is_busy(&self) -> bool {
        self.top.is_some()
    }

    /// Lists those of some nodes whose results are not known, for [`HashDescent::resume`] to
    /// compute. It must not be busy.
    pub fn ask(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        level: Level,
        kind: ResultKind,
        ids: &[Id],
    ) -> Result<(), CapacityError> {
        let top = level_index(level);
        if self.frames.len() <= top {
            self.frames
                .try_reserve(top + 1 - self.frames.len())
                .map_err(|_| CapacityError::Memory)?;
            self.frames.resize_with(top + 1, || Frame::new(store));
        }
        let (frame, table) = (&mut self.frames[top], &mut store.levels[top]);
        table.reserve(kind, 0, ids.len(), &mut context.pool)?;
        frame.list.reserve(ids.len())?;
        frame.kind = kind;
        for &id in ids {
            if table.result(kind, id) == Id::UNKNOWN {
                frame.list.push_reserved(id);
                table.set_result(kind, id, Id::PENDING);
            }
        }
        table.note_claimed(kind, &frame.list);
        (self.top, self.level) = ((!frame.list.is_empty()).then_some(level), level);
        Ok(())
    }

    /// Works until it is no longer busy, or until the work reaches `pause_at`; it runs at least one
    /// pass. Whenever it returns, it can be collected, resumed or abandoned.
    pub fn resume(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        pause_at: u64,
    ) -> Result<(), CapacityError> {
        let mut started = false;
        while let Some(top) = self.top {
            context.epoch.update(store, context.nodes_computed);
            let at = level_index(self.level);
            let frame = &mut self.frames[at];
            if frame.done == frame.list.len() {
                frame.list.clear();
                frame.done = 0;
                self.level += 1;
                self.top = self.top.filter(|_| self.level <= top);
                continue;
            }
            // Pausing only before a pass means never between the last result and the return.
            if std::mem::replace(&mut started, true) && context.work >= pause_at {
                break;
            }
            self.run_pass(store, context)?;
            context.passes += 1;
            if at > 0 && !self.frames[at - 1].list.is_empty() {
                self.level -= 1;
            }
        }
        Ok(())
    }

    /// Runs the current level's next pass.
    fn run_pass(&mut self, store: &mut Store, context: &mut Context) -> Result<(), CapacityError> {
        let frame = &self.frames[level_index(self.level)];
        let count = context.next_run(frame.list.len() - frame.done);
        if self.level <= BASE_LEVEL + 1 && frame.stage == Stage::Open {
            let generations = context.sizes.kernel_generations(self.level, frame.kind);
            if self.level == BASE_LEVEL || self.base.prefers_wide(count, generations) {
                return self.run_kernel(store, context, count, generations);
            }
        }
        self.run_recursion(store, context, count)
    }

    /// Computes the next `count` nodes of the current level on their cells.
    fn run_kernel(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        count: usize,
        generations: u32,
    ) -> Result<(), CapacityError> {
        let at = level_index(self.level);
        let (table, lower) = store.levels[..=at].split_last_mut().expect("a table");
        let (pool, kernel) = (&mut context.pool, context.kernel);
        let pass = &mut PassContext { pool, kernel, stamp: None, scratches: &mut self.scratches };
        let here = LevelMut { frame: &mut self.frames[at], table, lower };
        here.simulate(count, &context.program, generations, &mut store.leaves, pass)?;
        let blocks = if self.level == BASE_LEVEL {
            self.base.computed_parts(count);
            count
        } else {
            self.base.computed_wide(count);
            4 * count
        };
        context.nodes_computed += count as u64;
        context.work += (blocks as f64 * context.program.cost()) as u64;
        Ok(())
    }

    /// Opens the next `count` nodes of the current level, or joins or closes those that are open.
    fn run_recursion(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        count: usize,
    ) -> Result<(), CapacityError> {
        let at = level_index(self.level);
        let (stage, (first, second)) =
            (self.frames[at].stage, context.sizes.rounds(self.level, self.frames[at].kind));
        let ([.., frame_below, frame], [lower @ .., table_below, table]) =
            (&mut self.frames[..=at], &mut store.levels[..=at])
        else {
            unreachable!("the base level goes through the kernel");
        };
        let here = LevelMut { frame, table, lower: &mut [] };
        let below = LevelMut { frame: frame_below, table: table_below, lower };
        let (pool, kernel, stamp) = (&mut context.pool, context.kernel, context.epoch.stamp());
        let pass = &mut PassContext { pool, kernel, stamp, scratches: &mut self.scratches };
        match (stage, second) {
            (Stage::Open, _) => here.open(count, below, first, pass),
            (Stage::Join, Some(kind)) => here.join(below, kind, pass),
            (Stage::Join, None) => here.centre(below, &mut store.leaves, pass),
            (Stage::Close, _) => here.close(below, pass).map(|count| self.closed(count, context)),
        }
    }

    fn closed(&mut self, count: usize, context: &mut Context) {
        if self.level == BASE_LEVEL + 1 {
            let (cost, sample) = (context.program.cost(), context.pool.tuning.kernel_sample);
            self.base.computed_from_parts(count, context.kernel, cost, sample);
        }
        context.nodes_computed += count as u64;
        context.work += count as u64;
    }
}

impl Descent for HashDescent {
    fn abandon(&mut self, store: &mut Store) {
        if self.top.take().is_none() {
            return;
        }
        for (frame, table) in self.frames.iter_mut().zip(&mut store.levels) {
            for &id in &frame.list[frame.done..] {
                table.set_result(frame.kind, id, Id::UNKNOWN);
            }
            frame.list.clear();
            frame.jobs.clear();
            (frame.done, frame.stage) = (0, Stage::Open);
        }
    }

    fn highest_past_half(&self) -> Option<Level> {
        let past_half = |frame: &Frame| frame.stage == Stage::Close && !frame.list.is_empty();
        self.frames.iter().rposition(past_half).map(|at| BASE_LEVEL + at as Level)
    }

    /// Leaves each job waiting only for nodes that are still on a list, and frees idle frames.
    fn prepare_to_collect(&mut self, store: &Store) {
        self.frames.truncate(self.top.map_or(0, |top| level_index(top) + 1));
        for at in 1..self.frames.len() {
            let kind = self.frames[at - 1].kind;
            let result_of = |id| store.levels[at - 1].result(kind, id);
            self.frames[at].jobs.iter_mut().for_each(|job| job.receive(result_of));
        }
        for frame in &mut self.frames {
            frame.list.shrink_to(usize::MAX);
            frame.jobs.shrink_to(usize::MAX);
        }
    }
}

impl Holder for HashDescent {
    fn visit_ids(&mut self, visit: &mut dyn FnMut(Level, &mut Id)) {
        for (level, frame) in (BASE_LEVEL..).zip(&mut self.frames) {
            frame.list[frame.done..].iter_mut().for_each(|id| visit(level, id));
            let parts = if frame.stage == Stage::Join { 9 } else { 4 };
            for job in &mut *frame.jobs {
                for (at, part) in job.parts[..parts].iter_mut().enumerate() {
                    visit(level - 2 + (job.waiting >> at & 1), part);
                }
            }
        }
    }
}
