//! The fields that other programs add to a header, as in `x = 3, y = 3, h = -1, rule = B3/S23`.

use crate::format::codec::shape::resembles_rule;
use crate::format::text::strip_prefix;

/// `fields` past the extra ones at its start.
pub(super) fn skip(mut fields: &[u8]) -> &[u8] {
    while let Some(rest) = skip_one(fields) {
        fields = rest;
    }
    fields
}

/// `text`, which follows `rule =`, without the extra fields that end it.
pub(super) fn trim(text: &[u8]) -> &[u8] {
    let comma = (0..text.len())
        .take_while(|&at| !b"$!".contains(&text[at]))
        .find(|&at| text[at] == b',' && split_key(&text[at + 1..]).is_some());
    comma.filter(|&at| skip(&text[at + 1..]).is_empty()).map_or(text, |at| &text[..at])
}

/// What follows a field of one word. Nothing is skipped that could be cells or a mistyped rule.
fn skip_one(fields: &[u8]) -> Option<&[u8]> {
    let (key, text) = split_key(fields)?;
    let mut parts = text.splitn(2, |&byte| byte == b',');
    let (value, rest) = (parts.next()?.trim_ascii(), parts.next().unwrap_or_default());
    let is_word = !value.iter().any(|byte| byte.is_ascii_whitespace() || b"=$!".contains(byte));
    let may_be_rule = strip_prefix(key, "r").is_some() && value.iter().any(u8::is_ascii_alphabetic)
        || strip_prefix(key, "ru").is_some()
        || resembles_rule(value);
    (is_word && !may_be_rule && (rest.is_empty() || split_key(rest).is_some())).then_some(rest)
}

/// Splits `key =` from what follows it.
fn split_key(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = text.trim_ascii_start();
    let length = text.iter().take_while(|&&it| it.is_ascii_alphanumeric() || it == b'_').count();
    let (key, rest) = text.split_at(length);
    let value = rest.trim_ascii_start().strip_prefix(b"=")?;
    key.first()?.is_ascii_alphabetic().then_some((key, value))
}
