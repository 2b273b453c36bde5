//! The advances of a run: straight to the goal or to a condition, with or without reports.

use std::ops::ControlFlow;

use quadlife::{BigUint, Condition, StepReport, Universe};

use crate::args::snapshots::Snapshots;
use crate::report::failure::Failure;
use crate::report::series::Series;
use crate::supervise::supervisor::Supervisor;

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
        universe: &mut Universe,
        distance: &BigUint,
        supervisor: &Supervisor,
    ) -> Result<(), Failure> {
        let Some(reports) = &mut self.reports else {
            match self.until {
                Some(condition) => self.is_met = universe.advance_until(condition, distance)?,
                None => universe.advance_big(distance)?,
            }
            return Ok(());
        };
        let followed = match self.until {
            Some(condition) => reports
                .follow_until(universe, condition, distance, supervisor)
                .map(|is_met| self.is_met = is_met),
            None => reports.follow(universe, distance, supervisor),
        };
        // The last report is for wherever the run ended, even partway through a step.
        reports.make_last(universe).and(followed)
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
        universe: &mut Universe,
        distance: &BigUint,
        supervisor: &Supervisor,
    ) -> Result<(), Failure> {
        let goal = universe.generation() + distance;
        let followed = universe.advance_each(distance, self.every, |report| {
            if report.generation() == goal {
                return ControlFlow::Continue(());
            }
            self.make(report, supervisor).map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        followed?.break_value().map_or(Ok(()), Err)
    }

    /// The same until a condition holds. Returns whether it came to that.
    fn follow_until(
        &mut self,
        universe: &mut Universe,
        condition: &Condition,
        distance: &BigUint,
        supervisor: &Supervisor,
    ) -> Result<bool, Failure> {
        let mut remaining = distance.clone();
        let mut is_met = universe.advance_until(condition, &BigUint::ZERO)?;
        while !is_met && remaining != BigUint::ZERO {
            let made = universe.advance_each(&BigUint::ZERO, self.every, |report| {
                ControlFlow::Break(self.make(report, supervisor))
            });
            made?.break_value().transpose()?;
            let amount = self.every.min(&remaining).clone();
            is_met = universe.advance_until(condition, &amount)?;
            remaining -= amount;
        }
        Ok(is_met)
    }

    fn make(
        &mut self,
        report: &mut StepReport<'_>,
        supervisor: &Supervisor,
    ) -> Result<(), Failure> {
        if !self.is_new(report.generation()) {
            return Ok(());
        }
        if let Some(snapshots) = &mut self.snapshots {
            snapshots.save(report.universe()?)?;
        }
        self.series.record(report, || supervisor.is_stopping()).map_err(Failure::Print)
    }

    fn make_last(&mut self, universe: &Universe) -> Result<(), Failure> {
        if !self.is_new(universe.generation()) {
            return Ok(());
        }
        if let Some(snapshots) = &mut self.snapshots {
            snapshots.save(universe)?;
        }
        self.series.record_last(universe).map_err(Failure::Print)
    }

    /// Notes a report, and says whether it is the first for its generation.
    fn is_new(&mut self, generation: BigUint) -> bool {
        self.latest.replace(generation) != self.latest
    }
}
