//! Printing that never panics, and never lets a file's text give orders to the terminal.

use std::fmt::Display;
use std::io::{self, Write};

use crate::bar;
use crate::failure::Failure;

/// Where a result is printed.
#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    /// Standard output, unless other results have taken it.
    pub fn stdout_unless(taken: bool) -> Self {
        if taken { Self::Stderr } else { Self::Stdout }
    }

    /// Prints and flushes text that is already harmless.
    pub fn print(self, text: &str) -> Result<(), Failure> {
        let stream: &mut dyn Write = match self {
            Self::Stdout => &mut io::stdout(),
            Self::Stderr => &mut io::stderr(),
        };
        bar::suspend(|| stream.write_all(text.as_bytes()).and_then(|()| stream.flush()))
            .map_err(Failure::Print)
    }
}

/// Prints one line on standard error.
pub fn note(line: &str) {
    // If standard error fails there is nowhere left to say so.
    let _ = Stream::Stderr.print(&(harmless(line) + "\n"));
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
pub fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if steers_terminal(character) {
            shown += &format!("\\u{:04x}", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Controls other than tab, line separators, and the marks that reorder text.
fn steers_terminal(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::harmless;

    #[test]
    fn controls_are_spelt_out_and_text_is_kept() {
        assert_eq!(harmless("a\x1b[2J\r\n"), r"a\u001b[2J\u000d\u000a");
        assert_eq!(harmless("\x7f\u{9b}\u{202e}"), r"\u007f\u009b\u202e");
        assert_eq!(harmless("Gödel\t生命 c/4"), "Gödel\t生命 c/4");
    }
}
