//! Writing plaintext: a character for each cell, up to the last live one of each row.

use std::io::{self, Read, Write};

use super::pattern_ref::PatternRef;
use crate::format::comments;
use crate::format::errors::{too_large, write_error};
use crate::format::file_format::Format;
use crate::format::warning::{GOLLY_ROW_LIMIT, Warning};
use crate::{BigInt, BigUint, Error};

/// The most cells and line ends that the bounding box may hold, as a power of two.
const AREA_LOG: u32 = 30;

/// Writes `pattern` as plaintext, or nothing at all if it is too large for that.
pub(in crate::format) fn write(
    out: &mut impl Write,
    pattern: PatternRef,
    warnings: &mut Vec<Warning>,
) -> Result<(), Error> {
    let bounds = pattern.bounding_box();
    if let Some(bounds) = &bounds {
        if (&bounds.width + 1u8) * &bounds.height > BigUint::from(1u8) << AREA_LOG {
            return Err(too_large(&format!("a box of over 2^{AREA_LOG} cells"), "plaintext"));
        }
        if bounds.x != BigInt::ZERO || bounds.y != BigInt::ZERO {
            warnings.push(Warning::PositionNotSaved { x: bounds.x.clone(), y: bounds.y.clone() });
        }
        if bounds.width >= GOLLY_ROW_LIMIT.into() {
            warnings.push(Warning::UnreadableInGolly { format: Format::Plaintext });
        }
    }
    comments::write_plaintext(out, pattern.metadata).map_err(write_error)?;
    let Some(bounds) = bounds else { return out.write_all(b".\n").map_err(write_error) };
    let (mut x, mut y) = (0, 0);
    pattern.runs(&bounds, "plaintext", |run| {
        while y < run.y {
            // An empty row gets a dot, since blank lines seldom survive being pasted.
            out.write_all(if x == 0 { b".\n" } else { b"\n" })?;
            (x, y) = (0, y + 1);
        }
        repeat(out, b'.', run.x - x)?;
        x = run.x + run.length;
        repeat(out, b'O', run.length)
    })?;
    out.write_all(b"\n").map_err(write_error)
}

fn repeat(out: &mut impl Write, byte: u8, count: u64) -> io::Result<()> {
    match usize::try_from(count) {
        Ok(count @ ..=64) => out.write_all(&[byte; 64][..count]),
        _ => io::copy(&mut io::repeat(byte).take(count), out).map(drop),
    }
}
