//! Telling a file's format from its content. What is not recognised is refused, never guessed at.

use super::source::{LOOKAHEAD, Source};
use super::{Format, rle};
use crate::Error;

/// First lines that announce a format we have no reader for, and its name.
const UNSUPPORTED: [(&str, &str); 4] = [
    ("#Life 1.05", "Life 1.05"),
    ("#Life 1.06", "Life 1.06"),
    ("#MCell", "MCell"),
    ("!", "plaintext"),
];

/// Moves to the first line with content, and picks the reader for it. RLE has no fixed first line,
/// so it is the default, and its reader asks [`unmarked_text`] when it meets something unexpected.
pub(super) fn format(source: &mut Source) -> Result<Format, Error> {
    let Some(line) = next_content(source)? else {
        return Err(source.error("the file is empty"));
    };
    let opens_with = |mark: &str| strip_prefix(line.trim_ascii_start(), mark).is_some();
    if opens_with("[M2]") {
        return Ok(Format::Macrocell);
    }
    match UNSUPPORTED.iter().find(|(mark, _)| opens_with(mark)) {
        Some((_, name)) => Err(source.error(unsupported(name))),
        None => Ok(Format::Rle),
    }
}

/// What a line is that is neither a `#` line nor an RLE header.
pub(super) enum Unmarked {
    /// Free text above a header.
    Prose,
    /// The start of an RLE body that has no header.
    Cells,
}

/// Decides what the current line is, from the text ahead.
pub(super) fn unmarked_text(source: &mut Source) -> Result<Unmarked, Error> {
    let ahead = source.peek(LOOKAHEAD)?;
    let lines = ahead[..ahead.len().min(LOOKAHEAD)]
        .split(|&byte| byte == b'\n')
        .map(|line| without_wrapping(line).trim_ascii())
        .filter(|line| !line.starts_with(b"#"));
    let mut bytes = lines.clone().flatten().filter(|b| !b.is_ascii_whitespace());
    if lines.clone().any(rle::is_header) {
        Ok(Unmarked::Prose)
    } else if bytes.clone().all(|byte| b".OoX*".contains(byte)) {
        Err(source.error(unsupported("plaintext")))
    } else if let None | Some(b'!') = bytes.find(|b| !b.is_ascii_digit() && !b"bo.A$".contains(b)) {
        Ok(Unmarked::Cells)
    } else {
        Err(source.error("no pattern format was recognised; expected RLE or macrocell"))
    }
}

/// Whether `text` is one word like `B36/S23` or `23/3`. RLE marks a rule with `#r` and macrocell
/// with `#R`; taking one under the other's mark for a comment would run the pattern as Life.
pub(super) fn resembles_rule(text: &[u8]) -> bool {
    let word = text.trim_ascii();
    matches!(word, [b'B' | b'b' | b'S' | b's' | b'/' | b'0'..=b'9', ..])
        && word.contains(&b'/')
        && word.iter().any(u8::is_ascii_digit)
        && !word.iter().any(u8::is_ascii_whitespace)
}

fn unsupported(name: &str) -> String {
    format!("the {name} format is not supported; expected RLE or macrocell")
}

/// Moves past blank lines and the wrapping that forums put around a pattern, and peeks at the line
/// that follows.
pub(super) fn next_content<'s>(source: &'s mut Source) -> Result<Option<&'s [u8]>, Error> {
    while let Some(line) = source.peek_line()? {
        let length = line.len();
        let opening =
            length - strip_prefix(line.trim_ascii_start(), "[code]").unwrap_or(line).len();
        if !without_wrapping(line).trim_ascii().is_empty() {
            source.consume(opening);
            return source.peek_line();
        } else if length == LOOKAHEAD {
            source.consume(length);
        } else {
            source.skip_line()?;
        }
    }
    Ok(None)
}

/// Whether `text` starts with the Markdown fence or the forum tag that closes a pasted pattern.
pub(super) fn closes_wrapping(text: &[u8]) -> bool {
    text.starts_with(b"```") || strip_prefix(text, "[/code]").is_some()
}

/// A line without the forum tags at its ends. Nothing is left of a Markdown fence.
pub(super) fn without_wrapping(line: &[u8]) -> &[u8] {
    const CLOSING: &[u8] = b"[/code]";
    let trimmed = line.trim_ascii();
    if trimmed.starts_with(b"```") {
        return &[];
    }
    let line = strip_prefix(trimmed, "[code]").unwrap_or(line).trim_ascii_end();
    match line.split_at(line.len().saturating_sub(CLOSING.len())) {
        (text, tail) if tail.eq_ignore_ascii_case(CLOSING) => text,
        _ => line,
    }
}

/// What follows `prefix`, if `text` starts with it in any case.
pub(super) fn strip_prefix<'t>(text: &'t [u8], prefix: &str) -> Option<&'t [u8]> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix.as_bytes()).then_some(rest)
}
