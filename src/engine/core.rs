//! The state of an engine, and how work on it stays within the memory cap.

use num_bigint::BigUint;
use parking_lot::Mutex;

use super::gc_policy::GcPolicy;
use super::pin::Registry;
use super::run::Run;
use super::scheduler::Scheduler;
use super::sweeps::Reached;
use super::{Options, Pin, Stats};
use crate::Method;
use crate::step::{Stepper, Survey};
use crate::store::{CapacityError, Store, Tree};
use crate::tree::{self, Planes, PopulationCache};

/// How full a collection leaves the store at most, unless the trees in use need more.
const USEFUL_PERCENT: usize = 65;

/// How much of what was remembered a collection keeps.
#[derive(Clone, Copy)]
enum Keep {
    /// The most useful results, for a store that may grow back to this size.
    Useful(usize),
    Nothing,
}

/// Any method that takes `&mut self` may collect, after which only pins name their trees rightly.
pub(crate) struct Core {
    pub store: Store,
    pub(super) scheduler: Scheduler,
    pub(super) survey: Survey,
    /// The last run, if it has tiles and no advance is using it.
    pub(super) run: Option<Run>,
    /// In order of first use.
    methods: Vec<Method>,
    pub(super) stepper: Stepper,
    pub(super) options: Options,
    registry: Registry,
    populations: Mutex<PopulationCache>,
    gc: GcPolicy,
}

impl Core {
    pub fn new(options: Options) -> Core {
        let mut core = Core {
            store: Store::new(),
            scheduler: Scheduler::default(),
            survey: Survey::default(),
            run: None,
            methods: Vec::new(),
            stepper: Stepper::new(options.kernel),
            options: options.clone(),
            registry: Registry::default(),
            populations: Mutex::default(),
            gc: GcPolicy::default(),
        };
        core.use_options(options);
        core
    }

    pub(super) fn note_use(&mut self, method: Method) {
        if !self.methods.contains(&method) {
            self.methods.push(method);
        }
    }

    pub(super) fn use_options(&mut self, options: Options) {
        self.stepper.abandon(&mut self.store);
        self.stepper.context.kernel = options.kernel;
        self.stepper.context.pool.resize(options.thread_count());
        self.stepper.context.pool.tuning = options.tuning;
        self.scheduler.tune(options.tuning);
        self.store.set_cap(options.store_cap());
        self.options = options;
    }

    pub fn stats(&self) -> Stats {
        Stats {
            kernel: self.options.kernel,
            methods: self.methods.clone(),
            threads: self.stepper.context.pool.threads(),
            parallel_time: self.stepper.context.pool.shared_time,
            collections: self.gc.collections,
            memory_cap_bytes: self.options.cap(),
            memory_bytes: self.store.memory_bytes(),
            nodes_computed: self.stepper.context.nodes_computed,
        }
    }

    /// How many collections there have been. Ids stay the same while this does.
    pub fn collections(&self) -> u64 {
        self.gc.collections
    }

    /// The tree that one of this engine's pins holds.
    pub fn tree(&self, pin: &Pin) -> Tree {
        pin.tree()
    }

    pub fn pin(&mut self, tree: Tree) -> Pin {
        self.registry.pin(tree)
    }

    pub fn population(&self, tree: Tree) -> BigUint {
        self.populations.lock().population(&self.store, tree)
    }

    /// About the size of the nodes and of all that is remembered about them.
    fn used_bytes(&self) -> usize {
        self.store.node_bytes() + self.stepper.side_bytes()
    }

    /// Collects, keeping `extra` as well as the pins and the work in flight.
    fn collect(&mut self, keep: Keep, extra: &mut [Tree]) {
        self.run.take_if(|run| !run.is_needed());
        self.collect_in_place(keep, extra);
        if let Keep::Nothing = keep {
            self.end_run();
        }
        self.store.shrink();
    }

    /// Like [`Core::collect`], but the store holds on to its memory.
    fn collect_in_place(&mut self, keep: Keep, extra: &mut [Tree]) {
        let target = match keep {
            Keep::Useful(limit) => limit / 100 * USEFUL_PERCENT,
            Keep::Nothing => 0,
        };
        self.populations.get_mut().forget();
        self.registry.drop_unused();
        let live = self.stepper.collect(&mut self.store, target, |visit| {
            self.registry.visit_ids(visit);
            extra.iter_mut().for_each(|tree| visit(tree.level, &mut tree.id));
        });
        self.survey.restart(&self.store);
        self.gc.collected(live, self.used_bytes(), self.registry.len());
    }

