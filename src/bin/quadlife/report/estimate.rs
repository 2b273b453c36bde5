//! How far along a run is, and how long the rest may take.
//!
//! HashLife often speeds up without bound as it learns a pattern. A straight-line forecast would
//! then be absurd, so one is given only while the pace is roughly steady.

use std::time::Duration;

use num_traits::ToPrimitive;
use quadlife::BigUint;

/// Distances of more bits than this are reached by doubling, and are measured in doublings.
const LINEAR_BITS: u64 = 41;

/// The generations that a run is to cover.
#[derive(Clone)]
pub struct Span {
    pub start: BigUint,
    pub distance: BigUint,
}

impl Span {
    pub fn goal(&self) -> BigUint {
        &self.start + &self.distance
    }

    pub fn is_logarithmic(&self) -> bool {
        self.distance.bits() > LINEAR_BITS
    }

    /// How much of the bar `generation` fills, from 0 to 1.
    pub fn fraction(&self, generation: &BigUint) -> f64 {
        let done = self.done(generation);
        if self.is_logarithmic() {
            log2(&(done + 1u8)) / log2(&self.distance)
        } else {
            float(&done) / float(&self.distance).max(1.0)
        }
    }

    fn done(&self, generation: &BigUint) -> BigUint {
        generation.clamp(&self.start, &self.goal()) - &self.start
    }
}

/// So many generations had been done after so many seconds.
#[derive(Clone, Copy, Default)]
struct Mark {
    seconds: f64,
    done: f64,
}

/// Follows a run's pace.
#[derive(Default)]
pub struct Forecast {
    latest: Mark,
    /// Replaced each time that the run's age doubles, so `older` is from its first half.
    newer: Mark,
    older: Mark,
}

impl Forecast {
    /// Notes where the run is after `elapsed`, and returns the time left if that can be told.
    pub fn update(
        &mut self,
        span: &Span,
        generation: &BigUint,
        elapsed: Duration,
    ) -> Option<Duration> {
        let now = Mark { seconds: elapsed.as_secs_f64(), done: float(&span.done(generation)) };
        if now.done > self.latest.done {
            self.latest = now;
            if now.seconds >= 2.0 * self.newer.seconds {
                self.older = std::mem::replace(&mut self.newer, now);
            }
        }
        let (older, latest) = (self.older, self.latest);
        let steady =
            older.done > 0.0 && latest.done / latest.seconds <= 2.0 * older.done / older.seconds;
        let pace = (latest.done - older.done) / (latest.seconds - older.seconds);
        let left = (float(&span.distance) - latest.done) / pace - (now.seconds - latest.seconds);
        (steady && left > 0.0).then(|| Duration::try_from_secs_f64(left).unwrap_or(Duration::MAX))
    }
}

fn float(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::INFINITY)
}

fn log2(number: &BigUint) -> f64 {
    let shift = number.bits().saturating_sub(64);
    float(&(number >> shift)).log2() + shift as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_100(distance: BigUint) -> Span {
        Span { start: 100u8.into(), distance }
    }

    /// The last forecast for a run that has done these many generations after 1, 2, 3... seconds.
    fn seconds_left(distance: u64, done: impl IntoIterator<Item = u64>) -> Option<u64> {
        let (span, mut forecast) = (from_100(distance.into()), Forecast::default());
        let mut left = None;
        for (done, second) in done.into_iter().zip(1..) {
            left = forecast.update(&span, &(100 + done).into(), Duration::from_secs(second));
        }
        left.map(|left| left.as_secs())
    }

    #[test]
    fn a_giant_distance_is_measured_in_doublings() {
        assert_eq!(from_100(1000u32.into()).fraction(&350u32.into()), 0.25);
        let one = BigUint::from(1u8);
        assert_eq!(from_100(&one << 16384).fraction(&(one << 4096)), 0.25);
    }

    #[test]
    fn a_steady_pace_gives_a_forecast_that_counts_down_between_slices() {
        assert_eq!(seconds_left(1000, [10, 20, 30, 40, 50]), Some(95));
        assert_eq!(seconds_left(1000, [10, 20, 30, 40, 50, 50, 50]), Some(93));
    }

    #[test]
    fn there_is_no_forecast_at_the_start_while_speeding_up_or_when_overdue() {
        assert_eq!(seconds_left(1000, [0, 0, 10]), None);
        assert_eq!(seconds_left(1 << 60, (1..20).map(|n| 1 << n)), None);
        assert_eq!(seconds_left(40, [10, 20, 30, 30, 30]), None);
    }
}
