//! Computes the result of a root as a pair, a list of pairs at a time.
//!
//! As in the hash method, the recursion is a loop over one [`Frame`] for each level. Asking for the
//! results of a run's parts may take several passes, with headings, lanes or ordinary results worked
//! out between them. Each step reserves its room first, so after an error it can be run again.

use std::mem::take;

use bytemuck::Zeroable;
use num_bigint::BigUint;

use super::frame::{Frame, PairInFlight, bits, part_level};
use super::headings::Headings;
use super::lanes::{Interval, Margins};
use super::pass::{Below, JOBS, Needs, PassScratch};
use super::tables::{PAIR_BYTES, Pair, StreamLevel, find_headings, find_lanes};
use crate::step::context::{Context, room, threads_for};
use crate::step::descent::Descent;
use crate::step::hash::HashDescent;
use crate::step::parts::{BASE_LEVEL, Stage, groups};
use crate::store::Holder;
use crate::store::{
    CapacityError, Id, IdSet, InternTable, Level, LevelTable, ResultKind, Sharing, Store, Tail,
    Tree, atomics, level_index,
};
use crate::tree::{self, Operation};

/// A pair takes about as long as this many nodes of the hash method.
const PAIR_WORK: u64 = 2;

/// What asking about a job counts as, towards sharing a pass. With 14, two threads were no faster.
const ASK_LOOKUPS: usize = 4;

/// The most work on headings between two pauses. It must be enough to settle a node or more whole,
/// since a collection frees the parts that were interned on the way.
const HEADINGS_WORK: u64 = 1 << 16;

/// How a pass makes the parts that it then asks about.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NewParts {
    Open(usize),
    Join,
    None,
}

#[derive(Default)]
pub(in crate::step) struct StreamDescent {
    /// Both from the base level up. The last frame is above the root, which is its only part.
    levels: Vec<StreamLevel>,
    frames: Vec<Frame>,
    /// The level of that frame, while a descent is under way, and where the loop is.
    top: Option<Level>,
    level: Level,
    scratches: Vec<PassScratch>,
    lane_buffer: Vec<Interval>,
    pub(super) margins: Margins,
    /// The step size that the partial results are for.
    generations: BigUint,
    /// The last result and its two halves, all trimmed, for a descent that goes on from it.
    last: Option<[Tree; 3]>,
    pairs_computed: u64,
}

impl StreamDescent {
    /// Like [`Stepper::resume`](crate::step::Stepper::resume).
    pub fn resume(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        hash: &mut HashDescent,
        root: Tree,
        pause_at: u64,
    ) -> Result<Option<Tree>, CapacityError> {
        if self.top.is_none() {
            let pair = self.halves_of(store, root)?;
            self.begin(store, context, root.level, ResultKind::Partial, pair)?;
        }
        let Some(result) = self.run(store, context, hash, pause_at)? else { return Ok(None) };
        let halves = result.map(|id| Tree { level: root.level - 1, id });
        let whole = tree::combine(store, Operation::UNION, halves)?;
        let [a, b, c] = [whole, halves[0], halves[1]].map(|cells| tree::trim(store, cells));
        self.last = Some([a?, b?, c?]);
        self.abandon(store);
        Ok(Some(whole))
    }

    fn halves_of(&self, store: &mut Store, root: Tree) -> Result<Pair, CapacityError> {
        match self.last {
            Some([whole, first, second])
                if whole.level <= root.level && tree::pad(store, whole, root.level)? == root =>
            {
                Ok([
                    tree::pad(store, first, root.level)?.id,
                    tree::pad(store, second, root.level)?.id,
                ])
            }
            _ => Ok([root.id, Id::EMPTY]),
        }
    }

