//! Runs the long work of any command, and sees to signals, the time limit, checkpoints and the bar.
//!
//! A command makes a [`Runner`], loads its input, and hands it the work. It then saves and prints, even
//! after a stop, and takes its exit from [`Runner::finish`].
//!
//! The library's callback runs for every step, so it does little but test a flag. Helper threads
//! draw, and watch for a second Ctrl-C, even while the engine is collecting or saving.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use quadlife::{BigUint, Control, Error, Pattern, Progress, StopReason, Summary};

use super::checkpoint::Checkpoints;
use super::ctrl_c::CtrlCPresses;
use crate::args::time_limit::TimeLimit;
use crate::process::memory_cap::Cap;
use crate::process::signals::{Signal, Signals};
use crate::report::bar::Reading;
use crate::report::estimate::Span;
use crate::report::failure::{Failure, OUT_OF_MEMORY, OUT_OF_TIME};
use crate::report::summary::summarise;
use crate::report::text::grouped;
use crate::report::{bar, terminal};

const WATCH_INTERVAL: Duration = Duration::from_millis(10);
const DRAW_INTERVAL: Duration = Duration::from_millis(100);

/// How long SIGHUP may lag behind the loss of the terminal, when a shell passes it on.
const HANGUP_LAG: Duration = Duration::from_millis(100);

pub struct Runner {
    pub started: Instant,
    /// They are taken when the work starts.
    pub checkpoints: Option<Checkpoints>,
    /// Where the work has got to, for the message after a stop.
    pub place: String,
    deadline: Option<Instant>,
    cap: Cap,
    /// Made when there is first work to lose. Until then, signals just end the process.
    shared: Option<Arc<Shared>>,
    /// What ended the latest work early.
    stop: Option<Error>,
}

struct Shared {
    goal: BigUint,
    signals: Signals,
    checkpoints: Option<Mutex<Checkpoints>>,
    /// Set when the callback is to refresh `reading`. That has its own lock, so `Relaxed` is enough.
    reading_wanted: AtomicBool,
    reading: Mutex<Option<Reading>>,
}

impl Runner {
    /// Starts the clock.
    pub fn new(limit: &TimeLimit, cap: Cap) -> Self {
        let started = Instant::now();
        let deadline = limit.time_limit.and_then(|limit| started.checked_add(limit));
        Runner {
            started,
            checkpoints: None,
            place: "generation 0".into(),
            deadline,
            cap,
            shared: None,
            stop: None,
        }
    }

    /// Does work on a pattern, which is to go this many generations. Returns `None` after a stop, which
    /// leaves results to report.
    pub fn advance<T>(
        &mut self,
        pattern: &mut Pattern,
        distance: &BigUint,
        work: impl FnOnce(&mut Pattern, &Control) -> Result<T, Failure>,
    ) -> Result<Option<T>, Failure> {
        let start = pattern.generation();
        let control = self.control(Span { start: start.clone(), distance: distance.clone() });
        *pattern = pattern.with_control(control.clone());
        let outcome = work(pattern, &control);
        self.place = format!("generation {}", grouped(&pattern.generation()));
        match self.end_work(outcome) {
            Err(Failure::Library(
                limit @ (Error::TooDeep { .. } | Error::TooManyDigits { .. }),
            )) if pattern.generation() == start && *distance != BigUint::ZERO => {
                Err(Failure::Usage(format!("too many generations: {limit}")))
            }
            outcome => outcome,
        }
    }

    /// Likewise for work that is not counted in generations. `total` is how much it has to count.
    pub fn count<T>(
        &mut self,
        name: &'static str,
        total: Option<u64>,
        work: impl FnOnce(Control) -> Result<T, Failure>,
    ) -> Result<Option<T>, Failure> {
        let control = self.control(Span { start: BigUint::ZERO, distance: BigUint::ZERO });
        bar::begin_task(name, total);
        let outcome = work(control);
        self.end_work(outcome)
    }

    fn control(&mut self, span: Span) -> Control {
        let shared = self
            .shared
            .get_or_insert_with(|| Shared::start(span, self.started, self.checkpoints.take()));
        let (watcher, listener) = (Arc::clone(shared), Arc::clone(shared));
        let stops = Control::new()
            .cancel_when(move || listener.signals.latest().is_some())
            .deadline(self.deadline);
        stops.clone().on_progress(move |progress| watcher.observe(progress, &stops))
    }