    /// Makes a tree of the last run's tiles, if a pattern needs one and there is room. It never collects.
    pub(super) fn give_run_a_tree(&mut self) {
        if let Some(run) = self.run.as_mut().filter(|run| run.is_needed())
            && let Some(tiles) = &mut run.tiles
            && let Ok(stepped) = tiles.planes(&mut self.store)
            && let Ok(trees) =
                run.state.later_trees(&mut self.store, (&run.rule, run.layout), stepped)
        {
            self.scheduler.converted(tiles.len() * run.layout.planes());
            run.take_tree(Reached(trees.iter().map(|&tree| self.registry.pin(tree)).collect()));
        }
    }

    /// Frees the last run's tiles. It never collects.
    pub(super) fn end_run(&mut self) {
        self.give_run_a_tree();
        self.run = None;
    }

    /// Collects in the middle of a descent that found the store full. It keeps less after
    /// some collections in a row have been `in_vain`.
    pub(super) fn make_room(&mut self, in_vain: u32) -> Result<(), CapacityError> {
        self.collect(
            if in_vain >= 2 { Keep::Nothing } else { Keep::Useful(self.store.cap() >> in_vain) },
            &mut [],
        );
        // With less room than this, the time would go on collections that free next to nothing.
        let crowded = self.gc.live > self.store.cap() / 3 * 2;
        if crowded { Err(CapacityError::Memory) } else { Ok(()) }
    }

    /// Runs an operation on some trees, and if the store fills up collects and starts it again.
    pub fn with_room<Trees: AsMut<[Tree]> + Copy, T>(
        &mut self,
        mut trees: Trees,
        mut operation: impl FnMut(&mut Store, Trees) -> Result<T, CapacityError>,
    ) -> Result<T, CapacityError> {
        self.collect_if_forced(trees.as_mut());
        for keep in [Keep::Useful(self.store.cap()), Keep::Nothing] {
            match operation(&mut self.store, trees) {
                Err(CapacityError::Memory) => self.collect(keep, trees.as_mut()),
                outcome => return outcome,
            }
        }
        operation(&mut self.store, trees)
    }

    pub(super) fn collect_if_forced(&mut self, extra: &mut [Tree]) {
        if self.options.tuning.always_collect {
            self.collect(Keep::Useful(GcPolicy::SMALLEST_ALLOWANCE), extra);
        }
    }

    /// Frees all but the patterns and the work in flight.
    pub fn free_all_unused(&mut self) {
        self.collect(Keep::Nothing, &mut []);
    }

    /// Runs an operation that makes a whole pattern, whose nodes then count as in use.
    pub fn load<T>(&mut self, operation: impl FnOnce(&mut Store) -> T) -> T {
        let before = self.used_bytes();
        let outcome = operation(&mut self.store);
        self.gc.live = self.gc.live.max(self.used_bytes() - before);
        outcome
    }

    /// Trims and pins a tree that is to be a pattern, so that the same cells give the same root.
    /// Queries cannot collect, so this also makes sure that there is room to count and save it.
    pub fn commit(&mut self, cells: Tree) -> Result<Pin, CapacityError> {
        Ok(self.commit_planes(Planes::of([cells]))?.remove(0))
    }

    pub fn commit_planes(&mut self, planes: Planes) -> Result<Vec<Pin>, CapacityError> {
        let trimmed = self.with_room(planes, |store, planes| {
            let trimmed = planes.try_map(|tree| tree::trim(store, tree))?;
            store.check_room_for_queries().map(|()| trimmed)
        })?;
        Ok(trimmed.iter().map(|&tree| self.pin(tree)).collect())
    }

    /// Makes room to query the patterns again, after work that did not end in a new one.
    pub fn restore_room(&mut self) {
        // This fails only if edits or a new cap have left the patterns themselves too large.
        let _ = self.with_room([], |store, []| store.check_room_for_queries());
    }

    /// Collects if edits have left enough garbage.
    pub fn collect_after_edit(&mut self) {
        self.collect_above(self.gc.allowance_after_edit());
    }

    pub(super) fn collect_after_advance(&mut self, nodes_computed: u64) {
        self.gc.advanced(nodes_computed);
        self.collect_above(self.gc.allowance_after_advance());
        self.gc.set_baseline(self.used_bytes());
    }

    fn collect_above(&mut self, allowance: usize) {
        if self.used_bytes() > allowance {
            self.collect_in_place(Keep::Useful(self.store.cap().min(allowance / 2)), &mut []);
            // Memory that will soon be filled again is not worth the page faults of returning it.
            if self.store.memory_bytes() / 4 > allowance {
                self.store.shrink();
            }
        }
    }
}