    /// Readies a descent for one result of a pair.
    pub(super) fn begin(
        &mut self,
        store: &Store,
        context: &Context,
        level: Level,
        kind: ResultKind,
        pair: Pair,
    ) -> Result<(), CapacityError> {
        let generations = context.sizes.generations();
        if let Some(changed_bit) = (&self.generations ^ generations).trailing_zeros() {
            // Level k depends on the bits below k-2.
            let unaffected = (changed_bit + 3).saturating_sub(BASE_LEVEL.into());
            for level in self.levels.iter_mut().skip(unaffected as usize) {
                if level.pairs(ResultKind::Partial).entries().len() > 1 {
                    *level.pairs_mut(ResultKind::Partial) = InternTable::new(store.array())?;
                }
            }
            self.generations.clone_from(generations);
        }
        while self.levels.len() <= level_index(level) {
            self.levels.push(StreamLevel::new(store)?);
        }
        self.frames
            .resize_with(self.frames.len().max(level_index(level + 1) + 1), || Frame::new(store));
        let frame = &mut self.frames[level_index(level + 1)];
        frame.jobs.push(PairInFlight::single(pair))?;
        (frame.asking, frame.has_unasked) = (kind, true);
        (self.top, self.level) = (Some(level + 1), level + 1);
        Ok(())
    }

    /// Works until the result is known, or the work reaches `pause_at`.
    pub(super) fn run(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        hash: &mut HashDescent,
        pause_at: u64,
    ) -> Result<Option<Pair>, CapacityError> {
        let mut started = false;
        loop {
            if std::mem::replace(&mut started, true) && context.work >= pause_at {
                return Ok(None);
            }
            context.epoch.update(store, context.nodes_computed);
            let (level, at) = (self.level, level_index(self.level));
            let [ref below @ .., ref mut frame] = self.frames[..=at] else { unreachable!() };
            if hash.is_busy() {
                hash.resume(store, context, pause_at)?;
            } else if frame.has_unasked {
                self.ask(store, context, hash, NewParts::None)?;
            } else if below.last().is_some_and(|below| !below.list.is_empty()) {
                self.level -= 1;
            } else {
                if take(&mut frame.has_waiting) {
                    let entries = self.levels[at - 1].pairs(frame.asking).entries();
                    frame.jobs.iter_mut().for_each(|job| job.receive(entries));
                }
                if Some(level) == self.top {
                    return Ok(Some(frame.jobs[0].parts[0]));
                } else if frame.done == frame.list.len() {
                    frame.clear();
                    self.level += 1;
                } else {
                    self.next_stage(store, context, hash)?;
                }
            }
        }
    }

    fn next_stage(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        hash: &mut HashDescent,
    ) -> Result<(), CapacityError> {
        let frame = &mut self.frames[level_index(self.level)];
        let count = context.next_run(frame.list.len() - frame.done);
        let (first, second) = context.sizes.rounds(self.level, frame.kind);
        match (frame.stage, second) {
            (Stage::Open, _) if self.level == BASE_LEVEL => self.unite(store, count),
            (Stage::Open, _) => {
                frame.asking = first;
                self.ask(store, context, hash, NewParts::Open(count))
            }
            (Stage::Join, Some(kind)) => {
                frame.asking = kind;
                self.ask(store, context, hash, NewParts::Join)
            }
            (Stage::Join, None) => self.centre(store),
            (Stage::Close, _) => self.close(store, context),
        }
    }

    /// Starts on pairs of the base level. Only here do the halves meet, and do ships change sides.
    fn unite(&mut self, store: &mut Store, count: usize) -> Result<(), CapacityError> {
        let frame = &mut self.frames[0];
        let entries = self.levels[0].pairs(frame.kind).entries();
        let united = frame.list[frame.done..][..count].iter().try_for_each(|id| {
            let [mut leaves, others] =
                entries[id.index()].pair.map(|id| store.children(BASE_LEVEL, id));
            for (leaf, other) in
                leaves.iter_mut().zip(others).filter(|(_, other)| !other.is_empty())
            {
                *leaf = match leaf.is_empty() {
                    true => other,
                    false => store
                        .intern_leaf(store.leaf(*leaf).zip(&store.leaf(other), |a, b| a | b))?,
                };
            }
            frame.jobs.push(PairInFlight::single([store.intern(BASE_LEVEL, leaves)?, Id::EMPTY]))
        });
        united.inspect_err(|_| frame.jobs.clear())?;
        (frame.stage, frame.asking, frame.has_unasked) = (Stage::Close, frame.kind, true);
        Ok(())
    }

