//! Telling a file's format from its content. What is not recognised is refused, never guessed at.

use super::codec::{InputFormat, RleStart, dblife, shape, signature};
use super::comments::Comments;
use super::text::{LOOKAHEAD, Line, Lookahead, Source, split_word, strip_prefix};
use crate::Error;

/// Most files have an RLE header within this many bytes, which saves looking any further.
const NEAR: usize = 1 << 12;

/// Picks the reader, and moves to the line where it starts. The text above goes to `comments`.
pub(super) fn format(source: &mut Source, comments: &mut Comments) -> Result<InputFormat, Error> {
    let format = by_opening(source, comments)?;
    let is_dblife = format == InputFormat::Plaintext
        && source.peek_line()?.is_some_and(|line| line.text.starts_with(b"!"))
        && dblife::is_ahead(source.look_ahead(LOOKAHEAD)?);
    Ok(if is_dblife { InputFormat::Dblife } else { format })
}

/// Like [`format()`], but takes dblife for plaintext, as they open alike.
fn by_opening(source: &mut Source, comments: &mut Comments) -> Result<InputFormat, Error> {
    let Some(line) = source.peek_content()? else {
        return Err(source.error("the file is empty"));
    };
    if let Some((format, _)) = signature(&line.text) {
        return Ok(format);
    } else if line.text.starts_with(b"!") {
        return Ok(InputFormat::Plaintext);
    } else if shape::is_apgcode(&line.text) {
        return Ok(InputFormat::Apgcode);
    } else if shape::is_rle_rows(&line.text) {
        return Ok(InputFormat::Rle(RleStart::Body { line: line.number }));
    } else if let Some((format @ InputFormat::Rle(_), _)) = announced(source.look_ahead(NEAR)?) {
        return Ok(format);
    }
    let (format, start) = survey(source)?;
    while let Some(line) = source.peek_line()?.filter(|line| line.number < start) {
        if line.text.starts_with(b"#") {
            comments.add_marked(line.comment());
        } else if !line.text.is_empty() {
            comments.add_prose(line.prose());
        }
        source.skip_line()?;
    }
    Ok(format)
}

/// Finds the start of a pattern that lay beyond the lookahead, once the comments have been read.
pub(super) fn rle_start(source: &mut Source) -> Result<RleStart, Error> {
    match survey(source)? {
        (InputFormat::Rle(start), _) if start != RleStart::Unseen => Ok(start),
        _ => Err(source.error("only RLE can follow so many comments")),
    }
}

/// A format, and the number of the first line that its reader is to see.
type Found = (InputFormat, u64);

/// The line for a reader that takes the text above its pattern too.
const FROM_HERE: u64 = 0;

/// What the text ahead holds.
fn survey(source: &mut Source) -> Result<Found, Error> {
    let first_line = source.line_number();
    let ahead = source.look_ahead(LOOKAHEAD)?;
    let found = announced(ahead).or_else(|| {
        let unmarked = unmarked(ahead);
        let has_pattern =
            unmarked.is_some_and(|(format, _)| format != InputFormat::Rle(RleStart::Unseen));
        // A header inside a comment counts only if nothing else in the file can be the pattern.
        let joined = ahead.lines().find(|Line { text, number, .. }| {
            let is_sure = ahead.is_whole || *number == first_line;
            match shape::joined_header(text) {
                None => false,
                Some(_) if !text.starts_with(b"#") => !has_pattern || !text.contains(&b'!'),
                Some(at) if text[at..].contains(&b'!') => !has_pattern && is_sure,
                Some(at) => text[at..].contains(&b'$') && is_sure,
            }
        });
        joined
            .map(|line| (InputFormat::Rle(RleStart::Joined { line: line.number }), FROM_HERE))
            .or(unmarked)
    });
    let top = ahead.lines().find(|line| !line.text.starts_with(b"#"));
    let top = top.map_or(first_line, |line| line.number);
    let hint = match found {
        // The text may name a rule, as a script does, so Life would be a guess.
        Some((InputFormat::Rle(RleStart::Body { line }), _)) if line > top => format!(
            "line {line} looks like RLE, but below other text it needs a header such as \
             \"x = 0, y = 0, rule = B3/S23\""
        ),
        Some(found) => return Ok(found),
        None => {
            "expected RLE, macrocell, plaintext, Life 1.05, Life 1.06, MCell, dblife or an apgcode"
                .into()
        }
    };
    Err(source.error(format!("no pattern format was recognised; {hint}")))
}

/// Finds the first RLE header, or the first signature that is not one of several `#` lines.
fn announced(ahead: Lookahead) -> Option<Found> {
    let (mut after_comment, mut among_comments) = (false, None);
    for Line { text, number, .. } in ahead.lines() {
        match signature(&text) {
            _ if shape::is_rle_header(&text) => {
                return Some((InputFormat::Rle(RleStart::Header), FROM_HERE));
            }
            Some((format, _)) if !after_comment => return Some((format, number)),
            Some((format, _)) => among_comments = among_comments.or(Some((format, number))),
            None => {}
        }
        after_comment = text.starts_with(b"#");
    }
    among_comments
}

/// Finds a pattern that nothing announces. Below free text it must be beyond doubt.
fn unmarked(ahead: Lookahead) -> Option<Found> {
    let has = |test: fn(&[u8]) -> bool| ahead.lines().any(|line| test(&line.text));
    let unmarked = ahead.lines().filter(|line| !line.text.starts_with(b"#"));
    let Some(top) = unmarked.clone().next() else {
        return Some((InputFormat::Rle(RleStart::Unseen), FROM_HERE));
    };
    let rest = unmarked.skip_while(|line| shape::is_prose(&line.text));
    let Line { text: first, number: start, .. } = rest.clone().next()?;
    let below_prose = start > top.number;
    // The readers take `#` lines themselves, as those may hold a rule or a position.
    let directive = ahead.lines().find(|line| is_directive(&line.text));
    let from = if below_prose {
        directive.map_or(start, |line| line.number.min(start))
    } else {
        FROM_HERE
    };

    let block: Vec<u8> = (rest.map(|line| line.text))
        .take_while(|line| !shape::is_prose(line) || line.contains(&b'!'))
        .fold(Vec::new(), |mut block, line| {
            block.extend(line.iter().chain(b"\n"));
            block
        });
    let ending = block.iter().position(|&byte| !shape::is_rle_symbol(byte));
    let is_body = match ending.map(|at| (&block[..at], block[at])) {
        None => !below_prose,
        Some((body, b'!')) => !below_prose || body.contains(&b'$'),
        Some(_) => false,
    };
    let rows = block.split(|&byte| byte == b'\n').filter(|row| !row.is_empty());
    let is_picture = shape::is_picture_row(&first)
        && (!is_body || rows.clone().all(shape::is_picture_row))
        && !has(|line| strip_prefix(line, "#CXRLE").is_some())
        && (!below_prose || rows.count() > 1 && block.iter().any(shape::is_alive));
    if shape::is_apgcode(&first) {
        Some((InputFormat::Apgcode, from))
    } else if is_picture && has(|line| shape::block_corner(line).is_some()) {
        Some((InputFormat::Life105, from))
    } else if is_picture || first.starts_with(b"!") && below_prose {
        Some((InputFormat::Plaintext, from))
    } else {
        is_body.then_some((InputFormat::Rle(RleStart::Body { line: start }), FROM_HERE))
    }
}

/// Whether a `#` line gives a rule or a position.
fn is_directive(line: &[u8]) -> bool {
    matches!(split_word(line).0, b"#P" | b"#p" | b"#R" | b"#r")
}
