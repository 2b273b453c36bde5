//! The passes that take a run of level-k nodes towards their results.
//!
//! ```text
//!   the node's 16      open: 9 parts of    join: 4 parts made    close: their 4
//!   grandchildren      level k-1           of the 9 results      results, as one node
//!
//!     . . . .
//!     . . . .              0 1 2
//!     . . . .              3 4 5               0 1                     0
//!     . . . .              6 7 8               2 3
//! ```
//!
//! A pass treats a group of nodes at a time, so that their cache misses overlap. The caller has
//! reserved room for all that a pass may add, so passes cannot fail.

use bytemuck::{Pod, Zeroable};

use super::store::inner_corners;
use super::table::{self, GROUP, Node, Table};
use super::tier::{Stride, Tier};
use super::{Array, Id, Kernel, Leaf, Quad};

/// A node in flight.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Job {
    /// For each part its result, of level k-2, or while it is waiting the part itself.
    pub parts: [Id; 9],
    /// A bit for each part whose result was not known when it was asked for.
    pub waiting: u32,
}

impl Job {
    /// The four overlapping 2 by 2 groups of the nine results.
    #[inline(always)]
    fn groups(&self) -> [Quad; 4] {
        let parts = &self.parts;
        [0, 1, 3, 4].map(|at| [parts[at], parts[at + 1], parts[at + 3], parts[at + 4]])
    }
}

/// Where a pass asks for results: the level below, and its list of nodes to compute.
pub(super) struct Below<'a> {
    pub tier: &'a mut Tier,
    pub stride: Stride,
    pub list: &'a mut Array<Id>,
    /// What to stamp reused nodes with, if they are being stamped.
    pub clock: Option<u8>,
}

/// Working space for the passes.
pub(super) struct Worker {
    keys: [Quad; GROUP],
    leaves: [Leaf; GROUP],
    ids: [Id; GROUP],
    wanted: [Id; 2 * GROUP],
    table: table::Scratch,
}

impl Worker {
    pub fn new() -> Box<Worker> {
        Box::new(Worker {
            keys: Zeroable::zeroed(),
            leaves: Zeroable::zeroed(),
            ids: Zeroable::zeroed(),
            wanted: Zeroable::zeroed(),
            table: table::Scratch::default(),
        })
    }

    /// Finds the nine parts of each node, and asks for their results.
    pub fn open(&mut self, nodes: &Table<Node>, run: &[Id], jobs: &mut [Job], below: &mut Below) {
        for (run, jobs) in run.chunks(GROUP / 5).zip(jobs.chunks_mut(GROUP / 5)) {
            let table = &mut below.tier.nodes;
            for (&id, job) in run.iter().zip(&mut *jobs) {
                for (corner, &child) in [0, 2, 6, 8].into_iter().zip(nodes.key(id)) {
                    job.parts[corner] = child;
                    table.prefetch(child);
                }
            }
            for (job, keys) in jobs.iter().zip(self.keys.as_chunks_mut().0) {
                let children @ [nw, ne, sw, se] = [0, 2, 6, 8].map(|at| *table.key(job.parts[at]));
                *keys = [
                    [nw[1], ne[0], nw[3], ne[2]],
                    [nw[2], nw[3], sw[0], sw[1]],
                    inner_corners(children),
                    [ne[2], ne[3], se[0], se[1]],
                    [sw[1], se[0], sw[3], se[2]],
                ];
            }
            table.intern_group(&self.keys[..5 * jobs.len()], &mut self.ids, &mut self.table);
            for (job, ids) in jobs.iter_mut().zip(self.ids.as_chunks::<5>().0) {
                for (at, &id) in [1, 3, 4, 5, 7].into_iter().zip(ids) {
                    job.parts[at] = id;
                }
            }
            self.request::<9>(jobs, below);
        }
    }

    /// Makes four parts from each job's nine results, and asks for their results.
    pub fn join(&mut self, jobs: &mut [Job], below: &mut Below) {
        for jobs in jobs.chunks_mut(GROUP / 4) {
            for (job, keys) in jobs.iter().zip(self.keys.as_chunks_mut().0) {
                *keys = job.groups();
            }
            let keys = &self.keys[..4 * jobs.len()];
            below.tier.nodes.intern_group(keys, &mut self.ids, &mut self.table);
            self.take_four_parts(jobs);
            self.request::<4>(jobs, below);
        }
    }

