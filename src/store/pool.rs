//! Shares one pass between threads.
//!
//! Passes last microseconds, which is less than it takes to wake a sleeping thread. So helpers
//! are tasks on a `rayon` pool that watch a [`JobSlot`] for work, and end when none has come for a
//! while. The calling thread starts on a pass at once and waits only for helpers that joined it,
//! so one that is slow to start costs nothing.
#![allow(unsafe_code)]

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::allocation::Pages;
use crate::tuning::Tuning;

/// How long a helper watches for more work before it ends.
const LINGER: Duration = Duration::from_millis(1);

/// Waiting this long for a helper means that the system has given its core to something else.
const STALL: Duration = Duration::from_millis(2);

/// After a stall the caller works alone for this many times as long, which bounds the loss.
const STALL_PENALTY: u32 = 8;

/// A helper can also be held up by a slow page fault. So stalls are forgiven up to this part of the
/// time spent in shared passes, and up to this much at once.
const FORGIVEN_PART: u32 = 16;
const MOST_FORGIVEN: Duration = Duration::from_millis(20);

/// A helper that waits between rare long passes only burns its core. So passes are shared only while the
/// long ones have had most of the recent work, as judged over this many threads' least parts: about a
/// millisecond. Work is counted in this many fractions of such a part.
const RECENT_PARTS: isize = 512;
const FRACTIONS: usize = 16;

/// Keeps a value on cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Padded<T>(pub T);

/// What each thread of a pass runs, given its number. The caller's is 0.
type PassPart<'a> = &'a (dyn Fn(usize) + Sync);

/// Where a pass is posted.
#[derive(Default)]
struct JobSlot {
    /// | number of the pass: 32 bits | its threads: 16 bits, 0 once closed | helpers in it: 16 |
    state: Padded<AtomicU64>,
    /// Points to a [`PassPart`] from the opening of a pass until the last helper has left it.
    task: AtomicPtr<()>,
    panicked: AtomicBool,
    /// For each helper from number 1, whether its task on the pool is alive.
    awake: Vec<AtomicBool>,
    /// Pages for a helper to populate between passes, and a hint that there are some.
    pages: Mutex<Vec<Pages>>,
    has_pages: AtomicBool,
}

const INSIDE_MASK: u64 = 0xffff;
const THREADS_SHIFT: u32 = 16;
const PASS_SHIFT: u32 = 32;

impl JobSlot {
    #[cfg_attr(not(feature = "threads"), expect(dead_code))]
    fn help(&self, number: usize) {
        let (mut last_pass, mut backoff) = (u64::MAX, Backoff::new());
        while backoff.wait() < LINGER {
            if self.has_pages.load(Relaxed) && self.has_pages.swap(false, Relaxed) {
                let pages =
                    std::mem::take(&mut *self.pages.lock().expect("no thread has panicked"));
                pages.into_iter().for_each(Pages::populate);
            }
            let is_for_us = |state: u64| {
                state >> PASS_SHIFT != last_pass
                    && usize::from((state >> THREADS_SHIFT) as u16) > number
            };
            // Acquire: see the task and all that the caller did before opening the pass.
            let joined = self
                .state
                .0
                .fetch_update(Acquire, Relaxed, |state| is_for_us(state).then_some(state + 1));
            let Ok(state) = joined else { continue };
            // SAFETY: we joined while the pass was open, and the caller keeps the task alive and
            // the pointer unchanged until every helper that joined has left.
            let task = unsafe { *self.task.load(Relaxed).cast::<PassPart>() };
            if panic::catch_unwind(AssertUnwindSafe(|| task(number))).is_err() {
                self.panicked.store(true, Relaxed);
            }
            // Release: the caller sees all that we did once it sees us gone.
            self.state.0.fetch_sub(1, Release);
            (last_pass, backoff) = (state >> PASS_SHIFT, Backoff::new());
        }
        // Only a hint of whether to start another task, so any ordering will do.
        self.awake[number - 1].store(false, Relaxed);
    }

    /// Runs `task` here and on whichever helpers come. Returns how long they kept us waiting.
    fn run(&self, threads: usize, task: PassPart) -> Duration {
        /// Waits for the helpers even if our own part panics.
        struct Close<'a>(&'a JobSlot, &'a mut Duration);

        impl Drop for Close<'_> {
            fn drop(&mut self) {
                let state = &self.0.state.0;
                state.fetch_and(!(0xffff << THREADS_SHIFT), Relaxed);
                let mut backoff = Backoff::new();
                while state.load(Acquire) & INSIDE_MASK != 0 {
                    *self.1 = backoff.wait();
                }
            }
        }