    fn end_work<T>(&mut self, outcome: Result<T, Failure>) -> Result<Option<T>, Failure> {
        bar::close();
        self.stop = None;
        match outcome {
            Err(Failure::Library(error)) if error.stop_reason().is_some() => {
                self.stop = Some(error);
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    /// Why the latest work ended early, if it did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stop.as_ref().and_then(Error::stop_reason)
    }

    pub fn summary(&self, pattern: &Pattern) -> Summary {
        let mut summary = summarise(pattern, self.started);
        summary.stopped = self.stopped();
        summary
    }

    /// How the command ends, given how printing its results went.
    ///
    /// A signal counts even if it came after the goal, so that a script stops too. It also
    /// outranks a failure to print, since it often takes the terminal or the reader with it.
    pub fn finish(&self, printed: Result<(), Failure>) -> Result<(), Failure> {
        if matches!(&printed, Err(failure @ Failure::Print(_)) if !failure.is_closed_pipe()) {
            thread::sleep(HANGUP_LAG);
        }
        let signal = self.shared.as_ref().and_then(|it| it.signals.latest());
        let (cause, code) = match (printed, &self.stop, signal) {
            (Ok(()), Some(Error::OutOfMemory { what, .. }), _) => {
                (self.cap.complaint(what), OUT_OF_MEMORY)
            }
            (Ok(()) | Err(Failure::Print(_)), _, Some(signal)) => {
                (format!("received {signal}"), signal.exit_code())
            }
            (Ok(()), Some(_), None) => ("the time limit has passed".into(), OUT_OF_TIME),
            (printed, ..) => return printed,
        };
        Err(Failure::Stopped { place: self.place.clone(), cause, code })
    }

    /// How a command ends that was stopped before it had a result.
    pub fn finish_with_nothing(&self) -> Result<(), Failure> {
        terminal::note("nothing was written");
        self.finish(Ok(()))
    }
}

impl Shared {
    fn start(span: Span, started: Instant, checkpoints: Option<Checkpoints>) -> Arc<Shared> {
        let shared = Arc::new(Shared {
            goal: span.goal(),
            signals: Signals::default(),
            checkpoints: checkpoints.map(Mutex::new),
            reading_wanted: AtomicBool::new(true),
            reading: Mutex::new(None),
        });
        shared.signals.catch();
        spawn(&shared, keep_watching);
        // Drawing has a thread of its own, so that a frozen terminal cannot hold up a stop.
        if bar::open(span, started) {
            spawn(&shared, keep_drawing);
        }
        shared
    }

    fn observe(&self, progress: Progress<'_>, stops: &Control) {
        if self.reading_wanted.load(Relaxed) {
            self.reading_wanted.store(false, Relaxed);
            *self.reading.lock() =
                Some(Reading { generation: progress.generation(), stats: progress.stats() });
        }
        if let (Some(checkpoints), Some(pattern)) = (&self.checkpoints, progress.checkpoint()) {
            let mut checkpoints = checkpoints.lock();
            let final_save_is_next = stops.check().is_err() || pattern.generation() == self.goal;
            if checkpoints.is_due() && !final_save_is_next {
                checkpoints.save(pattern);
            }
        }
    }
}

/// Starts a thread that ends with the runner. The work goes on without it if the system gives none.
fn spawn(shared: &Arc<Shared>, job: fn(&Weak<Shared>)) {
    let shared = Arc::downgrade(shared);
    let _ = thread::Builder::new().stack_size(256 << 10).spawn(move || job(&shared));
}

fn after(pause: Duration, shared: &Weak<Shared>) -> Option<Arc<Shared>> {
    thread::sleep(pause);
    shared.upgrade()
}

/// Never prints or locks, so nothing can keep it from a second Ctrl-C.
fn keep_watching(shared: &Weak<Shared>) {
    let mut presses = CtrlCPresses::default();
    while let Some(shared) = after(WATCH_INTERVAL, shared) {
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
        let reading = shared.reading.lock().clone();
        shared.reading_wanted.store(true, Relaxed);
        if stopping {
            bar::close();
        } else {
            bar::show(reading.as_ref());
        }
    }
}
