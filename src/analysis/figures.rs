//! The figures that a wiki entry gives for a still life, an oscillator or a spaceship.
//!
//! They come from one walk through the period, with operations on whole patterns. The walk stays
//! within the generations that proved the period, so it does not move the timeline.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::squares;
use super::timeline::Timeline;
use super::verdict::Figures;
use crate::rule::{RuleTable, Symmetry};
use crate::{Error, Pattern};

/// There are no figures if the period times the [size](squares::of) of some phase is
/// more than this.
const MOST_WORK: u64 = 1 << 19;

/// A smaller phase counts as this size, because a step has fixed costs, most of all at a grid's edges.
const LEAST_SIZE: u64 = 128;

/// A hexagonal turn is tried on a list of cells, of at most this length.
const MOST_CELLS: usize = 1 << 18;

/// The figures of the present cells, which have this period, unless that is too much work.
pub(super) fn measure(
    timeline: &Timeline,
    period: u64,
    oscillates: bool,
) -> Result<Option<Figures>, Error> {
    let (start, largest) = (&timeline.pattern, MOST_WORK / period);
    // The figures are defined for two states.
    if largest < LEAST_SIZE || start.rule().states() > 2 {
        return Ok(None);
    }
    let (rule, mut phase) = (start.rule(), start.clone());
    let is_unbounded = rule.grid().is_none();
    let mut rotor = oscillates.then(|| Rotor::new(start, period));
    let (mut used, mut changes) = (RuleTable::NEVER, BigUint::ZERO);
    let (mut least, mut greatest) = (start.population(), BigUint::ZERO);
    let mut returns = Vec::new();
    for time in 0..period {
        timeline.check_cancelled()?;
        let Some(seen) = phase.query(|store, root| squares::of(store, root, largest))? else {
            return Ok(None);
        };
        used = used | true_states(&phase, seen);
        let population = phase.population();
        (least, greatest) = (least.min(population.clone()), greatest.max(population));
        // A turn or a reflection that is repeated 2, 3, 4 or 6 times is no change.
        if [2, 3, 4, 6].into_iter().any(|repeats| repeats * time == period) {
            returns.push((time, phase.clone()));
        }
        let next = phase.step()?;
        let changed = phase.try_xor(&next)?;
        changes += changed.population();
        if let Some(rotor) = &mut rotor {
            rotor.add(time, &phase, &changed)?;
        }
        phase = next;
    }
    let volatilities = rotor.map(|rotor| rotor.volatilities(start)).transpose()?;
    let rules = rule.range(&used).filter(|_| is_unbounded);
    let (min_rule, max_rule) = rules.map(|[least, greatest]| (least, greatest)).unzip();
    Ok(Some(Figures {
        heat: ratio(&changes, &period.into()),
        modulus: if is_unbounded { modulus(timeline, &returns, period)? } else { None },
        min_population: least,
        max_population: greatest,
        min_rule,
        max_rule,
        volatility: volatilities.map(|it| it[0]),
        strict_volatility: volatilities.map(|it| it[1]),
    }))
}

/// The squares as the rule sees them. On a live background, a pattern holds the dead cells.
fn true_states(phase: &Pattern, seen: RuleTable) -> RuleTable {
    let table = phase.rule().table();
    if table.get(0) && (table.get(511) || phase.is_odd()) {
        RuleTable::from_fn(|square| seen.get(511 - square))
    } else {
        seen
    }
}

/// The cells of an oscillator that change.
struct Rotor {
    cells: Pattern,
    /// One for the period divided by each of its primes. Any shorter period divides one of those.
    lags: Vec<Lag>,
}

/// The oscillator as it was some generations before.
struct Lag {
    generations: u64,
    earlier: Pattern,
    /// The cells that have not repeated after so many generations.
    differing: Pattern,
}

