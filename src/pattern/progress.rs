//! Watching an advance while it runs.

use std::ops::Deref;
use std::sync::Arc;

use super::Pattern;
use crate::{Control, Engine, Settings};

impl Control {
    /// Calls `watcher` during advances: every few milliseconds, and each time that the pattern
    /// reaches a new generation. It runs on the advancing thread, so it should usually be quick.
    ///
    /// ```
    /// use quadlife::{Settings, Universe};
    ///
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// let mut universe: Universe = "b2o$2o$bo!".parse()?;
    /// universe.set_settings(Settings::new().on_progress(move |progress| {
    ///     if let Some(universe) = progress.checkpoint() {
    ///         sender.send(universe.population()).unwrap();
    ///     }
    /// }));
    /// universe.advance(1103)?;
    /// assert_eq!(receiver.try_iter().last(), Some(116u8.into()));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    #[must_use]
    pub fn on_progress(self, watcher: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Control {
        self.watched_by(Arc::new(move |shared, state, is_fresh| {
            let mut pattern = Pattern { engine: Engine::sharing(shared), state: state.clone() };
            if pattern.some_state().watched.is_some() {
                pattern.tree_state_mut().watched = None;
            }
            watcher(Progress { pattern: &pattern, is_fresh });
        }))
    }
}

impl Settings {
    /// Adds [`Control::on_progress`] to the control.
    #[must_use]
    pub fn on_progress(self, watcher: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Settings {
        Settings { control: self.control.on_progress(watcher), ..self }
    }
}

/// How far an advance has got. It derefs to the pattern at the latest generation that is complete.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    pattern: &'a Pattern,
    is_fresh: bool,
}

impl<'a> Progress<'a> {
    /// The pattern, if it has only just got there. A long advance gets to such a point every few
    /// seconds, and only then has the cap room to count or save it.
    pub fn checkpoint(&self) -> Option<&'a Pattern> {
        self.is_fresh.then_some(self.pattern)
    }
}

impl Deref for Progress<'_> {
    type Target = Pattern;

    fn deref(&self) -> &Pattern {
        self.pattern
    }
}
