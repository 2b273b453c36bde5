//! The rhythm of a population that grows linearly.
//!
//! Its changes need not repeat, because a stream of spaceships may swell and shrink as one, by more
//! and more. But counts that are one period apart do lie on straight lines.

use num_traits::ToPrimitive;

use crate::analysis::timeline::Timeline;
use crate::pattern::Reservation;
use crate::{Error, Pattern};

/// A rhythm must hold for three of its periods, and for half of the counts taken.
const FEWEST_COUNTS: usize = 192;
const MOST_COUNTS: usize = 1 << 16;
const BYTES_PER_COUNT: usize = 3 * size_of::<i128>();

#[derive(Clone)]
pub(super) struct Rhythm {
    /// The generation of the first count.
    pub start: u64,
    /// Two periods of them.
    counts: Vec<i128>,
}

impl Rhythm {
    pub fn period(&self) -> u64 {
        self.counts.len() as u64 / 2
    }

    /// The population at a generation from the start on.
    pub fn population(&self, generation: u64) -> Option<i128> {
        let since = generation.checked_sub(self.start)?;
        let (laps, phase) = (since / self.period(), (since % self.period()) as usize);
        let gain = self.counts[phase + self.counts.len() / 2] - self.counts[phase];
        gain.checked_mul(laps.into())?.checked_add(self.counts[phase])
    }

    /// Whether the present population is as it should be, or is too early to say.
    pub fn allows(&self, timeline: &Timeline) -> bool {
        let now = timeline.now();
        now < self.start
            || self
                .population(now)
                .is_some_and(|it| timeline.pattern.population().to_i128() == Some(it))
    }

    /// What the population gains in this many generations, if that is always the same.
    pub fn gain_in(&self, generations: u64) -> Option<u128> {
        let gain = |from: u64| Some(self.population(from + generations)? - self.population(from)?);
        let mut gains = (self.start..self.start + 2 * self.period()).map(gain);
        let first = gains.next()??;
        first.try_into().ok().filter(|_| gains.all(|gain| gain == Some(first)))
    }
}

/// Counts the population at every generation, a stretch at a time.
pub(super) struct Counter {
    /// At the generation of the last count.
    pattern: Pattern,
    pub start: u64,
    counts: Vec<i128>,
    /// For those, and for a rhythm's copies of them.
    room: Reservation,
}

impl Counter {
    /// Counts from the generation after the present one.
    pub fn new(timeline: &Timeline) -> Counter {
        Counter {
            pattern: timeline.pattern.clone(),
            start: timeline.now() + 1,
            counts: Vec::new(),
            room: Reservation::beside(&timeline.pattern),
        }
    }

    pub fn is_full(&self) -> bool {
        self.counts.len() == MOST_COUNTS
    }

    /// Counts on until a rhythm shows that allows the present population. It stops at generation
    /// `last`, and when the engine's work passes `work_limit`.
    pub fn find(
        &mut self,
        timeline: &mut Timeline,
        last: u64,
        work_limit: u64,
    ) -> Result<Option<Rhythm>, Error> {
        let most =
            MOST_COUNTS.min((last + 1).saturating_sub(self.start).try_into().unwrap_or(usize::MAX));
        while self.counts.len() < most && timeline.work() < work_limit {
            let wanted = (self.counts.len() / 4).max(FEWEST_COUNTS).min(most - self.counts.len());
            self.room.take(wanted * BYTES_PER_COUNT)?;
            timeline.excursion(|timeline| {
                timeline.pattern = self.pattern.clone();
                timeline.count_each(wanted as u64, work_limit, |population| {
                    // A population that is too large to hold has no rhythm.
                    self.counts.push(
                        population.to_i128().filter(|it| it.leading_zeros() > 2).unwrap_or(0),
                    );
                })?;
                self.pattern = timeline.pattern.clone();
                Ok(())
            })?;
            if let Some(rhythm) = self.rhythm().filter(|rhythm| rhythm.allows(timeline)) {
                return Ok(Some(rhythm));
            }
        }
        Ok(None)
    }

    /// The shortest rhythm of the later counts, if it rises.
    fn rhythm(&self) -> Option<Rhythm> {
        let counts = &self.counts;
        let first_for = |period: usize| counts.len() - (3 * period).max(counts.len() / 2);
        let holds = |&period: &usize| {
            let is_straight =
                |at: usize| counts[at] + counts[at + 2 * period] == 2 * counts[at + period];
            (first_for(period)..counts.len() - 2 * period).rev().all(is_straight)
        };
        let period = (1..=counts.len() / 3).find(holds)?;
        let counts = counts[first_for(period)..][..2 * period].to_vec();
        let rises = (0..period).all(|at| counts[at] < counts[at + period]);
        rises.then(|| Rhythm { start: self.start + first_for(period) as u64, counts })
    }
}
