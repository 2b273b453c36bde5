//! Telling a file's format from its content. What is not recognised is refused, never guessed at.

use std::borrow::Cow;

use super::comments::Comments;
use super::pasted::{bare, content, next_content, prose, split_word, strip_prefix};
use super::source::{LOOKAHEAD, Source};
use super::{apgcode, picture, rle};
use crate::Error;

/// A format that can be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Rle(rle::Start),
    Macrocell,
    Plaintext,
    Life105,
    Life106,
    MCell,
    Apgcode,
}

/// The format that a bare line announces, and the rest of that line.
pub(super) fn signature(line: &[u8]) -> Option<(Kind, &[u8])> {
    let line = line.trim_ascii_start();
    let version = |number| strip_prefix(strip_prefix(line, "#Life")?.trim_ascii_start(), number);
    [
        (Kind::Macrocell, strip_prefix(line, "[M2]")),
        (Kind::Life105, version("1.05")),
        (Kind::Life106, version("1.06")),
        (Kind::MCell, strip_prefix(line, "#MCell")),
        (Kind::Plaintext, strip_prefix(line, "!Name:")),
    ]
    .into_iter()
    .find_map(|(kind, rest)| Some((kind, rest?)))
}

/// Picks the reader, and moves to the line where it starts. The text above goes to `comments`.
pub(super) fn kind(source: &mut Source, comments: &mut Comments) -> Result<Kind, Error> {
    let Some(line) = next_content(source)? else {
        return Err(source.error("the file is empty"));
    };
    let line = bare(line);
    if let Some((kind, _)) = signature(&line) {
        return Ok(kind);
    } else if line.starts_with(b"!") {
        return Ok(Kind::Plaintext);
    } else if apgcode::resembles(&line) {
        return Ok(Kind::Apgcode);
    } else if rle::is_rows(&line) {
        return Ok(Kind::Rle(rle::Start::Body { line: source.line_number() }));
    }
    let near = announced(source.peek(1)?).filter(|(kind, _)| matches!(kind, Kind::Rle(_)));
    let (kind, lines_above) = match near {
        Some(found) => found,
        None => survey(source)?,
    };
    if let Kind::Rle(_) = kind {
        return Ok(kind);
    }
    for _ in 0..lines_above {
        let line = source.peek_line()?.unwrap_or_default();
        match content(line) {
            marked @ [b'#', ..] => comments.add_marked(marked),
            _ if bare(line).is_empty() => {}
            _ => comments.add_prose(prose(line)),
        }
        source.skip_line()?;
    }
    Ok(kind)
}

/// What the text ahead holds, and how many lines lie above the start of that.
pub(super) fn survey(source: &mut Source) -> Result<(Kind, usize), Error> {
    let first_line = source.line_number();
    let ahead = source.peek(LOOKAHEAD)?;
    let ahead = &ahead[..ahead.len().min(LOOKAHEAD)];
    let found = announced(ahead).or_else(|| {
        let unmarked = unmarked(ahead, first_line);
        let has_pattern = unmarked.is_some_and(|(kind, _)| kind != Kind::Rle(rle::Start::Unseen));
        let is_whole = ahead.len() < LOOKAHEAD;
        // A header inside a comment counts only if nothing else in the file can be the pattern.
        let joined = lines(ahead).find(|(index, line)| match rle::joined_header(line) {
            None => false,
            Some(_) if !line.starts_with(b"#") => !has_pattern || !line.contains(&b'!'),
            Some(at) if line[at..].contains(&b'!') => !has_pattern && (is_whole || *index == 0),
            Some(at) => line[at..].contains(&b'$') && (is_whole || *index == 0),
        });
        let start = |index| Kind::Rle(rle::Start::Joined { line: first_line + index as u64 });
        joined.map(|(index, _)| (start(index), 0)).or(unmarked)
    });
    let top = lines(ahead).find(|(_, line)| !line.starts_with(b"#"));
    let top = first_line + top.map_or(0, |(index, _)| index as u64);
    let hint = match found {
        // The text may name a rule, as a script does, so Life would be a guess.
        Some((Kind::Rle(rle::Start::Body { line }), _)) if line > top => format!(
            "line {line} looks like RLE, but below other text it needs a header such as \
             \"x = 0, y = 0, rule = B3/S23\""
        ),
        Some(found) => return Ok(found),
        None => {
            "expected RLE, macrocell, plaintext, Life 1.05, Life 1.06, MCell or an apgcode".into()
        }
    };
    Err(source.error(format!("no pattern format was recognised; {hint}")))
}

/// The bare lines that are not blank, each with its index among all lines.
fn lines(text: &[u8]) -> impl Iterator<Item = (usize, Cow<'_, [u8]>)> + Clone {
    text.split(|&byte| byte == b'\n').map(bare).enumerate().filter(|(_, line)| !line.is_empty())
}

