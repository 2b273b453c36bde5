//! Choosing between plain hashing and streams, from counts of work and never from the clock.
//!
//! The streams method wins many times over where streams pass each other, and elsewhere is slower
//! than hashing. So the engine hashes until most of its new nodes are passing streams, and goes
//! back when the streams method seldom finds any.

use super::tile_choice::TileChoice;
use crate::Method;
use crate::rule::RuleTable;
use crate::step::{Stepper, Survey};
use crate::store::Store;

/// The share of new nodes that must be passing streams. Gemini and the Demonoids reach 0.7 to 0.95,
/// and patterns that hashing does better, such as QGC1, stay under 0.35.
const SHARE_FOR_STREAMS: f64 = 0.65;

/// The streams method must find a passing for every this many pairs that it computes. On Gemini
/// and the Demonoids it finds one for every two or three.
const PAIRS_FOR_EACH_PASSING: u64 = 16;

/// The work between looks doubles up to this many times the first. So does a change of method.
const LONGEST_INTERVAL: u64 = 16;

#[derive(Default)]
pub(super) struct Chooser {
    pub tiles: TileChoice,
    prefers_streams: bool,
    survey: Survey,
    /// The stepper's work and stream counts at the last look.
    last_work: u64,
    last_counts: [u64; 2],
    looks: u32,
    changes: u32,
    /// In order of first use.
    pub used: Vec<Method>,
}

impl Chooser {
    /// The method for the next descent. `wanted` is the setting.
    pub fn choose(&mut self, wanted: Method, rule: &RuleTable) -> Method {
        let streams = wanted == Method::Streams || wanted == Method::Auto && self.prefers_streams;
        let method =
            if streams && rule.needs_three_for_birth() { Method::Streams } else { Method::Hash };
        self.note_use(method);
        method
    }

    pub fn note_use(&mut self, method: Method) {
        if !self.used.contains(&method) {
            self.used.push(method);
        }
    }

    /// Whether there has been enough work since it last looked.
    pub fn is_due(&self, stepper: &Stepper) -> bool {
        let interval = LONGEST_INTERVAL.min(1 << (self.looks / 2).min(8)) << self.changes.min(24);
        stepper.context.work - self.last_work >= interval * stepper.context.pool.tuning.choice_work
    }

    /// Weighs the recent work. Returns whether it changed its mind.
    pub fn reconsider(&mut self, store: &Store, stepper: &Stepper, rule: &RuleTable) -> bool {
        let context = &stepper.context;
        let counts = stepper.stream_counts();
        let [pairs, passings] = [0, 1].map(|at| counts[at] - self.last_counts[at]);
        let prefers_streams = if !rule.needs_three_for_birth() {
            false
        } else if self.prefers_streams {
            self.survey.restart(store);
            passings * PAIRS_FOR_EACH_PASSING >= pairs
        } else {
            self.survey.share_of_opposed(store, context) >= SHARE_FOR_STREAMS
        };
        (self.last_work, self.last_counts) = (context.work, counts);
        self.looks = self.looks.saturating_add(1);
        let changed =
            std::mem::replace(&mut self.prefers_streams, prefers_streams) != prefers_streams;
        self.changes += u32::from(changed);
        changed
    }

    pub fn collected(&mut self, store: &Store) {
        self.survey.restart(store);
    }
}

#[cfg(test)]
mod tests {
    use crate::{Engine, Method, Rect};

    #[test]
    fn the_engine_leaves_streams_in_mid_run_when_none_pass() {
        let area = Rect::new(0, 0, 1500u32, 1500u32);
        let soups = [(); 2].map(|()| Engine::default().empty().fill_random(&area, 0.4, 1).unwrap());
        soups[0].engine().write().chooser.prefers_streams = true;
        soups[0].engine().write().chooser.tiles.prefer_hashing(f64::MAX);
        assert_eq!(soups[0].advance(1 << 20).unwrap(), soups[1].advance(1 << 20).unwrap());
        assert_eq!(soups[0].engine().stats().methods, [Method::Streams, Method::Hash]);
    }
}
