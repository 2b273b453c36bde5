//! How fast the pattern plays.

use std::fmt;
use std::time::Duration;

use quadlife::BigUint;

/// At most 2 to this power steps are shown in a second.
const LOG_RATE: i32 = 5;

/// A power of two of generations for each frame. Below one, the frames come less often instead.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Speed(i32);

impl Speed {
    pub fn doubled(self, times: i32) -> Self {
        Self(self.0.saturating_add(times).max(-LOG_RATE))
    }

    pub fn step(self) -> BigUint {
        BigUint::from(1u8) << self.0.max(0)
    }

    /// The least time from one step to the next.
    pub fn interval(self) -> Duration {
        Duration::from_secs(1) / self.rate()
    }

    fn rate(self) -> u32 {
        1 << (LOG_RATE + self.0.min(0))
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..0 => write!(f, "1 ({}/s)", self.rate()),
            exponent => f.write_str(&power_of_two(exponent.unsigned_abs())),
        }
    }
}

/// Writes `512` in full, and larger powers as `2^10`.
pub fn power_of_two(exponent: u32) -> String {
    if exponent < 10 { (1 << exponent).to_string() } else { format!("2^{exponent}") }
}
