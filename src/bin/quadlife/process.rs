//! What the system says about this process.

use std::fs;

/// The first word of a field in Linux's `/proc/self/status`. Other systems give `None`.
pub fn status(field: &str) -> Option<String> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))?;
    value.split_whitespace().next().map(String::from)
}
