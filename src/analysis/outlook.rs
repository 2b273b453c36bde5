//! Whether periodic pieces stay apart for ever, and so whether the pattern has settled.

use super::ash::Ash;
use super::meeting::Meetings;
use super::timeline::Timeline;
use super::{Analysis, cycle};
use crate::Error;
use crate::pattern::Reservation;

/// Ash is looked for in a larger pattern only if its population is periodic.
const SMALL: u32 = 5000;

pub(super) enum Outlook {
    Settled(Box<Analysis>),
    /// Every cluster is periodic, but two may have met by this generation.
    QuietUntil(u64),
    Active,
}

pub(super) fn is_small(timeline: &Timeline) -> bool {
    timeline.pattern.population() <= SMALL.into()
}

/// Examines the present pattern on an unbounded grid, for periods up to `longest`.
pub(super) fn examine(timeline: &mut Timeline, longest: u64) -> Result<Outlook, Error> {
    if timeline.pattern.rule().grid().is_some() {
        return Ok(Outlook::Active);
    }
    let Some(ash) = Ash::find(timeline, longest, |_, _| Ok(true))? else {
        return Ok(Outlook::Active);
    };
    match unsettled(&ash, &mut Reservation::beside(&timeline.pattern)) {
        Ok(None) => {}
        Ok(Some(outlook)) => return Ok(outlook),
        Err(Error::OutOfMemory { .. }) => return Ok(Outlook::Active),
        Err(error) => return Err(error),
    }
    let analysis = if let Some(period) = ash.common_period() {
        drop(ash);
        cycle::conclude(timeline, &period)?
    } else {
        Some(ash.stabilization(timeline)?)
    };
    Ok(analysis.map_or(Outlook::Active, |analysis| Outlook::Settled(Box::new(analysis))))
}

/// The outlook, if some pieces may yet affect each other.
fn unsettled(ash: &Ash, room: &mut Reservation) -> Result<Option<Outlook>, Error> {
    let meetings = Meetings::of(&ash.pieces, room)?;
    if meetings.any_unseen_in(ash.window as i64, room)? {
        return Ok(Some(Outlook::Active));
    }
    Ok(meetings.next(room)?.map(|time| Outlook::QuietUntil(ash.start.saturating_add_signed(time))))
}
