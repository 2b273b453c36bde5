//! What the system says about this process.

use std::fs;

/// The first word of a field in Linux's `/proc/self/status`. Other systems give `None`.
fn field(name: &str) -> Option<String> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    value.split_whitespace().next().map(String::from)
}

/// The most memory this process has had resident, where the system tells.
///
/// `getrusage` will not do: on Linux its figure starts from the parent's.
pub fn peak_memory_bytes() -> Option<u64> {
    bytes("VmHWM")
}

/// The memory that it has resident now.
pub fn memory_bytes() -> Option<u64> {
    bytes("VmRSS")
}

fn bytes(name: &str) -> Option<u64> {
    Some(field(name)?.parse::<u64>().ok()? * 1024)
}
