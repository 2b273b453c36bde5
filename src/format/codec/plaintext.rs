//! Writing plaintext: a character for each cell, up to the last live one of each row.

use std::io::{self, Read, Write};

use super::pattern_ref::PatternRef;
use crate::format::comments;
use crate::format::errors::{too_large, write_error};
use crate::format::file_format::Format;
use crate::format::warning::Warning;
use crate::{BigInt, BigUint, Error};

/// The most cells and line ends that the bounding box may hold, as a power of two.
const AREA_LOG: u32 = 30;

/// Golly breaks a row of this many cells or more into several rows.
const GOLLY_ROW_LIMIT: u32 = 20_000;

/// What starts the line that gives the rule. A comment is written with a space after its `!`.
pub(super) const RULE_MARK: &str = "!Rule:";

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
            let cause = "misreads plaintext rows of 20,000 cells or more";
            warnings.push(Warning::UnreadableInGolly { format: Format::Plaintext, cause });
        }
    }
    comments::write_plaintext(out, pattern.metadata).map_err(write_error)?;
    if let Some(rule) = pattern.rule_unless_life() {
        writeln!(out, "{RULE_MARK} {rule}").map_err(write_error)?;
        let cause = "takes the rule in plaintext for a comment";
        warnings.push(Warning::UnreadableInGolly { format: Format::Plaintext, cause });
    }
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