    /// Takes the place of joining when no generations are left: the four results are centres.
    fn centre(&mut self, store: &mut Store) -> Result<(), CapacityError> {
        let frame = &mut self.frames[level_index(self.level)];
        let mut centres = store.array::<[Pair; 4]>();
        for job in &*frame.jobs {
            let mut four = [Pair::zeroed(); 4];
            for (centre, group) in four.iter_mut().zip(groups(job.parts)) {
                for (half, id) in centre.iter_mut().enumerate() {
                    *id = store.centre(self.level - 2, group.map(|pair| pair[half]))?;
                }
            }
            centres.push(four)?;
        }
        for (job, four) in frame.jobs.iter_mut().zip(&*centres) {
            *job = PairInFlight::zeroed();
            job.parts[..4].copy_from_slice(four);
        }
        frame.stage = Stage::Close;
        Ok(())
    }

    /// Finishes the run in flight.
    fn close(&mut self, store: &mut Store, context: &mut Context) -> Result<(), CapacityError> {
        let at = level_index(self.level);
        let frame = &mut self.frames[at];
        let (count, run) = (frame.jobs.len(), &frame.list[frame.done..]);
        let pairs = self.levels[at].pairs_mut(frame.kind);
        if self.level == BASE_LEVEL {
            run.iter()
                .zip(&*frame.jobs)
                .for_each(|(id, job)| pairs.entries_mut()[id.index()].result = job.parts[0]);
        } else {
            let (pool, nodes) = (&mut context.pool, &mut store.levels[at - 1].nodes);
            nodes.reserve(room(pool, 2 * count), pool)?;
            let threads = threads_for(pool, 3 * count, &mut self.scratches, PassScratch::new);
            let (nodes, pairs) = (nodes.lookup(threads.sharing()), pairs.lookup(Sharing::ALONE));
            threads.share(&mut self.scratches, &mut frame.jobs, 4 * JOBS, |scratch, at, jobs| {
                scratch.close(&run[at..], jobs, &nodes, &pairs);
            });
        }
        frame.jobs.clear();
        (frame.done, frame.stage) = (frame.done + count, Stage::Open);
        self.pairs_computed += count as u64;
        context.nodes_computed += count as u64;
        context.work += PAIR_WORK * count as u64;
        Ok(())
    }

    /// Asks about the current level's parts until each is decided, and starts on those that are new.
    /// It does not pause between finding lanes and using them, because a collection forgets them.
    fn ask(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        hash: &mut HashDescent,
        mut new: NewParts,
    ) -> Result<(), CapacityError> {
        while self.ask_once(store, context, hash, new)? {
            new = NewParts::None;
        }
        Ok(())
    }

    /// Runs one pass, and works on what it needed. Returns whether another can decide more now.
    fn ask_once(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        hash: &mut HashDescent,
        new: NewParts,
    ) -> Result<bool, CapacityError> {
        self.ask_pass(store, context, new)?;
        let (ours, others) = self.scratches.split_first_mut().expect("the pass had a thread");
        let Needs { headings, lanes, results, pairs } = &mut ours.needs;
        for Needs { headings: a, lanes: b, results: c, pairs: d } in
            others.iter_mut().map(|it| &mut it.needs)
        {
            headings.append(a);
            lanes.append(b);
            results.append(c);
            *pairs |= take(d);
        }
        let (frame, level) = (&mut self.frames[level_index(self.level)], part_level(self.level));
        let is_decided = headings.is_empty() && lanes.is_empty();
        frame.has_unasked = !(is_decided && results.is_empty());
        frame.has_waiting |= take(pairs);
        if !frame.has_unasked {
            return Ok(false);
        }
        // Ordinary results wait until every part is decided, so that they make one long list.
        let levels = &mut self.levels[..=level_index(level)];
        let pause_at = context.work + HEADINGS_WORK;
        let outcome = match is_decided {
            true => hash.ask(store, context, level, frame.asking, results).map(|()| false),
            false => find_headings(levels, store, context, headings, pause_at).and_then(|found| {
                let (margins, buffer) = (self.margins, &mut self.lane_buffer);
                for &(id, axis) in &*lanes {
                    find_lanes(levels, store, (level, id), axis, margins, buffer)?;
                }
                Ok(found)
            }),
        };
        headings.clear();
        lanes.clear();
        results.clear();
        outcome
    }

