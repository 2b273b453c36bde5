//! Conditions as text.

use std::fmt;
use std::str::FromStr;

use crate::pattern::field;
use crate::{Condition, Error, Format, Loader, Rect, parse_number};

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
            ("appears", Some(("=", object))) => match Loader::new().read_object(object.trim()) {
                Some(read) => Ok(Condition::Appears(read?.pattern)),
                None => Err(Error::Setting {
                    cause: "OBJECT must be a name, an apgcode or RLE text".into(),
                }),
            },
            (name, sign) => {
                let hint = match (name, sign) {
                    ("population", None) => "; in a shell, put it in quotes",
                    _ => "",
                };
                let cause = format!(
                    "expected population>N, population<N, live-in=X,Y,W,H or appears=OBJECT{hint}"
                );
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
            Condition::Appears(object) => {
                let (bare, mut text) = (object.with_metadata(Default::default()), Vec::new());
                let cells =
                    bare.write(&mut text, Format::Rle).map(|_| String::from_utf8_lossy(&text));
                write!(
                    f,
                    "appears={}",
                    cells.as_deref().map_or("an object too large for RLE", str::trim_end)
                )
            }
            Condition::LiveIn(Rect { x, y, width, height }) => {
                write!(f, "live-in={x},{y},{width},{height}")
            }
        }
    }
}
