//! Offsets and rectangles on the command line: `DX,DY` and `X,Y,W,H`, signed and of any size.

use quadlife::{BigInt, NumberError, Rect, parse_number};

use super::number;
use super::number::NotPositive;

/// Parses `DX,DY`.
pub fn offset(text: &str) -> Result<[BigInt; 2], String> {
    let [dx, dy] = fields(text, "DX,DY, such as -5,2^70")?;
    Ok([field("DX", dx, signed)?, field("DY", dy, signed)?])
}

/// Parses `X,Y,W,H`: the top-left cell, and a width and height of at least 1.
pub fn rectangle(text: &str) -> Result<Rect, String> {
    let [x, y, width, height] = fields(text, "X,Y,W,H, such as -50,-50,100,100")?;
    Ok(Rect {
        x: field("X", x, signed)?,
        y: field("Y", y, signed)?,
        width: field("W", width, number::positive)?,
        height: field("H", height, number::positive)?,
    })
}

/// Splits at commas. A field such as `000` shows that one was meant to mark thousands.
fn fields<'a, const N: usize>(text: &'a str, form: &str) -> Result<[&'a str; N], String> {
    let is_thousands = |field: &&str| {
        field.len() == 3 && field.starts_with('0') && field.bytes().all(|b| b.is_ascii_digit())
    };
    let fields: Vec<&str> = text.split(',').collect();
    if fields[1..].iter().any(is_thousands) {
        return Err(format!("expected {form}; commas part the numbers, so write 1,000 as 1_000"));
    }
    fields.try_into().map_err(|_| format!("expected {form}"))
}

fn field<T, E: Into<NotPositive>>(
    name: &str,
    text: &str,
    parse: fn(&str) -> Result<T, E>,
) -> Result<T, String> {
    parse(text.trim()).map_err(|error| match error.into() {
        NotPositive::Number(NumberError::Malformed) => {
            format!("{name} must be a whole number such as 25, 1e6 or 2^40")
        }
        error => format!("{name}: {error}"),
    })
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
