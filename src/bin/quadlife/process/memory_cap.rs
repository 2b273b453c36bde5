//! `--memory` caps the whole process, and the library caps one universe. This converts between them.

use std::fmt;

use quadlife::Pattern;

const MIB: u64 = 1 << 20;

/// What the process needs besides its universe: the program, stacks and file buffers. A debug
/// build's program is larger.
const OVERHEAD: u64 = if cfg!(debug_assertions) { 14 * MIB } else { 10 * MIB };

const SMALLEST: Cap = Cap(32 * MIB);

/// A cap on the whole process, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Cap(u64);

impl Cap {
    /// A cap of this many bytes, unless the process could not work within it.
    pub fn new(bytes: u64) -> Result<Self, String> {
        if bytes < SMALLEST.0 {
            Err(format!("it must be at least {SMALLEST}"))
        } else {
            Ok(Self(bytes))
        }
    }

    /// The cap that a universe's own amounts to.
    pub fn of(universe: &Pattern) -> Self {
        Self((universe.stats().memory_cap_bytes as u64).saturating_add(OVERHEAD))
    }

    /// The share that is left for the universe.
    pub fn for_universe(self) -> usize {
        usize::try_from(self.0 - OVERHEAD).unwrap_or(usize::MAX)
    }

    /// Says that this cap is too small for something, and which to try.
    pub fn complaint(self, what: &str) -> String {
        let larger = Self(self.0.saturating_mul(2).checked_next_power_of_two().unwrap_or(self.0));
        format!(
            "the {what} does not fit in the memory allowed ({self}); \
             try --memory {larger}, if the system has that much"
        )
    }
}

impl fmt::Display for Cap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 / MIB {
            mib if mib.is_multiple_of(1024) => write!(f, "{}G", mib / 1024),
            mib => write!(f, "{mib}M"),
        }
    }
}
