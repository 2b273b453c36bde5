//! The slow path: the full analysis of a soup, within a fixed amount of work and memory.
//!
//! Each soup gets a new engine of a fixed size, so that the work, and so the outcome, is the same
//! whichever soups came before it and whatever the cap. If the cap has no room for that, it is an error.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::codes;
use crate::objects::{
    Bitmap, Cell, EXPLOSIVE, PATHOLOGICAL, REACH, SPREAD_AT, Shapes, explodes, growth_code, listed,
    replicator_in,
};
use crate::rule::RuleTable;
use crate::{
    Analysis, CancelHandle, Control, Engine, Error, Kind, Method, Object, Pattern, Rect, StopReason,
};

/// A few seconds' worth.
const MOST_WORK: u64 = 1 << 23;

/// The size of the engine for a first try, which suits the least cap, and for a second.
pub(super) const FIRST_BYTES: usize = 6 << 20;
const SECOND_BYTES: usize = 64 << 20;

pub(super) const NO_ROOM_FOR_SOUP: Error = Error::OutOfMemory { what: "next soup" };

/// By this generation the mechanisms of a growing soup are far apart, and each fits in a square that
/// reaches this far from any part of it. Active cells are taken to be of one mechanism if they are nearer than the gap.
const APART_AT: u64 = SPREAD_AT;
const MECHANISM_REACH: i64 = 1000;
const MECHANISM_GAP: i64 = 128;

/// If no mechanism is found, the ash is the objects at this generation that last until `APART_AT`.
const ASH_AT: u64 = 1 << 13;
const LONGEST_ASH_PERIOD: u64 = 64;

const SPARSE_CELLS: u32 = 2000;

/// The codes of this many replicators are remembered.
const MOST_REPLICATORS: usize = 16;

/// What a try has found.
struct Found {
    codes: Vec<(String, u64)>,
    /// It is not, if the work or the memory ran out too soon.
    is_whole: bool,
}

impl Found {
    fn one_of_each(codes: Vec<String>, is_whole: bool) -> Found {
        Found { codes: codes.into_iter().map(|code| (code, 1)).collect(), is_whole }
    }
}

pub(super) struct Thorough {
    /// It gives the rule and the settings.
    empty: Pattern,
    /// What the engines may take.
    spare_bytes: usize,
    /// The code for one copy in an engine of each size.
    replicators: BTreeMap<(Vec<Cell>, usize), Option<String>>,
}

impl Thorough {
    pub fn new(empty: Pattern, spare_bytes: usize) -> Thorough {
        Thorough { empty, spare_bytes, replicators: BTreeMap::new() }
    }

    /// The codes that a soup adds to a census, and how many of each. `soup` puts it in an empty pattern.
    pub fn examine(
        &mut self,
        soup: impl Fn(Pattern) -> Result<Pattern, Error>,
    ) -> Result<BTreeMap<String, u64>, Error> {
        let mut try_in = |bytes: usize| {
            if bytes > self.spare_bytes {
                return Err(NO_ROOM_FOR_SOUP);
            }
            let found = self.counts(&soup, bytes);
            self.empty.engine().check_cancelled()?;
            Ok(found.unwrap_or_else(|_| Found::one_of_each(vec![PATHOLOGICAL.into()], false)))
        };
        let mut found = try_in(FIRST_BYTES)?;
        if !found.is_whole {
            found = try_in(SECOND_BYTES)?;
        }
        let mut tallies = BTreeMap::new();
        for (code, count) in found.codes {
            *tallies.entry(code).or_default() += count;
        }
        Ok(tallies)
    }

    fn counts(
        &mut self,
        soup: impl Fn(Pattern) -> Result<Pattern, Error>,
        bytes: usize,
    ) -> Result<Found, Error> {
        // What stays sparse is regular, and is best hashed from the start.
        let mut start = soup(with_limits(&self.empty, bytes, Method::Hash))?;
        if !stays_sparse(&start)? {
            drop(start);
            start = soup(with_limits(&self.empty, bytes, Method::Auto))?;
        }
        if explodes(&start)? {
            return Ok(Found::one_of_each(vec![EXPLOSIVE.into()], true));
        }
        let replicating = start.advance(APART_AT).and_then(|late| {
            replicator_in(&late)?.map(|copy| Ok((copy, lasting_ash(&start, &late)?))).transpose()
        });
        // The next engine takes the room of this one.
        drop(start);
        if let Ok(Some((copy, mut codes))) = replicating
            && let Some(code) = self.replicator_code(copy, bytes)?
        {
            codes.push(code);
            return Ok(Found::one_of_each(codes, true));
        }
        by_analysis(|| soup(with_limits(&self.empty, bytes, Method::Auto)))
    }

