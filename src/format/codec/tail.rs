//! The text below a pattern.

use super::shape::starts_pattern;
use crate::Error;
use crate::format::header::Header;
use crate::format::text::Source;
use crate::format::warning::Warning;

/// Keeps the rest of the file as comments, since old files give credit there, unless it leads up
/// to another pattern and so may describe that one. `is_cells` knows a line of the format
/// that was read.
pub(super) fn read(
    source: &mut Source,
    header: &mut Header,
    is_cells: fn(&[u8]) -> bool,
) -> Result<(), Error> {
    let mut comments = header.comments.clone();
    while let Some(line) = source.peek_content()? {
        if starts_pattern(&line.text) || is_cells(&line.text) {
            header.warnings.push(Warning::SeveralPatterns { line: line.number });
            return Ok(());
        } else if line.text.starts_with(b"#") {
            comments.add_marked(line.comment());
        } else {
            comments.add_prose(line.prose().trim_ascii_start());
        }
        source.skip_line()?;
    }
    header.comments = comments;
    Ok(())
}
