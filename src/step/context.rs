//! What every way of stepping works with: the rule, the step size, the threads and the counts.

use super::layout::{Layout, PlaneRule};
use super::sizes::StepSizes;
use crate::kernel::{Kernel, Program};
use crate::rule::{Rule, RuleTable, Transition};
use crate::store::{PassThreads, Pool, ReuseEpoch};

/// The most nodes of one level that are in flight together, for each thread. There are
/// fewer when memory is short.
const LONGEST_RUN: usize = 4096;
const SHORTEST_RUN: usize = 16;

/// Each node of a run is allowed this much of the cap, for all levels together.
const RUN_BYTES: usize = 64 << 10;

/// A thread is worth having for this many lookups.
const LOOKUPS_PER_THREAD: usize = 200;

pub(crate) struct Context {
    pub pool: Pool,
    pub kernel: Kernel,
    /// The rule that the store's results are for.
    pub(super) program: Program,
    pub planes: PlaneRule,
    pub(super) sizes: StepSizes,
    pub(super) epoch: ReuseEpoch,
    run_length: usize,
    pub nodes_computed: u64,
    /// The same, with each node weighted by its cost. It follows the time taken more closely, and
    /// still ignores the clock.
    pub work: u64,
    /// How many passes the hash method has run.
    pub passes: u64,
}

impl Context {
    pub(super) fn new(kernel: Kernel) -> Context {
        Context {
            pool: Pool::new(),
            kernel,
            program: Program::new(&RuleTable::LIFE),
            planes: PlaneRule::default(),
            sizes: StepSizes::default(),
            epoch: ReuseEpoch::default(),
            run_length: LONGEST_RUN,
            nodes_computed: 0,
            work: 0,
            passes: 0,
        }
    }

    /// Call before each advance, with the engine's one rule and any marks. Its program waits until then,
    /// because the search for a circuit takes longer than most patterns do to load.
    pub fn prepare(&mut self, rule: &Rule, layout: Layout) {
        self.pool.notice_fork();
        if !self.program.runs(rule.table()) {
            assert_eq!(self.work, 0, "results are for one rule");
            self.program = Program::new(rule.table());
        }
        self.planes.prepare(rule, layout);
    }

    /// About how many times as long a tile takes as under Life with the widest vectors.
    pub fn tile_cost(&self) -> f64 {
        let vectors = match self.kernel {
            Kernel::Avx512 => 1.0,
            Kernel::Avx2 => 1.5,
            Kernel::Neon | Kernel::Portable => 3.0,
        };
        match self.planes.transition() {
            None => vectors * self.program.cost(),
            Some((Transition::Fading { .. }, _)) => {
                vectors * (self.program.cost() + self.planes.layout.states as f64)
            }
            Some((Transition::Lookup(lookups), _)) => {
                20.0 * self.planes.layout.states as f64 + 40.0 * lookups.at(false).cost() as f64
            }
        }
    }

    /// Whether to note reused results, because a collection may come before the cap is near.
    pub fn note_reuse(&mut self, notes: bool) {
        self.epoch.expect_collection(notes);
    }

    pub fn fit_runs_to(&mut self, cap: usize) {
        self.run_length = (cap / RUN_BYTES).clamp(SHORTEST_RUN, LONGEST_RUN * self.pool.threads());
    }

    /// How many of the nodes left on a list make the next run. Runs are of equal length, since a
    /// short one at the end would give short passes all the way down.
    pub(super) fn next_run(&self, left: usize) -> usize {
        if left <= self.run_length { left } else { left.div_ceil(left.div_ceil(self.run_length)) }
    }

    /// Puts less work in flight from now on, if it can.
    pub fn shorten_runs(&mut self) -> bool {
        let shorter = (self.run_length / 8).max(SHORTEST_RUN);
        std::mem::replace(&mut self.run_length, shorter) > shorter
    }
}

/// The ids that a pass may take to add this many entries: each thread may leave a batch unused.
#[inline]
pub(super) fn room(pool: &Pool, inserts: usize) -> usize {
    match pool.most_threads(3 * inserts, LOOKUPS_PER_THREAD / 4) {
        1 => inserts,
        threads => inserts + threads * pool.tuning.id_batch,
    }
}

/// The threads for a pass with about this many lookups. `scratches` gets working space for each.
#[inline]
pub(super) fn threads_for<'a, S>(
    pool: &'a mut Pool,
    lookups: usize,
    scratches: &mut Vec<S>,
    new: fn(usize) -> S,
) -> PassThreads<'a> {
    #[cold]
    fn add<S>(scratches: &mut Vec<S>, new: fn(usize) -> S) {
        scratches.reserve_exact(1);
        scratches.push(new(scratches.len()));
    }
    let threads = pool.threads_for(lookups, LOOKUPS_PER_THREAD);
    while scratches.len() < threads.size {
        add(scratches, new);
    }
    threads
}
