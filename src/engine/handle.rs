//! The shared handle on an engine, and its locks.

use std::fmt;
use std::sync::{Arc, Weak};
use std::time::Duration;

use num_bigint::BigUint;
use parking_lot::{Mutex, ReentrantMutex, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::{Core, Layers, Options, Pin, Stats};
use crate::{Error, Metadata, Rule};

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
/// assert_eq!(replicator.advance(12)?.population_u64(), Some(24));
/// assert_eq!(replicator.population_u64(), Some(12));
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone)]
pub struct Engine {
    shared: Arc<Shared>,
    /// A universe that changes its rule keeps its store, so handles may differ in this. The
    /// stepper forgets its results whenever it is given another rule.
    /// It is here as given, then without LifeHistory's states, and then with them.
    rules: Arc<[Rule; 3]>,
}

struct Shared {
    core: RwLock<Core>,
    /// Held through an advance, which lets go of `core` every few milliseconds.
    advancing: ReentrantMutex<()>,
    watcher: Mutex<Option<Arc<Watcher>>>,
    /// Its address tells this store from any other, and outlives it.
    identity: Arc<()>,
}

/// What a pattern is, apart from its engine.
#[derive(Clone)]
pub(crate) struct State {
    /// Always trimmed.
    pub cells: Pin,
    pub generation: Arc<BigUint>,
    pub metadata: Arc<Metadata>,
    pub layers: Layers,
}

impl State {
    /// Whether the next step is the second of the two that a rule takes in turn.
    pub fn is_odd(&self, rule: &Rule) -> bool {
        rule.alternates() && self.generation.bit(0)
    }
}

/// Is told how far an advance has got, and whether it has only just got there.
pub(crate) type Watcher = dyn Fn(&Engine, &State, bool) + Send + Sync;

impl Engine {
    /// An engine with the default [`Settings`](crate::Settings).
    pub fn new(rule: Rule) -> Engine {
        Engine::with_options(rule, Options::default(), None)
    }

    pub(crate) fn with_options(
        rule: Rule,
        options: Options,
        watcher: Option<Arc<Watcher>>,
    ) -> Engine {
        let shared = Shared {
            core: RwLock::new(Core::new(options)),
            advancing: ReentrantMutex::default(),
            watcher: Mutex::new(watcher),
            identity: Arc::default(),
        };
        Engine { shared: Arc::new(shared), rules: Engine::rules(rule) }
    }

    /// The rule, with the shape of the grid.
    pub fn rule(&self) -> &Rule {
        &self.rules[0]
    }

    /// The rule of one of its patterns.
    pub(crate) fn rule_of(&self, state: &State) -> &Rule {
        &self.rules[1 + usize::from(state.layers.history.is_some())]
    }

    fn rules(rule: Rule) -> Arc<[Rule; 3]> {
        Arc::new([rule.clone(), rule.without_history(), rule.with_history()])
    }

    /// The memory and work used so far, by all of the engine's patterns.
    pub fn stats(&self) -> Stats {
        self.read().stats()
    }

    /// An empty engine with the same settings.
    pub(crate) fn fresh(&self, rule: Rule) -> Engine {
        Engine::with_options(rule, self.read().options.clone(), self.watcher())
    }

    /// The same store under another rule.
    pub(crate) fn under(&self, rule: Rule) -> Engine {
        Engine { shared: Arc::clone(&self.shared), rules: Engine::rules(rule) }
    }

    pub(crate) fn set_options(&self, options: Options, watcher: Option<Arc<Watcher>>) {
        let _replaced = std::mem::replace(&mut *self.shared.watcher.lock(), watcher);
        let mut core = self.write();
        core.use_options(options);
        core.restore_room();
    }

    pub(crate) fn watcher(&self) -> Option<Arc<Watcher>> {
        self.shared.watcher.lock().clone()
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.read().options.is_cancelled()
    }

    pub(crate) fn check_cancelled(&self) -> Result<(), Error> {
        if self.is_cancelled() { Err(Error::Cancelled {}) } else { Ok(()) }
    }

    pub(crate) fn identity(&self) -> Weak<()> {
        Arc::downgrade(&self.shared.identity)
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
