//! Offsets and rectangles as people write them: `DX,DY` and `X,Y,W,H`, signed and of any size.

use std::str::FromStr;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use crate::{Error, NumberError, Rect, parse_number};

/// Parses `DX,DY`. Each is a number as [`parse_number`] reads it, perhaps with a sign.
///
/// ```
/// assert_eq!(quadlife::parse_offset("-5,2^10")?, [(-5).into(), 1024.into()]);
/// # Ok::<(), quadlife::Error>(())
/// ```
///
/// # Errors
/// [`Error::Setting`], which says what is wrong.
pub fn parse_offset(text: &str) -> Result<[BigInt; 2], Error> {
    let [dx, dy] = fields(text, "DX,DY, such as -5,2^70")?;
    Ok([field("DX", dx, signed)?, field("DY", dy, signed)?])
}

/// Parses `X,Y,W,H`: the top-left cell, and a width and height of at least 1.
///
/// ```
/// use quadlife::Rect;
///
/// assert_eq!("-50,0,1e3,2^4".parse::<Rect>()?, Rect::new(-50, 0, 1000u32, 16u32));
/// # Ok::<(), quadlife::Error>(())
/// ```
impl FromStr for Rect {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rect, Error> {
        let [x, y, width, height] = fields(text, "X,Y,W,H, such as -50,-50,100,100")?;
        Ok(Rect {
            x: field("X", x, signed)?,
            y: field("Y", y, signed)?,
            width: side("W", width)?,
            height: side("H", height)?,
        })
    }
}

/// Splits at commas. A field such as `000` shows that one was meant to mark thousands.
fn fields<'a, const N: usize>(text: &'a str, form: &str) -> Result<[&'a str; N], Error> {
    let is_thousands = |field: &&str| {
        field.len() == 3 && field.starts_with('0') && field.bytes().all(|b| b.is_ascii_digit())
    };
    let fields: Vec<&str> = text.split(',').collect();
    if fields[1..].iter().any(is_thousands) {
        let cause = format!("expected {form}; commas part the numbers, so write 1,000 as 1_000");
        return Err(Error::Setting { cause });
    }
    fields.try_into().map_err(|_| Error::Setting { cause: format!("expected {form}") })
}

/// Parses one number, whose name goes in the error.
pub(crate) fn field<T>(
    name: &str,
    text: &str,
    parse: fn(&str) -> Result<T, NumberError>,
) -> Result<T, Error> {
    parse(text.trim()).map_err(|error| Error::Setting {
        cause: match error {
            NumberError::Malformed => {
                format!("{name} must be a whole number such as 25, 1e6 or 2^40")
            }
            error => format!("{name}: {error}"),
        },
    })
}

fn side(name: &str, text: &str) -> Result<BigUint, Error> {
    Some(field(name, text, parse_number)?)
        .filter(|side| !side.is_zero())
        .ok_or_else(|| Error::Setting { cause: format!("{name}: it must be at least 1") })
}

/// The sign applies last, so `-2^2` is -4.
fn signed(text: &str) -> Result<BigInt, NumberError> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let size = BigInt::from(parse_number(digits).map_err(|error| match error {
        NumberError::Negative => NumberError::Malformed,
        _ => error,
    })?);
    Ok(if text.starts_with('-') { -size } else { size })
}
