//! The passes that take a run of level-k nodes towards their results.
//!
//! Each function here treats one group of nodes, so that their cache misses overlap, and threads
//! can treat groups side by side. Room has been reserved for all that they add, so none can fail.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};

use crate::kernel::{Kernel, Leaf, Program, Width, Work};
use crate::step::parts::{groups, overlaps};
use crate::store::{
    GROUP, Id, InternTable, Lookup, LookupScratch, Node, Quad, Results, Tail, inner_corners,
    prefetch,
};

/// A node in flight.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct NodeInFlight {
    /// For each part its result, of level k-2, or while it is waiting the part itself.
    pub parts: [Id; 9],
    /// A bit for each part whose result was not known when it was asked for.
    pub waiting: u32,
}

impl NodeInFlight {
    /// Fills in those of the results that it is waiting for which are now known.
    #[inline(always)]
    pub fn receive(&mut self, result_of: impl Fn(Id) -> Id) {
        let mut waiting = self.waiting;
        while waiting != 0 {
            let at = waiting.trailing_zeros();
            let result = result_of(self.parts[at as usize]);
            if result.is_known() {
                self.parts[at as usize] = result;
                self.waiting ^= 1 << at;
            }
            waiting &= waiting - 1;
        }
    }
}

/// Where a pass asks for results: the level below, and its list of nodes to compute.
pub(super) struct Below<'a> {
    pub nodes: &'a Lookup<'a, Node>,
    pub results: Results<'a>,
    pub list: Tail<'a, Id>,
    /// The level under that one, if the children of every part are to be fetched in case it is new.
    pub fetch_children: Option<&'a [Node]>,
    /// The nodes' stamps and the time, if reused nodes are being stamped.
    pub stamps: Option<(&'a [AtomicU8], u8)>,
}

impl Below<'_> {
    /// Notes that the results of these nodes were reused, where they have any.
    #[inline(always)]
    fn stamp(&self, ids: &[Id]) {
        let Some((stamps, now)) = self.stamps else { return };
        for &id in ids {
            // A stamp is only advice to the collector, so any ordering will do. One that is up to
            // date is not written again, or threads would fight over its cache line.
            let (stamp, unused) = (&stamps[id.index()], AtomicU8::new(0));
            let is_stale = self.results.get(id).is_known() & (stamp.load(Relaxed) != now);
            select_unpredictable(is_stale, stamp, &unused).store(now, Relaxed);
        }
    }
}

/// More than the parts of a group, and a power of two so that indexing needs no checks.
const WANTED: usize = (2 * GROUP).next_power_of_two();

/// One thread's working space for the passes.
#[repr(align(128))]
pub(super) struct PassScratch {
    keys: [Quad; GROUP],
    blocks: [[Leaf; 4]; GROUP],
    leaves: [Leaf; GROUP],
    ids: [Id; GROUP],
    wanted: [Id; WANTED],
    lookup: LookupScratch,
}

impl PassScratch {
    pub fn new(thread: usize) -> PassScratch {
        let (keys, blocks, leaves, ids, wanted) = Zeroable::zeroed();
        PassScratch { keys, blocks, leaves, ids, wanted, lookup: LookupScratch::new(thread) }
    }

    /// Finds the nine parts of each node, and asks for their results.
    pub fn open(
        &mut self,
        nodes: &InternTable<Node>,
        run: &[Id],
        jobs: &mut [NodeInFlight],
        below: &Below,
    ) {
        let (table, results) = (below.nodes, below.results);
        for (&id, job) in run.iter().zip(&mut *jobs) {
            let children = nodes.key(id);
            job.parts[5..].copy_from_slice(children);
            children.iter().for_each(|&child| table.prefetch(child));
        }
        for (job, keys) in jobs.iter().zip(self.keys.as_chunks_mut().0) {
            let [.., nw, ne, sw, se] = job.parts;
            *keys = overlaps([table.key(nw), table.key(ne), table.key(sw), table.key(se)]);
        }
        let mut wanted = self.request::<5>(jobs, below);
        for job in jobs {
            let children: &mut Quad = job.parts.last_chunk_mut().expect("nine parts");
            below.stamp(children);
            for (at, part) in children.iter_mut().enumerate() {
                let result = results.get(*part);
                self.wanted[wanted % WANTED] = *part;
                wanted += usize::from(result == Id::UNKNOWN);
                job.waiting |= u32::from(!result.is_known()) << (5 + at);
                *part = select_unpredictable(result.is_known(), result, *part);
            }
        }
        self.list_wanted(wanted, below);
    }

