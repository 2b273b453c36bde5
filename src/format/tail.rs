//! The text below a pattern.

use super::loader::Facts;
use super::pasted::{bare, content, next_content, prose};
use super::recognise::signature;
use super::source::Source;
use super::{Warning, apgcode, rle};
use crate::Error;

/// Keeps the rest of the file as comments, since old files give credit there, unless it leads up
/// to another pattern and so may describe that one. `is_cells` knows a bare line of the format
/// that was read.
pub(super) fn read(
    source: &mut Source,
    facts: &mut Facts,
    is_cells: fn(&[u8]) -> bool,
) -> Result<(), Error> {
    let mut comments = facts.comments.clone();
    while let Some(line) = next_content(source)? {
        let text = bare(line);
        if starts_pattern(&text) || is_cells(&text) {
            let line = source.line_number();
            facts.warnings.push(Warning::SeveralPatterns { line });
            return Ok(());
        }
        match content(line) {
            marked @ [b'#', ..] => comments.add_marked(marked),
            _ => comments.add_prose(prose(line).trim_ascii_start()),
        }
        source.skip_line()?;
    }
    facts.comments = comments;
    Ok(())
}

/// Whether a bare line opens a pattern in any format.
pub(super) fn starts_pattern(line: &[u8]) -> bool {
    rle::is_header(line)
        || signature(line).is_some()
        || apgcode::resembles(line)
        || !line.starts_with(b"!")
            && rle::joined_header(line).is_some()
            && (!line.starts_with(b"#") || line.ends_with(b"!") && line.contains(&b'$'))
}
