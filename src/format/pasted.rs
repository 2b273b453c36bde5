//! What mail, forums and word processors add to a pattern: quoting marks, tags, odd spaces and
//! invisible characters. Readers look past them, and leave the text of comments as it is.

use std::borrow::Cow;

use super::source::{LOOKAHEAD, Source};
use crate::Error;

const OPENING_TAGS: [&str; 3] = ["[code]", "[quote]", "[pre]"];
const CLOSING_TAGS: [&str; 3] = ["[/code]", "[/quote]", "[/pre]"];
const QUOTES: [&str; 10] = ["\"", "'", "`", "“", "”", "„", "‘", "’", "«", "»"];

/// Enough lookahead for any symbol, character or tag.
pub(super) const TOKEN_LENGTH: usize = 8;

/// Something that is no part of any format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Litter {
    Space,
    /// A zero-width character.
    Invisible,
    /// A quotation mark, a backtick or an opening tag.
    Quote,
    /// The `>` of a quoted mail.
    Reply,
}

/// The litter that `text` starts with, and its length.
pub(super) fn litter(text: &[u8]) -> Option<(Litter, usize)> {
    let first =
        *text.first().filter(|byte| !byte.is_ascii_alphanumeric() && !b"$.*-".contains(byte))?;
    let mut quotes = QUOTES.iter().chain(&OPENING_TAGS);
    if let Some(quote) = quotes.find(|quote| strip_prefix(text, quote).is_some()) {
        return Some((Litter::Quote, quote.len()));
    }
    let (character, length) = first_character(text).unwrap_or((first.into(), 1));
    match character {
        '>' => Some((Litter::Reply, length)),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => {
            Some((Litter::Invisible, length))
        }
        '\u{2060}'..='\u{2069}' | '\u{feff}' => Some((Litter::Invisible, length)),
        // As a lone byte, this is the Windows ellipsis, which may stand for three cells.
        '\u{85}' => None,
        _ => character.is_whitespace().then_some((Litter::Space, length)),
    }
}

/// The first character and its length, if `text` starts as UTF-8.
fn first_character(text: &[u8]) -> Option<(char, usize)> {
    let character = text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()?;
    Some((character, character.len_utf8()))
}

/// `line` past the litter at its start, other than indentation. Quotes go only if `unquote`.
fn past_margin(line: &[u8], unquote: bool) -> &[u8] {
    let (mut kept, mut rest, mut previous) = (line, line, None);
    while let Some((kind, length)) = litter(rest) {
        if kind == Litter::Quote && !unquote && rest[0] != b'[' {
            break;
        }
        rest = &rest[length..];
        if kind != Litter::Space || previous == Some(Litter::Reply) {
            kept = rest;
        }
        previous = Some(kind);
    }
    if matches!(rest, [b'#' | b'!', ..]) { rest } else { kept }
}

/// A comment line from its mark onwards, or any other line from its indentation.
pub(super) fn content(line: &[u8]) -> &[u8] {
    past_margin(line, true)
}

/// A line of free text, without the marks of mail and forums.
pub(super) fn prose(line: &[u8]) -> &[u8] {
    without_endings(past_margin(line, false), &[])
}

/// A line with no litter but plain spaces, and none at its end. Nothing is left of a fence.
#[inline]
pub(super) fn bare(line: &[u8]) -> Cow<'_, [u8]> {
    match line {
        [b'0'..=b'9' | b'.' | b'*' | b'$', .., b'0'..=b'9' | b'$'] if line.is_ascii() => {
            line.into()
        }
        _ => without_litter(line),
    }
}

fn without_litter(line: &[u8]) -> Cow<'_, [u8]> {
    let mut rest = content(line);
    let margin = &line[..line.len() - rest.len()];
    if margin.ends_with(b"```") && rest.trim_ascii().iter().all(u8::is_ascii_alphabetic) {
        return Cow::default();
    } else if rest.is_ascii() {
        return without_endings(rest, &QUOTES).into();
    }
    let mut text = Vec::with_capacity(rest.len());
    while !rest.is_empty() {
        let length = first_character(rest).map_or(1, |(_, length)| length);
        match litter(rest) {
            Some((Litter::Space, _)) => text.push(b' '),
            Some((Litter::Invisible, _)) => {}
            _ => text.extend(&rest[..length]),
        }
        rest = &rest[length..];
    }
    text.truncate(without_endings(&text, &QUOTES).len());
    text.into()
}

/// `text` without the spaces, closing tags and `quotes` at its end.
fn without_endings<'t>(mut text: &'t [u8], quotes: &[&str]) -> &'t [u8] {
    loop {
        text = text.trim_ascii_end();
        let shorter = CLOSING_TAGS.iter().chain(quotes).find_map(|ending| {
            let (rest, end) = text.split_at(text.len().checked_sub(ending.len())?);
            end.eq_ignore_ascii_case(ending.as_bytes()).then_some(rest)
        });
        match shorter {
            Some(shorter) => text = shorter,
            None => return text,
        }
    }
}

/// Moves past lines that hold only litter, and peeks at the line that follows.
pub(super) fn next_content<'s>(source: &'s mut Source) -> Result<Option<&'s [u8]>, Error> {
    while let Some(line) = source.peek_line()? {
        if !bare(line).is_empty() {
            return source.peek_line();
        } else if line.len() == LOOKAHEAD {
            source.consume(LOOKAHEAD);
        } else {
            source.skip_line()?;
        }
    }
    Ok(None)
}

/// Whether `text` starts with the Markdown fence or the forum tag that closes a pasted pattern.
pub(super) fn closes_wrapping(text: &[u8]) -> bool {
    text.starts_with(b"```") || CLOSING_TAGS.iter().any(|tag| strip_prefix(text, tag).is_some())
}

/// Whether a whole line is a fence or a closing tag.
pub(super) fn is_closing_line(line: &[u8]) -> bool {
    closes_wrapping(past_margin(line, false).trim_ascii_start()) && bare(line).is_empty()
}

/// What follows `prefix`, if `text` starts with it in any case.
pub(super) fn strip_prefix<'t>(text: &'t [u8], prefix: &str) -> Option<&'t [u8]> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix.as_bytes()).then_some(rest)
}

/// Splits off the first word.
pub(super) fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()))
}
