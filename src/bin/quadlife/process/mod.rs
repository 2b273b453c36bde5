//! This process as the system sees it: its signals and its memory.

pub mod allocator;
pub mod memory_cap;
pub mod signals;
pub mod status;
