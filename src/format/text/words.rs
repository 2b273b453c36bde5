//! Taking words from a line, and quoting them in messages.

/// What follows `prefix`, if `text` starts with it in any case.
pub fn strip_prefix<'t>(text: &'t [u8], prefix: &str) -> Option<&'t [u8]> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix.as_bytes()).then_some(rest)
}

/// Splits off the first word.
pub fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()))
}

/// A piece of a file, made short and safe enough to stand in an error message.
pub fn quote(text: &[u8]) -> String {
    const SHOWN: usize = 40;
    let ellipsis = if text.len() > SHOWN { "..." } else { "" };
    let shown = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]);
    format!("\"{}{ellipsis}\"", shown.escape_debug())
}

/// The first character of `text`, quoted.
pub fn quote_first(text: &[u8]) -> String {
    let first = text.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    quote(&text[..first.map_or(text.len().min(1), char::len_utf8)])
}
