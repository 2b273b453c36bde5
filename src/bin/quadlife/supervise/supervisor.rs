//! Watches over long work for any command: signals, the time limit, checkpoints and the bar.
//!
//! A command loads its input, starts a [`Supervisor`], and attaches it to its settings. It passes
//! the work's result to `end_of_work`, saves and prints, and takes its exit from `conclude`.
//!
//! The library's callback runs for every step, so it does little but test a flag. Helper threads
//! watch the clock and the signals, and draw, even while the engine is collecting or saving.

use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use quadlife::{BigUint, CancelHandle, Error, Progress, Settings, Universe};

use super::checkpoint::Checkpoints;
use super::ctrl_c::CtrlCPresses;
use crate::args::time_limit::TimeLimit;
use crate::process::memory_cap::Cap;
use crate::process::signals::{Signal, Signals};
use crate::report::bar::Reading;
use crate::report::early_stop::EarlyStop;
use crate::report::estimate::Span;
use crate::report::failure::Failure;
use crate::report::text::grouped;
use crate::report::{bar, terminal};

const WATCH_INTERVAL: Duration = Duration::from_millis(10);
const DRAW_INTERVAL: Duration = Duration::from_millis(100);

/// How long SIGHUP may lag behind the loss of the terminal, when a shell passes it on.
const HANGUP_LAG: Duration = Duration::from_millis(100);

/// Stops advances when it is time, and knows why.
pub struct Supervisor(Arc<Shared>);

struct Shared {
    started: Instant,
    time_limit: Option<Duration>,
    goal: BigUint,
    signals: Signals,
    cancel: CancelHandle,
    checkpoints: Option<Mutex<Checkpoints>>,
    /// Set when the callback is to refresh `reading`. That has its own lock, so `Relaxed` is enough.
    reading_wanted: AtomicBool,
    reading: Mutex<Option<Reading>>,
    /// Set if no thread could be started to watch, which leaves that to the callback.
    unwatched: AtomicBool,
}

impl Supervisor {
    /// Takes over the signals. Call it once there is work to lose: until then they just end the
    /// process. The time limit counts from `started`.
    pub fn start(
        limit: &TimeLimit,
        started: Instant,
        span: Span,
        checkpoints: Option<Checkpoints>,
    ) -> Self {
        let shared = Arc::new(Shared {
            started,
            time_limit: limit.time_limit,
            goal: span.goal(),
            signals: Signals::default(),
            cancel: CancelHandle::new(),
            checkpoints: checkpoints.map(Mutex::new),
            reading_wanted: AtomicBool::new(true),
            reading: Mutex::new(None),
            unwatched: AtomicBool::new(false),
        });
        shared.signals.catch();
        shared.cancel_if_due();
        shared.unwatched.store(!spawn(&shared, keep_watching), Relaxed);
        // Drawing has a thread of its own, so that a frozen terminal cannot hold up a stop.
        if bar::open(span, started) {
            spawn(&shared, keep_drawing);
        }
        Self(shared)
    }

    /// Makes universes with these settings report here, and stop when told.
    pub fn attach(&self, settings: Settings) -> Settings {
        let shared = Arc::clone(&self.0);
        settings
            .cancel_with(self.0.cancel.clone())
            .on_progress(move |progress| shared.observe(progress))
    }

    /// Like [`Supervisor::attach`], but only a signal stops them.
    pub fn attach_past_time_limit(&self, settings: Settings) -> Settings {
        let shared = AssertUnwindSafe(Arc::clone(&self.0));
        self.attach(settings)
            .cancel_with(CancelHandle::when(move || (*shared).signals.latest().is_some()))
    }

    /// Whether a signal or the time limit has told the work to stop.
    pub fn is_stopping(&self) -> bool {
        self.0.cancel.is_cancelled()
    }

