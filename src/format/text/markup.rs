//! What mail, forums and word processors add to a pattern: quoting marks, tags, odd spaces and
//! invisible characters. Nothing outside this file knows what they look like.

use std::borrow::Cow;

use super::words::strip_prefix;

const OPENING_TAGS: [&str; 3] = ["[code]", "[quote]", "[pre]"];
const CLOSING_TAGS: [&str; 3] = ["[/code]", "[/quote]", "[/pre]"];
const QUOTES: [&str; 10] = ["\"", "'", "`", "“", "”", "„", "‘", "’", "«", "»"];

/// Something that is no part of any format.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Markup {
    Space,
    /// A zero-width character.
    Invisible,
    /// A quotation mark, a backtick or an opening tag.
    Quote,
    /// The `>` of a quoted mail.
    Reply,
}

/// The markup that `text` starts with, and its length.
fn leading_markup(text: &[u8]) -> Option<(Markup, usize)> {
    let first =
        *text.first().filter(|byte| !byte.is_ascii_alphanumeric() && !b"$.*-".contains(byte))?;
    let mut quotes = QUOTES.iter().chain(&OPENING_TAGS);
    if let Some(quote) = quotes.find(|quote| strip_prefix(text, quote).is_some()) {
        return Some((Markup::Quote, quote.len()));
    }
    let (character, length) = first_character(text).unwrap_or((first.into(), 1));
    match character {
        '>' => Some((Markup::Reply, length)),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => {
            Some((Markup::Invisible, length))
        }
        '\u{2060}'..='\u{2069}' | '\u{feff}' => Some((Markup::Invisible, length)),
        // As a lone byte, this is the Windows ellipsis, which may stand for three cells.
        '\u{85}' => None,
        _ => character.is_whitespace().then_some((Markup::Space, length)),
    }
}

/// The first character and its length, if `text` starts as UTF-8.
fn first_character(text: &[u8]) -> Option<(char, usize)> {
    let character = text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()?;
    Some((character, character.len_utf8()))
}

/// `line` past the markup at its start, other than indentation. Quotes go only if `unquote`.
fn past_margin(line: &[u8], unquote: bool) -> &[u8] {
    let (mut kept, mut rest, mut previous) = (line, line, None);
    while let Some((kind, length)) = leading_markup(rest) {
        if kind == Markup::Quote && !unquote && rest[0] != b'[' {
            break;
        }
        rest = &rest[length..];
        if kind != Markup::Space || previous == Some(Markup::Reply) {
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

/// A line with no markup but plain spaces, and none at its end. Nothing is left of a fence. A line
/// that `is_cut` has not reached its end yet.
#[inline]
pub(super) fn strip_markup(line: &[u8], is_cut: bool) -> Cow<'_, [u8]> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"$.*-".contains(byte);
    if line.first().is_some_and(is_plain) && line.last().is_some_and(is_plain) && line.is_ascii() {
        return line.into();
    }
    without_markup(line, is_cut)
}

fn without_markup(line: &[u8], is_cut: bool) -> Cow<'_, [u8]> {
    let end = |text: &[u8]| if is_cut { text.len() } else { without_endings(text, &QUOTES).len() };
    let mut rest = content(line);
    let margin = &line[..line.len() - rest.len()];
    if margin.ends_with(b"```") && rest.trim_ascii().iter().all(u8::is_ascii_alphabetic) {
        return Cow::default();
    } else if rest.is_ascii() {
        return rest[..end(rest)].into();
    }
    let mut text = Vec::with_capacity(rest.len());
    while !rest.is_empty() {
        let length = first_character(rest).map_or(1, |(_, length)| length);
        match leading_markup(rest) {
            Some((Markup::Space, _)) => text.push(b' '),
            Some((Markup::Invisible, _)) => {}
            _ => text.extend(&rest[..length]),
        }
        rest = &rest[length..];
    }
    text.truncate(end(&text));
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

/// Where the first fence or closing tag in `line` starts.
#[inline]
pub(super) fn closing_at(line: &[u8]) -> Option<usize> {
    memchr::memchr2_iter(b'`', b'[', line).find(|&at| closes_wrapping(&line[at..]))
}

fn closes_wrapping(text: &[u8]) -> bool {
    text.starts_with(b"```") || CLOSING_TAGS.iter().any(|tag| strip_prefix(text, tag).is_some())
}

/// Whether `line` starts with a fence or a closing tag.
pub(super) fn starts_with_closing(line: &[u8]) -> bool {
    closes_wrapping(past_margin(line, false).trim_ascii_start())
}

/// Whether [`strip_inner_markup`] could find anything in `line`.
#[inline]
pub(super) fn may_have_inner_markup(line: &[u8]) -> bool {
    memchr::memchr3(b'>', b'`', b'[', line).is_some()
}

/// Like [`strip_markup`], for text that may have been wrapped afresh. The quoting marks of its old
/// lines then stand inside the new ones, after a space, and become spaces too.
pub(super) fn strip_inner_markup(line: &[u8], is_cut: bool) -> Vec<u8> {
    let mut text = strip_markup(line, is_cut).into_owned();
    for at in 1..text.len() {
        if text[at] == b'>' && text[at - 1].is_ascii_whitespace() {
            text[at] = b' ';
        }
    }
    if !is_cut {
        text.truncate(without_endings(&text, &[&QUOTES[..], &OPENING_TAGS].concat()).len());
    }
    text
}

/// A place near the end of `text` to cut it, if possible one that splits no tag or character.
pub(super) fn safe_cut(text: &[u8]) -> usize {
    const NEAR: usize = 16;
    let is_cell = |byte: &u8| byte.is_ascii_digit() || b"$.*bAB".contains(byte);
    text.len() - text.iter().rev().take(NEAR).position(is_cell).unwrap_or(0)
}
