//! Finding a rule, or the end of one, that a line break has parted from its header.

use super::joined::measure;
use crate::format::codec::shape::{resembles_rule, value_of};
use crate::format::header::Header;
use crate::format::text::{LOOKAHEAD, Source};
use crate::{Error, Rule};

/// What was wrapped off a header lies within this many bytes of it.
const NEAR: usize = 256;

/// What follows `rule =` on a line that starts so, perhaps after the header's last comma.
pub(super) fn lone_rule(line: &[u8]) -> Option<&[u8]> {
    value_of("rule", line.strip_prefix(b",").unwrap_or(line))
}

/// The first line ahead that is not blank, if it is near. It may be cut short.
pub(super) fn next_line(source: &mut Source) -> Result<Vec<u8>, Error> {
    Ok(source.look_ahead(NEAR)?.lines().next().map(|line| line.text.to_vec()).unwrap_or_default())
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
    let body = Vec::from_iter(source.look_ahead(LOOKAHEAD)?.lines().map(|line| line.text)).concat();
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
pub(super) fn refuse_late_rule(source: &mut Source, header: &mut Header) -> Result<(), Error> {
    let Some(line) = source.peek_content()? else { return Ok(()) };
    if header.file_rule.is_none()
        && header.unknown_rule.is_none()
        && lone_rule(&line.text).is_some_and(resembles_rule)
    {
        let cause = "a rule stands below the cells; move it to the header";
        header.refuse_rule(cause.into(), line.number)?;
    }
    Ok(())
}
