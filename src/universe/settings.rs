//! How a universe runs, and what it reports about that. None of it changes a result.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::{CancelHandle, Progress, system};
use crate::engine::Crew;
use crate::{Error, Kernel};

/// How a [`Universe`](crate::Universe) uses the machine.
///
/// ```
/// use quadlife::{Kernel, Settings, Universe};
///
/// let universe = Universe::with_settings(Settings::new().kernel(Kernel::Portable)?);
/// assert_eq!(universe.stats().kernel, Kernel::Portable);
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone)]
pub struct Settings {
    pub(super) kernel: Kernel,
    pub(super) memory_cap: Option<usize>,
    pub(super) threads: usize,
    pub(super) cancel: Option<CancelHandle>,
    pub(super) progress: Option<Arc<Watcher>>,
    /// Collect at every safe point.
    #[cfg(test)]
    pub(super) collect_always: bool,
}

/// What a thread's stack and working space take out of the cap.
const THREAD_BYTES: usize = 128 << 10;

type Watcher = dyn Fn(Progress<'_>) + Send + Sync;

impl Settings {
    /// The defaults: the fastest kernel that the processor has, and a memory cap of three
    /// quarters of what the system, the container and `ulimit` leave available.
    pub fn new() -> Settings {
        Settings {
            kernel: Kernel::available()[0],
            memory_cap: None,
            threads: 1,
            cancel: None,
            progress: None,
            #[cfg(test)]
            collect_always: false,
        }
    }

    /// Limits the memory of one universe, through loading, stepping, counting and saving. A few
    /// MiB of buffers for reading or writing a file come on top.
    ///
    /// An advance that reaches the cap forgets its least useful results and goes on. It fails
    /// with [`Error::OutOfMemory`] only when the pattern itself no longer fits. Setting a cell
    /// never fails, so a pattern that is drawn larger than the cap does exceed it.
    ///
    /// ```
    /// use quadlife::{Loader, Settings};
    ///
    /// let loader = Loader::new().settings(Settings::new().memory_cap(1 << 20));
    /// let mut acorn = loader.load("patterns/acorn.rle")?.universe;
    /// acorn.advance(5206)?;
    /// assert_eq!(acorn.population_u64(), Some(633));
    /// assert!(acorn.stats().memory_bytes <= 1 << 20);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    #[must_use]
    pub fn memory_cap(mut self, bytes: usize) -> Settings {
        self.memory_cap = Some(bytes);
        self
    }

    pub(super) fn cap(&self) -> usize {
        self.memory_cap.unwrap_or_else(system::default_memory_cap)
    }

    /// Lets advances use up to this many threads, counting the caller's. The default is 1, and 0
    /// means one for each core. The universe starts threads of its own when it first has enough
    /// work for them, and never touches `rayon`'s global pool. A small memory cap allows fewer.
    ///
    /// ```
    /// let settings = quadlife::Settings::new().threads(4);
    /// assert_eq!(quadlife::Universe::with_settings(settings).stats().threads, 4);
    /// ```
    #[cfg(feature = "threads")]
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Settings {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads = if threads == 0 { cores() } else { threads };
        self
    }

    pub(super) fn thread_count(&self) -> usize {
        self.threads.min(self.cap() / 16 / THREAD_BYTES).clamp(1, Crew::LARGEST)
    }

    /// The part of the cap that is left for nodes.
    pub(super) fn store_cap(&self) -> usize {
        self.cap() - (self.thread_count() - 1) * THREAD_BYTES
    }

    /// Lets this handle stop advances.
    #[must_use]
    pub fn cancel_with(mut self, handle: CancelHandle) -> Settings {
        self.cancel = Some(handle);
        self
    }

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
        self.progress = Some(Arc::new(watcher));
        self
    }

    /// Uses this kernel.
    ///
    /// # Errors
    /// [`Error::Setting`] if the processor lacks its instructions.
    pub fn kernel(mut self, kernel: Kernel) -> Result<Settings, Error> {
        if !kernel.is_available() {
            return Err(Error::Setting {
                cause: format!("this processor cannot run the {kernel} kernel"),
            });
        }
        self.kernel = kernel;
        Ok(self)
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Settings");
        fields
            .field("kernel", &self.kernel)
            .field("threads", &self.threads)
            .field("memory_cap", &self.cap())
            .finish_non_exhaustive()
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings::new()
    }
}

/// What a universe has used so far, from [`Universe::stats`](crate::Universe::stats).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stats {
    /// The kernel in use.
    pub kernel: Kernel,
    /// The threads that stepping may use.
    pub threads: usize,
    /// The time during which work was shared between threads. The rest was serial.
    pub parallel_time: Duration,
    /// How many times unused nodes have been collected.
    pub collections: u64,
    /// The memory held now for nodes and their results.
    pub memory_bytes: usize,
    /// The cap on that, as set or by default.
    pub memory_cap_bytes: usize,
    /// How many nodes have had a result computed: a measure of work that ignores the clock.
    pub nodes_computed: u64,
}