    fn ask_pass(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        new: NewParts,
    ) -> Result<(), CapacityError> {
        let (at, below_at) = (level_index(self.level), level_index(part_level(self.level)));
        let (lower_frames, [frame, ..]) = self.frames.split_at_mut(at) else { unreachable!() };
        let ([lower @ .., level], upper_levels) = self.levels.split_at_mut(below_at + 1) else {
            unreachable!()
        };
        let ([.., table], upper_tables) = store.levels.split_at_mut(below_at + 1) else {
            unreachable!()
        };
        let (count, inserts) = match new {
            NewParts::Open(count) => (count, 10 * count),
            NewParts::Join => (frame.jobs.len(), 8 * frame.jobs.len()),
            NewParts::None => (frame.jobs.len(), 0),
        };
        let (kind, pool, stamp) = (frame.asking, &mut context.pool, context.epoch.stamp());
        let (pairs, headings, lanes) = level.split(kind);
        let node_room = room(pool, inserts.max(4 * count));
        table.reserve(kind, node_room, 0, pool)?;
        if stamp.is_some() {
            table.reserve_stamps(node_room)?;
        }
        headings.pad_to(table.nodes.entries().len() + node_room, Headings::UNKNOWN.0)?;
        pairs.reserve(room(pool, 9 * count), pool)?;
        // The parts of the base level are lone halves, which are never listed as pairs.
        let mut no_list;
        let list = match lower_frames.last_mut() {
            Some(below) => {
                below.kind = kind;
                below.list.reserve(9 * count).map(|()| &mut below.list)?
            }
            None => {
                no_list = headings.sibling();
                &mut no_list
            }
        };
        frame.jobs.pad_to(count, PairInFlight::zeroed())?;

        let threads =
            threads_for(pool, inserts + ASK_LOOKUPS * count, &mut self.scratches, PassScratch::new);
        let (shared, pairs) = (table.share(threads.sharing()), pairs.lookup(threads.sharing()));
        let below = Below {
            level: part_level(self.level),
            nodes: &shared.nodes,
            results: shared.results(kind),
            headings: atomics(headings),
            lanes,
            margins: self.margins,
            pairs: &pairs,
            list: Tail::new(list),
            lower: lower.last(),
            stamps: stamp.map(|now| (shared.stamps, now)),
        };
        let (run, own_kind) = (&frame.list[frame.done..], frame.kind);
        threads.share(&mut self.scratches, &mut frame.jobs, JOBS, |scratch, at, jobs| {
            match new {
                NewParts::Open(_) => scratch.open(
                    upper_levels[0].pairs(own_kind).entries(),
                    &upper_tables[0].nodes,
                    &run[at..],
                    jobs,
                    &below,
                ),
                NewParts::Join => scratch.join(jobs, &below),
                NewParts::None => {}
            }
            scratch.ask(jobs, &below);
        });
        frame.stage = match new {
            NewParts::Open(_) => Stage::Join,
            NewParts::Join => Stage::Close,
            NewParts::None => frame.stage,
        };
        Ok(())
    }

    pub fn counts(&self) -> [u64; 2] {
        [self.pairs_computed, self.scratches.iter().map(|scratch| scratch.passings).sum()]
    }
}

impl StreamDescent {
    /// The frames whose parts are of this level.
    fn askers(level: Level) -> std::ops::RangeInclusive<usize> {
        level_index(level + Level::from(level > BASE_LEVEL))..=level_index(level + 1)
    }
}

impl Descent for StreamDescent {
    fn abandon(&mut self, _: &mut Store) {
        if self.top.take().is_none() {
            return;
        }
        for (frame, level) in self.frames.iter().zip(&mut self.levels) {
            let entries = level.pairs_mut(frame.kind).entries_mut();
            frame.list[frame.done..]
                .iter()
                .for_each(|id| entries[id.index()].result[1] = Id::UNKNOWN);
        }
        self.frames.iter_mut().for_each(Frame::clear);
    }

