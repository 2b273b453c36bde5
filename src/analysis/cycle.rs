//! The verdict on a pattern that comes back as a whole, or dies.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

use super::timeline::Timeline;
use super::{Analysis, Kind, ash, figures};
use crate::Error;
use crate::objects::LONGEST_PERIOD;
use crate::pattern::if_it_fits;

/// A period is split into primes by trying divisors up to this.
const LARGEST_DIVISOR: u32 = 1 << 21;

/// Call when no cell is alive.
pub(super) fn death(timeline: &mut Timeline) -> Result<Analysis, Error> {
    let dead = Analysis {
        final_population: Some(BigUint::ZERO),
        census: Some(Vec::new()),
        ..Analysis::of(Kind::Dies)
    };
    timeline.best_so_far = Some(Analysis { proved: false, ..dead.clone() });
    timeline.go_to_first(0, |timeline| Ok(timeline.pattern.is_dead()))?;
    Ok(Analysis { lifespan: Some(timeline.now().into()), ..dead })
}

/// The analysis, if the present cells are back after `multiple` generations.
pub(super) fn conclude(
    timeline: &mut Timeline,
    multiple: &BigUint,
) -> Result<Option<Analysis>, Error> {
    if timeline.pattern.is_dead() {
        return death(timeline).map(Some);
    }
    let Some(mut displacement) = displacement_after(timeline, multiple)? else { return Ok(None) };
    timeline.best_so_far = Some(repeating(timeline, multiple, &displacement));
    let (factors, rest) = factors(timeline, multiple)?;
    let (mut period, mut needed) = (multiple.clone(), None);
    for factor in &factors {
        if needed != Some(factor) {
            match displacement_after(timeline, &(&period / factor))? {
                Some(moved) => {
                    (period, displacement) = (period / factor, moved);
                    timeline.best_so_far = Some(repeating(timeline, &period, &displacement));
                }
                None => needed = Some(factor),
            }
        }
    }
    // A factor that could not be split may hide a shorter period.
    let proved = needed.is_none_or(|factor| Some(factor) != rest.as_ref());

    timeline.go_to_first(0, |timeline| Ok(displacement_after(timeline, &period)?.is_some()))?;
    let mut analysis = Analysis { proved, ..repeating(timeline, &period, &displacement) };
    if analysis.kind == Kind::Stabilizes {
        analysis.lifespan = Some(timeline.now().into());
        analysis.final_population = Some(timeline.pattern.population());
    }
    timeline.best_so_far = Some(analysis.clone());

    let short_period = period.to_u64().unwrap_or(u64::MAX);
    if analysis.kind != Kind::Stabilizes {
        analysis.apgcode = timeline.pattern.apgcode_for(short_period);
        timeline.best_so_far = Some(analysis.clone());
    }
    timeline.check_cancelled()?;
    analysis.census =
        timeline.excursion(|timeline| ash::census_of_cycle(timeline, short_period))?;
    if analysis.census.is_none()
        && short_period <= LONGEST_PERIOD
        && let Some(flat) = if_it_fits(timeline.pattern.unrolled_for(short_period))?
    {
        // It lies across an edge that is joined with a twist.
        let flat = flat.analyze_within(&(&period * 4u8));
        analysis.census = flat.census;
        analysis.apgcode = flat.apgcode.filter(|_| analysis.kind == flat.kind);
    }
    if analysis.kind != Kind::Stabilizes {
        timeline.best_so_far = Some(analysis.clone());
        analysis.figures = if_it_fits(figures::measure(
            timeline,
            short_period,
            analysis.kind == Kind::Oscillator,
        ))?;
    }
    Ok(Some(analysis))
}

/// The verdict on cells that repeat from now on. It is not proved, since they may have begun to
/// earlier, or have a shorter period.
fn repeating(timeline: &Timeline, period: &BigUint, [x, y]: &[BigInt; 2]) -> Analysis {
    let kind = match timeline.now() {
        0 if !(x.is_zero() && y.is_zero()) => Kind::Spaceship,
        0 if period.is_one() => Kind::StillLife,
        0 => Kind::Oscillator,
        _ => Kind::Stabilizes,
    };
    Analysis {
        proved: false,
        period: Some(period.clone()),
        displacement: Some((x.clone(), y.clone())),
        ..Analysis::of(kind)
    }
}

/// How far the present cells have moved after some generations, if they are back then. Along a
/// finite side of the grid they must be in the same place.
fn displacement_after(
    timeline: &mut Timeline,
    generations: &BigUint,
) -> Result<Option<[BigInt; 2]>, Error> {
    timeline.check_cancelled()?;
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
fn factors(
    timeline: &Timeline,
    number: &BigUint,
) -> Result<(Vec<BigUint>, Option<BigUint>), Error> {
    let (mut factors, mut rest) = (Vec::new(), number.clone());
    for divisor in (2..LARGEST_DIVISOR).filter(|divisor| *divisor == 2 || divisor % 2 == 1) {
        timeline.check_cancelled()?;
        if rest.to_u64().is_some_and(|rest| rest < u64::from(divisor).pow(2)) {
            factors.extend((!rest.is_one()).then_some(rest));
            return Ok((factors, None));
        }
        while (&rest % divisor).is_zero() {
            timeline.check_cancelled()?;
            factors.push(divisor.into());
            rest /= divisor;
        }
    }
    factors.push(rest.clone());
    Ok((factors, Some(rest)))
}