        let mut waited = Duration::ZERO;
        self.task.store((&raw const task).cast_mut().cast(), Relaxed);
        let close = Close(self, &mut waited);
        self.state.0.fetch_add(1 << PASS_SHIFT | (threads as u64) << THREADS_SHIFT, Release);
        task(0);
        drop(close);
        assert!(!self.panicked.swap(false, Relaxed), "a helper thread panicked");
        waited
    }
}

/// Spins, and after a little while lets other threads have the core.
struct Backoff {
    spins: u32,
    since: Option<Instant>,
}

impl Backoff {
    fn new() -> Backoff {
        Backoff { spins: 0, since: None }
    }

    /// Waits a moment, and returns about how long all the moments have been.
    fn wait(&mut self) -> Duration {
        if self.spins < 512 {
            self.spins += 1;
            std::hint::spin_loop();
            return Duration::ZERO;
        }
        let since = *self.since.get_or_insert_with(Instant::now);
        std::thread::yield_now();
        since.elapsed()
    }
}

/// The helpers of one engine. They are started by the first pass that is long enough.
pub(crate) struct Pool {
    threads: usize,
    pub tuning: Tuning,
    helpers: Option<Helpers>,
    /// The caller works alone until then.
    stalled_until: Option<Instant>,
    /// How long a stall would now be forgiven.
    forgiven: Duration,
    /// The recent work in passes that were long enough to share, less that in the others.
    long_less_short: isize,
    /// The time spent in shared passes.
    pub shared_time: Duration,
}

struct Helpers {
    slot: Arc<JobSlot>,
    #[cfg(feature = "threads")]
    pool: rayon::ThreadPool,
    /// The process that the threads are in.
    process: u32,
}

impl Helpers {
    #[cfg(feature = "threads")]
    fn start(count: usize) -> Option<Helpers> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(count)
            .stack_size(256 << 10)
            .build()
            .ok()?;
        let awake = (0..count).map(|_| AtomicBool::new(false)).collect();
        let slot = JobSlot { awake, ..JobSlot::default() };
        Some(Helpers { slot: Arc::new(slot), pool, process: std::process::id() })
    }

    #[cfg(not(feature = "threads"))]
    fn start(_: usize) -> Option<Helpers> {
        None
    }

    /// A helper that is asleep does not stay to watch for passes.
    fn populate(&self, pages: Pages) {
        #[cfg(feature = "threads")]
        if !self.slot.awake[0].load(Relaxed) {
            return self.pool.spawn(|| pages.populate());
        }
        self.slot.pages.lock().expect("no thread has panicked").push(pages);
        self.slot.has_pages.store(true, Relaxed);
    }

    #[cfg_attr(not(feature = "threads"), expect(unused_variables))]
    fn wake(&self, count: usize) {
        #[cfg(feature = "threads")]
        for (number, awake) in (1..).zip(&self.slot.awake[..count]) {
            if !awake.load(Relaxed) {
                awake.store(true, Relaxed);
                let slot = Arc::clone(&self.slot);
                self.pool.spawn(move || slot.help(number));
            }
        }
    }
}

impl Pool {
    /// The most threads that a pool may have.
    pub const LARGEST: usize = 1024;

    /// The calling thread alone.
    pub fn new() -> Pool {
        Pool {
            threads: 1,
            tuning: Tuning::SHIPPED,
            helpers: None,
            stalled_until: None,
            forgiven: Duration::ZERO,
            long_less_short: 0,
            shared_time: Duration::ZERO,
        }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// A forked process has none of its parent's threads, and they may have held locks. So it must
    /// not even tell them to end.
    pub fn notice_fork(&mut self) {
        std::mem::forget(self.helpers.take_if(|it| it.process != std::process::id()));
    }

    pub fn resize(&mut self, threads: usize) {
        self.notice_fork();
        if threads != self.threads {
            (self.threads, self.helpers) = (threads, None);
        }
    }

    /// The threads for a pass over `items`, if each is to get at least `least` of them.
    #[inline]
    pub(crate) fn threads_for(&mut self, items: usize, least: usize) -> PassThreads<'_> {
        let size = self.most_threads(items, least);
        let (work, limit) =
            ((items * FRACTIONS / least + 1) as isize, RECENT_PARTS * FRACTIONS as isize);
        self.long_less_short =
            (self.long_less_short + if size > 1 { work } else { -work }).clamp(-limit, limit);
        let is_worth_it = size > 1 && (self.long_less_short > 0 || self.tuning.always_share);
        PassThreads { size: if is_worth_it && self.is_ready() { size } else { 1 }, pool: self }
    }

    /// The size of [`Pool::threads_for`] at most.
    #[inline]
    pub(crate) fn most_threads(&self, items: usize, least: usize) -> usize {
        match items {
            _ if self.tuning.always_share => items.clamp(1, self.threads),
            _ if items < 2 * least => 1,
            _ => self.threads.min(items / least),
        }
    }

