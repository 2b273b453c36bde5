//! How a universe runs, and what it reports about that. None of it changes a result.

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
#[derive(Clone, Debug)]
pub struct Settings {
    pub(super) kernel: Kernel,
}

impl Settings {
    /// The defaults: the fastest kernel that the processor has.
    pub fn new() -> Settings {
        Settings { kernel: Kernel::available()[0] }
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
    /// How many times unused nodes have been collected.
    pub collections: u64,
    /// The memory held now for nodes and their results.
    pub memory_bytes: usize,
    /// How many nodes have had a result computed: a measure of work that ignores the clock.
    pub nodes_computed: u64,
}
