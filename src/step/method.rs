//! The names of the ways to step.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A way of advancing a pattern. The choice changes speed, never a result.
///
/// ```
/// use quadlife::{Method, Settings, Universe};
///
/// let mut glider: Universe = "bo$2bo$3o!".parse()?;
/// glider.set_settings(Settings::new().method("streams".parse()?));
/// glider.advance(1000)?;
/// assert_eq!(glider.stats().methods, [Method::Streams]);
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// The engine chooses, and may change its mind during a run.
    #[default]
    Auto,
    /// Plain HashLife.
    Hash,
    /// Spaceships that head opposite ways are kept in two trees, and advanced apart wherever they
    /// will not touch. It needs a rule with no birth on fewer than three neighbours.
    Streams,
    /// Tiles of cells are stepped in place, one generation at a time. It is not used for a step of
    /// over 2^32 generations, or for cells that are over 2^34 from the origin.
    Tiles,
    /// HashLife on boxes of space and time that do not overlap, which suits long runs of patterns with
    /// little going on at once. It is the only way of hashing for more than two states, and for a run that
    /// keeps an envelope or watches an area.
    Boxes,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Method::Auto => "auto",
            Method::Hash => "hash",
            Method::Streams => "streams",
            Method::Tiles => "tiles",
            Method::Boxes => "boxes",
        })
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Method, Error> {
        let named = |method: &Method| method.to_string().eq_ignore_ascii_case(name);
        [Method::Auto, Method::Hash, Method::Boxes, Method::Streams, Method::Tiles]
            .into_iter()
            .find(named)
            .ok_or_else(|| Error::Setting {
                cause: format!(
                    "there is no method {name:?}; choose auto, hash, boxes, streams or tiles"
                ),
            })
    }
}
