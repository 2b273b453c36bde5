//! What an engine reports about its work.

use std::time::Duration;

use serde::Serialize;

use crate::{Kernel, Method, json};

/// What an engine has used so far, from [`Engine::stats`](crate::Engine::stats).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// The kernel in use.
    #[serde(serialize_with = "json::text")]
    pub kernel: Kernel,
    /// The methods that have been used, in order of first use.
    pub methods: Vec<Method>,
    /// The threads that stepping may use.
    pub threads: usize,
    /// The time during which work was shared between threads. The rest was serial.
    #[serde(rename = "parallel_seconds", serialize_with = "json::seconds")]
    pub parallel_time: Duration,
    /// How many times unused nodes have been collected.
    pub collections: u64,
    /// The memory held now for nodes and their results.
    #[serde(skip)]
    pub memory_bytes: usize,
    /// The cap on that, as set or by default.
    #[serde(skip)]
    pub memory_cap_bytes: usize,
    /// How many nodes have had a result computed: a measure of work that ignores the clock.
    #[serde(skip)]
    pub nodes_computed: u64,
}
