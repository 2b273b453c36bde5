//! What each kind of line looks like. Detection goes by these shapes, and so does every reader, to
//! see where its own pattern ends and words or another pattern begin.

use super::signature::signature;
use crate::Rule;
use crate::format::comments::split_mark;
use crate::format::text::{number, quote, split_word, strip_prefix};

/// Whether `line` is an RLE header: `x`, `=` and a digit.
pub fn is_rle_header(line: &[u8]) -> bool {
    value_of("x", line).and_then(length).is_some()
}

/// Splits off a width or a height. Some programs write a negative one, which says nothing.
fn length(text: &[u8]) -> Option<(u64, &[u8])> {
    match text.strip_prefix(b"-") {
        Some(digits) => number::leading(digits).map(|(_, rest)| (0, rest)),
        None => number::leading(text),
    }
}

/// What follows `key =`, in any case and spacing.
pub fn value_of<'t>(key: &str, text: &'t [u8]) -> Option<&'t [u8]> {
    let rest = strip_prefix(text.trim_ascii_start(), key)?;
    Some(rest.trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start())
}

/// Splits `key = 12,` into the number and what follows.
fn side<'t>(key: &str, text: &'t [u8]) -> Result<(u64, &'t [u8]), String> {
    let (length, rest) = value_of(key, text).and_then(length).ok_or_else(|| {
        let found = quote(text.trim_ascii());
        format!("expected \"{key} =\" and a number in the header, but found {found}")
    })?;
    let rest = rest.trim_ascii_start();
    Ok((length, rest.strip_prefix(b",").unwrap_or(rest)))
}

/// Splits an RLE header into its width and height, and what follows them.
pub fn sides(header: &[u8]) -> Result<((u64, u64), &[u8]), String> {
    let (width, rest) = side("x", header)?;
    let (height, rest) = side("y", rest)?;
    Ok(((width, height), rest))
}

/// Where an RLE header starts inside a line, if a rule or an RLE body follows it or the line ends.
pub fn joined_header(line: &[u8]) -> Option<usize> {
    memchr::memchr2_iter(b'x', b'X', line).find(|&at| {
        // A header is short, and the line may not be.
        let near = &line[at..line.len().min(at + 200)];
        value_of("x", near).is_some()
            && sides(near).is_ok_and(|(_, rest)| {
                value_of("rule", rest).is_some()
                    || rest.is_empty()
                    || starts_rle_body(split_word(rest).0)
            })
    })
}

/// Whether a word is the start of an RLE body.
pub fn starts_rle_body(word: &[u8]) -> bool {
    let items = word.split(|&byte| byte == b'!').next().unwrap_or(word);
    let is_item =
        |byte: &u8| matches!(byte, b'0'..=b'9' | b'b' | b'o'..=b'z' | b'A'..=b'X' | b'.' | b'$');
    items.iter().all(is_item)
        && (word.iter().any(|byte| b"$!o.".contains(byte)) || word.ends_with(b"b"))
}

/// Whether `byte` can stand in an RLE body that has no header.
pub fn is_rle_symbol(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'A'..=b'X' | b'b' | b'o' | b'.' | b'$')
        || byte.is_ascii_whitespace()
}

/// Whether a line is rows of an RLE body, and nothing else.
pub fn is_rle_rows(line: &[u8]) -> bool {
    let body = line.strip_suffix(b"!").unwrap_or(line);
    let has_cells = body.contains(&b'o') || body.contains(&b'A') && !body.contains(&b' ');
    let is_one_row =
        body.len() < line.len() && body.iter().all(|byte| b"0123456789bo".contains(byte));
    (body.contains(&b'$') || is_one_row) && has_cells && body.iter().copied().all(is_rle_symbol)
}

/// Whether `byte` is a live cell in a picture.
pub fn is_alive(byte: &u8) -> bool {
    matches!(byte, b'O' | b'o' | b'X' | b'*')
}

/// Whether a line is a row of a picture, with nothing but cells.
pub fn is_picture_row(line: &[u8]) -> bool {
    line.iter().all(|byte| is_alive(byte) || matches!(byte, b'.' | b' ' | b'\t'))
}

