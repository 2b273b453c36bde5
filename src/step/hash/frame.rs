//! The work in flight at one level, and how each of its passes is set up.
//!
//! Each stage reserves its room first, so an error changes nothing and it can be run again.

use bytemuck::Zeroable;

use super::pass::{Base, Below, NodeInFlight, PassScratch};
use crate::kernel::{Kernel, Leaf, Program};
use crate::step::context::{room, threads_for};
use crate::step::parts::Stage;
use crate::store::{
    Array, CapacityError, GROUP, Id, InternTable, LevelTable, PassThreads, Pool, ResultKind,
    Results, Sharing, Store, Tail,
};

/// A run this short waits on one cache miss after another, so it pays to fetch on a guess.
const SHORT_RUN: usize = 8;

pub(super) struct Frame {
    /// Distinct nodes whose results are pending.
    pub list: Array<Id>,
    pub kind: ResultKind,
    /// How much of the list is finished. The run in flight follows, one node for each job.
    pub done: usize,
    pub jobs: Array<NodeInFlight>,
    pub stage: Stage,
}

/// What passes are run with.
pub(super) struct PassContext<'a> {
    pub pool: &'a mut Pool,
    pub kernel: Kernel,
    /// What to stamp reused nodes with, if they are being stamped.
    pub stamp: Option<u8>,
    pub scratches: &'a mut Vec<PassScratch>,
}

impl PassContext<'_> {
    #[inline]
    fn room(&self, inserts: usize) -> usize {
        room(self.pool, inserts)
    }

    #[inline]
    fn threads_for(&mut self, lookups: usize) -> (PassThreads<'_>, &mut [PassScratch]) {
        (threads_for(self.pool, lookups, self.scratches, PassScratch::new), self.scratches)
    }
}

/// A level's frame and its nodes.
pub(super) struct LevelMut<'a> {
    pub frame: &'a mut Frame,
    pub table: &'a mut LevelTable,
    /// The levels below it, unless those have been lent to the level below.
    pub lower: &'a mut [LevelTable],
}

impl Frame {
    pub fn new(store: &Store) -> Frame {
        Frame {
            list: store.array(),
            kind: ResultKind::Full,
            done: 0,
            jobs: store.array(),
            stage: Stage::Open,
        }
    }
}