    /// Clears the bar, and tells a stop, which leaves results to report, from a failure.
    pub fn end_of_work(
        &self,
        outcome: Result<(), Failure>,
        universe: &Universe,
    ) -> Result<Option<EarlyStop>, Failure> {
        bar::close();
        match outcome {
            Ok(()) => Ok(None),
            Err(Failure::Library(Error::Cancelled { .. })) => {
                Ok(Some(self.0.signals.latest().map_or(EarlyStop::TimeLimit, EarlyStop::Signal)))
            }
            Err(Failure::Library(Error::OutOfMemory { what, .. })) => {
                Ok(Some(EarlyStop::Memory(Cap::of(universe), what)))
            }
            Err(failure) => Err(failure),
        }
    }

    /// How the command ends, once its results are saved and printed.
    ///
    /// A signal counts even if it came after the goal, so that a script stops too. It also
    /// outranks a failure to print, since it often takes the terminal or the reader with it.
    pub fn conclude(
        &self,
        ending: Result<Option<EarlyStop>, Failure>,
        generation: &BigUint,
    ) -> Result<(), Failure> {
        self.conclude_at(ending, format!("generation {}", grouped(generation)))
    }

    /// The same for work that has reached some other place than a generation.
    pub fn conclude_at(
        &self,
        ending: Result<Option<EarlyStop>, Failure>,
        place: String,
    ) -> Result<(), Failure> {
        if matches!(&ending, Err(failure @ Failure::Print(_)) if !failure.is_closed_pipe()) {
            thread::sleep(HANGUP_LAG);
        }
        let stop = match (ending, self.0.signals.latest()) {
            (Ok(None) | Err(Failure::Print(_)), Some(signal)) => Some(EarlyStop::Signal(signal)),
            (ending, _) => ending?,
        };
        stop.map_or(Ok(()), |stop| Err(Failure::Stopped { stop, place }))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        bar::close();
    }
}

impl Shared {
    fn cancel_if_due(&self) {
        let late = self.time_limit.is_some_and(|limit| self.started.elapsed() >= limit);
        if late || self.signals.latest().is_some() {
            self.cancel.cancel();
        }
    }

    fn observe(&self, progress: Progress<'_>) {
        if self.unwatched.load(Relaxed) {
            self.cancel_if_due();
        }
        if self.reading_wanted.load(Relaxed) {
            self.reading_wanted.store(false, Relaxed);
            let generation = progress.generation().clone();
            *lock(&self.reading) = Some(Reading { generation, stats: progress.stats() });
        }
        if let (Some(checkpoints), Some(universe)) = (&self.checkpoints, progress.checkpoint()) {
            let mut checkpoints = lock(checkpoints);
            let final_save_is_next =
                self.cancel.is_cancelled() || *progress.generation() == self.goal;
            if checkpoints.is_due() && !final_save_is_next {
                checkpoints.save(universe);
            }
        }
    }
}

/// Starts a thread that ends with the supervisor, and says whether the system allowed it.
fn spawn(shared: &Arc<Shared>, job: fn(&Weak<Shared>)) -> bool {
    let shared = Arc::downgrade(shared);
    thread::Builder::new().stack_size(256 << 10).spawn(move || job(&shared)).is_ok()
}

fn after(pause: Duration, shared: &Weak<Shared>) -> Option<Arc<Shared>> {
    thread::sleep(pause);
    shared.upgrade()
}

/// Never prints or locks, so nothing can keep it from a second Ctrl-C.
fn keep_watching(shared: &Weak<Shared>) {
    let mut presses = CtrlCPresses::default();
    while let Some(shared) = after(WATCH_INTERVAL, shared) {
        shared.cancel_if_due();
        if shared.signals.take_ctrl_c() && presses.is_second(Instant::now()) {
            Signal::CTRL_C.leave();
        }
    }
}

fn keep_drawing(shared: &Weak<Shared>) {
    let mut stopping = false;
    while let Some(shared) = after(DRAW_INTERVAL, shared) {
        if stopping {
            return terminal::note("stopping; a second Ctrl-C leaves at once, without saving");
        }
        stopping = shared.signals.latest().is_some();
        let reading = lock(&shared.reading).clone();
        shared.reading_wanted.store(true, Relaxed);
        if stopping {
            bar::close();
        } else {
            bar::show(reading.as_ref());
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
