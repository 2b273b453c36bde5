//! Following a rising population, in stages that each go four times as far.

use num_traits::ToPrimitive;

use super::code;
use super::mechanism::{self, Mechanism};
use super::rhythm::{Counter, Rhythm};
use super::trend::{Trend, roughly};
use crate::Error;
use crate::analysis::outlook::{self, Outlook};
use crate::analysis::timeline::Timeline;
use crate::analysis::{Analysis, Kind};
use crate::pattern::if_it_fits;

/// Almost everything grows for a while, so nothing is followed before this generation.
const YOUNGEST: u64 = 1000;

/// Growth is followed at least this far if the work allows, and this many times the starting size.
const FAR: u64 = 1 << 32;
const FAR_SIZES: u64 = 1 << 12;

/// Growth means nothing until signals have had time to cross the pattern as it started.
const LEAST_SIZES: u64 = 16;

/// The work that following may take. Less will do for a population that has kept its rhythm for
/// [`RHYTHM_HOLDS`] times as long as it took to find, or is [`HUGE`] and many times what it was.
const MOST_WORK: u64 = 1 << 26;
const ENOUGH_WORK: u64 = 1 << 21;
const RHYTHM_HOLDS: u64 = 16;
const HUGE: f64 = 1e6;

/// Counting every generation may take this much more work than following has.
const COUNTING_WORK: u64 = 1 << 22;

/// A population keeps coming back down if it has done so this often, since a generation that is
/// this many times earlier. Known sawtooths take up to a few hundred times as long for each tooth.
const FALLS: usize = 2;
const TOOTH: u64 = 1 << 10;

/// The recipe for a code looks this far ahead, so there is none in a search with a nearer limit.
const CODE_REACH: u64 = 1 << 20;

pub(in crate::analysis) struct Growth {
    trend: Trend,
    first_population: f64,
    /// The longer side of the starting pattern.
    size: u64,
    /// A grid with no infinite side has no room to grow for ever.
    has_room: bool,
    counter: Option<Counter>,
    counting_work: u64,
    /// The rhythm that has held so far, and the verdict that goes with it.
    linear: Option<(Rhythm, Analysis)>,
    /// Set once a rhythm has failed, after which the population is watched more closely.
    is_irregular: bool,
    /// Swings below this population have been seen not to grow.
    ceiling: f64,
}

impl Growth {
    pub fn new(timeline: &Timeline) -> Growth {
        let (bounds, population) = (timeline.pattern.bounding_box(), timeline.pattern.population());
        let mut trend = Trend::default();
        trend.add_milestone(0, &population);
        Growth {
            trend,
            first_population: roughly(&population),
            size: bounds.and_then(|it| it.width.max(it.height).to_u64()).unwrap_or(u64::MAX),
            has_room: timeline.pattern.rule().finite_sides().contains(&false),
            counter: None,
            counting_work: 0,
            linear: None,
            is_irregular: false,
            ceiling: 0.0,
        }
    }

    /// Follows the pattern if it has been growing. Without a verdict, the timeline stays wherever
    /// that took it.
    pub fn after_round(
        &mut self,
        timeline: &mut Timeline,
        limit: u64,
    ) -> Result<Option<Analysis>, Error> {
        let Some(mut analysis) = self.follow(timeline, limit)? else { return Ok(None) };
        let is_unbounded = timeline.pattern.rule().grid().is_none();
        if self.linear.is_none() && is_unbounded && limit >= CODE_REACH {
            timeline.best_so_far = Some(analysis.clone());
            analysis.apgcode = if_it_fits(code::of_trend(timeline))?;
        }
        Ok(Some(analysis))
    }

    fn follow(&mut self, timeline: &mut Timeline, limit: u64) -> Result<Option<Analysis>, Error> {
        self.trend.add_milestone(timeline.now(), &timeline.pattern.population());
        let is_old_news = roughly(&timeline.pattern.population()) < self.ceiling;
        if !self.has_room || !self.trend.is_rising() || timeline.now() < YOUNGEST || is_old_news {
            return Ok(None);
        }
        timeline.best_so_far = self.verdict(timeline, true);
        let goal = FAR
            .max(self.size.saturating_mul(FAR_SIZES))
            .max(timeline.now().saturating_mul(64))
            .min(limit);
        self.trend.add_count(timeline.now(), timeline.pattern.population());
        let (started, base, mut gained) =
            (timeline.work() - self.counting_work, self.trend.peak(), 0.0);
        self.counter.get_or_insert_with(|| Counter::new(timeline));
        let mut peaks = vec![(timeline.now(), base)];
        while timeline.now() < goal {
            let end = (4 << timeline.now().ilog2()).min(goal);
            let is_worn_out = !self.stage(timeline, end, started)?;
            self.trend.add_milestone(timeline.now(), &timeline.pattern.population());
            let before = std::mem::replace(&mut gained, self.trend.peak() - base);
            let keeps_rising = gained > if end < goal && !is_worn_out { 1.3 * before } else { 0.0 };
            // A ship that swells has ever higher peaks among the few counts too, but only at first.
            peaks.push((end, self.trend.peak()));
            let has_stalled = peaks
                .iter()
                .any(|&(then, peak)| then <= end / TOOTH && self.trend.peak() < 1.5 * peak);
            if has_stalled && self.linear.is_none() && self.trend.swings_since(0) {
                (self.ceiling, timeline.best_so_far) = (2.0 * self.trend.peak(), None);
                return Ok(None);
            } else if !(keeps_rising
                || self.linear.is_some()
                || self.trend.swings_since(end / TOOTH))
            {
                timeline.best_so_far = None;
                return Ok(None);
            }
            timeline.best_so_far = self.verdict(timeline, true);
            // The swings may be those of an oscillator that is too slow to have been seen yet.
            if gained <= before && self.linear.is_none() && outlook::is_small(timeline) {
                let longest = (limit - timeline.now()).saturating_sub(1);
                if let Outlook::Settled(analysis) = outlook::examine(timeline, longest)? {
                    return Ok(Some(*analysis));
                }
            }
            // Linear growth gains about four times as much in each stage.
            if self.linear.is_none() && (before == 0.0 || gained < 8.0 * before) {
                let allowed = (COUNTING_WORK + timeline.work() - started)
                    .saturating_sub(2 * self.counting_work);
                self.count(timeline, allowed, limit)?;
            }
            if is_worn_out {
                return Ok(self.verdict(timeline, self.is_plain(timeline)));
            }
        }
        Ok(self.verdict(timeline, goal >= FAR))
    }