    fn replicator_code(&mut self, copy: Vec<Cell>, bytes: usize) -> Result<Option<String>, Error> {
        let key = (copy, bytes);
        if let Some(code) = self.replicators.get(&key) {
            return Ok(code.clone());
        }
        let alone = with_limits(&self.empty, bytes, Method::Auto)
            .try_with_all_alive(key.0.iter().map(|&cell| cell.into()));
        let code =
            alone.and_then(|it| growth_code(&it)).ok().flatten().filter(|it| it != PATHOLOGICAL);
        self.empty.engine().check_cancelled()?;
        if self.replicators.len() < MOST_REPLICATORS {
            self.replicators.insert(key, code.clone());
        }
        Ok(code)
    }
}

/// A new engine of this size, which is cancelled after [`MOST_WORK`].
fn with_limits(empty: &Pattern, bytes: usize, method: Method) -> Pattern {
    let (outer, worn_out) = (empty.engine().control.clone(), CancelHandle::new());
    let settings = empty
        .engine()
        .settings()
        .memory_cap(bytes)
        .method(method)
        .control(Control::new().cancel_with(worn_out.clone()));
    let settings = settings.on_progress(move |progress| {
        if progress.stats().nodes_computed > MOST_WORK || outer.check().is_err() {
            worn_out.cancel();
        }
    });
    Engine::with_settings(empty.rule().clone(), settings).empty()
}

fn stays_sparse(soup: &Pattern) -> Result<bool, Error> {
    let mut later = soup.clone();
    for step in [64, 64, 128, 256, 512, 1024] {
        later = later.advance(step)?;
        if later.population() > SPARSE_CELLS.into() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn by_analysis(fresh_soup: impl Fn() -> Result<Pattern, Error>) -> Result<Found, Error> {
    let mut soup = fresh_soup()?;
    let is_life = *soup.rule().table() == RuleTable::LIFE;
    let analysis = soup.analyze();
    if let Some(census) = &analysis.census {
        let remarks = codes::remarks(&analysis).filter(|_| is_life).map(|code| (code, 1));
        let objects = census.iter().map(|it| (it.apgcode.clone(), it.count));
        let is_whole = analysis.interruption.is_none();
        return Ok(Found { codes: objects.chain(remarks).collect(), is_whole });
    }
    // This stands unless there is work enough to tell the mechanisms apart, and to find the ash.
    let bare = Found::one_of_each(vec![code_of(&analysis)], false);
    let grows = analysis.kind == Kind::Grows || analysis.fall.is_some();
    if !grows || analysis.interruption == Some(StopReason::Memory) {
        return Ok(bare);
    } else if analysis.interruption.is_some() {
        soup = fresh_soup()?;
    }
    Ok(growth_and_ash(&soup, analysis).map_or(bare, |it| Found::one_of_each(it, true)))
}

fn growth_and_ash(soup: &Pattern, whole: Analysis) -> Result<Vec<String>, Error> {
    let late = soup.advance(APART_AT)?;
    let mut mechanisms = if whole.period.is_some() { mechanisms(&late)? } else { Vec::new() };
    if !account_for(&mechanisms, &whole) {
        mechanisms.clear();
    }
    if mechanisms.is_empty() && !is_mechanism(&whole) {
        let mut codes = lasting_ash(soup, &late)?;
        codes.push(code_of(&whole));
        return Ok(codes);
    } else if mechanisms.is_empty() {
        // The parts of a gun may each look like an oscillator.
        mechanisms.push(whole);
    }
    let growth = mechanisms.iter().map(code_of);
    Ok(growth.chain(ash_beside(&late, &mechanisms)?).collect())
}

/// The code for a pattern that has no census.
fn code_of(analysis: &Analysis) -> String {
    analysis.apgcode.clone().filter(|code| !code.starts_with('x')).unwrap_or(PATHOLOGICAL.into())
}

/// The codes of the objects at [`ASH_AT`] that are still there in the `late` pattern.
fn lasting_ash(soup: &Pattern, late: &Pattern) -> Result<Vec<String>, Error> {
    let (early, mut codes) = (soup.advance(ASH_AT)?, Vec::new());
    let (mut shapes, Some(cells)) = (Shapes::beside(&early), listed(&early)?) else {
        return Ok(codes);
    };
    for cluster in Bitmap::of(&cells).into_clusters(REACH) {
        let Some(piece) = shapes.piece(&cluster, LONGEST_ASH_PERIOD)? else { continue };
        for object in shapes.objects(&piece)? {
            if object.at((APART_AT - ASH_AT) as i64).all(|[x, y]| late.is_alive(x, y)) {
                codes.push(shapes.code(&object)?.into());
            }
        }
    }
    Ok(codes)
}

fn is_mechanism(analysis: &Analysis) -> bool {
    analysis.kind == Kind::Grows && analysis.period.is_some() && analysis.displacement.is_some()
}

/// Whether the parts together gain cells as fast as the whole, as far as that is known.
fn account_for(parts: &[Analysis], whole: &Analysis) -> bool {
    let rate = |it: &Analysis| {
        Some(it.growth_per_period.as_ref()?.to_f64()? / it.period.as_ref()?.to_f64()?)
    };
    let rates = parts.iter().map(rate).sum::<Option<f64>>().zip(rate(whole));
    rates.is_none_or(|(parts, whole)| (parts - whole).abs() < 1e-9)
}

/// The corners of what is not periodic. A trail that is all one cluster has its mechanism at one of them.
fn active_places(late: &Pattern) -> Result<Vec<Cell>, Error> {
    let mut places = Vec::new();
    for object in late.objects() {
        let Object { code, placement, period: None, .. } = object? else { continue };
        let bounds = placement.apply(&late.engine().parse(&code)?)?.bounding_box();
        let Some(Rect { x, y, width, height, .. }) = bounds else { continue };
        let ends = |from: BigInt, length: BigUint| [from.clone(), from + BigInt::from(length)];
        let (xs, ys) = (ends(x, width), ends(y, height));
        let corners = xs.iter().flat_map(|x| ys.iter().map(move |y| [x, y]));
        places.extend(corners.filter_map(|[x, y]| Some([x.to_i64()?, y.to_i64()?])));
    }
    Ok(places)
}

/// What grows in a pattern, each cut out and analysed by itself.
fn mechanisms(late: &Pattern) -> Result<Vec<Analysis>, Error> {
    let distance = |a: &Cell, b: &Cell| a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1]));
    let (all, mut mechanisms) = (active_places(late)?, Vec::new());
    let mut left = all.clone();
    while let Some(middle) = left.pop() {
        let (mut group, mut at) = (vec![middle], 0);
        while let Some(&member) = group.get(at) {
            late.engine().check_cancelled()?;
            group.extend(left.extract_if(.., |it| {
                distance(it, &member) < MECHANISM_GAP as u64
                    && distance(it, &middle) <= MECHANISM_REACH as u64
            }));
            at += 1;
        }
        // The square stops halfway to the next group.
        let extent = group.iter().map(|it| distance(it, &middle)).max().unwrap_or(0);
        let others = all.iter().map(|it| distance(it, &middle)).filter(|&it| it > extent);
        let reach = others.min().map_or(u64::MAX, |next| next.midpoint(extent));
        let reach = reach.min(MECHANISM_REACH as u64);
        let [x, y] = middle.map(|at| BigInt::from(at) - reach);
        let analysis = late.crop(&Rect::new(x, y, 2 * reach, 2 * reach))?.analyze();
        analysis.interruption.map_or(Ok(()), |why| Err(Error::from(why)))?;
        mechanisms.extend(Some(analysis).filter(is_mechanism));
    }
    Ok(mechanisms)
}

