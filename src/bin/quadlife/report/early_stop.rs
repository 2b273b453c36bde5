//! Why work ended early, in enough detail for a message and an exit code.

use std::fmt;

use quadlife::StopReason;

use crate::process::memory_cap::Cap;
use crate::process::signals::Signal;

/// Why work ended before its goal.
#[derive(Clone, Copy, Debug)]
pub enum EarlyStop {
    TimeLimit,
    /// The cap, and what does not fit in it.
    Memory(Cap, &'static str),
    Signal(Signal),
}

impl EarlyStop {
    /// The value of `stopped` in the summary.
    pub fn reason(self) -> StopReason {
        match self {
            Self::TimeLimit => StopReason::TimeLimit,
            Self::Memory(..) => StopReason::Memory,
            Self::Signal(_) => StopReason::Signal,
        }
    }
}

impl fmt::Display for EarlyStop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TimeLimit => f.write_str("the time limit has passed"),
            Self::Memory(cap, what) => f.write_str(&cap.complaint(what)),
            Self::Signal(signal) => write!(f, "received {signal}"),
        }
    }
}
