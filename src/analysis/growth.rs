//! Observing that a pattern grows.
//!
//! Growth can stop late, as when a gun's gliders at last reach something. But regular growth is
//! cheap to follow, so a rising population is followed far beyond the pattern's own size before
//! it is believed.

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::timeline::Timeline;
use super::{Analysis, Kind};
use crate::{Error, Pattern};

/// Almost everything grows for a while, so nothing is followed before this generation.
const YOUNGEST: u64 = 1000;

/// Growth is followed at least this far if the work allows, and this many times the starting size.
const FAR: u64 = 1 << 32;
const FAR_SIZES: u64 = 1 << 12;

/// Growth means nothing until signals have had time to cross the pattern as it started.
const LEAST_SIZES: u64 = 16;

/// The nodes that following may compute, and the fewer that will do for a population that is
/// [`HUGE`] and many times what it was.
const MOST_WORK: u64 = 1 << 26;
const ENOUGH_WORK: u64 = 1 << 21;
const HUGE: f64 = 1e6;

/// The most generations that are counted one by one in search of a period.
const MOST_SAMPLES: u64 = 1 << 15;

pub(super) struct Growth {
    /// Generations and their populations, in rising order.
    history: Vec<(u64, f64)>,
    /// The longer side of the starting pattern.
    size: u64,
    /// A grid with no infinite side has no room to grow for ever.
    has_room: bool,
}

fn population(timeline: &Timeline) -> f64 {
    timeline.pattern.population().to_f64().unwrap_or(f64::INFINITY)
}

impl Growth {
    pub fn new(timeline: &Timeline) -> Growth {
        let bounds = timeline.pattern.bounding_box();
        Growth {
            history: vec![(0, population(timeline))],
            size: bounds.and_then(|it| it.width.max(it.height).to_u64()).unwrap_or(u64::MAX),
            has_room: timeline.pattern.rule().finite_sides().contains(&false),
        }
    }

    /// Follows the pattern if it has been growing. Without a verdict, the timeline stays wherever
    /// that took it.
    pub fn after_round(
        &mut self,
        timeline: &mut Timeline,
        limit: u64,
    ) -> Result<Option<Analysis>, Error> {
        self.history.push((timeline.now(), population(timeline)));
        let is_rising = self.history.last_chunk().is_some_and(|[a, b, c]| a.1 < b.1 && b.1 < c.1);
        if !self.has_room || !is_rising || timeline.now() < YOUNGEST {
            return Ok(None);
        }
        let goal = FAR
            .max(self.size.saturating_mul(FAR_SIZES))
            .max(timeline.now().saturating_mul(64))
            .min(limit);
        let (started, base) = (timeline.work(), population(timeline));
        let mut gained = 0.0;
        while timeline.now() < goal {
            // Four times as far, in steps between which the work is checked.
            let (end, stride) = ((4 * timeline.now()).min(goal), 1 << (timeline.now() / 2).ilog2());
            while timeline.now() < end {
                timeline.advance(stride.min(end - timeline.now()))?;
                let (work, now) = (timeline.work() - started, population(timeline));
                let is_plain = now > HUGE.max(100.0 * self.history[0].1);
                if work > if is_plain { ENOUGH_WORK } else { MOST_WORK } {
                    self.history.push((timeline.now(), now));
                    return self.verdict(timeline, is_plain);
                }
            }
            self.history.push((timeline.now(), population(timeline)));
            let before = std::mem::replace(&mut gained, population(timeline) - base);
            if gained <= if end < goal { 1.3 * before } else { 0.0 } {
                return Ok(None);
            }
        }
        self.verdict(timeline, goal >= FAR)
    }

    /// Exactly linear growth if that could be so and is, or else a power law if the evidence is
    /// `strong` enough.
    fn verdict(&self, timeline: &mut Timeline, strong: bool) -> Result<Option<Analysis>, Error> {
        let exponent = self.exponent().filter(|_| timeline.now() / LEAST_SIZES >= self.size);
        if exponent.is_none_or(|exponent| exponent < 1.2)
            && let Some(linear) = self.linear(timeline)?
        {
            return Ok(Some(linear));
        }
        Ok(exponent.filter(|&exponent| strong && exponent >= 0.25).map(|exponent| Analysis {
            growth_exponent: Some((100.0 * exponent).round() / 100.0),
            ..Analysis::of(Kind::Grows)
        }))
    }

    /// The exponent over the last sixteenfold stretch of time, if the population rose throughout.
    fn exponent(&self) -> Option<f64> {
        let &(last, population) = self.history.last()?;
        let from = self.history.iter().rposition(|&(generation, _)| generation <= last / 16)?;
        let (first, before) = self.history[from];
        let exponent = (population / before).ln() / (last as f64 / first as f64).ln();
        self.history[from..].is_sorted_by(|a, b| a.1 <= b.1).then_some(exponent)
    }