    /// For a search that has reached its limit, which may be too near for any stage.
    pub fn last_look(&mut self, timeline: &mut Timeline) -> Result<Option<Analysis>, Error> {
        let limit = timeline.now();
        if self.has_room && self.linear.is_none() && limit / LEAST_SIZES >= self.size {
            let counter =
                timeline.excursion(|it| it.go_to(limit / 4).map(|()| Counter::new(it)))?;
            self.counter = Some(counter);
            self.count(timeline, COUNTING_WORK, limit)?;
        }
        Ok(self.verdict(timeline, false))
    }

    /// Advances to `end`, and returns whether the work allowed that.
    fn stage(&mut self, timeline: &mut Timeline, end: u64, started: u64) -> Result<bool, Error> {
        while timeline.now() < end {
            // A sawtooth may be high at every power of two, so there are three counts in between.
            let now = timeline.now();
            let stride =
                1 << now.ilog2() >> if self.linear.is_none() || self.is_irregular { 2 } else { 0 };
            timeline.advance((stride - now % stride).min(end - now))?;
            self.trend.add_count(timeline.now(), timeline.pattern.population());
            if self.linear.take_if(|(rhythm, _)| !rhythm.allows(timeline)).is_some() {
                (self.is_irregular, timeline.best_so_far) = (true, None);
            }
            let work = timeline.work() - self.counting_work - started;
            if work > if self.is_plain(timeline) { ENOUGH_WORK } else { MOST_WORK } {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_plain(&self, timeline: &Timeline) -> bool {
        match &self.linear {
            Some((rhythm, _)) => {
                let found_at = rhythm.start + 3 * rhythm.period();
                timeline.now() / RHYTHM_HOLDS >= found_at
                    && timeline.now() / LEAST_SIZES >= self.size
            }
            None => self.trend.peak() > HUGE.max(100.0 * self.first_population),
        }
    }

    /// Counts every generation for a while, up to halfway to the present, in search of a rhythm.
    fn count(&mut self, timeline: &mut Timeline, work: u64, limit: u64) -> Result<(), Error> {
        let (now, started) = (timeline.now(), timeline.work());
        let counter = self.counter.as_mut().expect("a counter");
        let found = counter.find(timeline, now / 2, started + work)?;
        if counter.is_full() {
            *counter = Counter::new(timeline);
        }
        if let Some(rhythm) = found {
            let period = rhythm.period();
            self.linear = Some((rhythm.clone(), linear_growth(&rhythm, period)));
            timeline.best_so_far = self.verdict(timeline, true);
            let mut analysis = match timeline.excursion(|it| mechanism::find(it, &rhythm, limit))? {
                Some(Mechanism { period, displacement: [x, y], emits }) => Analysis {
                    displacement: Some((x.into(), y.into())),
                    emits,
                    ..linear_growth(&rhythm, period)
                },
                None => linear_growth(&rhythm, period),
            };
            self.linear = Some((rhythm.clone(), analysis.clone()));
            timeline.best_so_far = self.verdict(timeline, true);
            if timeline.pattern.rule().grid().is_none() {
                analysis.apgcode = if_it_fits(code::of_rhythm(timeline, &rhythm))?;
                self.linear = Some((rhythm, analysis));
                timeline.best_so_far = self.verdict(timeline, true);
            }
        }
        self.counting_work += timeline.work() - started;
        Ok(())
    }

    /// What has been seen up to the present. A power law needs evidence that is `strong`.
    fn verdict(&self, timeline: &Timeline, strong: bool) -> Option<Analysis> {
        let now = timeline.now();
        // A rhythm accounts for its own swings.
        let unexplained_to = self.linear.as_ref().map_or(now + 1, |(rhythm, _)| rhythm.start);
        let is_recent = self.trend.falls(now / TOOTH, unexplained_to).next().is_some();
        if now / LEAST_SIZES < self.size {
            None
        } else if is_recent {
            let falls: Vec<_> = self.trend.falls(0, unexplained_to).collect();
            let fall = falls.last().filter(|_| falls.len() >= FALLS && strong)?;
            Some(Analysis { fall: Some((*fall).clone()), ..Analysis::of(Kind::Unknown) })
        } else if let Some((_, analysis)) = &self.linear {
            Some(analysis.clone())
        } else {
            self.trend.exponent().filter(|&exponent| strong && exponent >= 0.25).map(|exponent| {
                Analysis {
                    growth_exponent: Some((100.0 * exponent).round() / 100.0),
                    ..Analysis::of(Kind::Grows)
                }
            })
        }
    }
}

fn linear_growth(rhythm: &Rhythm, period: u64) -> Analysis {
    Analysis {
        period: Some(period.into()),
        growth_per_period: rhythm.gain_in(period).map(Into::into),
        ..Analysis::of(Kind::Grows)
    }
}
