//! Computes the result of a root, a list of nodes at a time.
//!
//! This is the usual HashLife recursion, turned into a loop over one [`Frame`] for each level.
//! A frame takes a run of nodes from its list through the passes in [`pass`]. When a pass lists
//! nodes for the level below, the loop descends, and comes back once that list is done.
//!
//! One descent covers any number of generations n. A level-k node's full result takes two
//! rounds of full results from level k-1. Its partial result, for n mod 2^(k-2), takes a round
//! of full results if bit k-3 of n is set, and a round of partial ones if any lower bit is.

use bytemuck::Zeroable;
use num_bigint::BigUint;

use super::pass::{self, Below, Job, Worker};
use super::store::tier_index;
use super::tier::Stride;
use super::{Array, Full, Id, Kernel, LEAF_LEVEL, Level, Store, Tree};

/// The level whose results come from the kernel.
const BASE_LEVEL: Level = LEAF_LEVEL + 1;

/// The generations in a full result of the base level.
const BASE_GENERATIONS: u32 = 1 << (BASE_LEVEL - 2);

/// The most nodes of one level that are in flight together.
const RUN: usize = 4096;

/// The pass that a frame runs next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Open,
    Join,
    Close,
}

/// The work in flight at one level.
struct Frame {
    /// Distinct nodes whose results are pending.
    list: Array<Id>,
    stride: Stride,
    /// How much of the list is finished. The run in flight follows, one node for each job.
    done: usize,
    jobs: Array<Job>,
    stage: Stage,
}

pub(crate) struct Stepper {
    /// From the base level up.
    frames: Vec<Frame>,
    worker: Box<Worker>,
    pub kernel: Kernel,
    /// The step size that the store's partial results are for, and its lowest set bit.
    generations: BigUint,
    lowest_bit: u64,
    /// The node being advanced, while a descent is under way, and where the loop is.
    root: Option<Tree>,
    level: Level,
    pub nodes_computed: u64,
}

impl Stepper {
    pub fn new(kernel: Kernel) -> Stepper {
        Stepper {
            frames: Vec::new(),
            worker: Worker::new(),
            kernel,
            generations: BigUint::ZERO,
            lowest_bit: 0,
            root: None,
            level: BASE_LEVEL,
            nodes_computed: 0,
        }
    }

    /// Starts to advance `root` by `generations`, which is from 1 to 2^(level-3).
    pub fn begin(
        &mut self,
        store: &mut Store,
        root: Tree,
        generations: &BigUint,
    ) -> Result<(), Full> {
        self.abandon(store);
        self.set_generations(store, generations);
        store.extend_to(root.level)?;
        let top = tier_index(root.level);
        while self.frames.len() <= top {
            let (list, jobs) = (store.array(), store.array());
            self.frames.push(Frame {
                list,
                stride: Stride::Full,
                done: 0,
                jobs,
                stage: Stage::Open,
            });
        }
        let (tier, frame) = (&mut store.tiers[top], &mut self.frames[top]);
        tier.reserve(Stride::Partial, 0, 1)?;
        frame.list.reserve(1)?;
        frame.stride = Stride::Partial;
        if tier.claim(Stride::Partial, root.id) {
            frame.list.push_reserved(root.id);
        }
        (self.root, self.level) = (Some(root), root.level);
        Ok(())
    }

    /// Forgets the partial results that a new step size changes, and keeps the rest.
    fn set_generations(&mut self, store: &mut Store, generations: &BigUint) {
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

    /// Works until the root's result is known, and returns it. After an error the descent is
    /// intact, and can be resumed or abandoned.
    pub fn resume(&mut self, store: &mut Store) -> Result<Tree, Full> {
        let root = self.root.expect("a descent has begun");
        loop {
            let at = tier_index(self.level);
            let frame = &mut self.frames[at];
            if frame.done == frame.list.len() {
                frame.list.clear();
                frame.done = 0;
                if self.level == root.level {
                    self.root = None;
                    let id = store.tiers[at].result(Stride::Partial, root.id);
                    return Ok(Tree { level: root.level - 1, id });
                }
                self.level += 1;
            } else if self.level == BASE_LEVEL {
                self.simulate(store)?;
            } else {
                self.run_stage(store)?;
                if !self.frames[at - 1].list.is_empty() {
                    self.level -= 1;
                }
            }
        }
    }

    fn simulate(&mut self, store: &mut Store) -> Result<(), Full> {
        let frame = &mut self.frames[0];
        let run = &frame.list[frame.done..frame.list.len().min(frame.done + RUN)];
        let generations = match frame.stride {
            Stride::Full => BASE_GENERATIONS,
            Stride::Partial => {
                self.generations.iter_u32_digits().next().unwrap_or(0) % BASE_GENERATIONS
            }
        };
        store.leaves.reserve(run.len())?;
        let (tier, leaves) = (&mut store.tiers[0], &mut store.leaves);
        self.worker.simulate(tier, frame.stride, run, leaves, self.kernel, generations);
        frame.done += run.len();
        self.nodes_computed += run.len() as u64;
        Ok(())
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

    /// Runs the current level's next pass. It reserves first, so an error changes nothing.
    fn run_stage(&mut self, store: &mut Store) -> Result<(), Full> {
        let at = tier_index(self.level);
        let (first, second) = self.rounds(self.frames[at].stride);
        let [.., next, frame] = &mut self.frames[..=at] else {
            unreachable!("above the base level")
        };
        let [lower @ .., below, tier] = &mut store.tiers[..=at] else {
            unreachable!("above the base level")
        };

        pass::receive(&mut frame.jobs, below, next.stride);
        let count = match frame.stage {
            Stage::Open => RUN.min(frame.list.len() - frame.done),
            _ => frame.jobs.len(),
        };
        let run = &frame.list[frame.done..][..count];
        match (frame.stage, second) {
            (Stage::Open, _) => {
                below.reserve(first, 5 * count, 9 * count)?;
                next.list.reserve(9 * count)?;
                frame.jobs.pad_to(count, Job::zeroed())?;
                next.stride = first;
                let below = &mut Below { tier: below, stride: first, list: &mut next.list };
                self.worker.open(&tier.nodes, run, &mut frame.jobs, below);
                frame.stage = Stage::Join;
            }
            (Stage::Join, Some(stride)) => {
                below.reserve(stride, 4 * count, 4 * count)?;
                next.list.reserve(4 * count)?;
                next.stride = stride;
                self.worker.join(
                    &mut frame.jobs,
                    &mut Below { tier: below, stride, list: &mut next.list },
                );
                frame.stage = Stage::Close;
            }
            (Stage::Join, None) => {
                if let Some(results) = lower.last_mut() {
                    results.nodes.reserve(4 * count)?;
                    self.worker.centre_nodes(&mut frame.jobs, &mut results.nodes);
                } else {
                    store.leaves.reserve(4 * count)?;
                    self.worker.centre_leaves(&mut frame.jobs, &mut store.leaves);
                }
                frame.stage = Stage::Close;
            }
            (Stage::Close, _) => {
                below.nodes.reserve(count)?;
                self.worker.close(tier, frame.stride, run, &frame.jobs, &mut below.nodes);
                frame.jobs.clear();
                frame.done += count;
                frame.stage = Stage::Open;
                self.nodes_computed += count as u64;
            }
        }
        Ok(())
    }
}