    /// Looks for exactly linear growth, from halfway to the present.
    pub fn linear(&self, timeline: &mut Timeline) -> Result<Option<Analysis>, Error> {
        let end = timeline.now();
        if !self.has_room || end / LEAST_SIZES < self.size {
            return Ok(None);
        }
        timeline.excursion(|timeline| {
            timeline.go_to(end / 2)?;
            let Some((period, gain)) = timeline.excursion(|it| steady_gain(it, end))? else {
                return Ok(None);
            };
            let laps = laps_of_mechanism(timeline, period, end)?;
            Ok(Some(Analysis {
                period: Some((laps * period).into()),
                growth_per_period: Some(gain * laps),
                ..Analysis::of(Kind::Grows)
            }))
        })
    }
}

/// The least shift that maps a list onto itself, by Knuth, Morris and Pratt's table.
pub(super) fn least_period<T: PartialEq>(items: &[T]) -> usize {
    let mut borders = vec![0; items.len() + 1];
    for end in 1..items.len() {
        let mut border = borders[end];
        while border > 0 && items[border] != items[end] {
            border = borders[border];
        }
        borders[end + 1] = border + usize::from(items[border] == items[end]);
    }
    items.len() - borders[items.len()]
}

/// The period of the population's changes and their sum over it, if that holds up to `end`.
fn steady_gain(timeline: &mut Timeline, end: u64) -> Result<Option<(u64, BigUint)>, Error> {
    let count = |timeline: &Timeline| BigInt::from(timeline.pattern.population());
    let (most, work_limit) =
        (MOST_SAMPLES.min((end - timeline.now()) / 2), timeline.work() + MOST_WORK / 4);
    let mut changes = Vec::new();
    for samples in 1..=most {
        let before = count(timeline);
        timeline.advance(1)?;
        changes.push(count(timeline) - before);
        if timeline.work() > work_limit {
            break;
        } else if samples < most && (samples < 256 || !samples.is_power_of_two()) {
            continue;
        }
        let period = least_period(&changes);
        let gain: BigInt = changes[..period].iter().sum();
        let laps = (end - timeline.now()) / period as u64;
        if 4 * period <= changes.len() && gain.is_positive() {
            let expected = count(timeline) + &gain * laps;
            if timeline.excursion(|it| it.advance(laps * period as u64).map(|()| count(it)))?
                == expected
            {
                return Ok(Some((period as u64, gain.magnitude().clone())));
            }
        }
    }
    Ok(None)
}

/// How many periods of the population make one of the mechanism. It is more than one if the
/// mechanism comes back turned or flipped, which counts of small lopsided shapes can tell.
fn laps_of_mechanism(timeline: &mut Timeline, period: u64, end: u64) -> Result<u64, Error> {
    const SHAPES: [[[i8; 2]; 2]; 4] =
        [[[1, 0], [0, 1]], [[-1, 0], [0, 1]], [[1, 0], [2, 1]], [[0, 1], [1, 2]]];
    if (end - timeline.now()) / 8 < period.max(2) {
        return Ok(1);
    }
    let mut counts = Vec::new();
    timeline.excursion(|timeline| {
        for lap in 0..=8 {
            timeline.advance(if lap == 0 { 0 } else { period })?;
            let shapes = SHAPES.iter().map(|shape| occurrences(&timeline.pattern, shape));
            counts.push(shapes.collect::<Result<Vec<_>, _>>()?);
        }
        Ok(())
    })?;
    let is_even = |laps: usize| {
        (0..SHAPES.len())
            .all(|at| &counts[0][at] + &counts[2 * laps][at] == 2u8 * &counts[laps][at])
    };
    let laps = [1, 2, 4].into_iter().find(|&laps| is_even(laps)).unwrap_or(1) as u64;

    // The phase of a stream's first glider inflates that. So if most cells are on the move, take
    // the first lap after which they have each other's places.
    let (start, most) = (timeline.pattern.clone(), timeline.pattern.population() / 4u8);
    let mut mostly_stays = |generations| {
        timeline
            .excursion(|it| {
                it.advance(generations).and_then(|()| start.try_difference(&it.pattern))
            })
            .map(|lost| lost.population() < most)
    };
    if laps > 1 && !mostly_stays(12)? {
        for fewer in [1, 2].into_iter().filter(|&fewer| fewer < laps) {
            if mostly_stays(fewer * period)? {
                return Ok(fewer);
            }
        }
    }
    Ok(laps)
}

/// How many live cells have another at each of these offsets behind them.
fn occurrences(pattern: &Pattern, offsets: &[[i8; 2]]) -> Result<BigUint, Error> {
    let found = offsets.iter().try_fold(pattern.clone(), |found, &[dx, dy]| {
        found.try_intersection(&pattern.translate(dx, dy)?)
    });
    Ok(found?.population())
}
