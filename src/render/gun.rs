//! The loop of a gun, which never repeats as a whole, but does within a window.

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::framing::Framing;
use super::layout::{Extent, Layout, extent_of, longer_side, widened};
use crate::{Error, Kind, Pattern};

/// How many generations the analysis looks at.
const HORIZON: u64 = 1 << 13;

/// An analysis takes as long as it takes. So a trial run comes first, in strides of this length,
/// and gives up on a pattern that passes this many cells or nodes computed.
const STRIDE: u64 = 64;
const MOST_CELLS: u64 = 20_000;
const MOST_WORK: u64 = 1 << 20;

/// The window reaches this many cells beyond the gun, to show its stream.
const STREAM: u32 = 12;

/// The stream is given this many generations for each cell that it has to cross, up to a limit.
const SLOWEST: u32 = 32;
const LONGEST_WAIT: u32 = 1 << 22;

pub(super) struct Gun {
    pub period: u32,
    /// All that it covers in its first period.
    body: Extent,
}

pub(super) struct GunLoop {
    pub start: Pattern,
    pub layout: Layout,
}

impl Gun {
    /// The gun that a pattern is, if that is quickly found.
    pub fn find(pattern: &Pattern) -> Result<Option<Gun>, Error> {
        match Gun::analyze(pattern) {
            // The frames may well stop short of these limits.
            Err(
                Error::OutOfMemory { .. } | Error::TooDeep { .. } | Error::TooManyDigits { .. },
            ) => Ok(None),
            outcome => outcome,
        }
    }

    fn analyze(pattern: &Pattern) -> Result<Option<Gun>, Error> {
        let is_closed = pattern.rule().finite_sides() == [true; 2];
        if is_closed || pattern.rule().has_history() || !grows_cheaply(pattern)? {
            return Ok(None);
        }
        let analysis = pattern.analyze_within(&HORIZON.into());
        let stays = analysis.displacement.is_some_and(|(x, y)| x.is_zero() && y.is_zero());
        let period = analysis.period.and_then(|period| period.to_u32());
        let Some(period) = period.filter(|_| stays && analysis.kind == Kind::Grows) else {
            return Ok(None);
        };
        let body = pattern.envelope(&period.into())?.bounding_box();
        Ok(body.map(|body| Gun { period, body: extent_of(&body) }))
    }

    /// Advances by whole periods until the stream has left the window. There is a loop only if the
    /// cells in the window are then back after `length` generations.
    pub fn looped(
        &self,
        framing: &Framing,
        pattern: &Pattern,
        length: &BigUint,
    ) -> Result<Option<GunLoop>, Error> {
        let subject = self.body.each_ref().map(|side| widened(side, &STREAM.into()));
        let layout = Layout::new(framing, Some(subject), pattern.rule())?;
        let window = layout.viewport().area();
        let seen = extent_of(&window);
        let both = [0, 1].map(|axis| {
            let (body, seen) = (self.body[axis].clone(), seen[axis].clone());
            body.start.min(seen.start)..body.end.max(seen.end)
        });
        let wait: BigInt = longer_side(&both) * SLOWEST;
        let Some(wait) = wait.to_u32().filter(|wait| *wait <= LONGEST_WAIT) else {
            return Ok(None);
        };
        let start = pattern.advance(wait.next_multiple_of(self.period).into())?;
        let first = start.crop(&window)?;
        let is_back = start.advance_big(length)?.crop(&window)?.same_cells(&first);
        let shows_the_gun = framing.region.is_some() || !first.is_empty();
        Ok((is_back && shows_the_gun).then_some(GunLoop { start, layout }))
    }
}

/// Whether the pattern stays small and cheap up to the horizon, and is still growing there.
fn grows_cheaply(pattern: &Pattern) -> Result<bool, Error> {
    let work = || pattern.engine().stats().nodes_computed;
    let (work_before, mut now, mut peaks) = (work(), pattern.clone(), [0; 4]);
    for generation in (0..HORIZON).step_by(STRIDE as usize) {
        let cells = now.population().to_u64().unwrap_or(u64::MAX);
        if cells > MOST_CELLS || work() - work_before > MOST_WORK {
            return Ok(false);
        }
        let quarter = (4 * generation / HORIZON) as usize;
        peaks[quarter] = peaks[quarter].max(cells);
        now = now.advance(STRIDE)?;
    }
    Ok(peaks[1] < peaks[2] && peaks[2] < peaks[3])
}
