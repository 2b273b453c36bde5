//! One line of a file, as readers see it.

use std::borrow::Cow;

use super::markup;
use crate::Error;
use crate::format::errors::parse_error;

/// A line, or a piece of one that is too long to hold at once.
pub struct Line<'t> {
    /// The line without its end and without markup. Its indentation is kept.
    pub text: Cow<'t, [u8]>,
    /// Its number in the file, from 1.
    pub number: u64,
    /// Whether the line goes on after this piece.
    pub is_cut: bool,
    pub written: &'t [u8],
}

impl<'t> Line<'t> {
    /// Strips the markup from a line as it was `written`.
    #[inline]
    pub fn new(written: &'t [u8], number: u64, is_cut: bool) -> Self {
        Line { text: markup::strip_markup(written, is_cut), number, is_cut, written }
    }

    /// A `#` or `!` line to keep as a comment: from its mark onwards, exactly as it was written.
    pub fn comment(&self) -> &'t [u8] {
        markup::content(self.written)
    }

    /// A line of free text to keep as a comment, with its own quotation marks and spaces.
    pub fn prose(&self) -> &'t [u8] {
        markup::prose(self.written)
    }

    /// Whether the line does nothing but end a pasted pattern.
    pub fn ends_pattern(&self) -> bool {
        self.text.is_empty() && markup::starts_with_closing(self.written)
    }

    /// The text for a format whose lines may break anywhere, so that a pasted pattern can also end
    /// inside one. It stops there, and the flag says if it did.
    #[inline]
    pub fn flowing_text(&self) -> (Cow<'_, [u8]>, bool) {
        if !markup::may_have_inner_markup(self.written) {
            return (Cow::Borrowed(&self.text), false);
        }
        let end = markup::closing_at(self.written);
        let inside = &self.written[..end.unwrap_or(self.written.len())];
        (markup::strip_inner_markup(inside, self.is_cut && end.is_none()).into(), end.is_some())
    }

    /// An error on this line.
    #[cold]
    pub fn error(&self, cause: impl Into<String>) -> Error {
        parse_error(self.number, cause)
    }
}
