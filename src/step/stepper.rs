//! Advances one root at a time, by whichever method it is told to.

use num_bigint::BigUint;

use super::context::Context;
use super::envelope::{Lived, SweepDescent};
use super::hash::HashDescent;
use super::method::Method;
use super::streams::StreamDescent;
use crate::kernel::{Kernel, Program};
use crate::rule::RuleTable;
use crate::store::{
    self, CapacityError, Holder, Id, IdSet, Level, LevelTable, ResultKind, Store, Tree, level_index,
};

pub(crate) struct Stepper {
    pub context: Context,
    hash: HashDescent,
    streams: StreamDescent,
    sweeps: SweepDescent,
    /// Makes the next descent give the root's sweep in place of its result, whatever the method.
    pub next_sweeps: Option<Lived>,
    is_sweeping: bool,
    /// The root being advanced, and the method, while a descent is under way.
    descent: Option<(Tree, Method)>,
    /// How many descents have begun.
    descents: u64,
}

impl Stepper {
    pub fn new(kernel: Kernel) -> Stepper {
        Stepper {
            context: Context::new(kernel),
            hash: HashDescent::default(),
            streams: StreamDescent::default(),
            sweeps: SweepDescent::default(),
            next_sweeps: None,
            is_sweeping: false,
            descent: None,
            descents: 0,
        }
    }

    /// Gives up the descent under way, and forgets every result if the rule is a new one.
    pub fn set_rule(&mut self, store: &mut Store, rule: &RuleTable) {
        self.abandon(store);
        if !self.context.program.runs(rule) {
            store.levels.iter_mut().for_each(LevelTable::forget_results);
            self.context.program = Program::new(rule);
            self.hash.change_rule();
            self.streams.forget();
            self.sweeps = SweepDescent::default();
        }
    }

    /// Readies a descent that advances `root` by 1 to 2^(level-3) generations, and gives up any
    /// other. Returns a number for [`Stepper::is_running`].
    ///
    /// `odd` starts on the second of a rule's two phases, for a step of 1 only: that needs no full
    /// results, which all start on the first.
    pub fn begin(
        &mut self,
        store: &mut Store,
        root: Tree,
        generations: &BigUint,
        odd: bool,
        method: Method,
    ) -> u64 {
        assert!(!odd || generations.bits() == 1);
        self.abandon(store);
        self.context.program.start_odd(odd);
        self.context.sizes.set(store, generations, odd);
        self.context.sizes.select(store, root.level);
        self.is_sweeping = self.next_sweeps.is_some();
        if let Some(lived) = self.next_sweeps.take() {
            self.sweeps.begin(lived, generations, odd);
        }
        self.descent = Some((root, method));
        self.descents += 1;
        self.descents
    }

    /// Whether this descent is still the one under way.
    pub fn is_running(&self, descent: u64) -> bool {
        self.descent.is_some() && self.descents == descent
    }

    /// Gives up the descent under way, if any. The results that it finished stay.
    pub fn abandon(&mut self, store: &mut Store) {
        if self.descent.take().is_some() {
            self.hash.abandon(store);
            self.streams.abandon();
            self.sweeps.abandon();
        }
    }

    /// Works until the root's result is known, and returns it, or until this much more work has
    /// been done. When it returns anything but the result, the descent can be collected, resumed or
    /// abandoned.
    pub fn resume(&mut self, store: &mut Store, work: u64) -> Result<Option<Tree>, CapacityError> {
        let (root, method) = self.descent.expect("a descent has begun");
        let (context, hash) = (&mut self.context, &mut self.hash);
        let pause_at = context.work + work;
        let result = if self.is_sweeping {
            self.sweeps.resume(store, context, root, pause_at)?
        } else if method == Method::Streams {
            self.streams.resume(store, context, hash, root, pause_at)?
        } else {
            if !hash.is_busy() {
                hash.ask(store, context, root.level, ResultKind::Partial, &[root.id])?;
            }
            hash.resume(store, context, pause_at)?;
            let id = store.levels[level_index(root.level)].result(ResultKind::Partial, root.id);
            (!hash.is_busy()).then_some(Tree { level: root.level - 1, id })
        };
        self.descent = self.descent.filter(|_| result.is_none());
        Ok(result)
    }

    /// The descent under way has taken all of the pattern through about 2^this generations.
    pub fn log_generations_done(&self) -> u64 {
        let level = self.streams.highest_past_half().max(self.hash.highest_past_half());
        level.max(self.sweeps.highest_past_half()).map_or(0, |level| u64::from(level) - 3)
    }

    /// How many pairs the streams method has computed, and how often it has advanced two live
    /// halves apart.
    pub fn stream_counts(&self) -> [u64; 2] {
        self.streams.counts()
    }

    /// About the memory of what it remembers outside the store's tables.
    pub fn side_bytes(&self) -> usize {
        self.streams.bytes() + self.sweeps.tables.bytes()
    }

    /// Runs [`store::collect`], keeping the descent under way as well as the ids that `roots` visits.
    pub fn collect(
        &mut self,
        store: &mut Store,
        target: usize,
        roots: impl FnMut(&mut dyn FnMut(Level, &mut Id)),
    ) -> usize {
        let Stepper { context, hash, streams, sweeps, descent, .. } = self;
        hash.prepare_to_collect(store);
        streams.prepare_to_collect();
        sweeps.tables.prepare_to_collect();
        let live = store::collect(
            store,
            &mut context.pool,
            target,
            &mut Held { roots, descent, hash, streams, sweeps },
        );
        streams.after_collection(store);
        live
    }
}

struct Held<'a, Roots> {
    roots: Roots,
    descent: &'a mut Option<(Tree, Method)>,
    hash: &'a mut HashDescent,
    streams: &'a mut StreamDescent,
    sweeps: &'a mut SweepDescent,
}

impl<Roots: FnMut(&mut dyn FnMut(Level, &mut Id))> Holder for Held<'_, Roots> {
    fn visit_ids(&mut self, visit: &mut dyn FnMut(Level, &mut Id)) {
        (self.roots)(visit);
        self.descent.iter_mut().for_each(|(root, _)| visit(root.level, &mut root.id));
        self.hash.visit_ids(visit);
        self.streams.visit_ids(visit);
        self.sweeps.visit_ids(visit);
    }

    fn mark_results(
        &self,
        level: Level,
        table: &LevelTable,
        here: &IdSet,
        oldest: Option<u8>,
        below: &mut IdSet,
    ) -> usize {
        self.streams.mark_results(level, table, here, oldest, below)
            + self.sweeps.tables.mark_results(level, table, here, oldest, below)
    }

    fn compact(&mut self, level: Level, here: &IdSet, below: &IdSet) {
        self.streams.compact(level, here, below);
        self.sweeps.tables.compact(level, here, below);
    }
}
