//! Whether periodic pieces stay apart for ever, and so whether the pattern has settled.

use super::ash::Ash;
use super::timeline::Timeline;
use super::{Analysis, cycle};
use crate::Error;
use crate::objects;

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
    // Pieces that meet soon may be parts of one, as a longer window would show.
    let (mut outlook, mut is_apart) = (Outlook::Active, false);
    let found = Ash::find(timeline, longest, |ash, _| {
        Ok(match ash.outlook()? {
            objects::Outlook::Apart => {
                is_apart = true;
                true
            }
            objects::Outlook::Meeting(time) => {
                outlook = Outlook::QuietUntil(ash.start.saturating_add(time));
                time > longest
            }
            objects::Outlook::Active => false,
        })
    })?;
    let Some(mut ash) = found.filter(|_| is_apart) else { return Ok(outlook) };
    let analysis = if let Some(period) = ash.common_period() {
        drop(ash);
        cycle::conclude(timeline, &period)?
    } else {
        Some(ash.stabilization(timeline)?)
    };
    Ok(analysis.map_or(Outlook::Active, |analysis| Outlook::Settled(Box::new(analysis))))
}