impl Rotor {
    fn new(start: &Pattern, period: u64) -> Rotor {
        let is_prime = |number: &u64| (2..=number.isqrt()).all(|it| !number.is_multiple_of(it));
        let primes = (2..=period).filter(|&it| period.is_multiple_of(it)).filter(is_prime);
        let empty = start.blank();
        let lag = |prime| Lag {
            generations: period / prime,
            earlier: start.clone(),
            differing: empty.clone(),
        };
        Rotor { lags: primes.map(lag).collect(), cells: empty }
    }

    /// Takes each phase in turn, with the cells that change after it.
    fn add(&mut self, time: u64, phase: &Pattern, changed: &Pattern) -> Result<(), Error> {
        self.cells = self.cells.try_union(changed)?;
        for lag in self.lags.iter_mut().filter(|lag| time >= lag.generations) {
            lag.differing = lag.differing.try_union(&phase.try_xor(&lag.earlier)?)?;
            lag.earlier = lag.earlier.step()?;
        }
        Ok(())
    }

    /// The volatility and the strict volatility.
    fn volatilities(self, start: &Pattern) -> Result<[f64; 2], Error> {
        let ever_alive = self.cells.try_union(start)?.population();
        let mut lags = self.lags.iter();
        let strict =
            lags.try_fold(self.cells.clone(), |it, lag| it.try_intersection(&lag.differing))?;
        Ok([self.cells, strict].map(|cells| ratio(&cells.population(), &ever_alive)))
    }
}

/// The first time at which the present pattern is back in some orientation, given the phases
/// before the period at which it could be. It is `None` if that cannot be told.
fn modulus(
    timeline: &Timeline,
    returns: &[(u64, Pattern)],
    period: u64,
) -> Result<Option<BigUint>, Error> {
    let start = &timeline.pattern;
    let is_alike =
        |it: &Pattern| it.is_odd() == start.is_odd() && it.population() == start.population();
    for (time, phase) in returns.iter().filter(|(_, phase)| is_alike(phase)) {
        for symmetry in start.rule().table().symmetries() {
            timeline.check_cancelled()?;
            match is_turned(start, phase, symmetry)? {
                Some(true) => return Ok(Some((*time).into())),
                Some(false) => {}
                None => return Ok(None),
            }
        }
    }
    Ok(Some(period.into()))
}

/// Whether a symmetry and a move take one pattern to another of the same population. It is `None`
/// if that needs lists of their cells, and they are too many or too far out.
fn is_turned(from: &Pattern, to: &Pattern, symmetry: Symmetry) -> Result<Option<bool>, Error> {
    if let Some(orientation) = symmetry.orientation() {
        return Ok(Some(from.orient(orientation)?.offset_to(to)?.is_some()));
    }
    let Some(count) = from.population().to_usize().filter(|&it| it <= MOST_CELLS) else {
        return Ok(None);
    };
    let _charge = from.query(|store, _| store.charge(2 * count * size_of::<[i64; 2]>()))?;
    let [mut from, mut to] = [from, to].map(|pattern| {
        let (mut cells, near) = (Vec::with_capacity(count), -(1 << 60)..1 << 60);
        cells.extend(pattern.live_cells_in(near.clone(), near).map(<[i64; 2]>::from));
        cells
    });
    if from.len() < count || to.len() < count {
        return Ok(None);
    }
    from.iter_mut().for_each(|cell| *cell = symmetry.apply(*cell));
    from.sort_unstable();
    to.sort_unstable();
    let offset = |at: usize| [0, 1].map(|axis| to[at][axis] - from[at][axis]);
    Ok(Some((0..count).all(|at| offset(at) == offset(0))))
}

/// A quotient of numbers that may each be too large for an `f64`.
fn ratio(above: &BigUint, below: &BigUint) -> f64 {
    let excess = below.bits().saturating_sub(1000);
    let [above, below] = [above, below].map(|it| (it >> excess).to_f64().unwrap_or(f64::INFINITY));
    above / below
}
