//! Running the library's work for Python: without the GIL, stopped by Ctrl-C, and safe to fork.
//!
//! Python handles signals only in its main thread, between calls or when asked. So long work runs on
//! a helper thread, while the caller waits and asks. Starting a thread takes longer than most calls
//! do, so [`run`] first tries on the caller's own, and cancels that try if it goes on.
//!
//! A fork copies only one thread, and locks that the others held would never be let go. So before
//! a fork all work on shared engines is cancelled, and afterwards it is taken up again.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use pyo3::prelude::*;
use quadlife::{BigUint, CancelHandle, Control, Error};

use crate::errors::{exception, from_panic};
use crate::integers::int;

/// How long a first try may take, and how long a waiting caller goes without looking for signals.
const FIRST_TRY: Duration = Duration::from_millis(3);
const INTERVAL: Duration = Duration::from_millis(50);
const PAUSE: Duration = Duration::from_millis(1);

/// How many pieces of work are under way, and how many forks.
static WORKING: AtomicUsize = AtomicUsize::new(0);
static FORKING: AtomicUsize = AtomicUsize::new(0);

/// A Python function that is told a generation or a number of soups.
pub type Progress<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// What a helper thread shares with the caller that waits for it.
#[derive(Default)]
struct Helper {
    interrupt: CancelHandle,
    is_done: AtomicBool,
    reached: Mutex<Option<BigUint>>,
}

impl Helper {
    /// An engine may report an earlier generation than a run that it serves has seen, so only the
    /// furthest is kept.
    fn report(&self, reached: BigUint) {
        let mut furthest = self.reached.lock();
        *furthest = furthest.take().max(Some(reached));
    }
}

/// One try at some work.
pub struct Call {
    pub control: Control,
    helper: Option<Arc<Helper>>,
}

impl Call {
    pub fn is_first_try(&self) -> bool {
        self.helper.is_none()
    }

    /// A control that only Ctrl-C stops, for work under [`run_long`] that cannot be taken up again.
    pub fn interrupt(&self) -> Control {
        self.helper
            .iter()
            .fold(Control::new(), |control, it| control.cancel_with(it.interrupt.clone()))
    }

    /// Notes how far the work has got.
    pub fn report(&self, reached: BigUint) {
        if let Some(helper) = &self.helper {
            helper.report(reached);
        }
    }
}

fn is_forking() -> bool {
    FORKING.load(SeqCst) > 0
}

/// Waits until no fork is under way, and holds up any other.
fn start_working() {
    WORKING.fetch_add(1, SeqCst);
    while is_forking() {
        WORKING.fetch_sub(1, SeqCst);
        thread::sleep(PAUSE);
        WORKING.fetch_add(1, SeqCst);
    }
}

/// Tries once. The outer error is a panic.
fn attempt<T>(work: impl FnOnce() -> Result<T, Error>) -> PyResult<Result<T, Error>> {
    start_working();
    let outcome = catch_unwind(AssertUnwindSafe(work));
    WORKING.fetch_sub(1, SeqCst);
    outcome.map_err(|payload| from_panic(&*payload))
}

/// For a part of some work that uses nothing which Python can reach, so that forks need not wait.
pub fn unshared<T>(work: impl FnOnce() -> T) -> T {
    WORKING.fetch_sub(1, SeqCst);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    start_working();
    outcome.unwrap_or_else(|payload| resume_unwind(payload))
}

/// Asks a question that no control can stop.
pub fn ask<T: Send>(py: Python<'_>, question: impl FnOnce() -> T + Send) -> PyResult<T> {
    py.detach(|| attempt(|| Ok(question())))?.map_err(exception)
}

/// Does work that is usually quick. If that is cancelled, it is called again to start afresh or go on.
pub fn run<T: Send>(
    py: Python<'_>,
    mut work: impl FnMut(&Call) -> Result<T, Error> + Send,
) -> PyResult<T> {
    static UNTIL_FORK: LazyLock<Control> = LazyLock::new(|| Control::new().cancel_when(is_forking));
    let call =
        Call { control: UNTIL_FORK.clone().deadline(Instant::now() + FIRST_TRY), helper: None };
    match py.detach(|| attempt(|| work(&call)))? {
        Err(Error::Cancelled { .. }) => run_long(py, None, work),
        outcome => outcome.map_err(exception),
    }
}

/// Like [`run`], but shows progress if that is asked for.
pub fn run_with<T: Send>(
    py: Python<'_>,
    progress: Progress,
    work: impl FnMut(&Call) -> Result<T, Error> + Send,
) -> PyResult<T> {
    if progress.is_some() { run_long(py, progress, work) } else { run(py, work) }
}

/// Like [`run_with`], for work that is seldom quick.
pub fn run_long<T: Send>(
    py: Python<'_>,
    progress: Progress,
    mut work: impl FnMut(&Call) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let (helper, caller) = (Arc::new(Helper::default()), thread::current());
    let help = || {
        let (watcher, interrupt) = (Arc::clone(&helper), helper.interrupt.clone());
        let control = Control::new()
            .cancel_when(move || is_forking() || interrupt.is_cancelled())
            .on_progress(move |it| watcher.report(it.generation()));
        let call = Call { control, helper: Some(Arc::clone(&helper)) };
        let outcome = loop {
            match attempt(|| work(&call)) {
                Ok(Err(Error::Cancelled { .. })) if !helper.interrupt.is_cancelled() => {}
                outcome => break outcome,
            }
        };
        helper.is_done.store(true, SeqCst);
        caller.unpark();
        outcome
    };
    let look = || {
        py.check_signals()?;
        let reached = helper.reached.lock().clone();
        progress
            .zip(reached)
            .map_or(Ok(()), |(show, reached)| show.call1((int(reached),)).map(drop))
    };
    thread::scope(|scope| {
        let (thread, mut raised) = (thread::Builder::new().spawn_scoped(scope, help)?, Ok(()));
        while !helper.is_done.load(SeqCst) {
            py.detach(|| thread::park_timeout(INTERVAL));
            raised = raised.and_then(|()| look()).inspect_err(|_| helper.interrupt.cancel());
        }
        let outcome = thread.join().map_err(|payload| from_panic(&*payload));
        raised.and(outcome)??.map_err(exception)
    })
}

#[pyfunction]
pub fn before_fork(py: Python<'_>) {
    FORKING.fetch_add(1, SeqCst);
    py.detach(|| {
        while WORKING.load(SeqCst) > 0 {
            thread::sleep(PAUSE);
        }
    });
}

#[pyfunction]
pub fn after_fork_in_parent() {
    FORKING.fetch_sub(1, SeqCst);
}

#[pyfunction]
pub fn after_fork_in_child() {
    WORKING.store(0, SeqCst);
    FORKING.store(0, SeqCst);
}