    /// Makes four parts from each job's nine results, and asks for their results.
    pub fn join(&mut self, jobs: &mut [NodeInFlight], below: &Below) {
        for (job, keys) in jobs.iter().zip(self.keys.as_chunks_mut().0) {
            *keys = groups(job.parts);
        }
        let wanted = self.request::<4>(jobs, below);
        self.list_wanted(wanted, below);
    }

    /// Takes the place of `join` when no generations are left: the four results are centres.
    pub fn centre_nodes(&mut self, jobs: &mut [NodeInFlight], table: &Lookup<Node>) {
        jobs.iter().flat_map(|job| job.parts).for_each(|id| table.prefetch(id));
        for (job, keys) in jobs.iter().zip(self.keys.as_chunks_mut::<4>().0) {
            for (key, [nw, ne, sw, se]) in keys.iter_mut().zip(groups(job.parts)) {
                *key = inner_corners([table.key(nw), table.key(ne), table.key(sw), table.key(se)]);
            }
        }
        self.intern_keys(4 * jobs.len(), table);
        self.take_four_parts(jobs);
    }

    /// [`PassScratch::centre_nodes`] for jobs whose nine results are leaves.
    pub fn centre_leaves(&mut self, jobs: &mut [NodeInFlight], table: &Lookup<Leaf>) {
        for (job, keys) in jobs.iter().zip(self.leaves.as_chunks_mut::<4>().0) {
            for (key, [nw, ne, sw, se]) in keys.iter_mut().zip(groups(job.parts)) {
                *key =
                    Leaf::centre([&table.key(nw), &table.key(ne), &table.key(sw), &table.key(se)]);
            }
        }
        self.intern_leaves(4 * jobs.len(), table);
        self.take_four_parts(jobs);
    }

    /// Makes each job's four results into one node, which is the result of the job's node.
    pub fn close(
        &mut self,
        run: &[Id],
        jobs: &[NodeInFlight],
        below: &Lookup<Node>,
        results: Results,
    ) {
        for (job, key) in jobs.iter().zip(&mut self.keys) {
            key.copy_from_slice(&job.parts[..4]);
        }
        self.intern_keys(jobs.len(), below);
        self.store_results(&run[..jobs.len()], results);
    }

    /// The base case: computes the results of nodes whose children are leaves.
    pub fn simulate(&mut self, run: &[Id], base: &Base, leaves: &Lookup<Leaf>) {
        for (&id, block) in run.iter().zip(&mut self.keys) {
            *block = base.nodes.key(id);
            block.iter().for_each(|&leaf| leaves.prefetch(leaf));
        }
        self.run_kernel(run.len(), Width::Narrow, base, leaves);
        self.store_results(run, base.results);
    }

    /// The base case one level up: takes nodes of 4 by 4 leaves straight through the kernel,
    /// without looking for their parts.
    pub fn simulate_wide(
        &mut self,
        run: &[Id],
        base: &Base,
        below: &Lookup<Node>,
        leaves: &Lookup<Leaf>,
    ) {
        run.iter().flat_map(|&id| base.nodes.key(id)).for_each(|child| below.prefetch(child));
        for (&id, quads) in run.iter().zip(self.keys.as_chunks_mut().0) {
            let [nw, ne, sw, se] = base.nodes.key(id);
            *quads = [below.key(nw), below.key(ne), below.key(sw), below.key(se)];
            quads.as_flattened().iter().for_each(|&leaf| leaves.prefetch(leaf));
        }
        self.run_kernel(4 * run.len(), Width::Wide, base, leaves);
        self.keys[..run.len()].as_flattened_mut().copy_from_slice(&self.ids[..4 * run.len()]);
        self.intern_keys(run.len(), below);
        self.store_results(run, base.results);
    }

