//! Telling a second Ctrl-C from one that was delivered twice.

use std::time::{Duration, Instant};

/// Some programs, `timeout` among them, send one signal twice. No finger is this quick.
const SHORTEST_GAP: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct CtrlCPresses {
    first: Option<Instant>,
}

impl CtrlCPresses {
    /// Notes a Ctrl-C that was seen at `now`, and says whether the user has pressed it again.
    pub fn is_second(&mut self, now: Instant) -> bool {
        now - *self.first.get_or_insert(now) >= SHORTEST_GAP
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ctrl_c_delivered_twice_at_once_counts_once() {
        let (mut presses, start) = (CtrlCPresses::default(), Instant::now());
        let seen = [0, 10, 49, 50].map(|ms| presses.is_second(start + Duration::from_millis(ms)));
        assert_eq!(seen, [false, false, false, true]);
    }
}
