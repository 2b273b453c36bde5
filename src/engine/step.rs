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
use super::clock::Clock;
use super::frame::{Floor, Frame, Stage, Tools};
use super::kernel::Program;
use super::store::tier_index;
use super::tier::{Stride, Tier};
use super::{Full, Id, Kernel, LEAF_LEVEL, Level, Store, Tree};
use crate::rule::Table;

/// The level whose results come from the kernel.
const BASE_LEVEL: Level = LEAF_LEVEL + 1;

/// The most nodes of one level that are in flight together, for every four threads. There are
/// fewer when memory is short.
const LONGEST_RUN: usize = 4096;
const SHORTEST_RUN: usize = 16;

/// Each node of a run is allowed this much of the cap, for all levels together.
const RUN_BYTES: usize = 64 << 10;

pub(crate) struct Stepper {
    /// From the base level up.
    frames: Vec<Frame>,
    pub tools: Tools,
    /// The rule that the store's results are for.
    program: Program,
    /// The step size that the store's partial results are for, and its lowest set bit.
    generations: BigUint,
    lowest_bit: u64,
    /// The node being advanced, while a descent is under way, and where the loop is.
    root: Option<Tree>,
    level: Level,
    listed: bool,
    run_length: usize,
    clock: Clock,
    base: BaseChoice,
    pub nodes_computed: u64,
    /// The same, with each node that went through a kernel weighted by its cost. It follows the
    /// time taken more closely, and still ignores the clock.
    pub work: u64,
}

impl Stepper {
    pub fn new(kernel: Kernel, threads: usize) -> Stepper {
        Stepper {
            frames: Vec::new(),
            tools: Tools::new(kernel, threads),
            program: Program::new(&Table::LIFE),
            generations: BigUint::ZERO,
            lowest_bit: 0,
            root: None,
            level: BASE_LEVEL,
            listed: false,
            run_length: LONGEST_RUN,
            clock: Clock::default(),
            base: BaseChoice::default(),
            nodes_computed: 0,
            work: 0,
        }
    }

    /// Readies a descent that advances `root` by the step size, which is at most 2^(level-3).
    pub fn begin(&mut self, root: Tree) {
        (self.root, self.level, self.listed) = (Some(root), root.level, false);
    }

    /// Puts the root on its level's list, unless its result is known.
    fn list_root(&mut self, store: &mut Store, root: Tree) -> Result<(), Full> {
        let top = tier_index(root.level);
        if self.frames.len() <= top {
            self.frames.try_reserve(top + 1 - self.frames.len()).map_err(|_| Full::Memory)?;
            self.frames.resize_with(top + 1, || Frame::new(store));
        }
        let (frame, tier) = (&mut self.frames[top], &mut store.tiers[top]);
        tier.reserve(Stride::Partial, 0, 1, &mut self.tools.crew)?;
        frame.stride = Stride::Partial;
        if tier.result(Stride::Partial, root.id) == Id::UNKNOWN {
            frame.list.push(root.id)?;
            tier.set_result(Stride::Partial, root.id, Id::PENDING);
            tier.note_claimed(Stride::Partial, &frame.list);
        }
        self.listed = true;
        Ok(())
    }

    /// Sets the rule, and forgets every result if it is a new one.
    pub fn set_rule(&mut self, store: &mut Store, rule: &Table) {
        if !self.program.runs(rule) {
            self.abandon(store);
            store.tiers.iter_mut().for_each(Tier::forget_results);
            (self.program, self.base) = (Program::new(rule), BaseChoice::default());
        }
    }

    /// Sets the step size, at least 1. It forgets the partial results that this changes, and
    /// keeps the rest. `odd` starts on the second of a rule's two phases, for a step of 1 only:
    /// that needs no full results, which all start on the first.
    pub fn set_generations(&mut self, store: &mut Store, generations: &BigUint, odd: bool) {
        assert!(!odd || generations.bits() == 1);
        self.abandon(store);
        if self.program.start_odd(odd) {
            store.tiers.iter_mut().for_each(Tier::forget_partial_results);
        }
        if self.generations == *generations {
            return;
        }
        let changed_bit = (&self.generations ^ generations).trailing_zeros().unwrap_or(0);
        // Level k depends on the bits below k-2.
        let unaffected = (changed_bit + 3).saturating_sub(BASE_LEVEL.into());
        store
            .tiers
            .iter_mut()
            .skip(unaffected as usize)
            .for_each(|tier| tier.forget_partial_results());
        self.generations.clone_from(generations);
        self.lowest_bit = generations.trailing_zeros().unwrap_or(0);
    }

    /// Gives up the descent under way, if any. The results that it finished stay.
    pub fn abandon(&mut self, store: &mut Store) {
        if self.root.take().is_none() {
            return;
        }
        for (frame, tier) in self.frames.iter_mut().zip(&mut store.tiers) {
            for &id in &frame.list[frame.done..] {
                tier.set_result(frame.stride, id, Id::UNKNOWN);
            }
            frame.list.clear();
            frame.jobs.clear();
            (frame.done, frame.stage) = (0, Stage::Open);
        }
    }

