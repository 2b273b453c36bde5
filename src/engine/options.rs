//! How an engine uses the machine. None of it changes a result.

use super::system;
use crate::store::Pool;
use crate::tuning::Tuning;
use crate::{Kernel, Method};

/// What a thread's stack and working space take out of the cap.
const THREAD_BYTES: usize = 128 << 10;

#[derive(Clone)]
pub(crate) struct Options {
    pub kernel: Kernel,
    pub method: Method,
    pub memory_cap: Option<usize>,
    pub threads: usize,
    pub tuning: Tuning,
}

impl Default for Options {
    fn default() -> Options {
        let kernel = Kernel::available()[0];
        Options {
            kernel,
            method: Method::Auto,
            memory_cap: None,
            threads: 1,

            tuning: Tuning::SHIPPED,
        }
    }
}

impl Options {
    pub fn cap(&self) -> usize {
        self.memory_cap.unwrap_or_else(system::default_memory_cap)
    }

    pub fn thread_count(&self) -> usize {
        self.threads.min(self.cap() / 16 / THREAD_BYTES).clamp(1, Pool::LARGEST)
    }

    /// The part of the cap that is left for nodes.
    pub fn store_cap(&self) -> usize {
        self.cap() - (self.thread_count() - 1) * THREAD_BYTES
    }
}
