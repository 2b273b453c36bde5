//! The passes that take a run of pairs towards their results.
//!
//! They are those of the hash method, on both halves at once, and they differ in how a part's result
//! is found. Each function treats one group of jobs, and room has been reserved for all that it adds.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16};

use bytemuck::Zeroable;

use super::frame::{PairInFlight, bits};
use super::headings::Headings;
use super::lanes::{Axis, LaneLists, Margins, are_apart};
use super::tables::{Pair, PairEntry, StreamLevel};
use crate::step::parts::{groups, overlaps};
use crate::store::{
    Entry, GROUP, Id, InternTable, Level, Lookup, LookupScratch, Node, Quad, Results, Tail,
    prefetch,
};

/// The most jobs in a group. Each has five keys for each half.
pub(super) const JOBS: usize = GROUP / 10;

/// Up to this level, a lone half with no ships to part from each other is left to the hash method,
/// which takes a quarter off the Demonoids' time. Levels from 7 to 12 did about equally well. A
/// larger node has more time to make streams of its own.
const HIGHEST_PLAIN: Level = 8;

/// The level where a pass asks for results. Nothing here guards other data, so `Relaxed` is enough.
pub(super) struct Below<'a> {
    pub level: Level,
    pub nodes: &'a Lookup<'a, Node>,
    /// The ordinary results of the nodes.
    pub results: Results<'a>,
    pub headings: &'a [AtomicU16],
    pub lanes: &'a LaneLists,
    pub margins: Margins,
    pub pairs: &'a Lookup<'a, PairEntry>,
    pub list: Tail<'a, Id>,
    /// The level under this one, unless this is the base level.
    pub lower: Option<&'a StreamLevel>,
    /// The nodes' stamps and the time, if reused nodes are being stamped.
    pub stamps: Option<(&'a [AtomicU8], u8)>,
}

impl Below<'_> {
    #[inline(always)]
    fn heading(&self, id: Id) -> Headings {
        let known = Headings(self.headings[id.index()].load(Relaxed));
        let Some(lower) = self.lower.filter(|_| !known.is_known()) else { return known };
        let most = Headings::common(self.nodes.key(id).map(|child| lower.heading(child)));
        if most.any() || !most.is_known() {
            return known;
        }
        self.headings[id.index()].store(most.0, Relaxed);
        most
    }

    /// Notes that the result of a pair was reused.
    #[inline(always)]
    fn stamp(&self, pair: Pair) {
        let Some((stamps, now)) = self.stamps else { return };
        for stamp in
            pair.map(|id| &stamps[id.index()]).into_iter().filter(|it| it.load(Relaxed) != now)
        {
            stamp.store(now, Relaxed);
        }
    }
}

/// How the result of a part is found.
enum Route {
    /// From the ordinary result of each half.
    Apart(Pair),
    /// By the recursion on pairs.
    Together,
    /// Headings or lanes are needed to tell.
    Undecided,
}

/// What a pass found that it needs. Items may repeat.
#[derive(Default)]
pub(super) struct Needs {
    pub headings: Vec<Id>,
    pub lanes: Vec<(Id, Axis)>,
    pub results: Vec<Id>,
    /// Whether a part is waiting for a pair.
    pub pairs: bool,
}

/// One thread's working space for the passes.
#[repr(align(128))]
pub(super) struct PassScratch {
    keys: [Quad; GROUP],
    pairs: [Pair; GROUP],
    /// The job and the part, or the job and the half, that each key is for.
    owners: [[u8; 2]; GROUP],
    ids: [Id; GROUP],
    lookup: LookupScratch,
    pub needs: Needs,
    /// How often two live halves have been advanced apart.
    pub passings: u64,
}

impl PassScratch {
    pub fn new(thread: usize) -> PassScratch {
        let (keys, pairs, owners, ids) = Zeroable::zeroed();
        PassScratch {
            keys,
            pairs,
            owners,
            ids,
            lookup: LookupScratch::new(thread),
            needs: Needs::default(),
            passings: 0,
        }
    }

    /// Finds the nine parts of each pair.
    pub fn open(
        &mut self,
        pairs: &[PairEntry],
        nodes: &InternTable<Node>,
        run: &[Id],
        jobs: &mut [PairInFlight],
        below: &Below,
    ) {
        for (id, job) in run.iter().zip(&mut *jobs) {
            let [first, second] = pairs[id.index()].pair.map(|half| nodes.key(half));
            *job = PairInFlight { unasked: (1 << 9) - 1, ..PairInFlight::zeroed() };
            for (at, part) in job.parts[5..].iter_mut().enumerate() {
                *part = [first[at], second[at]];
                part.iter().for_each(|&child| below.nodes.prefetch(child));
            }
        }
        self.intern_parts(jobs, below.nodes, |job, half| {
            let [.., nw, ne, sw, se] = job.parts;
            let children = [nw[half], ne[half], sw[half], se[half]];
            let key = |at: usize| below.nodes.key(children[at]);
            (!Node::is_empty(&children)).then(|| overlaps([key(0), key(1), key(2), key(3)]))
        });
    }

    /// Makes four parts from each job's nine results.
    pub fn join(&mut self, jobs: &mut [PairInFlight], below: &Below) {
        self.intern_parts(jobs, below.nodes, |job, half| {
            let results = job.parts.map(|part| part[half]);
            (results != [Id::EMPTY; 9]).then(|| groups(results))
        });
        for job in jobs {
            job.parts[4..].fill(Pair::zeroed());
            job.unasked = (1 << 4) - 1;
        }
    }