    fn highest_past_half(&self) -> Option<Level> {
        let past_half = |frame: &Frame| frame.stage == Stage::Close && !frame.list.is_empty();
        self.frames.iter().rposition(past_half).map(|at| BASE_LEVEL + at as Level)
    }

    fn bytes(&self) -> usize {
        self.levels.iter().map(StreamLevel::entry_count).sum::<usize>() * PAIR_BYTES
    }

    fn prepare_to_collect(&mut self, _: &Store) {
        self.last = None;
        self.frames.truncate(self.top.map_or(0, |top| level_index(top) + 1));
        for frame in &mut self.frames {
            frame.list.shrink_to(usize::MAX);
            frame.jobs.shrink_to(usize::MAX);
        }
        self.levels.iter_mut().for_each(StreamLevel::prepare_to_collect);
    }

    fn after_collection(&mut self, store: &Store) {
        let is_idle = self.top.is_none() && self.levels.iter().all(|it| it.entry_count() == 2);
        self.levels.truncate(if is_idle { 0 } else { store.levels.len() });
    }
}

impl Holder for StreamDescent {
    fn visit_ids(&mut self, visit: &mut dyn FnMut(Level, &mut Id)) {
        for (level, frame) in (BASE_LEVEL..).zip(&mut self.frames) {
            // Entries are renumbered with their tables, so these visits only keep their halves.
            let mut keep = |level: Level, kind, entry: Id| {
                let mut pair =
                    self.levels[level_index(level)].pairs(kind).entries()[entry.index()].pair;
                pair.iter_mut().for_each(|id| visit(level, id));
            };
            frame.list[frame.done..].iter().for_each(|&entry| keep(level, frame.kind, entry));
            for job in &*frame.jobs {
                bits(job.waiting).for_each(|at| keep(level - 1, frame.asking, job.parts[at][0]));
            }
            for job in &mut *frame.jobs {
                for at in bits(!job.waiting).take_while(|&at| at < 9) {
                    let is_done = job.unasked >> at & 1 == 0;
                    job.parts[at]
                        .iter_mut()
                        .for_each(|id| visit(part_level(level) - Level::from(is_done), id));
                }
            }
        }
    }

    fn mark_results(
        &self,
        level: Level,
        table: &LevelTable,
        here: &IdSet,
        oldest: Option<u8>,
        below: &mut IdSet,
    ) -> usize {
        let Some(ours) = self.levels.get(level_index(level)) else { return 0 };
        // What has been computed for the work in flight must last until that takes it.
        for frame in Self::askers(level).filter_map(|at| self.frames.get(at)) {
            for job in &*frame.jobs {
                let halves = bits(job.unasked).flat_map(|at| job.parts[at]);
                halves.flat_map(|id| table.known_results(id)).for_each(|id| below.insert(id));
                let entries = bits(job.waiting)
                    .map(|at| ours.pairs(frame.asking).entries()[job.parts[at][0].index()]);
                entries
                    .filter(|it| it.result[1].is_known())
                    .flat_map(|it| it.result)
                    .for_each(|id| below.insert(id));
            }
        }
        let reused = oldest.map_or(0, |oldest| ours.mark_reused(table, here, oldest, below));
        reused * PAIR_BYTES + here.count() * size_of::<Headings>()
    }

    fn compact(&mut self, level: Level, here: &IdSet, below: &IdSet) {
        let at = level_index(level);
        let Some(ours) = self.levels.get_mut(at) else { return };
        let kept = ours.compact(here, below);
        if let Some(frame) = self.frames.get_mut(at) {
            frame.list[frame.done..]
                .iter_mut()
                .for_each(|id| *id = kept[frame.kind as usize].number(*id));
        }
        if let Some(frame) = self.frames.get_mut(at + 1) {
            for job in &mut *frame.jobs {
                for at in bits(job.waiting) {
                    job.parts[at][0] = kept[frame.asking as usize].number(job.parts[at][0]);
                }
            }
        }
    }
}