/// Finds the first RLE header, or the first signature that is not one of several `#` lines.
fn announced(text: &[u8]) -> Option<(Kind, usize)> {
    let (mut after_comment, mut among_comments) = (false, None);
    for (index, line) in lines(text) {
        match signature(&line) {
            _ if rle::is_header(&line) => return Some((Kind::Rle(rle::Start::Header), 0)),
            Some((kind, _)) if !after_comment => return Some((kind, index)),
            Some((kind, _)) => among_comments = among_comments.or(Some((kind, index))),
            None => {}
        }
        after_comment = line.starts_with(b"#");
    }
    among_comments
}

/// Finds a pattern that nothing announces. Below free text it must be beyond doubt.
fn unmarked(text: &[u8], first_line: u64) -> Option<(Kind, usize)> {
    let is_marked = |line: &[u8]| line.starts_with(b"#");
    let has = |test: fn(&[u8]) -> bool| lines(text).any(|(_, line)| test(&line));
    let unmarked = lines(text).filter(|(_, line)| !is_marked(line));
    let Some((top, _)) = unmarked.clone().next() else {
        return Some((Kind::Rle(rle::Start::Unseen), 0));
    };
    let rest = unmarked.skip_while(|(_, line)| is_prose(line));
    let (start, first) = rest.clone().next()?;
    let below_prose = start > top;
    // The readers take `#` lines themselves, as those may hold a rule or a position.
    let directive = lines(text).find(|(_, line)| is_directive(line));
    let above = if below_prose { directive.map_or(start, |(at, _)| at.min(start)) } else { 0 };

    let block: Vec<u8> = (rest.map(|(_, line)| line))
        .take_while(|line| !is_prose(line) || line.contains(&b'!'))
        .fold(Vec::new(), |mut block, line| {
            block.extend(line.iter().chain(b"\n"));
            block
        });
    let ending = block.iter().position(|&byte| !rle::is_plain_symbol(byte));
    let is_body = match ending.map(|at| (&block[..at], block[at])) {
        None => !below_prose,
        Some((body, b'!')) => !below_prose || body.contains(&b'$'),
        Some(_) => false,
    };
    let rows = block.split(|&byte| byte == b'\n').filter(|row| !row.is_empty());
    let is_picture = picture::is_row(&first)
        && (!is_body || rows.clone().all(picture::is_row))
        && !has(|line| strip_prefix(line, "#CXRLE").is_some())
        && (!below_prose || rows.count() > 1 && block.iter().any(picture::is_alive));
    if apgcode::resembles(&first) {
        Some((Kind::Apgcode, above))
    } else if is_picture && has(|line| picture::block_corner(line).is_some()) {
        Some((Kind::Life105, above))
    } else if is_picture || first.starts_with(b"!") && below_prose {
        Some((Kind::Plaintext, above))
    } else {
        is_body.then_some((Kind::Rle(rle::Start::Body { line: first_line + start as u64 }), 0))
    }
}

/// Whether a `#` line gives a rule or a position.
fn is_directive(line: &[u8]) -> bool {
    matches!(split_word(line).0, b"#P" | b"#p" | b"#R" | b"#r")
}

/// Whether a bare line is plainly words, and not a line of cells with a mistake or a remark in it.
pub(super) fn is_prose(line: &[u8]) -> bool {
    let (word, _) = split_word(line);
    let mut letters =
        line.iter().filter(|b| !b.is_ascii() || b.is_ascii_lowercase() && !b"box".contains(b));
    let has_words = letters.next().is_some_and(|first| letters.any(|other| other != first))
        && line.iter().any(u8::is_ascii_alphabetic);
    let starts_as_cells = matches!(word, [b'0'..=b'9' | b'.' | b'*' | b'!' | b'#', ..])
        || matches!(word, [b'-', b'0'..=b'9', ..])
        || word.contains(&b'$')
        || word.iter().filter(|&&byte| picture::is_row(&[byte])).count() * 4 >= word.len() * 3
        || apgcode::resembles(word);
    line == b"--" || has_words && !starts_as_cells
}

/// Whether `text` is one word like `B36/S23` or `23/3`. RLE marks a rule with `#r` and macrocell
/// with `#R`; taking one under the other's mark for a comment would run the pattern as Life.
pub(super) fn resembles_rule(text: &[u8]) -> bool {
    let word = text.trim_ascii();
    let has_shape = matches!(word, [b'B' | b'b' | b'S' | b's' | b'/' | b'0'..=b'9', ..])
        && word.contains(&b'/')
        && word.iter().any(u8::is_ascii_digit);
    let parses = || str::from_utf8(word).is_ok_and(|word| word.parse::<crate::Rule>().is_ok());
    !word.iter().any(u8::is_ascii_whitespace)
        && (has_shape || word.first().is_some_and(u8::is_ascii_alphabetic) && parses())
}

/// The message for a format that needs its line breaks, when they are gone.
pub(super) fn lines_joined(format: &str) -> String {
    format!("the lines of this {format} file have been joined, and it cannot be read without them")
}