    /// Makes each job's four results into one pair, which is the result of the job's pair.
    pub fn close(
        &mut self,
        run: &[Id],
        jobs: &mut [PairInFlight],
        below: &Lookup<Node>,
        pairs: &Lookup<PairEntry>,
    ) {
        self.intern_parts(jobs, below, |job, half| {
            let results = [0, 1, 2, 3].map(|at| job.parts[at][half]);
            (!Node::is_empty(&results)).then_some([results])
        });
        for (&id, job) in run.iter().zip(jobs) {
            pairs.set_entry(id, &PairEntry { pair: pairs.key(id), result: job.parts[0] });
        }
    }

    /// Interns `N` keys for each half of each job, as its first parts. `keys_of` gives none for a
    /// half that is empty, as half of them are.
    #[inline(always)]
    fn intern_parts<const N: usize>(
        &mut self,
        jobs: &mut [PairInFlight],
        nodes: &Lookup<Node>,
        keys_of: impl Fn(&PairInFlight, usize) -> Option<[Quad; N]>,
    ) {
        let mut count = 0;
        for (at, job) in jobs.iter().enumerate() {
            for half in 0..2 {
                if let Some(keys) = keys_of(job, half) {
                    self.keys.as_chunks_mut().0[count] = keys;
                    self.owners[count] = [at as u8, half as u8];
                    count += 1;
                }
            }
        }
        nodes.intern_group(&self.keys[..N * count], &mut self.ids, &mut self.lookup);
        for (&[at, half], ids) in self.owners[..count].iter().zip(self.ids.as_chunks::<N>().0) {
            for (part, &id) in jobs[usize::from(at)].parts.iter_mut().zip(ids) {
                part[usize::from(half) % 2] = id;
            }
        }
    }

    /// Finds the results of the unasked parts, or starts on them, or notes what that needs.
    pub fn ask(&mut self, jobs: &mut [PairInFlight], below: &Below) {
        for job in &*jobs {
            for id in bits(job.unasked).flat_map(|at| job.parts[at]) {
                prefetch(below.headings.as_ptr().wrapping_add(id.index()));
            }
        }
        let mut count = 0;
        for (number, job) in jobs.iter_mut().enumerate() {
            for at in bits(job.unasked) {
                // A lone half has the same result on either side.
                let pair = match job.parts[at] {
                    [Id::EMPTY, Id::EMPTY] => {
                        job.unasked ^= 1 << at;
                        continue;
                    }
                    [Id::EMPTY, lone] => [lone, Id::EMPTY],
                    pair => pair,
                };
                match self.route(pair, below) {
                    Route::Apart(sides) => {
                        if let Some(result) = self.ordinary_results(sides, below) {
                            job.parts[at] = result;
                            job.unasked ^= 1 << at;
                        }
                    }
                    Route::Together => {
                        (self.pairs[count], self.owners[count]) = (pair, [number as u8, at as u8]);
                        count += 1;
                    }
                    Route::Undecided => {}
                }
            }
        }
        if count > 0 {
            self.ask_pairs(count, jobs, below);
        }
    }

    #[inline(always)]
    fn route(&mut self, pair @ [first, second]: Pair, below: &Below) -> Route {
        let headings = pair.map(|id| below.heading(id));
        if !(headings[0].is_known() & headings[1].is_known()) {
            self.needs.headings.extend(pair);
            return Route::Undecided;
        } else if second.is_empty() {
            let is_plain = below.level <= HIGHEST_PLAIN && !headings[0].is_mixed();
            return match headings[0] {
                moving if moving.belongs_in_second() => Route::Apart([second, first]),
                other if other.any() || is_plain => Route::Apart(pair),
                _ => Route::Together,
            };
        }
        let Some(axis) = headings[0].opposing(headings[1]) else { return Route::Together };
        match pair.map(|id| below.lanes.get(id, axis)) {
            [Some(a), Some(b)] if are_apart(a, b, below.margins.on(axis)) => Route::Apart(pair),
            [Some(_), Some(_)] => Route::Together,
            _ => {
                self.needs.lanes.extend(pair.map(|id| (id, axis)));
                Route::Undecided
            }
        }
    }

    #[inline(always)]
    fn ordinary_results(&mut self, pair: Pair, below: &Below) -> Option<Pair> {
        let results = pair.map(|id| below.results.get(id));
        if !(results[0].is_known() && results[1].is_known()) {
            self.needs.results.extend(pair);
            return None;
        }
        self.passings += u64::from(!pair.contains(&Id::EMPTY));
        below.stamp(pair);
        Some(results)
    }

    /// Looks up the first `count` pairs, and lists those that are new.
    fn ask_pairs(&mut self, count: usize, jobs: &mut [PairInFlight], below: &Below) {
        below.pairs.intern_group(&self.pairs[..count], &mut self.ids, &mut self.lookup);
        let mut claimed = 0;
        for position in 0..count {
            let (id, [number, at]) = (self.ids[position], self.owners[position].map(usize::from));
            let (entry, job) = (below.pairs.entry(id), &mut jobs[number]);
            job.unasked ^= 1 << at;
            if entry.result[1].is_known() {
                job.parts[at] = entry.result;
                below.stamp(entry.pair);
            } else {
                job.parts[at] = [id, Id::EMPTY];
                job.waiting |= 1 << at;
                self.needs.pairs = true;
                self.ids[claimed] = id;
                claimed += usize::from(below.pairs.results().claim(id, below.pairs.is_alone()));
            }
        }
        below.list.append(&self.ids[..claimed]);
    }
}
