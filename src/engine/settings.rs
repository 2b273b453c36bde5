//! How a universe or an engine runs. None of it changes a result.

use std::fmt;

use super::{CancelHandle, Control, Options};
use crate::{Error, Kernel, Method};

/// How a [`Universe`](crate::Universe) or an [`Engine`](crate::Engine) uses the machine.
///
/// ```
/// use quadlife::{Kernel, Settings, Universe};
///
/// let universe = Universe::with_settings(Settings::new().kernel(Kernel::Portable)?);
/// assert_eq!(universe.stats().kernel, Kernel::Portable);
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Settings {
    pub(crate) options: Options,
    pub(crate) control: Control,
}

impl Settings {
    /// The defaults: the fastest kernel that the processor has, and a memory cap of three
    /// quarters of what the system, the container and `ulimit` leave available.
    pub fn new() -> Settings {
        Settings::default()
    }

    /// Limits the memory of one universe or engine, through loading, stepping, counting and saving. A few
    /// MiB of buffers for reading or writing a file come on top.
    ///
    /// An advance that reaches the cap forgets its least useful results and goes on. It fails
    /// with [`Error::OutOfMemory`] only when the pattern itself no longer fits. A call that
    /// cannot return an error panics then, and changes nothing.
    ///
    /// ```
    /// use quadlife::{Loader, Settings};
    ///
    /// let loader = Loader::new().settings(Settings::new().memory_cap(1 << 20));
    /// let mut acorn = loader.load("patterns/acorn.rle")?.universe;
    /// acorn.advance(5206)?;
    /// assert_eq!(acorn.population(), 633u64.into());
    /// assert!(acorn.stats().memory_bytes <= 1 << 20);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    #[must_use]
    pub fn memory_cap(mut self, bytes: usize) -> Settings {
        self.options.memory_cap = Some(bytes);
        self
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
        self.options.threads = if threads == 0 { cores() } else { threads };
        self
    }

    /// The control that goes with every call, unless a pattern is given another.
    #[must_use]
    pub fn control(self, control: Control) -> Settings {
        Settings { control, ..self }
    }

    /// Adds [`Control::cancel_with`] to the control.
    #[must_use]
    pub fn cancel_with(self, handle: CancelHandle) -> Settings {
        Settings { control: self.control.cancel_with(handle), ..self }
    }

    /// Forces a way of stepping, for tests and comparisons. It gives way to [`Method::Hash`] under a
    /// rule that it does not suit, and if it does not fit in the memory cap.
    #[must_use]
    pub fn method(mut self, method: Method) -> Settings {
        self.options.method = method;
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
        self.options.kernel = kernel;
        Ok(self)
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Settings");
        fields
            .field("kernel", &self.options.kernel)
            .field("method", &self.options.method)
            .field("threads", &self.options.threads)
            .field("memory_cap", &self.options.cap())
            .finish_non_exhaustive()
    }
}