    /// Takes the place of `join` when no generations are left: the four results are centres.
    pub fn centre_nodes(&mut self, jobs: &mut [Job], table: &mut Table<Node>) {
        for jobs in jobs.chunks_mut(GROUP / 4) {
            jobs.iter().flat_map(|job| job.parts).for_each(|id| table.prefetch(id));
            for (job, keys) in jobs.iter().zip(self.keys.as_chunks_mut().0) {
                *keys = job.groups().map(|group| inner_corners(group.map(|id| *table.key(id))));
            }
            table.intern_group(&self.keys[..4 * jobs.len()], &mut self.ids, &mut self.table);
            self.take_four_parts(jobs);
        }
    }

    /// [`Worker::centre_nodes`] for jobs whose nine results are leaves.
    pub fn centre_leaves(&mut self, jobs: &mut [Job], table: &mut Table<Leaf>) {
        for jobs in jobs.chunks_mut(GROUP / 4) {
            for (job, keys) in jobs.iter().zip(self.leaves.as_chunks_mut().0) {
                *keys = job.groups().map(|group| Leaf::centre(group.map(|id| table.key(id))));
            }
            table.intern_group(&self.leaves[..4 * jobs.len()], &mut self.ids, &mut self.table);
            self.take_four_parts(jobs);
        }
    }

    /// Makes each job's four results into one node, which is the result of the job's node.
    pub fn close(
        &mut self,
        tier: &mut Tier,
        stride: Stride,
        run: &[Id],
        jobs: &[Job],
        below: &mut Table<Node>,
    ) {
        for (run, jobs) in run.chunks(GROUP).zip(jobs.chunks(GROUP)) {
            for ((job, key), &id) in jobs.iter().zip(&mut self.keys).zip(run) {
                key.copy_from_slice(&job.parts[..4]);
                tier.nodes.prefetch(id);
            }
            below.intern_group(&self.keys[..run.len()], &mut self.ids, &mut self.table);
            self.store_results(tier, stride, run);
        }
    }

    /// The base case: computes the results of nodes whose children are leaves.
    pub fn simulate(
        &mut self,
        tier: &mut Tier,
        stride: Stride,
        run: &[Id],
        leaves: &mut Table<Leaf>,
        kernel: Kernel,
        generations: u32,
    ) {
        for run in run.chunks(GROUP) {
            for (&id, block) in run.iter().zip(&mut self.keys) {
                *block = *tier.nodes.key(id);
                block.iter().for_each(|&leaf| leaves.prefetch(leaf));
            }
            let centres = &mut self.leaves[..run.len()];
            kernel.run(&leaves.entries, &self.keys[..run.len()], generations, centres);
            leaves.intern_group(centres, &mut self.ids, &mut self.table);
            self.store_results(tier, stride, run);
        }
    }

    #[inline(always)]
    fn take_four_parts(&self, jobs: &mut [Job]) {
        for (job, ids) in jobs.iter_mut().zip(self.ids.as_chunks::<4>().0) {
            job.parts[..4].copy_from_slice(ids);
        }
    }

    #[inline(always)]
    fn store_results(&self, tier: &mut Tier, stride: Stride, run: &[Id]) {
        for (&id, &result) in run.iter().zip(&self.ids) {
            tier.set_result(stride, id, result);
        }
    }

    /// Replaces the first `N` parts of each job by their results, and lists those that have none.
    #[inline(always)]
    fn request<const N: usize>(&mut self, jobs: &mut [Job], below: &mut Below) {
        if let Some(clock) = below.clock {
            for &part in jobs.iter().flat_map(|job| &job.parts[..N]) {
                let known = below.tier.result(below.stride, part).is_known();
                let stamp = &mut below.tier.stamps[part.index()];
                *stamp = std::hint::select_unpredictable(known, clock, *stamp);
            }
        }
        let mut wanted = 0;
        for job in jobs {
            let mut waiting = 0;
            for (at, part) in job.parts[..N].iter_mut().enumerate() {
                let result = below.tier.result(below.stride, *part);
                let known = result.is_known();
                self.wanted[wanted] = *part;
                wanted += usize::from(result == Id::UNKNOWN);
                waiting |= u32::from(!known) << at;
                *part = std::hint::select_unpredictable(known, result, *part);
            }
            job.waiting = waiting;
        }
        for &id in &self.wanted[..wanted] {
            if below.tier.claim(below.stride, id) {
                below.list.push_reserved(id);
            }
        }
    }
}

/// Fills in those of the results that the jobs are waiting for which the level below now has.
pub(super) fn receive(jobs: &mut [Job], below: &Tier, stride: Stride) {
    for job in jobs {
        let mut waiting = job.waiting;
        while waiting != 0 {
            let at = waiting.trailing_zeros();
            let result = below.result(stride, job.parts[at as usize]);
            if result.is_known() {
                job.parts[at as usize] = result;
                job.waiting ^= 1 << at;
            }
            waiting &= waiting - 1;
        }
    }
}
