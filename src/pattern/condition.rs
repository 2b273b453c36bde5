//! What a run can wait for.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;

use super::offsets::field;
use crate::{Error, Rect, parse_number};

/// Something that is true of a pattern at some generations. See
/// [`Pattern::advance_until`](crate::Pattern::advance_until).
///
/// It parses from, and displays as, `population>N`, `population<N` or `live-in=X,Y,W,H`.
///
/// ```
/// use quadlife::{Condition, Rect};
///
/// assert_eq!("population>1e3".parse::<Condition>()?, Condition::PopulationAbove(1000u32.into()));
/// assert_eq!(Condition::LiveIn(Rect::new(-5, 0, 8u8, 8u8)).to_string(), "live-in=-5,0,8,8");
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Condition {
    /// More than this many cells are alive.
    PopulationAbove(BigUint),
    /// Fewer than this many cells are alive.
    PopulationBelow(BigUint),
    /// A cell in this rectangle is alive.
    LiveIn(Rect),
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Condition, Error> {
        let (name, rest) = text.split_at(text.find(['>', '<', '=']).unwrap_or(text.len()));
        let count = |text| field("N", text, parse_number);
        match (name.trim(), rest.split_at_checked(1)) {
            ("population", Some((">", number))) if !number.starts_with('=') => {
                count(number).map(Condition::PopulationAbove)
            }
            ("population", Some(("<", number))) if !number.starts_with('=') => {
                count(number).map(Condition::PopulationBelow)
            }
            ("live-in", Some(("=", area))) => area.parse().map(Condition::LiveIn),
            (name, sign) => {
                let hint = match (name, sign) {
                    ("population", None) => "; in a shell, put it in quotes",
                    _ => "",
                };
                let cause = format!("expected population>N, population<N or live-in=X,Y,W,H{hint}");
                Err(Error::Setting { cause })
            }
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Condition::PopulationAbove(count) => write!(f, "population>{count}"),
            Condition::PopulationBelow(count) => write!(f, "population<{count}"),
            Condition::LiveIn(Rect { x, y, width, height }) => {
                write!(f, "live-in={x},{y},{width},{height}")
            }
        }
    }
}
