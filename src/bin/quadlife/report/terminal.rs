//! Printing that never panics, and never lets a file's text give orders to the terminal.

use std::fmt::Display;
use std::io::{self, Write};

use super::bar;
use super::text::is_layout_control;

/// Prints and flushes text that is already escaped, with the progress bar out of the way.
pub fn write(mut out: impl Write, text: &str) -> io::Result<()> {
    bar::suspend(|| out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

/// Prints one line on standard error.
pub fn note(line: &str) {
    // If standard error fails there is nowhere left to say so.
    let _ = write(io::stderr(), &(escape_controls(line) + "\n"));
}

/// Prints each warning on standard error.
pub fn warn(warnings: &[impl Display]) {
    for warning in warnings {
        note(&format!("warning: {warning}"));
    }
}

/// Spells out, as `\u001b`, each character that a terminal would obey rather than show.
///
/// The spelling is JSON's, so a line of JSON passes through with its meaning unchanged.
pub fn escape_controls(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_layout_control(character) && character != '\t' {
            shown += &format!("\\u{:04x}", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::escape_controls;

    #[test]
    fn controls_are_spelt_out_and_text_is_kept() {
        assert_eq!(escape_controls("a\x1b[2J\r\n"), r"a\u001b[2J\u000d\u000a");
        assert_eq!(escape_controls("\x7f\u{9b}\u{202e}"), r"\u007f\u009b\u202e");
        assert_eq!(escape_controls("Gödel\t生命 c/4"), "Gödel\t生命 c/4");
    }
}
