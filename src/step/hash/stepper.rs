//! Computes the result of a root, a list of nodes at a time.
//!
//! This is the usual HashLife recursion, turned into a loop over one [`Frame`] for each level.
//! A frame takes a run of nodes from its list through the passes in [`pass`](super::pass). When a pass lists
//! nodes for the level below, the loop descends, and comes back once that list is done.
//!
//! One descent covers any number of generations n. A level-k node's full result takes two
//! rounds of full results from level k-1. Its partial result, for n mod 2^(k-2), takes a round
//! of full results if bit k-3 of n is set, and a round of partial ones if any lower bit is.

use num_bigint::BigUint;

use super::base::BaseChoice;
use super::frame::{Frame, LevelMut, PassContext, Stage};
use super::pass::PassScratch;
use super::sizes::StepSizes;
use crate::kernel::{Kernel, Program};
use crate::rule::RuleTable;
use crate::store::{
    CapacityError, Id, LEAF_LEVEL, Level, LevelTable, Pool, ResultKind, ReuseEpoch, Store, Tree,
    level_index,
};

/// The level whose results come from the kernel.
const BASE_LEVEL: Level = LEAF_LEVEL + 1;

/// The most nodes of one level that are in flight together, for every four threads. There are
/// fewer when memory is short.
const LONGEST_RUN: usize = 4096;
const SHORTEST_RUN: usize = 16;

/// Each node of a run is allowed this much of the cap, for all levels together.
const RUN_BYTES: usize = 64 << 10;

pub(crate) struct HashStepper {
    /// From the base level up.
    frames: Vec<Frame>,
    pub kernel: Kernel,
    scratches: Vec<PassScratch>,
    /// The rule that the store's results are for.
    program: Program,
    sizes: StepSizes,
    /// How many descents have begun.
    descents: u64,
    /// The node being advanced, while a descent is under way, and where the loop is.
    root: Option<Tree>,
    level: Level,
    listed: bool,
    run_length: usize,
    epoch: ReuseEpoch,
    base: BaseChoice,
    pub nodes_computed: u64,
    /// The same, with each node that went through a kernel weighted by its cost. It follows the
    /// time taken more closely, and still ignores the clock.
    pub work: u64,
}

impl HashStepper {
    pub fn new(kernel: Kernel) -> HashStepper {
        HashStepper {
            frames: Vec::new(),
            kernel,
            scratches: Vec::new(),
            program: Program::new(&RuleTable::LIFE),
            sizes: StepSizes::default(),
            descents: 0,
            root: None,
            level: BASE_LEVEL,
            listed: false,
            run_length: LONGEST_RUN,
            epoch: ReuseEpoch::default(),
            base: BaseChoice::default(),
            nodes_computed: 0,
            work: 0,
        }
    }

    /// Readies a descent that advances `root` by 1 to 2^(level-3) generations, and gives up any
    /// other. Returns a number for [`HashStepper::is_running`].
    ///
    /// `odd` starts on the second of a rule's two phases, for a step of 1 only: that needs no full
    /// results, which all start on the first.
    pub fn begin(
        &mut self,
        store: &mut Store,
        root: Tree,
        generations: &BigUint,
        odd: bool,
    ) -> u64 {
        assert!(!odd || generations.bits() == 1);
        self.abandon(store);
        self.program.start_odd(odd);
        self.sizes.set(store, generations, odd);
        self.sizes.select(store, root.level);
        (self.root, self.level, self.listed) = (Some(root), root.level, false);
        self.descents += 1;
        self.descents
    }

    /// Whether this descent is still the one under way.
    pub fn is_running(&self, descent: u64) -> bool {
        self.root.is_some() && self.descents == descent
    }

