//! The names of the orientations: our own, those of `convert --flip`, and lifelib's.

use std::str::FromStr;

use crate::Error;
use crate::Orientation::{
    self, AntiTranspose, FlipX, FlipY, Rotate180, RotateCcw, RotateCw, Transpose,
};

const OTHER_NAMES: [(&str, Orientation); 10] = [
    ("x", FlipX),
    ("y", FlipY),
    ("rcw", RotateCw),
    ("rot270", RotateCw),
    ("rccw", RotateCcw),
    ("rot90", RotateCcw),
    ("rot180", Rotate180),
    ("flip", Rotate180),
    ("swap-xy", Transpose),
    ("swap-xy-flip", AntiTranspose),
];

/// Reads the name that an orientation displays as, `x` or `y` for a flip, or lifelib's name for it. Case does not
/// matter, and `_` is the same as `-`.
impl FromStr for Orientation {
    type Err = Error;

    fn from_str(name: &str) -> Result<Orientation, Error> {
        let wanted = name.to_ascii_lowercase().replace('_', "-");
        let own = Orientation::ALL.into_iter().find(|it| it.to_string() == wanted);
        own.or_else(|| OTHER_NAMES.iter().find(|it| it.0 == wanted).map(|it| it.1)).ok_or_else(
            || {
                let names = Orientation::ALL.map(|it| it.to_string()).join(", ");
                Error::Setting {
                    cause: format!("there is no orientation {name:?}; choose one of {names}"),
                }
            },
        )
    }
}
