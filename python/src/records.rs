//! The library's objects as tuples, from which the package makes its records.

use quadlife::Placement;

use crate::integers::{Int, int};

/// x, y, an orientation and a phase.
pub type PlacementFields = (Int, Int, String, u64);

pub fn place(it: Placement) -> PlacementFields {
    let orientation = it.orientation_name();
    (int(it.x), int(it.y), orientation, it.phase)
}

/// A code, a place, a name, a period and a displacement.
pub type Object = (String, PlacementFields, Option<&'static str>, Option<u64>, Option<(i64, i64)>);

pub fn object(it: quadlife::Object) -> Object {
    (it.code, place(it.placement), it.name, it.period, it.displacement)
}
