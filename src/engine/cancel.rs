//! Stopping an advance from outside.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Stops advances, from any thread. Give it to [`Settings::cancel_with`](crate::Settings::cancel_with).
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
/// assert_eq!(universe.population_u64(), Some(116));
/// # Ok::<(), Error>(())
/// ```
// The flag guards no other data, so `Relaxed` is enough.
#[derive(Clone, Default)]
pub struct CancelHandle {
    flag: Arc<AtomicBool>,
    condition: Option<Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>>,
}

impl CancelHandle {
    /// A handle that has not been used. Its clones all share one state.
    pub fn new() -> CancelHandle {
        CancelHandle::default()
    }

    /// A handle that also counts as cancelled whenever `condition` holds. That is asked very often,
    /// on the thread that does the work, so it must be quick and must not use the engine.
    ///
    /// ```
    /// let deadline = std::time::Instant::now() + std::time::Duration::from_secs(3600);
    /// let handle = quadlife::CancelHandle::when(move || std::time::Instant::now() > deadline);
    /// assert!(!handle.is_cancelled());
    /// ```
    pub fn when(
        condition: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> CancelHandle {
        CancelHandle { condition: Some(Arc::new(condition)), ..CancelHandle::default() }
    }

    /// Makes advances stop within moments, both those under way and later ones, until
    /// [`CancelHandle::reset`].
    pub fn cancel(&self) {
        self.flag.store(true, Relaxed);
    }

    /// Lets advances run again.
    pub fn reset(&self) {
        self.flag.store(false, Relaxed);
    }

    /// Whether the handle has been cancelled and not reset.
    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Relaxed) || self.condition.as_ref().is_some_and(|holds| holds())
    }
}

impl fmt::Debug for CancelHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CancelHandle").field(&self.flag).finish()
    }
}