/// What follows the mark, if `line` is a `#P` line.
pub fn block_corner(line: &[u8]) -> Option<&[u8]> {
    match split_mark(line) {
        (Some(b'P' | b'p'), corner) if line[0] == b'#' => Some(corner),
        _ => None,
    }
}

/// The prefixes of apgcodes that hold no cells, and what they name.
pub const WITHOUT_CELLS: [(&str, &str); 6] = [
    ("yl", "a pattern that grows linearly"),
    ("zz", "a pattern that grows irregularly"),
    ("ov", "an object too large to encode"),
    ("methuselah", "a class of soups"),
    ("messless", "a class of soups"),
    ("megasized", "a class of soups"),
];

/// The letters of an apgcode's prefix in lower case, its digits, and its body.
pub fn split_apgcode(line: &[u8]) -> Option<(String, &str, &str)> {
    let (prefix, body) = str::from_utf8(line.trim_ascii()).ok()?.split_once('_')?;
    let letters = prefix.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((letters.to_ascii_lowercase(), &prefix[letters.len()..], body))
}

/// Whether a line is one word with the prefix of an apgcode.
pub fn is_apgcode(line: &[u8]) -> bool {
    split_apgcode(line).is_some_and(|(letters, digits, body)| {
        let has_cells = ["xs", "xp", "xq"].contains(&&*letters) && !digits.is_empty();
        (has_cells || WITHOUT_CELLS.iter().any(|(prefix, _)| *prefix == letters))
            && !body.contains(char::is_whitespace)
    })
}

/// Whether a line is plainly words, and not a line of cells with a mistake or a remark in it.
pub fn is_prose(line: &[u8]) -> bool {
    let (word, _) = split_word(line);
    let mut letters =
        line.iter().filter(|b| !b.is_ascii() || b.is_ascii_lowercase() && !b"box".contains(b));
    let has_words = letters.next().is_some_and(|first| letters.any(|other| other != first))
        && line.iter().any(u8::is_ascii_alphabetic);
    let starts_as_cells = matches!(word, [b'0'..=b'9' | b'.' | b'*' | b'!' | b'#', ..])
        || matches!(word, [b'-', b'0'..=b'9', ..])
        || word.contains(&b'$')
        || word.iter().filter(|&&byte| is_picture_row(&[byte])).count() * 4 >= word.len() * 3
        || is_apgcode(word);
    line == b"--" || has_words && !starts_as_cells
}

/// Whether `text` is one word like `B36/S23` or `23/3`. RLE marks a rule with `#r` and macrocell
/// with `#R`; taking one under the other's mark for a comment would run the pattern as Life.
pub fn resembles_rule(text: &[u8]) -> bool {
    let word = text.trim_ascii();
    let has_shape = matches!(word, [b'B' | b'b' | b'S' | b's' | b'/' | b'0'..=b'9', ..])
        && word.contains(&b'/')
        && word.iter().any(u8::is_ascii_digit);
    let parses = || str::from_utf8(word).is_ok_and(|word| word.parse::<Rule>().is_ok());
    !word.iter().any(u8::is_ascii_whitespace)
        && (has_shape || word.first().is_some_and(u8::is_ascii_alphabetic) && parses())
}

/// Whether the text of an `#R` line is meant as a rule: a name of up to three words, or anything that
/// starts like `23/3`.
pub fn names_rule(text: &[u8]) -> bool {
    let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count();
    let is_name = words == 1 || words <= 3 && !text.contains(&b'/');
    is_name && text.iter().any(u8::is_ascii_alphabetic) || resembles_rule(split_word(text).0)
}

/// Whether a line opens a pattern in any format.
pub fn starts_pattern(line: &[u8]) -> bool {
    is_rle_header(line)
        || signature(line).is_some()
        || is_apgcode(line)
        || !line.starts_with(b"!")
            && joined_header(line).is_some()
            && (!line.starts_with(b"#") || line.ends_with(b"!") && line.contains(&b'$'))
}
