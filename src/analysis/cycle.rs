//! The verdict on a pattern that comes back as a whole, or dies.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

use super::timeline::Timeline;
use super::{Analysis, Kind, ash, code, figures};
use crate::Error;

/// A period is split into primes by trying divisors up to this.
const LARGEST_DIVISOR: u32 = 1 << 21;

/// Call when no cell is alive.
pub(super) fn death(timeline: &mut Timeline) -> Result<Analysis, Error> {
    timeline.go_to_first(0, |timeline| Ok(timeline.pattern.is_empty()))?;
    Ok(Analysis {
        lifespan: Some(timeline.now().into()),
        final_population: Some(BigUint::ZERO),
        census: Some(Vec::new()),
        ..Analysis::of(Kind::Dies)
    })
}

/// The analysis, if the present cells are back after `multiple` generations.
pub(super) fn conclude(
    timeline: &mut Timeline,
    multiple: &BigUint,
) -> Result<Option<Analysis>, Error> {
    if timeline.pattern.is_empty() {
        return death(timeline).map(Some);
    }
    let Some(mut displacement) = displacement_after(timeline, multiple)? else { return Ok(None) };
    let (factors, rest) = factors(multiple);
    let (mut period, mut needed) = (multiple.clone(), None);
    for factor in &factors {
        if needed != Some(factor) {
            match displacement_after(timeline, &(&period / factor))? {
                Some(moved) => (period, displacement) = (period / factor, moved),
                None => needed = Some(factor),
            }
        }
    }
    // A factor that could not be split may hide a shorter period.
    let proved = needed.is_none_or(|factor| Some(factor) != rest.as_ref());

    timeline.go_to_first(0, |timeline| Ok(displacement_after(timeline, &period)?.is_some()))?;
    let moves = !displacement.iter().all(Zero::is_zero);
    let kind = match timeline.now() {
        0 if moves => Kind::Spaceship,
        0 if period.is_one() => Kind::StillLife,
        0 => Kind::Oscillator,
        _ => Kind::Stabilizes,
    };
    let short_period = period.to_u64().unwrap_or(u64::MAX);
    let [x, y] = displacement;
    let mut analysis = Analysis {
        proved,
        period: Some(period),
        displacement: Some((x, y)),
        census: timeline.excursion(|timeline| ash::census_of_cycle(timeline, short_period))?,
        ..Analysis::of(kind)
    };
    if kind == Kind::Stabilizes {
        analysis.lifespan = Some(timeline.now().into());
        analysis.final_population = Some(timeline.pattern.population());
    } else {
        analysis.apgcode = code::of_whole(&timeline.pattern, short_period);
        figures::add(timeline, short_period, &mut analysis);
    }
    Ok(Some(analysis))
}

/// How far the present cells have moved after some generations, if they are back then. Along a
/// finite side of the grid they must be in the same place.
fn displacement_after(
    timeline: &mut Timeline,
    generations: &BigUint,
) -> Result<Option<[BigInt; 2]>, Error> {
    let (before, rule) = (timeline.pattern.clone(), timeline.pattern.rule().clone());
    if rule.alternates() && generations.bit(0) {
        return Ok(None);
    }
    let offset = timeline.excursion(|timeline| {
        match generations.to_u32() {
            Some(few) => timeline.advance(few.into())?,
            None => timeline.pattern.advance_in_place(generations)?,
        }
        before.offset_to(&timeline.pattern)
    })?;
    let is_allowed = |offset: &[BigInt; 2]| {
        offset.iter().zip(rule.finite_sides()).all(|(moved, finite)| !finite || moved.is_zero())
    };
    Ok(offset.filter(is_allowed))
}

/// The factors in rising order, all prime but perhaps the last, which is then also returned.
fn factors(number: &BigUint) -> (Vec<BigUint>, Option<BigUint>) {
    let (mut factors, mut rest) = (Vec::new(), number.clone());
    for divisor in (2..LARGEST_DIVISOR).filter(|divisor| *divisor == 2 || divisor % 2 == 1) {
        if rest.to_u64().is_some_and(|rest| rest < u64::from(divisor).pow(2)) {
            factors.extend((!rest.is_one()).then_some(rest));
            return (factors, None);
        }
        while (&rest % divisor).is_zero() {
            factors.push(divisor.into());
            rest /= divisor;
        }
    }
    factors.push(rest.clone());
    (factors, Some(rest))
}
