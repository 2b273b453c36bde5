//! How an animation moves: the length of its loop, the path of its window, and the room it takes.

use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;

use super::framing::Framing;
use super::gun::{Gun, GunLoop};
use super::layout::{Extent, extent_of};
use crate::store::Reachable;
use crate::{Error, Pattern};

/// The length of an animation that finds no loop.
const USUAL_FRAMES: u32 = 100;

/// The search for a loop ends after this many steps, or this many nodes computed and compared.
const MOST_STEPS: u32 = 2048;
const MOST_WORK: u64 = 1 << 22;

/// A loop of more frames than this skips generations, if its period divides into enough.
const LONG_LOOP: u32 = 300;
const SHORT_LOOP: u32 = 50;

/// A steady movement, of `cells` in every `steps` frames.
#[derive(Clone)]
pub(super) struct Drift {
    pub cells: [BigInt; 2],
    pub steps: u32,
}

impl Drift {
    const NONE: Drift = Drift { cells: [BigInt::ZERO; 2], steps: 1 };

    /// The distance covered by this frame, times `steps`.
    pub fn by_frame(&self, frame: u32) -> [BigInt; 2] {
        self.cells.each_ref().map(|cells| cells * frame)
    }
}

/// What an animation was asked to show.
#[derive(Clone, Debug, Default)]
pub(super) struct MotionOptions {
    pub frames: Option<u32>,
    pub step: Option<BigUint>,
    pub follow: bool,
}

/// The generations that an animation shows, and how its window moves.
pub(super) struct Motion {
    pub frames: u32,
    pub step: BigUint,
    pub window: Drift,
    /// A gun's loop has its own start and layout.
    pub gun: Option<GunLoop>,
}

impl Motion {
    /// Settles what the options leave open.
    pub fn plan(
        options: &MotionOptions,
        framing: &Framing,
        pattern: &Pattern,
    ) -> Result<Motion, Error> {
        let mut step = options.step.clone().unwrap_or(1u8.into());
        let is_open = options.frames.is_none();
        let mut cycle = if is_open || options.follow { find_loop(pattern, &step)? } else { None };
        if pattern.rule().has_history() && !options.follow {
            // A spaceship leaves its trail and its marks behind, so it makes no loop.
            cycle.take_if(|cycle| cycle.cells != Drift::NONE.cells);
        }
        if cycle.is_none()
            && is_open
            && !options.follow
            && let Some(motion) = Motion::of_gun(options, framing, pattern)?
        {
            return Ok(motion);
        }
        if let (Some(cycle), true, None) = (&mut cycle, is_open, &options.step) {
            let stride = stride_for(cycle.steps);
            (step, cycle.steps) = (stride.into(), cycle.steps / stride);
        }
        let frames = options.frames.or(cycle.as_ref().map(|it| it.steps)).unwrap_or(USUAL_FRAMES);
        let window = match cycle {
            // A spaceship can only loop in a window that goes with it.
            Some(cycle) if options.follow || framing.region.is_none() => cycle,
            None if options.follow => drift_of_centre(pattern, &step, frames)?,
            _ => Drift::NONE,
        };
        Ok(Motion { frames, step, window, gun: None })
    }

    /// One period of a gun, or as many as it takes for the steps to come out even.
    fn of_gun(
        options: &MotionOptions,
        framing: &Framing,
        pattern: &Pattern,
    ) -> Result<Option<Motion>, Error> {
        let Some(gun) = Gun::find(pattern)? else { return Ok(None) };
        let step = options.step.clone().unwrap_or_else(|| stride_for(gun.period).into());
        let comes_out_even = |frames: &u32| (&step * frames % gun.period).is_zero();
        let frames = (1..gun.period).find(comes_out_even).unwrap_or(gun.period);
        let gun = gun.looped(framing, pattern, &(&step * frames))?;
        Ok(gun.map(|gun| Motion { frames, step, window: Drift::NONE, gun: Some(gun) }))
    }

