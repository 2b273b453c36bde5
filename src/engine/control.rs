//! Stopping a call, and watching it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::LazyState;
use super::shared::Shared;
use crate::{Error, StopReason};

/// Is told how far an advance has got, and whether it has only just got there.
type Watcher = dyn Fn(&Arc<Shared>, &LazyState, bool) + Send + Sync;

/// What may stop a call, and who is told how far it has got. The default lets it run unwatched.
///
/// Give it to [`Pattern::with_control`](crate::Pattern::with_control) for a pattern and those made from it,
/// or to [`Settings::control`](crate::Settings::control) for a universe.
///
/// ```
/// use quadlife::{Control, Pattern, StopReason};
///
/// let acorn = Pattern::load("patterns/acorn.rle")?;
/// let too_late = Control::new().deadline(std::time::Instant::now());
/// let error = acorn.with_control(too_late).advance(5206).unwrap_err();
/// assert_eq!(error.stop_reason(), Some(StopReason::TimeLimit));
/// assert_eq!(acorn.advance(5206)?.population(), 633u32.into());
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Control(Option<Arc<Parts>>);

#[derive(Clone, Default)]
struct Parts {
    is_cancelled: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    deadline: Option<Instant>,
    watcher: Option<Arc<Watcher>>,
}

impl Control {
    /// A control that stops nothing and tells nobody.
    pub fn new() -> Control {
        Control::default()
    }

    /// Lets this handle stop the call, in place of any handle or condition given before.
    #[must_use]
    pub fn cancel_with(self, handle: CancelHandle) -> Control {
        self.cancel_when(move || handle.is_cancelled())
    }

    /// Likewise, stops the call once `condition` holds. That is asked very often, on the thread that
    /// does the work, so it must be quick and must not use the engine.
    #[must_use]
    pub fn cancel_when(self, condition: impl Fn() -> bool + Send + Sync + 'static) -> Control {
        self.with(|it| it.is_cancelled = Some(Arc::new(condition)))
    }

    /// Stops the call at this time, or with `None` at no time.
    #[must_use]
    pub fn deadline(self, deadline: impl Into<Option<Instant>>) -> Control {
        self.with(|it| it.deadline = deadline.into())
    }

    /// Whether the call may go on.
    ///
    /// # Errors
    /// [`Error::Cancelled`] if it may not.
    pub fn check(&self) -> Result<(), Error> {
        match self.0.as_deref() {
            Some(Parts { is_cancelled: Some(holds), .. }) if holds() => {
                Err(StopReason::Cancelled.into())
            }
            Some(Parts { deadline: Some(deadline), .. }) if Instant::now() >= *deadline => {
                Err(StopReason::TimeLimit.into())
            }
            _ => Ok(()),
        }
    }

    /// The same, for work whose generations are not the caller's progress.
    pub(crate) fn unwatched(&self) -> Control {
        self.clone().with(|it| it.watcher = None)
    }

    pub(crate) fn watched_by(self, watcher: Arc<Watcher>) -> Control {
        self.with(|it| it.watcher = Some(watcher))
    }

    pub(super) fn watcher(&self) -> Option<&Watcher> {
        self.0.as_ref()?.watcher.as_deref()
    }

    fn with(mut self, change: impl FnOnce(&mut Parts)) -> Control {
        change(Arc::make_mut(self.0.get_or_insert_default()));
        self
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").finish_non_exhaustive()
    }
}

/// Stops calls, from any thread. Give it to [`Settings::cancel_with`](crate::Settings::cancel_with).
///
/// ```
/// use quadlife::{CancelHandle, Error, Settings, Universe};
///
/// let handle = CancelHandle::new();
/// let mut universe: Universe = "b2o$2o$bo!".parse()?;
/// universe.set_settings(Settings::new().cancel_with(handle.clone()));
/// handle.cancel();
/// assert!(matches!(universe.advance(1103), Err(Error::Cancelled { .. })));
/// handle.reset();
/// universe.advance_to(&1103u32.into())?;
/// assert_eq!(universe.population(), 116u8.into());
/// # Ok::<(), Error>(())
/// ```
// The flag guards no other data, so `Relaxed` is enough.
#[derive(Clone, Debug, Default)]
pub struct CancelHandle(Arc<AtomicBool>);

impl CancelHandle {
    /// A handle that has not been used. Its clones all share one state.
    pub fn new() -> CancelHandle {
        CancelHandle::default()
    }

    /// Makes calls stop within moments, both those under way and later ones, until
    /// [`CancelHandle::reset`].
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Lets calls run again.
    pub fn reset(&self) {
        self.0.store(false, Relaxed);
    }

    /// Whether the handle has been cancelled and not reset.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}
