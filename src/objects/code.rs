//! Catagolue's code for an object.

use super::cells::listed;
use super::orbit::Orbit;
use super::stepping::Stepping;
use crate::format::apgcode;
use crate::{Error, Pattern};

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
        let (cells, mut bodies) = (listed(&home)?.ok_or_else(too_large)?, Vec::new());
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

fn prefix(object: &Orbit) -> String {
    match object.period() {
        period if object.moves() => format!("q{period}"),
        1 => format!("s{}", object.phases[0].len()),
        period => format!("p{period}"),
    }
}

pub(crate) fn oversized(object: &Orbit) -> String {
    format!("ov_{}", prefix(object))
}

/// The apgcode of an object, unless it is too large to have one of its own.
pub(crate) fn of(object: &Orbit, rule: &Stepping) -> Option<String> {
    // A code is read as generation 0, so with a flashing background only even generations will do.
    let (phases, symmetries) = (
        object.phases.iter().skip(rule.starts_odd.into()).step_by(rule.stride()),
        rule.symmetries(),
    );
    let forms = phases.filter(|phase| phase.len() <= apgcode::MOST_CELLS).flat_map(|phase| {
        symmetries.iter().map(|it| phase.iter().map(|&cell| it.apply(cell)).collect())
    });
    Some(format!("x{}_{}", prefix(object), apgcode::canonical(forms)?))
}
