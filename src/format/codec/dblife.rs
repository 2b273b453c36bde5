//! Reading David Bell's dblife: a picture below `!` comments, in which a cell may have a count.
//!
//! ```text
//! ! A glider and a block
//! 2k3h@!                     moves dblife's cursor; for Golly and for us it is an empty row
//! .O
//! 2.O9.2O
//! 3O9.2O
//! ```

use num_bigint::BigInt;

use super::limits::SIDE_LIMIT;
use super::plaintext::RULE_MARK;
use super::shape::{is_picture_row, is_prose, starts_pattern};
use super::tail;
use crate::Error;
use crate::format::header::Header;
use crate::format::text::{Line, Lookahead, Source, number, quote_first, strip_prefix};
use crate::store::{Store, Tree};
use crate::tree::Builder;

/// Whether the text ahead is dblife, which opens like plaintext. The first line that plaintext
/// could not have decides.
pub(in crate::format) fn is_ahead(ahead: Lookahead) -> bool {
    let mut has_rows = false;
    for line in ahead.all_lines() {
        let text = line.text.trim_ascii_start();
        if has_rows && ends_picture(&line) {
            break;
        } else if !text.starts_with(b"!") && !is_picture_row(text) {
            return is_placement(text) || is_row(text);
        }
        has_rows |= !matches!(text, [] | [b'!', ..]);
    }
    false
}

/// Reads a dblife file into `store`, with its first row at y = 0.
pub(in crate::format) fn read(
    source: &mut Source,
    store: &mut Store,
    header: &mut Header,
) -> Result<Tree, Error> {
    let mut builder = Builder::new(store, &BigInt::ZERO, &BigInt::ZERO);
    let (mut y, mut first_indent) = (0, None);
    while let Some(line) = source.peek_line()? {
        let text = line.text.trim_ascii_start();
        if let Some(rule) = strip_prefix(text, RULE_MARK) {
            header.state_rule(rule, line.number)?;
        } else if text.starts_with(b"!") {
            header.comments.add_plaintext(line.comment());
        } else if line.is_cut {
            return Err(line.error("the line is too long to be a dblife row"));
        } else if first_indent.is_some() && ends_picture(&line) {
            break;
        } else if text.is_empty() || is_placement(text) {
            y += u64::from(!line.ends_pattern());
        } else {
            let indent = line.text.len() - text.len();
            if *first_indent.get_or_insert(indent) != indent {
                return Err(line.error("this row is indented unlike those above it"));
            }
            draw_row(&line, y, &mut builder)?;
            y += 1;
        }
        source.skip_line()?;
    }
    if first_indent.is_none() {
        return Err(source.error("the dblife file has no row of cells"));
    }
    tail::read(source, header, |line| is_row(line) && line.contains(&b'O'))?;
    Ok(builder.finish()?)
}

fn draw_row(line: &Line, y: u64, builder: &mut Builder) -> Result<(), Error> {
    let (mut x, mut rest) = (0u64, line.text.trim_ascii_start());
    while !rest.is_empty() {
        let (count, item) = number::leading(rest).unwrap_or((1, rest));
        let end = x.saturating_add(count);
        match item {
            _ if count == 0 => return Err(line.error("a count cannot be 0")),
            _ if end >= SIDE_LIMIT => return Err(line.error("the row reaches 2^63 cells")),
            [b'O', ..] => builder.add_run(x, y, count)?,
            [b'.', ..] => {}
            [] => return Err(line.error("a count must be followed directly by . or O")),
            _ => {
                let found = quote_first(item);
                return Err(line.error(format!("expected . or O in dblife but found {found}")));
            }
        }
        (x, rest) = (end, &item[1..]);
    }
    Ok(())
}

fn ends_picture(line: &Line) -> bool {
    line.ends_pattern() || is_prose(&line.text) || starts_pattern(&line.text)
}

/// Whether a line is cells and counts, and ends in a cell.
fn is_row(line: &[u8]) -> bool {
    matches!(line, [.., b'.' | b'O'])
        && line.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'O' | b' '))
}

/// Whether a line is moves of the cursor, in the keys of vi and rogue, and then an `@`.
fn is_placement(line: &[u8]) -> bool {
    let moves = line.strip_suffix(b"@!").or(line.strip_suffix(b"@"));
    moves.is_some_and(|moves| moves.iter().all(|byte| b"0123456789hjklyubn ".contains(byte)))
}
