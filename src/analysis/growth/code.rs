//! Catagolue's code for a pattern that grows, which is that of the growing object by itself.

use super::rhythm::Rhythm;
use crate::analysis::timeline::Timeline;
use crate::objects::{
    Bitmap, EXPLOSIVE, PATHOLOGICAL, Piece, REACH, SPREAD_AT, Shapes, explodes, growth_code,
    growth_code_from, listed, replicator_in,
};
use crate::{Error, Pattern};

/// Ash of a longer period is taken as part of the object.
const LONGEST_ASH_PERIOD: u64 = 64;

/// For linear growth. Oscillators and ships that stand apart would change the code, so their cells are taken off the counts.
pub(super) fn of_rhythm(timeline: &mut Timeline, rhythm: &Rhythm) -> Result<Option<String>, Error> {
    let start = rhythm.start.next_multiple_of(2);
    let ash = timeline
        .excursion(|it| it.go_to(start).and_then(|()| varying_ash(&it.pattern, rhythm.period())))?;
    let in_ash = |time: u64| {
        ash.iter()
            .map(|it| it.orbit().phases[time as usize % it.orbit().phases.len()].len() as i128)
            .sum::<i128>()
    };
    let code = growth_code_from(|time| Some(rhythm.population(start + time)? - in_ash(time)));
    Ok(code.filter(|it| it != PATHOLOGICAL))
}

/// The pieces whose population varies, unless the rest of the pattern heeds them within a few periods.
fn varying_ash(pattern: &Pattern, period: u64) -> Result<Vec<Piece>, Error> {
    let (mut shapes, mut ash) = (Shapes::beside(pattern), Vec::new());
    let Some(cells) = listed(pattern)? else { return Ok(ash) };
    for cluster in Bitmap::of(&cells).into_clusters(REACH) {
        let varies =
            |it: &Piece| it.orbit().phases.iter().any(|phase| phase.len() != cluster.len());
        ash.extend(shapes.piece(&cluster, LONGEST_ASH_PERIOD)?.filter(varies));
    }
    let at = |time| {
        pattern.blank().try_with_all_alive(ash.iter().flat_map(|it| it.at(time)).map(Into::into))
    };
    let is_left_alone = ash.is_empty() || {
        let rest = pattern.try_difference(&at(0)?)?.advance(2 * period)?;
        rest.try_xor(&at(2 * period as i64)?)? == pattern.advance(2 * period)?
    };
    Ok(if is_left_alone { ash } else { Vec::new() })
}

/// For any other growth.
pub(super) fn of_trend(timeline: &mut Timeline) -> Result<Option<String>, Error> {
    let start = timeline.excursion(|it| it.go_to(0).map(|()| it.pattern.clone()))?;
    if explodes(&start)? {
        return Ok(Some(EXPLOSIVE.into()));
    }
    let object = match replicator_in(&start.advance(SPREAD_AT)?)? {
        Some(copy) => start
            .blank()
            .with_generation(start.generation())
            .try_with_all_alive(copy.into_iter().map(Into::into))?,
        None => start,
    };
    Ok(growth_code(&object)?.filter(|it| it != PATHOLOGICAL))
}