    /// Takes the blocks of leaves that the first `count` keys name through the kernel, and interns
    /// the leaves that come out.
    #[inline(always)]
    fn run_kernel(&mut self, count: usize, width: Width, base: &Base, leaves: &Lookup<Leaf>) {
        let blocks = &mut self.blocks[..count];
        for (leaf, &id) in blocks.as_flattened_mut().iter_mut().zip(self.keys.as_flattened()) {
            *leaf = leaves.key(id);
        }
        let work = Work { program: base.program, blocks, width, generations: base.generations };
        base.kernel.run(work, &mut self.leaves);
        self.intern_leaves(count, leaves);
    }

    #[inline(always)]
    fn intern_keys(&mut self, count: usize, table: &Lookup<Node>) {
        table.intern_group(&self.keys[..count], &mut self.ids, &mut self.lookup);
    }

    #[inline(always)]
    fn intern_leaves(&mut self, count: usize, table: &Lookup<Leaf>) {
        table.intern_group(&self.leaves[..count], &mut self.ids, &mut self.lookup);
    }

    #[inline(always)]
    fn take_four_parts(&self, jobs: &mut [NodeInFlight]) {
        for (job, ids) in jobs.iter_mut().zip(self.ids.as_chunks::<4>().0) {
            job.parts[..4].copy_from_slice(ids);
        }
    }

    #[inline(always)]
    fn store_results(&self, run: &[Id], results: Results) {
        run.iter().zip(&self.ids).for_each(|(&id, &result)| results.set(id, result));
    }

    /// Interns `N` keys for each job, and makes their results its first parts. Those that have
    /// none yet go in `wanted`, and their number is returned.
    #[inline(always)]
    fn request<const N: usize>(&mut self, jobs: &mut [NodeInFlight], below: &Below) -> usize {
        let (keys, results, mut wanted) = (&self.keys[..N * jobs.len()], below.results, 0);
        if let Some(nodes) = below.fetch_children {
            keys.as_flattened()
                .iter()
                .for_each(|id| prefetch(nodes.as_ptr().wrapping_add(id.index())));
        }
        below.nodes.ask_group(
            keys,
            &mut self.ids,
            &mut self.lookup,
            |id| results.get(id),
            |position, id| {
                let result = results.get(id);
                self.wanted[wanted % WANTED] = id;
                wanted += usize::from(result == Id::UNKNOWN);
                jobs[position / N].waiting |= u32::from(!result.is_known()) << (position % N);
                select_unpredictable(result.is_known(), result, id)
            },
        );
        below.stamp(&self.lookup.ids[..keys.len()]);
        for (job, answers) in jobs.iter_mut().zip(self.ids.as_chunks::<N>().0) {
            job.parts[..N].copy_from_slice(answers);
        }
        wanted
    }

    /// Puts the wanted nodes on the list below, each once.
    #[inline(always)]
    fn list_wanted(&mut self, count: usize, below: &Below) {
        let (wanted, results, alone) =
            (&mut self.wanted[..count], below.results, below.nodes.is_alone());
        if !alone {
            wanted.iter().for_each(|&id| results.prefetch_to_write(id));
        }
        let mut claimed = 0;
        for at in 0..count {
            wanted[claimed] = wanted[at];
            claimed += usize::from(results.claim(wanted[at], alone));
        }
        below.list.append(&wanted[..claimed]);
    }
}

/// A level whose results come from the kernel.
pub(super) struct Base<'a> {
    pub nodes: &'a Lookup<'a, Node>,
    pub results: Results<'a>,
    pub kernel: Kernel,
    pub program: &'a Program,
    pub generations: u32,
}
