//! Catagolue's code for an object.

use super::listing;
use super::orbit::Orbit;
use crate::format::apgcode;
use crate::pattern::Reservation;
use crate::rule::RuleTable;
use crate::{Error, Pattern};

/// No orbit has a phase with more cells than this.
const MOST_CELLS: u64 = 1 << 18;

/// A code spells out every gap, so its length follows the area. No larger one is spelt out.
const LARGEST_AREA: u32 = 1 << 30;

impl Pattern {
    /// The part of an apgcode after the underscore, for the present phase alone: the extended
    /// Wechsler format of whichever orientation gives the shortest, and of those the first.
    ///
    /// ```
    /// assert_eq!("b2o$2o$bo!".parse::<quadlife::Pattern>()?.wechsler()?, "172");
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::TooLarge`] for over 2^21 cells or a bounding box of over 2^30, [`Error::Cancelled`]
    /// and [`Error::OutOfMemory`].
    pub fn wechsler(&self) -> Result<String, Error> {
        self.expect_two_states("a code")?;
        let Some(bounds) = self.bounding_box() else { return Ok(apgcode::encode(&[])) };
        let cause = "a code is spelt out only for up to 2^21 cells in an area of up to 2^30";
        let too_large = || Error::TooLarge { cause: cause.into() };
        if bounds.width * bounds.height > LARGEST_AREA.into() {
            return Err(too_large());
        }
        let home = self.unbounded().translate(-bounds.x, -bounds.y)?;
        let (cells, mut bodies) = (listing::listed(&home)?.ok_or_else(too_large)?, Vec::new());
        for symmetry in self.rule().table().symmetries() {
            self.engine.check_cancelled()?;
            bodies
                .push(apgcode::encode(&Vec::from_iter(cells.iter().map(|&it| symmetry.apply(it)))));
            bodies.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
            bodies.truncate(1);
        }
        Ok(bodies.remove(0))
    }
}

/// The apgcode of a whole pattern, if it is small and has this period on an unbounded grid too.
pub(super) fn of_whole(pattern: &Pattern, period: u64) -> Option<String> {
    // Some phase must fit in a code, and each cell of this one is within reach of a cell of that.
    let reach = period.saturating_mul(2).saturating_sub(1).saturating_pow(2);
    let most = reach.saturating_mul(apgcode::MOST_CELLS as u64).min(MOST_CELLS);
    let rule = pattern.rule().table();
    if period > listing::LONGEST_PERIOD || pattern.population() > most.into() {
        return None;
    }
    let mut room = Reservation::beside(pattern);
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
