//! Running a pattern for a chart: which generations to look at, and what to keep of them.
//!
//! HashLife is quickest in aligned strides that are powers of two, so samples lie on those. Such
//! strides would show a period of 2 as a flat line, and a period of 15 as a slow wave. So while the
//! pattern is small enough for that to be seen, each sample also takes the least and greatest
//! population of the generations just after it, and an oscillation is drawn as a band.

use std::ops::ControlFlow;

use num_traits::{One, ToPrimitive, Zero};

use super::axis::Magnitude;
use crate::store::MAX_LEVEL;
use crate::{BigUint, Error, MAX_DIGITS, Pattern};

const DEFAULT_SAMPLES: u32 = 1000;
/// For runs of 2^64 generations or more, where the deep tree makes each sample cost more.
const DEEP_SAMPLES: u32 = 400;

/// By default a run is sampled at every generation up to this length and starting population.
const SHORT_RUN: u32 = 10_000;
const SMALL_PATTERN: u32 = 10_000;

/// The most generations to look at after a sample. It covers the periods of common oscillators.
const LONGEST_BURST: u64 = 60;
/// The work allowed for them, in cells times tree levels times generations.
const BURST_WORK: u64 = 1 << 18;

/// The population at some number of generations after the start.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub elapsed: Magnitude,
    pub population: Magnitude,
}

/// A recorded run. Its points are approximate, and the numbers that become text are exact.
#[derive(Clone, Debug, Default)]
pub struct Curve {
    pub name: String,
    pub rule: String,
    pub start: BigUint,
    pub end: BigUint,
    pub last_population: BigUint,
    pub peak_population: BigUint,
    pub stopped: bool,
    pub points: Vec<Point>,
}

impl Curve {
    pub fn starting_at(pattern: &Pattern) -> Curve {
        let mut curve = Curve {
            name: pattern.metadata().name.clone().unwrap_or_default(),
            rule: pattern.rule().to_string(),
            start: pattern.generation(),
            ..Curve::default()
        };
        curve.sample(pattern);
        curve
    }

    /// Records `distance` more generations. Whatever happens, the curve ends where the pattern is.
    pub fn follow(
        &mut self,
        pattern: &mut Pattern,
        distance: &BigUint,
        samples: Option<u32>,
        log: bool,
    ) -> Result<(), Error> {
        let samples = samples.unwrap_or_else(|| default_samples(distance, &self.last_population));
        let spacing = Spacing::new(distance, samples.into(), log);
        let outcome = check_reach(&self.start, distance).and_then(|()| match spacing {
            Spacing::Even { log: 0 } => self.sample_every_generation(pattern, distance),
            _ => self.sample_in_strides(pattern, distance, &spacing),
        });
        if outcome.is_err() {
            self.stopped = true;
            let reached = Magnitude::of(&(pattern.generation() - &self.start));
            self.points.retain(|point| point.elapsed <= reached);
            self.sample(pattern);
        }
        outcome
    }

    fn sample_every_generation(
        &mut self,
        pattern: &mut Pattern,
        distance: &BigUint,
    ) -> Result<(), Error> {
        let followed = pattern.advance_each(distance, &BigUint::one(), |report| {
            let generation = report.generation();
            if generation > self.end {
                self.extend_to(generation, report.population());
            }
            ControlFlow::<()>::Continue(())
        });
        followed.map(drop)
    }

    fn sample_in_strides(
        &mut self,
        pattern: &mut Pattern,
        distance: &BigUint,
        spacing: &Spacing,
    ) -> Result<(), Error> {
        let mut done = BigUint::ZERO;
        while done < *distance {
            let stride = spacing.stride_after(&done).min(distance - &done);
            self.burst(pattern, &done, &stride)?;
            pattern.advance_in_place(&stride)?;
            self.sample(pattern);
            done += stride;
        }
        Ok(())
    }

    fn sample(&mut self, pattern: &Pattern) {
        self.extend_to(pattern.generation(), pattern.population());
    }

    fn extend_to(&mut self, generation: BigUint, population: BigUint) {
        (self.end, self.last_population) = (generation, population);
        self.push(&(&self.end - &self.start), self.last_population.clone());
    }

    fn push(&mut self, elapsed: &BigUint, population: BigUint) {
        let elapsed = Magnitude::of(elapsed);
        self.points.push(Point { elapsed, population: Magnitude::of(&population) });
        if population > self.peak_population {
            self.peak_population = population;
        }
    }

