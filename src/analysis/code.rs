//! Catagolue's code for an object.

use super::listing;
use super::orbit::Orbit;
use super::room::Room;
use crate::Pattern;
use crate::format::apgcode;
use crate::rule::RuleTable;

/// No orbit has a phase with more cells than this.
const MOST_CELLS: u64 = 1 << 18;

/// The apgcode of a whole pattern, if it is small and has this period on an unbounded grid too.
pub(super) fn of_whole(pattern: &Pattern, period: u64) -> Option<String> {
    // Some phase must fit in a code, and each cell of this one is within reach of a cell of that.
    let reach = period.saturating_mul(2).saturating_sub(1).saturating_pow(2);
    let most = reach.saturating_mul(apgcode::MOST_CELLS as u64).min(MOST_CELLS);
    let rule = pattern.rule().table();
    if period > listing::LONGEST_PERIOD || pattern.population() > most.into() {
        return None;
    }
    let mut room = Room::beside(pattern);
    let (tables, mut cells) = (rule.phases(), listing::listed_in(pattern, &mut room).ok()??);
    if pattern.is_odd() {
        cells = super::orbit::step(&cells, &tables[1]);
    }
    let orbit = Orbit::of(&cells, &tables, period, &mut room).ok()??;
    of(&orbit, rule).filter(|_| orbit.period() as u64 == period)
}

fn prefix(object: &Orbit) -> String {
    match object.period() {
        period if object.moves() => format!("q{period}"),
        1 => format!("s{}", object.phases[0].len()),
        period => format!("p{period}"),
    }
}

pub(super) fn oversized(object: &Orbit) -> String {
    format!("ov_{}", prefix(object))
}

/// The apgcode of an object, unless it is too large to have one of its own.
pub(super) fn of(object: &Orbit, rule: &RuleTable) -> Option<String> {
    let (tables, symmetries) = (rule.phases(), rule.symmetries());
    // A code is read as generation 0, so with a flashing background only even phases will do.
    let phases = object.phases.iter().step_by(if tables[0] == tables[1] { 1 } else { 2 });
    let forms = phases.filter(|phase| phase.len() <= apgcode::MOST_CELLS).flat_map(|phase| {
        symmetries.iter().map(|it| phase.iter().map(|&cell| it.apply(cell)).collect())
    });
    Some(format!("x{}_{}", prefix(object), apgcode::canonical(forms)?))
}
