//! Whether periodic pieces stay apart for ever, and so whether the pattern has settled.

use num_integer::Integer;

use super::ash::Ash;
use super::timeline::Timeline;
use super::{Analysis, cycle};
use crate::Error;

pub(super) enum Outlook {
    Settled(Box<Analysis>),
    /// Every cluster is periodic, but two may have met by this generation.
    QuietUntil(u64),
    Active,
}

/// Examines the present pattern on an unbounded grid, for periods up to `longest`.
pub(super) fn examine(timeline: &mut Timeline, longest: u64) -> Result<Outlook, Error> {
    if timeline.pattern.rule().grid().is_some() {
        return Ok(Outlook::Active);
    }
    let Some(ash) = Ash::find(timeline, longest, |_, _| Ok(true))? else {
        return Ok(Outlook::Active);
    };
    let mut past = Vec::new();
    let mut next_meeting = None::<i64>;
    for (a, others) in ash.pairs_to_check() {
        if timeline.pattern.engine().is_cancelled() {
            return Err(Error::Cancelled {});
        }
        for b in others {
            let (one, other) = (&ash.pieces[a], &ash.pieces[b]);
            let Some(times) = one.meeting(other) else { continue };
            if one.orbit.keeps_pace_with(&other.orbit) {
                // The window vouches for them only if it showed every pair of their phases.
                if one.orbit.period().lcm(&other.orbit.period()) > ash.window as i64 {
                    return Ok(Outlook::Active);
                }
            } else if *times.end() >= 0 {
                next_meeting = Some(next_meeting.map_or(*times.end(), |it| it.min(*times.end())));
            } else {
                past.push((times, [a, b]));
            }
        }
    }
    if let Some(time) = next_meeting {
        return Ok(Outlook::QuietUntil(ash.start.saturating_add_signed(time)));
    }
    let analysis = if let Some(period) = ash.common_period() {
        cycle::conclude(timeline, &period)?
    } else {
        Some(ash.stabilization(timeline, &past)?)
    };
    Ok(analysis.map_or(Outlook::Active, |analysis| Outlook::Settled(Box::new(analysis))))
}