    /// Puts the root on its level's list, unless its result is known.
    fn list_root(
        &mut self,
        store: &mut Store,
        pool: &mut Pool,
        root: Tree,
    ) -> Result<(), CapacityError> {
        let top = level_index(root.level);
        if self.frames.len() <= top {
            self.frames
                .try_reserve(top + 1 - self.frames.len())
                .map_err(|_| CapacityError::Memory)?;
            self.frames.resize_with(top + 1, || Frame::new(store));
        }
        let (frame, table) = (&mut self.frames[top], &mut store.levels[top]);
        table.reserve(ResultKind::Partial, 0, 1, pool)?;
        frame.kind = ResultKind::Partial;
        if table.result(ResultKind::Partial, root.id) == Id::UNKNOWN {
            frame.list.push(root.id)?;
            table.set_result(ResultKind::Partial, root.id, Id::PENDING);
            table.note_claimed(ResultKind::Partial, &frame.list);
        }
        self.listed = true;
        Ok(())
    }

    /// Sets the rule, and forgets every result if it is a new one.
    pub fn set_rule(&mut self, store: &mut Store, rule: &RuleTable) {
        if !self.program.runs(rule) {
            self.abandon(store);
            store.levels.iter_mut().for_each(LevelTable::forget_results);
            (self.program, self.base) = (Program::new(rule), BaseChoice::default());
        }
    }

