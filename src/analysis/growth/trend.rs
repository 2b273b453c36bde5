//! What scattered counts of the population show: a power law, or falls from ever higher peaks.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::analysis::Fall;

/// A fall loses at least this part of the peak. Oscillating output seldom swings so far.
const DEPTH_DIVISOR: u8 = 2;

/// The exponent is taken over the last stretch of time that is this many times longer.
const STRETCH: u64 = 16;

#[derive(Default)]
pub(super) struct Trend {
    /// Generations that are well apart, and their populations.
    milestones: Vec<(u64, f64)>,
    /// The greatest population so far, and when it was seen.
    peak: (BigUint, u64),
    /// Each is from a higher peak than the last, and is given at the lowest count seen.
    falls: Vec<Fall>,
}

pub(super) fn roughly(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::INFINITY)
}

impl Trend {
    pub fn add_milestone(&mut self, generation: u64, population: &BigUint) {
        self.milestones.retain(|&(earlier, _)| earlier < generation);
        self.milestones.push((generation, roughly(population)));
    }

    /// Whether the last three milestones rise, or the last stands well above all the others.
    pub fn is_rising(&self) -> bool {
        let Some([.., a, b, c]) = self.milestones.last_chunk::<3>() else { return false };
        let earlier = &self.milestones[..self.milestones.len() - 1];
        a.1 < b.1 && b.1 < c.1 || earlier.iter().all(|it| 1.5 * it.1 < c.1)
    }

    /// Notes a count, in search of falls.
    pub fn add_count(&mut self, generation: u64, population: BigUint) {
        if population > self.peak.0 {
            self.peak = (population, generation);
        } else if &population * DEPTH_DIVISOR <= self.peak.0 {
            let fall =
                Fall { from: self.peak.0.clone(), to: population, generation: generation.into() };
            match self.falls.last_mut().filter(|last| last.from == fall.from) {
                Some(last) if fall.to < last.to => *last = fall,
                Some(_) => {}
                None => self.falls.push(fall),
            }
        }
    }

    pub fn peak(&self) -> f64 {
        roughly(&self.peak.0)
    }

    /// Whether there has been a fall, and something has happened since this generation.
    pub fn swings_since(&self, generation: u64) -> bool {
        self.falls
            .last()
            .is_some_and(|it| it.generation >= generation.into() || self.peak.1 >= generation)
    }

    /// The falls from one generation up to another.
    pub fn falls(&self, from: u64, to: u64) -> impl Iterator<Item = &Fall> {
        let range = BigUint::from(from)..BigUint::from(to);
        self.falls.iter().filter(move |fall| range.contains(&fall.generation))
    }

    /// The exponent over the last stretch of time, if the population rose throughout.
    pub fn exponent(&self) -> Option<f64> {
        let &(last, population) = self.milestones.last()?;
        let from =
            self.milestones.iter().rposition(|&(generation, _)| generation <= last / STRETCH)?;
        let (first, before) = self.milestones[from];
        let exponent = (population / before).ln() / (last as f64 / first as f64).ln();
        self.milestones[from..].is_sorted_by(|a, b| a.1 <= b.1).then_some(exponent)
    }
}