/// The codes of the objects that are neither part of a mechanism nor put out by one.
fn ash_beside(late: &Pattern, mechanisms: &[Analysis]) -> Result<Vec<String>, Error> {
    // A mechanism and all of its output are back after a period, with one more lot at the far end.
    // So is the ash that stands beside a gun, which is why guns are no guide to that.
    let (mut lost, mut lost_by_movers) = (late.clone(), late.clone());
    let mut longest_gun = None;
    for Analysis { period, displacement, .. } in mechanisms {
        let (period, (dx, dy)) = period.as_ref().zip(displacement.as_ref()).expect("a mechanism");
        let back = late.advance_big(period)?.translate(-dx, -dy)?;
        lost = lost.try_difference(&back)?;
        if dx.is_zero() && dy.is_zero() {
            longest_gun = longest_gun.max(Some(period));
        } else {
            lost_by_movers = lost_by_movers.try_difference(&back)?;
        }
    }
    codes_of(late, |code, cells| {
        let meets = |other| cells.try_intersection(other).map(|both| !both.is_empty());
        match longest_gun {
            Some(period) if !code.starts_with("xq") => {
                Ok(meets(&lost_by_movers)? && is_left_alone(cells, late, period)?)
            }
            _ => meets(&lost),
        }
    })
}

/// Whether a part of a pattern and the rest of it end up as they would without each other.
fn is_left_alone(part: &Pattern, whole: &Pattern, generations: &BigUint) -> Result<bool, Error> {
    let rest = whole.try_difference(part)?.advance_big(generations)?;
    Ok(rest.try_union(&part.advance_big(generations)?)? == whole.advance_big(generations)?)
}

/// The codes of the periodic objects that pass a test of their code and their cells.
fn codes_of(
    pattern: &Pattern,
    counts: impl Fn(&str, &Pattern) -> Result<bool, Error>,
) -> Result<Vec<String>, Error> {
    let (mut codes, mut parsed) = (Vec::new(), BTreeMap::new());
    for object in pattern.objects() {
        let Object { code, placement, period: Some(_), .. } = object? else { continue };
        if !code.starts_with('x') {
            continue;
        } else if !parsed.contains_key(&code) {
            parsed.insert(code.clone(), pattern.engine().parse(&code)?);
        }
        if counts(&code, &placement.apply(&parsed[&code])?)? {
            codes.push(code);
        }
    }
    Ok(codes)
}
