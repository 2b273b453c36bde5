//! Finding a rule, or the end of one, that a line break has parted from its header.

use super::head::value_of;
use super::joined::measure;
use crate::format::loader::Facts;
use crate::format::pasted::{bare, next_content};
use crate::format::recognise::resembles_rule;
use crate::format::source::{LOOKAHEAD, Source};
use crate::{Error, Rule};

/// What was wrapped off a header lies within this many bytes of it.
const NEAR: usize = 256;

/// What follows `rule =` on a bare line that starts so, perhaps after the header's last comma.
pub(super) fn lone_rule(line: &[u8]) -> Option<&[u8]> {
    value_of("rule", line.strip_prefix(b",").unwrap_or(line))
}

/// The first bare line ahead that is not blank, if it is near. It may be cut short.
pub(super) fn next_line(source: &mut Source) -> Result<Vec<u8>, Error> {
    let ahead = source.peek(NEAR)?;
    let mut lines = ahead[..ahead.len().min(NEAR)].split(|&byte| byte == b'\n').map(bare);
    Ok(lines.find(|line| !line.is_empty()).unwrap_or_default().into_owned())
}

/// Call at the end of a header. Refuses a next line that could be the end of its rule, unless the
/// header's size shows that it belongs to the cells.
pub(super) fn refuse_cut_rule(
    source: &mut Source,
    rule: &[u8],
    size: (u64, u64),
) -> Result<(), Error> {
    let word = next_line(source)?;
    if !could_continue(rule, &word) {
        return Ok(());
    }
    let ahead = source.peek(LOOKAHEAD)?;
    let lines = ahead[..ahead.len().min(LOOKAHEAD)].split(|&byte| byte == b'\n');
    let body = lines.map(bare).collect::<Vec<_>>().concat();
    let fits = |body: Option<&[u8]>| body.and_then(measure) == Some(size);
    if fits(Some(&body)) && !fits(body.get(word.len()..)) {
        return Ok(());
    }
    let cause = "the next line may be the end of the rule or the start of the cells; \
                 remove the line break before or after it";
    Err(source.error(cause))
}

fn could_continue(rule: &[u8], word: &[u8]) -> bool {
    let (Some(last), Some(first)) = (rule.last(), word.first()) else { return false };
    // Counts of neighbours are written in rising order.
    let ends_in_counts = rule.contains(&b'/') && !rule.contains(&b':');
    let falls = ends_in_counts && last.is_ascii_digit() && first.is_ascii_digit() && first <= last;
    !falls && String::from_utf8_lossy(&[rule, word].concat()).parse::<Rule>().is_ok()
}

/// Call after the body. Refuses a rule on the next line if the pattern would run as Life instead.
pub(super) fn refuse_late_rule(source: &mut Source, facts: &mut Facts) -> Result<(), Error> {
    let line = bare(next_content(source)?.unwrap_or_default());
    if facts.file_rule.is_none() && lone_rule(&line).is_some_and(resembles_rule) {
        let cause = "a rule stands below the cells; move it to the header";
        facts.refuse_rule(cause.into(), source.line_number())?;
    }
    Ok(())
}
