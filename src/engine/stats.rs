//! What an engine reports about its work.

use std::time::Duration;

use crate::{Kernel, Method};

/// What an engine has used so far, from [`Universe::stats`](crate::Universe::stats) or
/// [`Engine::stats`](crate::Engine::stats).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stats {
    /// The kernel in use.
    pub kernel: Kernel,
    /// The methods that have been used, in order of first use.
    pub methods: Vec<Method>,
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
