//! Stopping an advance from outside.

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
#[derive(Clone, Debug, Default)]
pub struct CancelHandle(Arc<AtomicBool>);

impl CancelHandle {
    /// A handle that has not been used. Its clones all share one state.
    pub fn new() -> CancelHandle {
        CancelHandle::default()
    }

    /// Makes advances stop within moments, both those under way and later ones, until
    /// [`CancelHandle::reset`].
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Lets advances run again.
    pub fn reset(&self) {
        self.0.store(false, Relaxed);
    }

    /// Whether the handle has been cancelled and not reset.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}