impl LevelMut<'_> {
    /// Runs a pass of the level above, which interns `inserts` keys here and asks for `requests`
    /// results of the given kind. The frame must be idle, and gets a list of those not known.
    #[inline(always)]
    fn serve(
        self,
        kind: ResultKind,
        [inserts, requests]: [usize; 2],
        context: &mut PassContext,
        jobs: &mut [NodeInFlight],
        pass: impl Fn(&mut PassScratch, usize, &mut [NodeInFlight], &Below, Results) + Sync,
    ) -> Result<(), CapacityError> {
        let (LevelMut { frame, table, lower }, stamp) = (self, context.stamp);
        let (count, earlier, two_below) = (jobs.len(), frame.kind, lower.last());
        let room = context.room(inserts * count);
        table.reserve(kind, room, requests * count, context.pool)?;
        if stamp.is_some() {
            table.reserve_stamps(room)?;
        }
        frame.list.reserve(requests * count)?;

        let (threads, scratches) = context.threads_for(inserts * count);
        {
            let shared = table.share(threads.sharing());
            let (results, earlier) = (shared.results(kind), shared.results(earlier));
            let stamps = stamp.map(|now| (shared.stamps, now));
            let fetch_children =
                two_below.filter(|_| count <= SHORT_RUN).map(|table| table.nodes.entries());
            let below = Below {
                nodes: &shared.nodes,
                results,
                list: Tail::new(&mut frame.list),
                fetch_children,
                stamps,
            };
            threads.share(scratches, jobs, GROUP / inserts, |scratch, at, jobs| {
                pass(scratch, at, jobs, &below, earlier)
            });
        }
        frame.kind = kind;
        table.note_claimed(kind, &frame.list);
        Ok(())
    }

    /// Starts on the next `count` nodes of the list, asking `below` for results of `kind`.
    pub fn open(
        self,
        count: usize,
        below: LevelMut,
        kind: ResultKind,
        context: &mut PassContext,
    ) -> Result<(), CapacityError> {
        let LevelMut { frame, table, .. } = self;
        frame.jobs.pad_to(count, NodeInFlight::zeroed())?;
        let run = &frame.list[frame.done..];
        let opened =
            below.serve(kind, [5, 9], context, &mut frame.jobs, |scratch, at, jobs, below, _| {
                scratch.open(&table.nodes, &run[at..], jobs, below);
            });
        opened.inspect_err(|_| frame.jobs.clear())?;
        frame.stage = Stage::Join;
        Ok(())
    }

    pub fn join(
        self,
        below: LevelMut,
        kind: ResultKind,
        context: &mut PassContext,
    ) -> Result<(), CapacityError> {
        below.serve(
            kind,
            [4, 4],
            context,
            &mut self.frame.jobs,
            |scratch, _, jobs, below, earlier| {
                jobs.iter_mut().for_each(|job| job.receive(|id| earlier.get(id)));
                scratch.join(jobs, below);
            },
        )?;
        self.frame.stage = Stage::Close;
        Ok(())
    }

    /// Takes the place of `join`. The centres are nodes from under `below`, or else leaves.
    pub fn centre(
        self,
        below: LevelMut,
        leaves: &mut InternTable<Leaf>,
        context: &mut PassContext,
    ) -> Result<(), CapacityError> {
        let jobs = &mut *self.frame.jobs;
        let receive = |jobs: &mut [NodeInFlight]| {
            jobs.iter_mut()
                .for_each(|job| job.receive(|id| below.table.result(below.frame.kind, id)));
        };
        if let Some(table) = below.lower.last_mut() {
            table.nodes.reserve(context.room(4 * jobs.len()), context.pool)?;
            let (threads, scratches) = context.threads_for(4 * jobs.len());
            let nodes = table.nodes.lookup(threads.sharing());
            threads.share(scratches, jobs, GROUP / 4, |scratch, _, jobs| {
                receive(jobs);
                scratch.centre_nodes(jobs, &nodes);
            });
        } else {
            leaves.reserve(context.room(4 * jobs.len()), context.pool)?;
            let (threads, scratches) = context.threads_for(4 * jobs.len());
            let leaves = leaves.lookup(threads.sharing());
            threads.share(scratches, jobs, GROUP / 4, |scratch, _, jobs| {
                receive(jobs);
                scratch.centre_leaves(jobs, &leaves);
            });
        }
        self.frame.stage = Stage::Close;
        Ok(())
    }

    /// Finishes the run in flight, and returns its length.
    pub fn close(self, below: LevelMut, context: &mut PassContext) -> Result<usize, CapacityError> {
        let LevelMut { frame, table, .. } = self;
        let count = frame.jobs.len();
        below.table.nodes.reserve(context.room(count), context.pool)?;
        let (threads, scratches) = context.threads_for(2 * count);
        let (ours, theirs) = (table.share(Sharing::ALONE), below.table.share(threads.sharing()));
        let (results, earlier) = (ours.results(frame.kind), theirs.results(below.frame.kind));
        let run = &frame.list[frame.done..];
        threads.share(scratches, &mut frame.jobs, GROUP / 2, |scratch, at, jobs| {
            jobs.iter_mut().for_each(|job| job.receive(|id| earlier.get(id)));
            scratch.close(&run[at..], jobs, &theirs.nodes, results);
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
        leaves: &mut InternTable<Leaf>,
        context: &mut PassContext,
    ) -> Result<(), CapacityError> {
        let (LevelMut { frame, table, lower }, kernel) = (self, context.kernel);
        let below = lower.last_mut();
        let leaves_each = if below.is_some() { 4 } else { 1 };
        leaves.reserve(context.room(leaves_each * count), context.pool)?;
        let below = below
            .map(|table| table.nodes.reserve(context.room(count), context.pool).map(|()| table))
            .transpose()?;

        let (threads, scratches) = context.threads_for(3 * leaves_each * count);
        let (ours, leaves) = (table.share(Sharing::ALONE), leaves.lookup(threads.sharing()));
        let below = below.map(|table| table.nodes.lookup(threads.sharing()));
        let base = Base {
            nodes: &ours.nodes,
            results: ours.results(frame.kind),
            kernel,
            program,
            generations,
        };
        let run = &mut frame.list[frame.done..][..count];
        match &below {
            None => threads.share(scratches, run, GROUP / 2, |scratch, _, run| {
                scratch.simulate(run, &base, &leaves)
            }),
            Some(below) => threads.share(scratches, run, GROUP / 4, |scratch, _, run| {
                scratch.simulate_wide(run, &base, below, &leaves)
            }),
        }
        frame.done += count;
        Ok(())
    }
}
