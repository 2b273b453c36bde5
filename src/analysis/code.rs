//! Catagolue's code for an object.

use num_bigint::BigUint;

use super::listing;
use super::orbit::Orbit;
use super::room::Room;
use crate::format::apgcode;
use crate::rule::RuleTable;
use crate::{Orientation, Pattern};

/// An object that is wider or taller than this has no apgcode of its own.
const WIDEST: i64 = 128;

/// The apgcode of a whole pattern, if it is small and has this period on an unbounded grid too.
pub(super) fn of_whole(pattern: &Pattern, period: u64) -> Option<String> {
    let (bounds, rule) = (pattern.bounding_box()?, pattern.rule().table());
    if bounds.width.max(bounds.height) > BigUint::from(WIDEST as u64) {
        return None;
    }
    let mut room = Room::beside(pattern);
    let (tables, mut cells) = (rule.phases(), listing::listed_in(pattern, &mut room).ok()??);
    if pattern.is_odd() {
        cells = super::orbit::step(&cells, &tables[1]);
    }
    let orbit =
        Orbit::of(&cells, &tables, period.min(listing::LONGEST_PERIOD), &mut room).ok()??;
    of(&orbit, rule).filter(|_| orbit.period() as u64 == period)
}

/// The orientations in which an object is still the same object.
fn symmetries(rule: &RuleTable) -> Vec<Orientation> {
    Orientation::ALL.into_iter().filter(|&it| rule.is_symmetric(it)).collect()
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
    let (tables, symmetries) = (rule.phases(), &symmetries(rule));
    object.extent().iter().all(|[least, greatest]| greatest - least < WIDEST).then(|| {
        // A code is read as generation 0, so with a flashing background only even phases will do.
        let phases = object.phases.iter().step_by(if tables[0] == tables[1] { 1 } else { 2 });
        format!("x{}_{}", prefix(object), apgcode::canonical(phases, symmetries))
    })
}