    /// Keeps the extremes of the first few generations of a stride.
    fn burst(&mut self, pattern: &Pattern, done: &BigUint, stride: &BigUint) -> Result<(), Error> {
        let between = stride.to_u64().map_or(u64::MAX, |stride| stride - 1);
        if between == 0 {
            return Ok(());
        }
        let (mut later, mut seen) = (pattern.clone(), Vec::new());
        for step in 1..=between.min(affordable_burst(pattern, &self.last_population)) {
            later = later.step()?;
            seen.push((later.population(), step));
        }
        let mut extremes: Vec<_> = seen.iter().min().into_iter().chain(seen.iter().max()).collect();
        extremes.sort_by_key(|(_, step)| step);
        for (population, step) in extremes {
            self.push(&(done + step), population.clone());
        }
        Ok(())
    }
}

fn default_samples(distance: &BigUint, population: &BigUint) -> u32 {
    match distance.to_u64() {
        None => DEEP_SAMPLES,
        Some(run) if run <= SHORT_RUN.into() && *population <= SMALL_PATTERN.into() => SHORT_RUN,
        Some(_) => DEFAULT_SAMPLES,
    }
}

fn affordable_burst(pattern: &Pattern, population: &BigUint) -> u64 {
    let Some(cells) = population.to_u64().filter(|&cells| cells <= BURST_WORK) else { return 0 };
    let Some(bounds) = pattern.bounding_box() else { return 0 };
    let corner = bounds.x.bits().max(bounds.y.bits());
    let levels = bounds.width.bits().max(bounds.height.bits()).max(corner);
    (BURST_WORK / (cells * levels)).min(LONGEST_BURST)
}

/// Refuses at once a goal that the samples would otherwise take hours to find out of reach.
fn check_reach(start: &BigUint, distance: &BigUint) -> Result<(), Error> {
    let goal = start + distance;
    if distance.bits() + 3 > u64::from(MAX_LEVEL) {
        Err(Error::TooDeep {})
    } else if goal.bits() > 3 * MAX_DIGITS as u64
        && goal >= BigUint::from(10u8).pow(MAX_DIGITS as u32)
    {
        Err(Error::TooManyDigits {})
    } else {
        Ok(())
    }
}

/// Where samples lie, counted from the start of the run.
enum Spacing {
    /// At the multiples of 2^`log`.
    Even { log: u64 },
    /// At the numbers with this many significant bits.
    Significant { bits: u64 },
    /// At 1, and then each this many doublings after the last.
    Doublings(u64),
}

impl Spacing {
    /// The closest spacing that needs at most `samples` strides.
    fn new(distance: &BigUint, samples: u64, log: bool) -> Spacing {
        let octaves = distance.bits();
        if !log || samples == 1 || *distance <= samples.into() {
            let least_stride = (distance + samples - 1u8) / samples;
            Spacing::Even { log: (least_stride.max(BigUint::one()) - 1u8).bits() }
        } else if samples > octaves {
            Spacing::Significant { bits: u64::from(((samples - 1) / octaves).ilog2()) + 1 }
        } else {
            Spacing::Doublings(octaves.div_ceil(samples - 1))
        }
    }

    fn stride_after(&self, done: &BigUint) -> BigUint {
        match *self {
            Spacing::Even { log } => BigUint::one() << log,
            Spacing::Significant { bits } => BigUint::one() << done.bits().saturating_sub(bits),
            Spacing::Doublings(_) if done.is_zero() => BigUint::one(),
            Spacing::Doublings(count) => (done << count) - done,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{BigUint, Spacing};

    #[test]
    fn the_strides_never_outnumber_the_samples_and_are_not_far_fewer() {
        let huge = [30, 100, 400].map(|zeros| BigUint::from(10u8).pow(zeros));
        for distance in (0..70u32).chain([1000, 1001, 1024, 65_535]).map(BigUint::from).chain(huge)
        {
            for samples in [1, 2, 3, 7, 64, 1000] {
                for log in [false, true] {
                    let spacing = Spacing::new(&distance, samples, log);
                    let (mut done, mut strides) = (BigUint::ZERO, 0);
                    while done < distance {
                        done += spacing.stride_after(&done);
                        strides += 1;
                    }
                    let case = format!("{strides} of {samples} to {distance}, log {log}");
                    assert!(strides <= samples, "{case}");
                    assert!(distance.clone().min(samples.into()) <= (8 * strides).into(), "{case}");
                }
            }
        }
    }
}
