//! The work in flight at one level, and how each of its passes is set up.
//!
//! Each stage reserves its room first, so an error changes nothing and it can be run again.

use bytemuck::Zeroable;

use super::crew::{Crew, Team};
use super::kernel::Program;
use super::lookup::{GROUP, SHARED_BATCH};
use super::pass::{Base, Below, Job, Worker};
use super::shared::{Results, Tail};
use super::table::Table;
use super::tier::{Stride, Tier};
use super::{Array, Full, Id, Kernel, Leaf, Store};

/// A thread is worth having for this many lookups.
const LOOKUPS_PER_THREAD: usize = 200;

/// A run this short waits on one cache miss after another, so it pays to fetch on a guess.
const SHORT_RUN: usize = 8;

/// The pass that a frame runs next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Open,
    Join,
    Close,
}

pub(super) struct Frame {
    /// Distinct nodes whose results are pending.
    pub list: Array<Id>,
    pub stride: Stride,
    /// How much of the list is finished. The run in flight follows, one node for each job.
    pub done: usize,
    pub jobs: Array<Job>,
    pub stage: Stage,
}

/// What passes are run with.
pub(crate) struct Tools {
    pub crew: Crew,
    pub kernel: Kernel,
    /// What to stamp reused nodes with, if they are being stamped.
    pub(super) stamp: Option<u8>,
    workers: Vec<Worker>,
}

impl Tools {
    pub fn new(kernel: Kernel, threads: usize) -> Tools {
        Tools { crew: Crew::new(threads), kernel, stamp: None, workers: Vec::new() }
    }

    /// The ids that a pass may take to add this many nodes: each thread may leave a batch unused.
    #[inline]
    fn room(&self, inserts: usize) -> usize {
        match self.crew.most_threads(3 * inserts, LOOKUPS_PER_THREAD / 4) {
            1 => inserts,
            threads => inserts + threads * SHARED_BATCH,
        }
    }

    /// The threads for a pass with about this many lookups, and a worker for each.
    #[inline]
    fn team(&mut self, lookups: usize) -> (Team<'_>, &mut [Worker]) {
        let team = self.crew.team(lookups, LOOKUPS_PER_THREAD);
        while self.workers.len() < team.size {
            self.workers.reserve_exact(1);
            self.workers.push(Worker::new(self.workers.len()));
        }
        (team, &mut self.workers)
    }
}

/// A level's frame and its nodes.
pub(super) struct Floor<'a> {
    pub frame: &'a mut Frame,
    pub tier: &'a mut Tier,
    /// The tiers below it, unless those have been lent to the floor below.
    pub lower: &'a mut [Tier],
}

impl Frame {
    pub fn new(store: &Store) -> Frame {
        Frame {
            list: store.array(),
            stride: Stride::Full,
            done: 0,
            jobs: store.array(),
            stage: Stage::Open,
        }
    }
}

