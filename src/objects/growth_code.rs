//! Catagolue's codes for what grows, which come from the populations alone. The recipe is Adam P. Goucher's.

use std::ops::ControlFlow;

use md5::{Digest, Md5};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::{Error, Pattern};

pub(crate) const EXPLOSIVE: &str = "zz_EXPLOSIVE";
pub(crate) const PATHOLOGICAL: &str = "PATHOLOGICAL";

/// Linear growth has a period below this, and is followed for three times as long.
const WINDOW: usize = 4800;

/// Other growth is sampled this many times, this many generations apart.
const SAMPLES: usize = 8000;
const INTERVAL: usize = 128;

/// The nodes that the recipe may compute.
const MOST_WORK: u64 = 1 << 24;

/// A pattern explodes if it has gained this many cells, and this many more for each generation, at some time up to the
/// last one here. No known puffer from a soup leaves nearly so many.
const EXPLOSIVE_CELLS: u64 = 20_000;
const EXPLOSIVE_RATE: u64 = 8;
const LAST_LOOK_FOR_EXPLOSION: u64 = 1 << 15;

pub(crate) fn explodes(pattern: &Pattern) -> Result<bool, Error> {
    let (mut later, mut now, start) = (pattern.clone(), 0, pattern.population());
    while now < LAST_LOOK_FOR_EXPLOSION {
        let step = (now / 2).max(64).next_power_of_two();
        (later, now) = (later.advance(step)?, now + step);
        if later.population() > &start + EXPLOSIVE_CELLS + EXPLOSIVE_RATE * now {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The code for a pattern by itself, unless that takes too much work.
pub(crate) fn growth_code(pattern: &Pattern) -> Result<Option<String>, Error> {
    if explodes(pattern)? {
        return Ok(Some(EXPLOSIVE.into()));
    }
    let work_limit = pattern.stats().nodes_computed + MOST_WORK;
    let populations = |count: usize, step: usize| {
        let mut all = Vec::with_capacity(count + 1);
        let flow =
            pattern.clone().advance_each(&(count * step).into(), &BigUint::from(step), |now| {
                all.push(now.population().to_i128().unwrap_or(i128::MAX));
                let is_worn_out = all.len() % 16 == 0 && now.stats().nodes_computed > work_limit;
                if is_worn_out { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        flow.map(|flow| flow.is_continue().then_some(all))
    };
    let Some(first) = populations(3 * WINDOW, 1)? else { return Ok(None) };
    match linear(&first) {
        Some(code) => Ok(Some(code)),
        None => Ok(populations(SAMPLES, INTERVAL)?.map(|samples| by_slope(&samples[1..]).into())),
    }
}

/// The code for something whose population after any number of generations is known.
pub(crate) fn growth_code_from(population: impl Fn(u64) -> Option<i128>) -> Option<String> {
    let populations = |count: usize, step: usize| {
        (0..=count).map(|at| population((at * step) as u64)).collect::<Option<Vec<_>>>()
    };
    linear(&populations(3 * WINDOW, 1)?)
        .or_else(|| Some(by_slope(&populations(SAMPLES, INTERVAL)?[1..]).into()))
}

fn linear(populations: &[i128]) -> Option<String> {
    let gain = |at: usize, lag: usize| populations[at + lag] - populations[at];
    let repeats =
        |lag: usize, period: usize| (0..WINDOW).all(|at| gain(at, lag) == gain(at + period, lag));
    let p = (1..WINDOW).find(|&p| repeats(p, p))?;
    let q = (1..=p).find(|&q| p % q == 0 && repeats(p, q))?;
    let moment = |power| {
        (0..p).fold(0i32, |sum, at| sum.wrapping_add((gain(at, q) as i32).wrapping_pow(power)))
    };
    let hash = Md5::digest(format!("{}#{}", moment(2), moment(3)));
    let hash = String::from_iter(hash.iter().map(|byte| format!("{byte:02x}")));
    (moment(1) != 0).then(|| format!("yl{p}_{q}_{}_{hash}", moment(1)))
}

fn by_slope(samples: &[i128]) -> &'static str {
    let totals = samples.iter().scan(1.0, |total, &it| {
        *total += it as f64;
        Some(f64::ln(*total))
    });
    let totals = Vec::from_iter(totals);
    let slope = |time: fn(usize) -> usize| {
        let times = (0..totals.len()).map(|at| (time(at) as f64).ln());
        let mean = times.clone().sum::<f64>() / totals.len() as f64;
        let together: f64 =
            times.clone().zip(&totals).map(|(time, total)| (time - mean) * total).sum();
        together / times.map(|time| (time - mean).powi(2)).sum::<f64>()
    };
    match slope(|at| WINDOW + INTERVAL * at) {
        _ if slope(|at| at + 1) < 1.15 => PATHOLOGICAL,
        ..1.65 => "zz_REPLICATOR",
        ..2.1 => "zz_LINEAR",
        ..2.9 => EXPLOSIVE,
        _ => "zz_QUADRATIC",
    }
}
