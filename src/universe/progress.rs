//! Watching an advance while it runs, and stopping it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use num_bigint::BigUint;

use super::{Stats, Universe};
use crate::{Rect, Viewport};

/// Stops advances, from any thread. Give it to [`Settings::cancel_with`](super::Settings::cancel_with).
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

/// How far an advance has got. See [`Settings::on_progress`](super::Settings::on_progress).
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    pub(super) universe: &'a Universe,
    pub(super) between_slices: bool,
}

impl<'a> Progress<'a> {
    /// The generation that the universe would be at if the advance stopped now.
    pub fn generation(&self) -> &'a BigUint {
        &self.universe.generation
    }

    /// The memory and work used so far.
    pub fn stats(&self) -> Stats {
        self.universe.stats()
    }

    /// [`Universe::occupancy`] at [`Progress::generation`], to draw with while the advance goes on.
    pub fn occupancy(&self, view: &Viewport) -> Vec<bool> {
        self.universe.occupancy(view)
    }

    /// [`Universe::bounding_box`] at [`Progress::generation`].
    pub fn bounding_box(&self) -> Option<Rect> {
        self.universe.bounding_box()
    }

    /// The universe, if it has just reached [`Progress::generation`]. A long advance gets to such
    /// a point every few seconds, and the universe can then be counted or saved within its cap.
    pub fn checkpoint(&self) -> Option<&'a Universe> {
        self.between_slices.then_some(self.universe)
    }
}