    /// Gives up the descent under way, if any. The results that it finished stay.
    pub fn abandon(&mut self, store: &mut Store) {
        if self.root.take().is_none() {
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

    /// Has reused results noted from now on, as a collection may come before the cap is near.
    pub fn note_reuse(&mut self) {
        self.epoch.start();
    }

    pub fn fit_runs_to(&mut self, cap: usize, threads: usize) {
        self.run_length = (cap / RUN_BYTES).clamp(SHORTEST_RUN, LONGEST_RUN * threads.div_ceil(4));
    }

    /// Puts less work in flight from now on, if it can.
    pub fn shorten_runs(&mut self) -> bool {
        let shorter = (self.run_length / 8).max(SHORTEST_RUN);
        std::mem::replace(&mut self.run_length, shorter) > shorter
    }

    /// The descent under way has taken all of the pattern through about 2^this generations.
    pub fn log_generations_done(&self) -> u64 {
        let past_half = |frame: &Frame| frame.stage == Stage::Close && !frame.list.is_empty();
        self.frames
            .iter()
            .rposition(past_half)
            .map_or(0, |at| at as u64 + u64::from(BASE_LEVEL) - 3)
    }

    /// Leaves each job waiting only for nodes that are still on a list, and frees idle frames.
    pub fn prepare_to_collect(&mut self, store: &Store) {
        self.frames.truncate(self.root.map_or(0, |root| level_index(root.level) + 1));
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

    /// Visits every id that the descent under way holds.
    pub fn visit_ids(&mut self, mut visit: impl FnMut(Level, &mut Id)) {
        self.root.iter_mut().for_each(|root| visit(root.level, &mut root.id));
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

    /// Works until the root's result is known, and returns it, or until this much more work has
    /// been done; it runs at least one pass. When it returns anything but the result, the
    /// descent is at a safe point: it can be collected, resumed or abandoned.
    pub fn resume(
        &mut self,
        store: &mut Store,
        pool: &mut Pool,
        work: u64,
    ) -> Result<Option<Tree>, CapacityError> {
        let root = self.root.expect("a descent has begun");
        if !self.listed {
            self.list_root(store, pool, root)?;
        }
        let (pause_at, mut started) = (self.work + work, false);
        loop {
            self.epoch.update(store, self.nodes_computed);
            let at = level_index(self.level);
            let frame = &mut self.frames[at];
            if frame.done == frame.list.len() {
                frame.list.clear();
                frame.done = 0;
                if self.level == root.level {
                    self.root = None;
                    let id = store.levels[at].result(ResultKind::Partial, root.id);
                    return Ok(Some(Tree { level: root.level - 1, id }));
                }
                self.level += 1;
                continue;
            }
            // Pausing only before a pass means never between the root's result and its return.
            if std::mem::replace(&mut started, true) && self.work >= pause_at {
                return Ok(None);
            }
            self.run_pass(store, pool)?;
            if at > 0 && !self.frames[at - 1].list.is_empty() {
                self.level -= 1;
            }
        }
    }

    /// The results that the current level's two rounds ask for. With no second, it takes centres.
    fn rounds(&self, kind: ResultKind) -> (ResultKind, Option<ResultKind>) {
        let bit = u64::from(self.level - 3);
        match kind {
            ResultKind::Full => (ResultKind::Full, Some(ResultKind::Full)),
            ResultKind::Partial if !self.sizes.generations().bit(bit) => {
                (ResultKind::Partial, None)
            }
            ResultKind::Partial => {
                (ResultKind::Full, (self.sizes.lowest_bit() < bit).then_some(ResultKind::Partial))
            }
        }
    }

    /// The generations in a result of the current level, which is one that the kernel can do.
    fn kernel_generations(&self, kind: ResultKind) -> u32 {
        let full = 1 << (self.level - 2);
        match kind {
            ResultKind::Full => full,
            ResultKind::Partial => {
                self.sizes.generations().iter_u32_digits().next().unwrap_or(0) % full
            }
        }
    }

    /// Runs the current level's next pass.
    fn run_pass(&mut self, store: &mut Store, pool: &mut Pool) -> Result<(), CapacityError> {
        let frame = &self.frames[level_index(self.level)];
        let count = self.run_length.min(frame.list.len() - frame.done);
        if self.level <= BASE_LEVEL + 1 && frame.stage == Stage::Open {
            let generations = self.kernel_generations(frame.kind);
            if self.level == BASE_LEVEL || self.base.prefers_wide(count, generations) {
                return self.run_kernel(store, pool, count, generations);
            }
        }
        self.run_recursion(store, pool, count)
    }

    /// Computes the next `count` nodes of the current level on their cells.
    fn run_kernel(
        &mut self,
        store: &mut Store,
        pool: &mut Pool,
        count: usize,
        generations: u32,
    ) -> Result<(), CapacityError> {
        let at = level_index(self.level);
        let (table, lower) = store.levels[..=at].split_last_mut().expect("a table");
        let context = &mut PassContext {
            pool,
            kernel: self.kernel,
            stamp: None,
            scratches: &mut self.scratches,
        };
        let here = LevelMut { frame: &mut self.frames[at], table, lower };
        here.simulate(count, &self.program, generations, &mut store.leaves, context)?;
        let blocks = if self.level == BASE_LEVEL {
            self.base.computed_parts(count);
            count
        } else {
            self.base.computed_wide(count);
            4 * count
        };
        self.nodes_computed += count as u64;
        self.work += (blocks * self.program.cost()) as u64;
        Ok(())
    }

    /// Opens the next `count` nodes of the current level, or joins or closes those that are open.
    fn run_recursion(
        &mut self,
        store: &mut Store,
        pool: &mut Pool,
        count: usize,
    ) -> Result<(), CapacityError> {
        let at = level_index(self.level);
        let (stage, (first, second)) = (self.frames[at].stage, self.rounds(self.frames[at].kind));
        let ([.., frame_below, frame], [lower @ .., table_below, table]) =
            (&mut self.frames[..=at], &mut store.levels[..=at])
        else {
            unreachable!("the base level goes through the kernel");
        };
        let here = LevelMut { frame, table, lower: &mut [] };
        let below = LevelMut { frame: frame_below, table: table_below, lower };
        let (kernel, stamp) = (self.kernel, self.epoch.stamp());
        let context = &mut PassContext { pool, kernel, stamp, scratches: &mut self.scratches };
        match (stage, second) {
            (Stage::Open, _) => here.open(count, below, first, context),
            (Stage::Join, Some(kind)) => here.join(below, kind, context),
            (Stage::Join, None) => here.centre(below, &mut store.leaves, context),
            (Stage::Close, _) => here.close(below, context).map(|count| self.closed(count, pool)),
        }
    }

    fn closed(&mut self, count: usize, pool: &Pool) {
        if self.level == BASE_LEVEL + 1 {
            let (cost, sample) = (self.program.cost(), pool.tuning.kernel_sample);
            self.base.computed_from_parts(count, self.kernel, cost, sample);
        }
        self.nodes_computed += count as u64;
        self.work += count as u64;
    }
}
