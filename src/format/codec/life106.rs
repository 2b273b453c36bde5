//! Life 1.06: after its first line, the x and y of one live cell on each line, in any order.

use std::io::Write;

use num_traits::ToPrimitive;

use super::limits::SIDE_LIMIT;
use super::pattern_ref::PatternRef;
use super::scatter::Scatter;
use super::shape::{block_corner, is_prose, starts_pattern};
use super::signature::signature;
use super::tail;
use crate::format::errors::{parse_error, too_large, write_error};
use crate::format::header::Header;
use crate::format::text::{Source, number, quote, split_word};
use crate::format::warning::Warning;
use crate::store::{Store, Tree};
use crate::{BigUint, Error, Metadata, Rect};

/// The longest file that is written, in GiB, if every line were as long as the longest.
const SIZE_LIMIT: u64 = 4;

/// Reads a Life 1.06 file into `store`, from its first line.
pub(in crate::format) fn read(
    source: &mut Source,
    store: &mut Store,
    header: &mut Header,
) -> Result<Tree, Error> {
    let mut cells = Scatter::new(store);
    let first = source.line_number();
    while let Some(line) = source.peek_line()? {
        let (text, number) = (&line.text[..], line.number);
        if line.is_cut && (number == first || !text.starts_with(b"#")) {
            return Err(line.error("the line is too long to be a cell"));
        }
        if let Some(cell) = parse_pair(text) {
            add(&mut cells, cell, number)?;
        } else if let Some((_, mut joined)) = signature(text).filter(|_| number == first) {
            while !joined.is_empty() {
                let (x, rest) = split_word(joined);
                let (y, rest) = split_word(rest);
                if !joined[0].is_ascii_whitespace() || !is_integer(x) || !is_integer(y) {
                    return Err(not_a_cell(joined, number));
                }
                add(&mut cells, [x, y], number)?;
                joined = rest;
            }
        } else if line.ends_pattern() || is_prose(text) || starts_pattern(text) {
            break;
        } else if text.starts_with(b"#") && block_corner(text).is_none() {
            header.take_life_line(&line)?;
        } else if !text.is_empty() {
            return Err(not_a_cell(text, number));
        }
        source.skip_line()?;
    }
    tail::read(source, header, |line| parse_pair(line).is_some())?;
    Ok(cells.finish()?)
}

fn not_a_cell(text: &[u8], line: u64) -> Error {
    parse_error(line, format!("expected a cell's x and y but found {}", quote(text.trim_ascii())))
}

fn parse_pair(line: &[u8]) -> Option<[&[u8]; 2]> {
    let (x, rest) = split_word(line);
    Some([x, rest.trim_ascii_start()]).filter(|pair| pair.iter().all(|word| is_integer(word)))
}

fn is_integer(word: &[u8]) -> bool {
    let ([b'-' | b'+', digits @ ..] | digits) = word;
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}

fn add(cells: &mut Scatter, pair: [&[u8]; 2], line: u64) -> Result<(), Error> {
    if let [Some(x), Some(y)] = pair.map(|word| str::from_utf8(word).ok()?.parse::<i64>().ok()) {
        return Ok(cells.add(x.into(), y.into())?);
    }
    let big = |word| number::integer(word, "position").map_err(|cause| parse_error(line, cause));
    Ok(cells.add_big([big(pair[0])?, big(pair[1])?])?)
}

/// Writes `pattern` as Life 1.06, or nothing at all if it is too large for that.
pub(in crate::format) fn write(
    out: &mut impl Write,
    pattern: PatternRef,
    warnings: &mut Vec<Warning>,
) -> Result<(), Error> {
    let bounds = pattern.bounding_box();
    if let Some(bounds) = &bounds {
        check_size(pattern, bounds)?;
    }
    let Metadata { name, author, comments, .. } = pattern.metadata;
    if name.is_some() || author.is_some() || !comments.is_empty() {
        warnings.push(Warning::MetadataNotSaved {});
    }
    out.write_all(b"#Life 1.06\n").map_err(write_error)?;
    if let Some(rule) = pattern.rule_unless_life() {
        writeln!(out, "#R {rule}").map_err(write_error)?;
    }
    let Some(bounds) = bounds else { return Ok(()) };
    let small_left = bounds.x.to_i64().map(i128::from);
    let (mut row, mut ending) = (None, String::new());
    pattern.runs(&bounds, "Life 1.06", |run| {
        if row.replace(run.y) != Some(run.y) {
            ending = format!(" {}\n", &bounds.y + run.y);
        }
        (run.x..run.x + run.length).try_for_each(|x| {
            match small_left {
                Some(left) => {
                    out.write_all(itoa::Buffer::new().format(left + i128::from(x)).as_bytes())?;
                }
                None => write!(out, "{}", &bounds.x + x)?,
            }
            out.write_all(ending.as_bytes())
        })
    })
}

fn check_size(pattern: PatternRef, bounds: &Rect) -> Result<(), Error> {
    if *(&bounds.width).max(&bounds.height) >= BigUint::from(SIDE_LIMIT) {
        return Err(too_large("a side of 2^63 cells or more", "Life 1.06"));
    }
    let longest =
        |ends: [&crate::BigInt; 2]| ends[0].to_string().len().max(ends[1].to_string().len());
    let line = longest([&bounds.x, &bounds.right()]) + longest([&bounds.y, &bounds.bottom()]) + 2;
    match pattern.population() * line > BigUint::from(SIZE_LIMIT << 30) {
        true => Err(too_large(&format!("over {SIZE_LIMIT} GiB of coordinates"), "Life 1.06")),
        false => Ok(()),
    }
}