impl Floor<'_> {
    /// Runs a pass of the level above, which interns `inserts` keys here and asks for `requests`
    /// results of the given kind. The frame must be idle, and gets a list of those not known.
    #[inline(always)]
    fn serve(
        self,
        stride: Stride,
        [inserts, requests]: [usize; 2],
        tools: &mut Tools,
        jobs: &mut [Job],
        pass: impl Fn(&mut Worker, usize, &mut [Job], &Below, Results) + Sync,
    ) -> Result<(), Full> {
        let (Floor { frame, tier, lower }, stamp) = (self, tools.stamp);
        let (count, earlier, two_below) = (jobs.len(), frame.stride, lower.last());
        let room = tools.room(inserts * count);
        tier.reserve(stride, room, requests * count, &mut tools.crew)?;
        if stamp.is_some() {
            tier.reserve_stamps(room)?;
        }
        frame.list.reserve(requests * count)?;

        let (team, workers) = tools.team(inserts * count);
        {
            let shared = tier.share(team.size);
            let (results, earlier) = (shared.results(stride), shared.results(earlier));
            let stamps = stamp.map(|now| (shared.stamps, now));
            let fetch_children =
                two_below.filter(|_| count <= SHORT_RUN).map(|tier| &*tier.nodes.entries);
            let below = Below {
                nodes: &shared.nodes,
                results,
                list: Tail::new(&mut frame.list),
                fetch_children,
                stamps,
            };
            team.share(workers, jobs, GROUP / inserts, |worker, at, jobs| {
                pass(worker, at, jobs, &below, earlier)
            });
        }
        frame.stride = stride;
        tier.note_claimed(stride, &frame.list);
        Ok(())
    }

    /// Starts on the next `count` nodes of the list, asking `below` for results of `stride`.
    pub fn open(
        self,
        count: usize,
        below: Floor,
        stride: Stride,
        tools: &mut Tools,
    ) -> Result<(), Full> {
        let Floor { frame, tier, .. } = self;
        frame.jobs.pad_to(count, Job::zeroed())?;
        let run = &frame.list[frame.done..];
        let opened =
            below.serve(stride, [5, 9], tools, &mut frame.jobs, |worker, at, jobs, below, _| {
                worker.open(&tier.nodes, &run[at..], jobs, below);
            });
        opened.inspect_err(|_| frame.jobs.clear())?;
        frame.stage = Stage::Join;
        Ok(())
    }

    pub fn join(self, below: Floor, stride: Stride, tools: &mut Tools) -> Result<(), Full> {
        below.serve(
            stride,
            [4, 4],
            tools,
            &mut self.frame.jobs,
            |worker, _, jobs, below, earlier| {
                jobs.iter_mut().for_each(|job| job.receive(|id| earlier.get(id)));
                worker.join(jobs, below);
            },
        )?;
        self.frame.stage = Stage::Close;
        Ok(())
    }

    /// Takes the place of `join`. The centres are nodes from under `below`, or else leaves.
    pub fn centre(
        self,
        below: Floor,
        leaves: &mut Table<Leaf>,
        tools: &mut Tools,
    ) -> Result<(), Full> {
        let jobs = &mut *self.frame.jobs;
        let receive = |jobs: &mut [Job]| {
            jobs.iter_mut()
                .for_each(|job| job.receive(|id| below.tier.result(below.frame.stride, id)));
        };
        if let Some(tier) = below.lower.last_mut() {
            tier.nodes.reserve(tools.room(4 * jobs.len()), &mut tools.crew)?;
            let (team, workers) = tools.team(4 * jobs.len());
            let nodes = tier.nodes.lookup(team.size);
            team.share(workers, jobs, GROUP / 4, |worker, _, jobs| {
                receive(jobs);
                worker.centre_nodes(jobs, &nodes);
            });
        } else {
            leaves.reserve(tools.room(4 * jobs.len()), &mut tools.crew)?;
            let (team, workers) = tools.team(4 * jobs.len());
            let leaves = leaves.lookup(team.size);
            team.share(workers, jobs, GROUP / 4, |worker, _, jobs| {
                receive(jobs);
                worker.centre_leaves(jobs, &leaves);
            });
        }
        self.frame.stage = Stage::Close;
        Ok(())
    }

    /// Finishes the run in flight, and returns its length.
    pub fn close(self, below: Floor, tools: &mut Tools) -> Result<usize, Full> {
        let Floor { frame, tier, .. } = self;
        let count = frame.jobs.len();
        below.tier.nodes.reserve(tools.room(count), &mut tools.crew)?;
        let (team, workers) = tools.team(2 * count);
        let (ours, theirs) = (tier.share(1), below.tier.share(team.size));
        let (results, earlier) = (ours.results(frame.stride), theirs.results(below.frame.stride));
        let run = &frame.list[frame.done..];
        team.share(workers, &mut frame.jobs, GROUP / 2, |worker, at, jobs| {
            jobs.iter_mut().for_each(|job| job.receive(|id| earlier.get(id)));
            worker.close(&run[at..], jobs, &theirs.nodes, results);
        });
        frame.jobs.clear();
        frame.done += count;
        frame.stage = Stage::Open;
        Ok(count)
    }

    /// Takes the next `count` nodes through the kernel: the narrow one if their children are leaves.
    pub fn simulate(
        self,
        count: usize,
        program: &Program,
        generations: u32,
        leaves: &mut Table<Leaf>,
        tools: &mut Tools,
    ) -> Result<(), Full> {
        let (Floor { frame, tier, lower }, kernel) = (self, tools.kernel);
        let below = lower.last_mut();
        let leaves_each = if below.is_some() { 4 } else { 1 };
        leaves.reserve(tools.room(leaves_each * count), &mut tools.crew)?;
        let below = below
            .map(|tier| tier.nodes.reserve(tools.room(count), &mut tools.crew).map(|()| tier))
            .transpose()?;

        let (team, workers) = tools.team(3 * leaves_each * count);
        let (ours, leaves) = (tier.share(1), leaves.lookup(team.size));
        let below = below.map(|tier| tier.nodes.lookup(team.size));
        let base = Base {
            nodes: &ours.nodes,
            results: ours.results(frame.stride),
            kernel,
            program,
            generations,
        };
        let run = &mut frame.list[frame.done..][..count];
        match &below {
            None => team.share(workers, run, GROUP / 2, |worker, _, run| {
                worker.simulate(run, &base, &leaves)
            }),
            Some(below) => team.share(workers, run, GROUP / 4, |worker, _, run| {
                worker.simulate_wide(run, &base, below, &leaves)
            }),
        }
        frame.done += count;
        Ok(())
    }
}
