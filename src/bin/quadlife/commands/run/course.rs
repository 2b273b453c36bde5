//! The advances of a run: straight to the goal or to a condition, with or without reports.

use std::ops::ControlFlow;

use quadlife::{BigUint, Condition, Control, Pattern};

use crate::args::snapshots::Snapshots;
use crate::report::failure::Failure;
use crate::report::series::Series;

pub struct Course<'a> {
    until: Option<&'a Condition>,
    is_met: bool,
    reports: Option<Reports<'a>>,
}

/// What `--every` asks for.
pub struct Reports<'a> {
    every: &'a BigUint,
    series: Series,
    snapshots: Option<Snapshots<'a>>,
    /// The generation of the latest report.
    latest: Option<BigUint>,
}

impl<'a> Course<'a> {
    pub fn new(until: Option<&'a Condition>, reports: Option<Reports<'a>>) -> Self {
        Self { until, is_met: false, reports }
    }

    /// Whether the condition holds, if there is one.
    pub fn until_met(&self) -> Option<bool> {
        self.until.map(|_| self.is_met)
    }

    /// Advances by `distance`, or until the condition holds.
    pub fn advance(
        &mut self,
        pattern: &mut Pattern,
        distance: &BigUint,
        control: &Control,
    ) -> Result<(), Failure> {
        let Some(reports) = &mut self.reports else {
            match self.until {
                Some(condition) => {
                    self.is_met = pattern.advance_in_place_until(condition, distance)?
                }
                None => pattern.advance_in_place(distance)?,
            }
            return Ok(());
        };
        let followed = match self.until {
            Some(condition) => reports
                .follow_until(pattern, condition, distance, control)
                .map(|is_met| self.is_met = is_met),
            None => reports.follow(pattern, distance, control),
        };
        // The last report is for wherever the run ended, even partway through a step.
        reports.make_last(pattern).and(followed)
    }

    /// Waits until every row has been printed.
    pub fn flush(&mut self) -> Result<(), Failure> {
        self.reports.as_mut().map_or(Ok(()), |it| it.series.flush()).map_err(Failure::Print)
    }
}

impl<'a> Reports<'a> {
    pub fn start(every: &'a BigUint, json: bool, snapshots: Option<Snapshots<'a>>) -> Self {
        Self { every, series: Series::start(json), snapshots, latest: None }
    }

    /// Advances `every` generations at a time, with a report for each stop but the last.
    fn follow(
        &mut self,
        pattern: &mut Pattern,
        distance: &BigUint,
        control: &Control,
    ) -> Result<(), Failure> {
        let goal = pattern.generation() + distance;
        let followed = pattern.advance_each(distance, self.every, |report| {
            if report.generation() == goal {
                return ControlFlow::Continue(());
            }
            self.make(report, control).map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        followed?.break_value().map_or(Ok(()), Err)
    }

    /// The same until a condition holds. Returns whether it came to that.
    fn follow_until(
        &mut self,
        pattern: &mut Pattern,
        condition: &Condition,
        distance: &BigUint,
        control: &Control,
    ) -> Result<bool, Failure> {
        let mut remaining = distance.clone();
        let mut is_met = pattern.advance_in_place_until(condition, &BigUint::ZERO)?;
        while !is_met && remaining != BigUint::ZERO {
            self.make(pattern, control)?;
            let amount = self.every.min(&remaining).clone();
            is_met = pattern.advance_in_place_until(condition, &amount)?;
            remaining -= amount;
        }
        Ok(is_met)
    }

    fn make(&mut self, report: &Pattern, control: &Control) -> Result<(), Failure> {
        if !self.is_new(report.generation()) {
            return Ok(());
        }
        if let Some(snapshots) = &mut self.snapshots {
            snapshots.save(report)?;
        }
        self.series.record(report, || control.check().is_err()).map_err(Failure::Print)
    }

    fn make_last(&mut self, pattern: &Pattern) -> Result<(), Failure> {
        if !self.is_new(pattern.generation()) {
            return Ok(());
        }
        if let Some(snapshots) = &mut self.snapshots {
            snapshots.save(pattern)?;
        }
        self.series.record_last(pattern).map_err(Failure::Print)
    }

    /// Notes a report, and says whether it is the first for its generation.
    fn is_new(&mut self, generation: BigUint) -> bool {
        self.latest.replace(generation) != self.latest
    }
}