    /// Has a helper populate some pages soon, while the caller goes on.
    pub(super) fn populate_soon(&mut self, pages: Pages) {
        if let (true, Some(helpers)) = (self.is_ready(), &self.helpers) {
            helpers.populate(pages);
        }
    }

    fn is_ready(&mut self) -> bool {
        self.stalled_until.take_if(|until| *until <= Instant::now());
        if self.helpers.is_none() {
            self.helpers = Helpers::start(self.threads - 1);
            // If the system gives no threads, the work is only slower.
            self.threads = if self.helpers.is_some() { self.threads } else { 1 };
        }
        self.helpers.is_some() && (self.stalled_until.is_none() || self.tuning.always_share)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.notice_fork();
    }
}

/// The threads that will share one pass.
pub(crate) struct PassThreads<'a> {
    pool: &'a mut Pool,
    pub size: usize,
}

/// What a table needs to know of the threads that will use it.
#[derive(Clone, Copy)]
pub(crate) struct Sharing {
    pub threads: usize,
    pub id_batch: usize,
}

impl Sharing {
    pub const ALONE: Sharing = Sharing { threads: 1, id_batch: 1 };
}

impl PassThreads<'_> {
    #[inline]
    pub fn sharing(&self) -> Sharing {
        Sharing { threads: self.size, id_batch: self.pool.tuning.id_batch }
    }

    /// Calls `work` on each piece of at most `grain` items, with the position of its first item
    /// and the running thread's own one of `states`.
    ///
    /// Each thread has a stretch of the items, so that neighbours and their memory stay together.
    /// When it is done it takes pieces from the far ends of the others.
    #[inline]
    pub fn share<S: Send, T: Send>(
        self,
        states: &mut [S],
        items: &mut [T],
        grain: usize,
        work: impl Fn(&mut S, usize, &mut [T]) + Sync,
    ) {
        if self.size == 1 || items.len() < 2 {
            for (at, piece) in items.chunks_mut(grain).enumerate() {
                work(&mut states[0], at * grain, piece);
            }
        } else {
            self.share_with_helpers(states, items, grain, &work);
        }
    }

    #[inline(never)]
    fn share_with_helpers<S: Send, T: Send>(
        self,
        states: &mut [S],
        items: &mut [T],
        grain: usize,
        work: &(impl Fn(&mut S, usize, &mut [T]) + Sync),
    ) {
        let started = Instant::now();
        let length = items.len().div_ceil(self.size);
        let stretches: Vec<_> = (items.chunks_mut(length).zip(states))
            .map(|(items, state)| {
                Padded((Mutex::new(items.chunks_mut(grain).enumerate()), Mutex::new(state)))
            })
            .collect();
        let helpers = self.pool.helpers.as_ref().expect("a shared pass has helpers");
        helpers.wake(stretches.len() - 1);
        let waited = helpers.slot.run(stretches.len(), &|number| {
            let state = &mut **stretches[number].0.1.lock().expect("no thread has panicked");
            for owner in (number..stretches.len()).chain(0..number) {
                let take = || {
                    let mut pieces = stretches[owner].0.0.lock().expect("no thread has panicked");
                    if owner == number { pieces.next() } else { pieces.next_back() }
                };
                while let Some((at, piece)) = take() {
                    work(state, owner * length + at * grain, piece);
                }
            }
        });
        let now = Instant::now();
        let pool = self.pool;
        pool.shared_time += now - started;
        pool.forgiven = MOST_FORGIVEN.min(pool.forgiven + (now - started) / FORGIVEN_PART);
        if waited > STALL {
            pool.stalled_until = (waited > pool.forgiven).then(|| now + waited * STALL_PENALTY);
            pool.forgiven = pool.forgiven.saturating_sub(waited);
        }
    }

    /// [`PassThreads::share`] for work that needs no state.
    pub fn share_items<T: Send>(
        self,
        items: &mut [T],
        grain: usize,
        work: impl Fn(usize, &mut [T]) + Sync,
    ) {
        let states = &mut vec![(); self.size];
        self.share(states, items, grain, |(), at, piece| work(at, piece));
    }
}

#[cfg(all(test, feature = "threads"))]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_visited_once_however_few_there_are() {
        let mut pool = Pool::new();
        pool.resize(4);
        for count in 0..20 {
            let mut visits = vec![0; count];
            let threads = pool.threads_for(1000, 1);
            assert_eq!(threads.size, 4);
            threads
                .share_items(&mut visits, 2, |_, piece| piece.iter_mut().for_each(|it| *it += 1));
            assert_eq!(visits, vec![1; count]);
        }
    }
}
