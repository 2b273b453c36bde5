//! The rounds of an analysis.
//!
//! A round of stride m takes m baby steps of one generation, and then m giant steps of m. If the
//! pattern has by then a period of up to m^2, some giant step lands on the shape of some baby
//! step. The stride doubles each round, so the advances grow like the square root of the period.

use std::hash::Hash;

use ahash::{AHashMap, RandomState};
use num_bigint::BigUint;

use super::growth::Growth;
use super::outlook::{self, Outlook};
use super::timeline::Timeline;
use super::{Analysis, Kind, cycle};
use crate::Error;
use crate::pattern::{MAP_FACTOR, Reservation};

/// No search goes further, so that generations and coordinates fit in 64 bits.
const FURTHEST: u64 = 1 << 60;

/// Where a search with no limit of its own gives up: at this many nodes computed, or this stride.
const MOST_WORK: u64 = 1 << 28;
const LONGEST_STRIDE: u64 = 1 << 13;

/// What a round holds for each baby step: its key, its population and a place in [`least_period`].
const STEP_BYTES: usize = MAP_FACTOR * size_of::<(u64, u64)>() + 3 * size_of::<u64>();

struct Search {
    timeline: Timeline,
    limit: u64,
    work_limit: u64,
    growth: Growth,
}

pub(super) fn run(timeline: Timeline, limit: Option<u64>) -> Analysis {
    match limit {
        Some(limit) => run_within(timeline, limit.min(FURTHEST), u64::MAX, FURTHEST.isqrt()),
        None => run_within(timeline, FURTHEST, MOST_WORK, LONGEST_STRIDE),
    }
}

/// For a caller that wants a period or a quick refusal.
pub(super) fn run_briefly(timeline: Timeline, limit: u64) -> Analysis {
    run_within(timeline, limit, MOST_WORK >> 5, LONGEST_STRIDE)
}

fn run_within(timeline: Timeline, limit: u64, work: u64, longest_stride: u64) -> Analysis {
    let work_limit = timeline.work().saturating_add(work);
    let mut search = Search { growth: Growth::new(&timeline), timeline, limit, work_limit };
    let outcome = search.rounds(longest_stride);
    let (timeline, unknown) = (&mut search.timeline, Analysis::of(Kind::Unknown));
    let best = timeline.best_so_far.get_or_insert(unknown.clone()).clone();
    let analysis = match outcome {
        Ok(Some(analysis)) => analysis,
        // A limit that the caller set is no reason to believe less evidence than usual.
        Ok(None) if timeline.furthest() == limit => unknown,
        Ok(None) => best,
        // The other errors are limits on depth and digits, which only end the search.
        Err(error) => timeline.interrupted_by(&error).unwrap_or(best),
    };
    Analysis { searched_to: search.timeline.furthest().into(), ..analysis }
}

/// Returns from the caller if there is a verdict.
macro_rules! return_if_some {
    ($attempt:expr) => {
        if let Some(analysis) = $attempt? {
            return Ok(Some(analysis));
        }
    };
}

impl Search {
    fn rounds(&mut self, longest_stride: u64) -> Result<Option<Analysis>, Error> {
        for stride in (1..=longest_stride.ilog2()).map(|log| 1 << log) {
            let (mut is_rhythmic, spread) = (false, self.spread());
            return_if_some!(self.round(stride, &mut is_rhythmic));
            if self.timeline.now() == self.limit {
                return self.last_look();
            } else if self.timeline.work() > self.work_limit {
                break;
            }
            let may_be_ash = match self.timeline.pattern.rule().states() {
                2 => outlook::is_small(&self.timeline) || is_rhythmic,
                // Looking costs more, and only ships that leave keep the whole from repeating.
                _ => is_rhythmic && self.spread() > spread + stride,
            };
            if may_be_ash {
                return_if_some!(self.look_for_ash(stride));
            }
            return_if_some!(self.growth.after_round(&mut self.timeline, self.limit));
        }
        Ok(None)
    }

    /// The width and the height together.
    fn spread(&self) -> BigUint {
        self.timeline.pattern.bounding_box().map_or(BigUint::ZERO, |it| it.width + it.height)
    }

    /// Also tells whether the population was periodic during the baby steps.
    fn round(&mut self, stride: u64, is_rhythmic: &mut bool) -> Result<Option<Analysis>, Error> {
        let mut room = Reservation::beside(&self.timeline.pattern);
        let (mut seen, mut populations) = (AHashMap::new(), Vec::new());
        for step in 0..2 * stride {
            let Some(key) = self.key()? else { return cycle::death(&mut self.timeline).map(Some) };
            let now = self.timeline.now();
            if let Some(&then) = seen.get(&key) {
                self.timeline.go_to(then)?;
                return_if_some!(cycle::conclude(&mut self.timeline, &BigUint::from(now - then)));
                self.timeline.go_to(now)?;
            }
            if step < stride {
                room.take(STEP_BYTES)?;
                seen.insert(key, now);
                populations.push(fingerprint(self.timeline.pattern.population()));
            }
            if now == self.limit || self.timeline.work() > self.work_limit || step == 2 * stride - 1
            {
                break;
            }
            self.timeline.advance(if step < stride { 1 } else { stride.min(self.limit - now) })?;
        }
        *is_rhythmic = least_period(&populations) <= populations.len() / 2;
        Ok(None)
    }

    /// What must be the same when a pattern is back: its shape, its place along the finite sides of
    /// the grid, and the phase of a background that flashes. `None` if no cell is alive.
    fn key(&self) -> Result<Option<u64>, Error> {
        let pattern = &self.timeline.pattern;
        if pattern.is_dead() {
            return Ok(None);
        }
        let ([x, y], bounds) = (pattern.rule().finite_sides(), pattern.bounding_box());
        let place = bounds.map(|bounds| [x.then_some(bounds.x), y.then_some(bounds.y)]);
        Ok(Some(match pattern.rule().states() {
            2 => fingerprint((pattern.digest(), place, pattern.is_odd())),
            _ => fingerprint((pattern.shape_of_states()?, place, pattern.is_odd())),
        }))
    }

    fn look_for_ash(&mut self, stride: u64) -> Result<Option<Analysis>, Error> {
        let longest = stride.max(32).min((self.limit - self.timeline.now()).saturating_sub(1));
        match outlook::examine(&mut self.timeline, longest)? {
            Outlook::Settled(analysis) => return Ok(Some(*analysis)),
            // Nothing happens until then, however far off it is.
            Outlook::QuietUntil(meeting) if meeting > self.timeline.now() => {
                self.timeline.go_to(meeting.min(self.limit))?;
            }
            Outlook::QuietUntil(_) | Outlook::Active => {}
        }
        Ok(None)
    }

    /// The rounds may have been cut off just short of an answer that lies within the limit.
    fn last_look(&mut self) -> Result<Option<Analysis>, Error> {
        return_if_some!(self.growth.last_look(&mut self.timeline));
        for window in [5, 33] {
            self.timeline.go_to(self.limit.saturating_sub(window))?;
            return_if_some!(self.look_for_ash(0));
        }
        if self.limit > LONGEST_STRIDE.pow(2) {
            return Ok(None);
        }
        self.timeline.go_to(0)?;
        self.round(self.limit.isqrt() + 1, &mut false)
    }
}

/// Stands for a value of any size, where a false match only costs time.
fn fingerprint(value: impl Hash) -> u64 {
    RandomState::with_seeds(1, 2, 3, 4).hash_one(value)
}

/// The least shift that maps a list onto itself, by Knuth, Morris and Pratt's table.
fn least_period<T: PartialEq>(items: &[T]) -> usize {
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
