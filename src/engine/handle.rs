//! The shared handle on an engine, and its locks.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{RwLockReadGuard, RwLockWriteGuard};

use super::shared::Shared;
use super::{Control, Core, Settings, State, Stats};
use crate::{Error, Rule};

/// The nodes and remembered results of one rule, which any number of [`Pattern`](crate::Pattern)s
/// share. What one pattern has worked out, the others get for nothing.
///
/// A clone is another handle on the same engine, and so is each of its patterns. Nodes that no
/// pattern uses any more are freed now and then, and everything stays within one memory cap.
///
/// Threads can share an engine. Their queries run side by side, but their edits and advances take
/// turns, so a search goes fastest with an engine for each thread.
///
/// ```
/// use quadlife::Engine;
///
/// let engine = Engine::new("B36/S23".parse()?);
/// let replicator = engine.parse("2b3o$bo2bo$o3bo$o2bo$3o!")?;
/// assert_eq!(replicator.advance(12)?.population(), 24u64.into());
/// assert_eq!(replicator.population(), 12u64.into());
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone)]
pub struct Engine {
    pub(super) shared: Arc<Shared>,
    /// It goes with each call through this handle, and with the patterns that those return.
    pub(crate) control: Control,
}

impl Engine {
    /// An engine with the default [`Settings`].
    pub fn new(rule: Rule) -> Engine {
        Engine::with_settings(rule, Settings::new())
    }

    /// Like [`Engine::new`], with other settings than the defaults.
    pub fn with_settings(rule: Rule, settings: Settings) -> Engine {
        Engine::around(Core::new(settings.options), rule, settings.control)
    }

    /// The engine for a core that has not been stepped yet.
    pub(crate) fn around(core: Core, rule: Rule, control: Control) -> Engine {
        Engine { shared: Arc::new(Shared::new(core, rule)), control }
    }

    /// A handle with no control.
    pub(crate) fn sharing(shared: &Arc<Shared>) -> Engine {
        Engine { shared: Arc::clone(shared), control: Control::new() }
    }

    /// The rule, with the shape of the grid.
    pub fn rule(&self) -> &Rule {
        &self.shared.rule
    }

    /// The rule of one of its patterns.
    pub(crate) fn rule_of(&self, state: &State) -> &Rule {
        self.shared.rule_of(state)
    }

    /// The settings in use.
    pub fn settings(&self) -> Settings {
        Settings { options: self.read().options.clone(), control: self.control.clone() }
    }

    /// The control changes for this handle alone, and the rest for all.
    pub(crate) fn set_settings(&mut self, settings: Settings) {
        self.control = settings.control;
        let mut core = self.write();
        core.use_options(settings.options);
        core.restore_room();
    }

    /// The memory and work used so far, by all of the engine's patterns.
    pub fn stats(&self) -> Stats {
        self.read().stats()
    }

    /// An empty engine with the same settings.
    pub(crate) fn fresh(&self, rule: Rule) -> Engine {
        Engine::with_settings(rule, self.settings())
    }

    /// Whether both are handles on one engine.
    pub(crate) fn is(&self, other: &Engine) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    pub(crate) fn check_cancelled(&self) -> Result<(), Error> {
        self.control.check()
    }

    pub(crate) fn read(&self) -> RwLockReadGuard<'_, Core> {
        self.shared.core.read()
    }

    pub(crate) fn write(&self) -> RwLockWriteGuard<'_, Core> {
        self.shared.core.write()
    }

    /// Waits until no other thread is advancing, and keeps them out while the guard lives.
    pub(super) fn take_turn(&self, may_give_up: bool) -> Result<impl Sized, Error> {
        let mut turn = self.shared.advancing.try_lock();
        while turn.is_none() {
            if may_give_up {
                self.check_cancelled()?;
            }
            turn = self.shared.advancing.try_lock_for(Duration::from_millis(10));
        }
        Ok(turn)
    }

    /// Locks this engine with `lock`, and another for reading unless it has the same store. Any two
    /// are locked in the same order, so threads that combine them both ways cannot deadlock.
    pub(crate) fn lock_both<'a, Guard>(
        &'a self,
        lock: impl FnOnce(&'a Engine) -> Guard,
        other: &'a Engine,
    ) -> (Guard, Option<RwLockReadGuard<'a, Core>>) {
        let [ours, theirs] = [self, other].map(|engine| Arc::as_ptr(&engine.shared));
        let first = (theirs < ours).then(|| other.read());
        (lock(self), first.or_else(|| (theirs > ours).then(|| other.read())))
    }
}

/// An engine for Life on an unbounded grid.
impl Default for Engine {
    fn default() -> Engine {
        Engine::new(Rule::default())
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine")
            .field("rule", &format_args!("{}", self.rule()))
            .finish_non_exhaustive()
    }
}