    /// Has reused results noted from now on, as a collection may come before the cap is near.
    pub fn note_reuse(&mut self) {
        self.clock.start();
    }

    pub fn fit_runs_to(&mut self, cap: usize) {
        self.run_length = (cap / RUN_BYTES)
            .clamp(SHORTEST_RUN, LONGEST_RUN * self.tools.crew.threads().div_ceil(4));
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

    pub(super) fn top_level(&self) -> Option<Level> {
        self.root.map(|root| root.level)
    }

    /// Leaves each job waiting only for nodes that are still on a list, and frees idle frames.
    pub(super) fn prepare_to_collect(&mut self, store: &Store) {
        self.frames.truncate(self.top_level().map_or(0, |level| tier_index(level) + 1));
        for at in 1..self.frames.len() {
            let stride = self.frames[at - 1].stride;
            let result_of = |id| store.tiers[at - 1].result(stride, id);
            self.frames[at].jobs.iter_mut().for_each(|job| job.receive(result_of));
        }
        for frame in &mut self.frames {
            frame.list.shrink_to(usize::MAX);
            frame.jobs.shrink_to(usize::MAX);
        }
    }

    /// Visits every id that the descent under way holds.
    pub(super) fn visit_ids(&mut self, mut visit: impl FnMut(Level, &mut Id)) {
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
    pub fn resume(&mut self, store: &mut Store, work: u64) -> Result<Option<Tree>, Full> {
        let root = self.root.expect("a descent has begun");
        if !self.listed {
            self.list_root(store, root)?;
        }
        let (pause_at, mut started) = (self.work + work, false);
        loop {
            self.clock.update(store, self.nodes_computed);
            let at = tier_index(self.level);
            let frame = &mut self.frames[at];
            if frame.done == frame.list.len() {
                frame.list.clear();
                frame.done = 0;
                if self.level == root.level {
                    self.root = None;
                    let id = store.tiers[at].result(Stride::Partial, root.id);
                    return Ok(Some(Tree { level: root.level - 1, id }));
                }
                self.level += 1;
                continue;
            }
            // Pausing only before a pass means never between the root's result and its return.
            if std::mem::replace(&mut started, true) && self.work >= pause_at {
                return Ok(None);
            }
            self.run_stage(store)?;
            if at > 0 && !self.frames[at - 1].list.is_empty() {
                self.level -= 1;
            }
        }
    }

    /// The results that the current level's two rounds ask for. With no second, it takes centres.
    fn rounds(&self, stride: Stride) -> (Stride, Option<Stride>) {
        let bit = u64::from(self.level - 3);
        match stride {
            Stride::Full => (Stride::Full, Some(Stride::Full)),
            Stride::Partial if !self.generations.bit(bit) => (Stride::Partial, None),
            Stride::Partial => (Stride::Full, (self.lowest_bit < bit).then_some(Stride::Partial)),
        }
    }

    /// The generations in a result of the current level, which is one that the kernel can do.
    fn kernel_generations(&self, stride: Stride) -> u32 {
        let full = 1 << (self.level - 2);
        match stride {
            Stride::Full => full,
            Stride::Partial => self.generations.iter_u32_digits().next().unwrap_or(0) % full,
        }
    }

    /// Runs the current level's next pass.
    fn run_stage(&mut self, store: &mut Store) -> Result<(), Full> {
        let at = tier_index(self.level);
        let Frame { stage, stride, ref list, done, .. } = self.frames[at];
        let count = self.run_length.min(list.len() - done);
        let (first, second) = self.rounds(stride);
        let by_kernel = (at <= 1 && stage == Stage::Open)
            .then(|| self.kernel_generations(stride))
            .filter(|&generations| at == 0 || self.base.prefers_wide(count, generations));

        let (frame, lower_frames) = self.frames[..=at].split_last_mut().expect("a frame");
        let (tier, lower) = store.tiers[..=at].split_last_mut().expect("a tier");
        let (leaves, tools) = (&mut store.leaves, &mut self.tools);
        if let Some(generations) = by_kernel {
            Floor { frame, tier, lower }.simulate(
                count,
                &self.program,
                generations,
                leaves,
                tools,
            )?;
            if at == 0 {
                self.base.computed_parts(count)
            } else {
                self.base.computed_wide(count)
            }
            self.nodes_computed += count as u64;
            self.work += (count * self.program.cost() * if at == 0 { 1 } else { 4 }) as u64;
            return Ok(());
        }
        let here = Floor { frame, tier, lower: &mut [] };
        let (tier, lower) = lower.split_last_mut().expect("above the base level");
        let below = Floor { frame: &mut lower_frames[at - 1], tier, lower };
        tools.stamp = self.clock.stamp();
        match (stage, second) {
            (Stage::Open, _) => here.open(count, below, first, tools)?,
            (Stage::Join, Some(stride)) => here.join(below, stride, tools)?,
            (Stage::Join, None) => here.centre(below, leaves, tools)?,
            (Stage::Close, _) => {
                let count = here.close(below, tools)?;
                if at == 1 {
                    self.base.computed_from_parts(count, tools.kernel, self.program.cost());
                }
                self.nodes_computed += count as u64;
                self.work += count as u64;
            }
        }
        Ok(())
    }
}
