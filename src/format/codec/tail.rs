//! The text below a pattern.

use super::shape::starts_pattern;
use crate::Error;
use crate::format::comments::decode;
use crate::format::header::Header;
use crate::format::text::Source;

/// Keeps the rest of the file as comments, since old files give credit there. If it leads up to
/// another pattern, it is left for that one. The text of the rule may end it. `is_cells` knows a line of the format that was read.
pub(super) fn read(
    source: &mut Source,
    header: &mut Header,
    is_cells: fn(&[u8]) -> bool,
) -> Result<(), Error> {
    let (mut comments, mut passed) = (header.comments.clone(), Some(Vec::new()));
    source.peek_content()?;
    let first_line = source.line_number();
    while let Some(line) = source.peek_line()? {
        if let Some(rule) =
            header.unknown_rule.as_mut().filter(|_| line.text.starts_with(b"@RULE "))
        {
            let (first, mut text) = (line.number, Vec::new());
            source.finish(|bytes| {
                text.extend(bytes.iter().take(comments.rule_budget.saturating_sub(text.len())))
            })?;
            rule.definition = Some((decode(&text), first));
            break;
        } else if starts_pattern(&line.text) || is_cells(&line.text) {
            header.next_pattern = Some(line.number);
            source.put_back(&passed.ok_or(Error::NO_ROOM)?, first_line);
            return Ok(());
        } else if line.text.starts_with(b"#") {
            comments.add_marked(line.comment());
        } else if !line.text.trim_ascii().is_empty() {
            comments.add_prose(line.prose().trim_ascii_start());
        }
        passed.take_if(|text| line.is_cut || text.len() > comments.budget);
        passed.iter_mut().for_each(|text| text.extend(line.written.iter().chain(b"\n")));
        source.skip_line()?;
    }
    header.comments = comments;
    Ok(())
}
