//! Watching an advance while it runs.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Settings, Universe};
use crate::{Pattern, Rect, Stats, Viewport};

impl Settings {
    /// Calls `watcher` during advances: every few milliseconds, and each time that the universe
    /// reaches a new generation. It runs on the advancing thread, so it should usually be quick.
    ///
    /// ```
    /// use quadlife::{Settings, Universe};
    ///
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// let mut universe: Universe = "b2o$2o$bo!".parse()?;
    /// universe.set_settings(Settings::new().on_progress(move |progress| {
    ///     if let Some(universe) = progress.checkpoint() {
    ///         sender.send(universe.population_u64()).unwrap();
    ///     }
    /// }));
    /// universe.advance(1103)?;
    /// assert_eq!(receiver.try_iter().last(), Some(Some(116)));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    #[must_use]
    pub fn on_progress(
        mut self,
        watcher: impl Fn(Progress<'_>) + Send + Sync + 'static,
    ) -> Settings {
        self.watcher = Some(Arc::new(move |engine, state, between_slices| {
            let mut pattern = Pattern { engine: engine.clone(), state: state.clone() };
            pattern.state.layers.watched = None;
            watcher(Progress { universe: &Universe::around(pattern), between_slices });
        }));
        self
    }
}

/// How far an advance has got. See [`Settings::on_progress`].
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    universe: &'a Universe,
    between_slices: bool,
}

impl<'a> Progress<'a> {
    /// The generation reached so far. If the advance stopped now, it would be at least there.
    pub fn generation(&self) -> &'a BigUint {
        &self.universe.pattern.state.generation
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