    /// Visits each frame in turn, and returns the last.
    pub fn play(
        &self,
        pattern: &Pattern,
        mut visit: impl FnMut(u32, &Pattern) -> Result<(), Error>,
    ) -> Result<Pattern, Error> {
        let mut pattern = pattern.clone();
        let (length, mut frame) = (&self.step * (self.frames - 1), 0);
        let flow = pattern.advance_each(&length, &self.step, |report| {
            let visited = visit(frame, report);
            frame += 1;
            visited.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        })?;
        flow.break_value().map_or(Ok(pattern), Err)
    }

    /// The cells that the first window must hold for every frame to fit, and the last frame.
    pub fn bounds(&self, pattern: &Pattern) -> Result<(Option<Extent>, Pattern), Error> {
        let mut whole: Option<Extent> = None;
        let last = self.play(pattern, |frame, report| {
            let Some(now) = report.extent().as_ref().map(extent_of) else { return Ok(()) };
            let moved =
                self.window.by_frame(frame).map(|it| it.div_floor(&self.window.steps.into()));
            whole = Some([0, 1].map(|axis| {
                let (start, end) = (&now[axis].start - &moved[axis], &now[axis].end - &moved[axis]);
                match &whole {
                    Some(it) => start.min(it[axis].start.clone())..end.max(it[axis].end.clone()),
                    None => start..end,
                }
            }));
            Ok(())
        })?;
        Ok((whole, last))
    }
}

/// The fewest steps after which the cells are back, and how far they have moved, if that is
/// quickly found. Along a finite side of the grid they must be back in place.
fn find_loop(pattern: &Pattern, step: &BigUint) -> Result<Option<Drift>, Error> {
    if pattern.is_dead() {
        return Ok(Some(Drift::NONE));
    }
    let (rule, size) = (
        pattern.rule().clone(),
        pattern.query(|store, root| Reachable::of(store, root).total() as u64),
    );
    let (start, mut pattern) = (pattern, pattern.clone());
    let work_before = pattern.stats().nodes_computed;
    for steps in 1..=MOST_STEPS {
        if pattern.stats().nodes_computed - work_before + size * u64::from(steps) > MOST_WORK {
            break;
        }
        match pattern.advance_in_place(step) {
            // The frames may well stop short of these limits.
            Err(Error::TooDeep { .. } | Error::TooManyDigits { .. }) => break,
            outcome => outcome?,
        }
        let in_phase = !(rule.alternates() && step.is_odd() && steps.is_odd());
        if in_phase
            && let Some(cells) = start.offset_to(&pattern)?
            && cells
                .iter()
                .zip(rule.finite_sides())
                .all(|(moved, finite)| !finite || moved.is_zero())
        {
            return Ok(Some(Drift { cells, steps }));
        }
    }
    Ok(None)
}

/// The generations to a frame, for a loop of this period.
fn stride_for(period: u32) -> u32 {
    let shortens = |stride: &u32| period.is_multiple_of(*stride) && period / stride <= LONG_LOOP;
    (1..=period / SHORT_LOOP).find(shortens).unwrap_or(1)
}

/// From the middle of the first frame's cells to that of the last's, where the grid has no end.
fn drift_of_centre(pattern: &Pattern, step: &BigUint, frames: u32) -> Result<Drift, Error> {
    let centre = |pattern: &Pattern| {
        pattern.bounding_box().map(|it| extent_of(&it).map(|side| (side.start + side.end) >> 1u8))
    };
    let last = pattern.advance_big(&(step * (frames - 1)))?;
    let (Some(first), Some(last)) = (centre(pattern), centre(&last)) else {
        return Ok(Drift::NONE);
    };
    let finite = pattern.rule().finite_sides();
    let cells =
        [0, 1].map(|axis| if finite[axis] { BigInt::ZERO } else { &last[axis] - &first[axis] });
    Ok(Drift { cells, steps: (frames - 1).max(1) })
}
