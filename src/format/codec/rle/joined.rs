//! Finding where the line breaks were, in RLE that a chat program has put on one line.

use crate::Rule;
use crate::format::codec::shape::starts_rle_body;
use crate::format::text::number::append_digit;
use crate::format::text::{split_word, strip_prefix};

/// Cuts the text before a joined header into its `#` lines, after any free text.
pub(super) fn comment_lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let starts_line = |text: &[u8]| match text {
        [b'#', mark, b' ' | b'#', ..] => b"CcDNnOoPRr".contains(mark),
        _ => text.starts_with(b"#") && strip_prefix(text, "#CXRLE").is_some(),
    };
    std::iter::from_fn(move || {
        let end = (1..text.len()).find(|&at| starts_line(&text[at..])).unwrap_or(text.len());
        let line;
        (line, text) = text.split_at(end);
        (!line.is_empty()).then(|| line.trim_ascii())
    })
}

/// The length of the rule in `text`, which follows `rule =` and may run on into the body.
pub(super) fn rule_length(text: &[u8], size: (u64, u64)) -> Result<usize, String> {
    let (first, mut rest) = split_word(text);
    if first.iter().any(|byte| b"$!".contains(byte)) {
        let is_rule = |name: &[u8]| {
            let name = String::from_utf8_lossy(name);
            // Only a rule in its usual spelling shows which digits are its own.
            name.parse::<Rule>().is_ok_and(|rule| {
                !name.ends_with(|c: char| c.is_ascii_digit())
                    || rule.to_string().eq_ignore_ascii_case(&name)
            })
        };
        let splits = (1..first.len().min(200)).filter(|&at| is_rule(&text[..at]));
        return only(splits.filter(|&at| measure(&text[at..]) == Some(size)));
    }
    let mut stray_digits = false;
    loop {
        let (word, after) = split_word(rest);
        match word {
            [] if stray_digits && is_whole_rule(first) => return only(std::iter::empty()),
            [] => return Ok(text.len()),
            _ if starts_rle_body(word) && stray_digits => return only(std::iter::empty()),
            _ if starts_rle_body(word) => return Ok(text.len() - rest.len()),
            _ => (stray_digits, rest) = (word.iter().all(u8::is_ascii_digit), after),
        }
    }
}

/// Whether a word is a rule with both its halves, so that digits after it may be a count.
fn is_whole_rule(word: &[u8]) -> bool {
    word.contains(&b'/') && word.last().is_some_and(u8::is_ascii_digit)
}

/// How many of the `digits` that `text` starts with are the header's height, when the body follows
/// them with no space.
pub(super) fn height_length(text: &[u8], digits: usize, width: u64) -> Result<usize, String> {
    let height = |length| text[..length].iter().fold(0, |value, &digit| append_digit(value, digit));
    let fits = |&length: &usize| measure(&text[length..]) == Some((width, height(length)));
    if digits == 1 { Ok(1) } else { only((1..=digits.min(20)).filter(fits)) }
}

fn only(mut splits: impl Iterator<Item = usize>) -> Result<usize, String> {
    splits.next().filter(|_| splits.next().is_none()).ok_or_else(|| {
        "the header runs into the cells, and where it ends is unclear; put a line break there"
            .into()
    })
}

/// The width and height of a whole body.
pub(super) fn measure(body: &[u8]) -> Option<(u64, u64)> {
    let (mut width, mut x, mut height, mut count) = (0, 0u64, 1u64, None);
    for &byte in body {
        match byte {
            b'0'..=b'9' => count = Some(append_digit(count.unwrap_or(0), byte)),
            b'$' => (x, height) = (0, height.saturating_add(count.take().unwrap_or(1))),
            b'b' | b'o' | b'.' | b'A'..=b'X' => x = x.saturating_add(count.take().unwrap_or(1)),
            b' ' | b'p'..=b'y' => {}
            b'!' => return Some((width, height)),
            _ => return None,
        }
        width = width.max(x);
    }
    None
}
