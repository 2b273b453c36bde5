//! The lines of a rule file, and the mistakes that tables and trees share.

/// A line's number, from 1, and its text.
pub(super) type Line<'t> = (u64, &'t str);

/// A mistake in a rule file.
#[derive(Debug)]
pub(crate) struct Fault {
    pub line: u64,
    pub cause: String,
}

/// Puts a line's number on a cause.
pub(super) fn on_line(line: u64) -> impl Fn(String) -> Fault {
    move |cause| Fault { line, cause }
}

/// The number of states in the text of a line that gives it.
pub(super) fn state_count(text: &str) -> Result<usize, String> {
    let count = text.trim().parse().ok().filter(|count| (2..=256).contains(count));
    count.ok_or_else(|| format!("a rule has from 2 to 256 states, not {}", quoted(text)))
}

/// Golly does not notice such a rule, and its results then depend on the size of its steps.
pub(super) fn restless(state: u8) -> String {
    format!("empty space would turn into state {state}, and a rule must leave it empty")
}

/// The start of some text, in quotes.
pub(super) fn quoted(text: &str) -> String {
    format!("{:?}", text.trim().chars().take(40).collect::<String>())
}
