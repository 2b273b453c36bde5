//! A window that slides over a file's text.
//!
//! Readers look at the bytes in the window, then consume them. They see every line end as `\n`,
//! and never see a NUL. The window is bounded, so a line or a file of any length costs the same
//! memory. Line numbers are counted a windowful at a time, outside the readers' loops.

use std::io::{self, ErrorKind, Read};

use memchr::{memchr, memchr_iter};

use super::decode::{self, Stream, Undecodable};
use crate::Error;

/// The furthest a reader can look ahead, in bytes.
pub(super) const LOOKAHEAD: usize = 1 << 20;

/// How much is asked of the stream at a time.
const READ_SIZE: usize = 1 << 15;

/// The text of a pattern file, from the point that reading has reached.
pub(super) struct Source<'a> {
    stream: Stream<'a>,
    /// `buffer[start..end]` is the window: read from the stream, and not yet consumed.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// `line` is the number of the line that holds `buffer[counted]`.
    line: u64,
    counted: usize,
    after_carriage_return: bool,
    exhausted: bool,
}

impl<'a> Source<'a> {
    pub fn new(input: impl Read + 'a) -> Result<Self, Error> {
        Ok(Source {
            stream: decode::text(Box::new(input)).map_err(|error| read_error(error, 1))?,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            line: 1,
            counted: 0,
            after_carriage_return: false,
            exhausted: false,
        })
    }

    /// The text ahead: at least `wanted` bytes of it, unless the file ends first.
    #[inline]
    pub fn peek(&mut self, wanted: usize) -> Result<&[u8], Error> {
        while self.end - self.start < wanted && !self.exhausted {
            self.refill()?;
        }
        Ok(self.window())
    }

    /// The rest of the current line without its end, or `None` at the end of the file. A line
    /// of [`LOOKAHEAD`] bytes may have been cut there.
    #[inline]
    pub fn peek_line(&mut self) -> Result<Option<&[u8]>, Error> {
        let mut length = 0;
        while length < LOOKAHEAD {
            let unseen = &self.peek(length + 1)?[length..];
            match memchr(b'\n', unseen) {
                Some(offset) => {
                    length += offset;
                    break;
                }
                None if !unseen.is_empty() => length += unseen.len(),
                None if length == 0 => return Ok(None),
                None => break,
            }
        }
        Ok(Some(&self.window()[..length.min(LOOKAHEAD)]))
    }

    /// Moves past `count` bytes that have been peeked at.
    #[inline]
    pub fn consume(&mut self, count: usize) {
        debug_assert!(count <= self.end - self.start);
        self.start += count;
    }

    /// Replaces `count` bytes of the current line, which have been peeked at, with no more bytes.
    pub fn rewrite(&mut self, count: usize, text: &[u8]) {
        self.consume(count - text.len());
        self.buffer[self.start..][..text.len()].copy_from_slice(text);
    }

    /// Moves to the start of the next line.
    #[inline]
    pub fn skip_line(&mut self) -> Result<(), Error> {
        while !self.peek(1)?.is_empty() {
            if let Some(offset) = memchr(b'\n', self.window()) {
                self.consume(offset + 1);
                break;
            }
            self.start = self.end;
        }
        Ok(())
    }

    /// Moves past white space, and says whether that began a new line.
    #[inline]
    pub fn skip_space(&mut self) -> Result<bool, Error> {
        let mut new_line = false;
        while let Some(&byte) = self.peek(1)?.first().filter(|b| b.is_ascii_whitespace()) {
            new_line |= byte == b'\n';
            self.consume(1);
        }
        Ok(new_line)
    }

    /// Reads to the end of the file, since only there does damaged gzip data show.
    pub fn finish(mut self) -> Result<(), Error> {
        while !self.peek(1)?.is_empty() {
            self.start = self.end;
        }
        Ok(())
    }

    /// The number of the current line, from 1.
    pub fn line_number(&mut self) -> u64 {
        self.line += count_lines(&self.buffer[self.counted..self.start]);
        self.counted = self.start;
        self.line
    }

    /// An error on the current line.
    #[cold]
    pub fn error(&mut self, cause: impl Into<String>) -> Error {
        parse_error(self.line_number(), cause)
    }

    #[inline]
    fn window(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Reads from the stream once, to the end of the window.
    #[inline(never)]
    fn refill(&mut self) -> Result<(), Error> {
        self.make_room();
        let fresh = &mut self.buffer[self.end..self.end + READ_SIZE];
        let count = match self.stream.read(fresh) {
            Ok(count) => count,
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            Err(error) => return Err(read_error(error, self.line + count_lines(self.window()))),
        };
        self.exhausted = count == 0;
        let count = unify_line_ends(&mut fresh[..count], &mut self.after_carriage_return);
        if let Some(offset) = memchr(0, &fresh[..count]) {
            self.start = self.end + offset;
            return Err(self.error("this is binary data, not a pattern"));
        }
        self.end += count;
        Ok(())
    }

    /// Moves the window to the front of the buffer, with room for a read after it.
    fn make_room(&mut self) {
        if self.start > 0 {
            self.line_number();
            self.buffer.copy_within(self.start..self.end, 0);
            self.end -= self.start;
            (self.start, self.counted) = (0, 0);
        }
        if self.buffer.len() < self.end + READ_SIZE {
            self.buffer.resize(self.end + READ_SIZE, 0);
        }
    }
}

/// Rewrites CR and CRLF as LF in place, and returns the new length.
fn unify_line_ends(bytes: &mut [u8], after_carriage_return: &mut bool) -> usize {
    if !*after_carriage_return && memchr(b'\r', bytes).is_none() {
        return bytes.len();
    }
    let mut length = 0;
    for index in 0..bytes.len() {
        let byte = bytes[index];
        bytes[length] = if byte == b'\r' { b'\n' } else { byte };
        length += usize::from(!(*after_carriage_return && byte == b'\n'));
        *after_carriage_return = byte == b'\r';
    }
    length
}

fn count_lines(text: &[u8]) -> u64 {
    memchr_iter(b'\n', text).count() as u64
}

fn read_error(error: io::Error, line: u64) -> Error {
    match error.downcast::<Undecodable>() {
        Ok(cause) => parse_error(line, cause.to_string()),
        Err(source) => Error::Read { path: None, source },
    }
}

/// An error on the given line.
pub(super) fn parse_error(line: u64, cause: impl Into<String>) -> Error {
    let cause = cause.into();
    Error::Parse { path: None, line, cause }
}

/// A piece of a file, made short and safe enough to stand in an error message.
pub(super) fn quote(text: &[u8]) -> String {
    const SHOWN: usize = 40;
    let ellipsis = if text.len() > SHOWN { "..." } else { "" };
    let shown = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]);
    format!("\"{}{ellipsis}\"", shown.escape_debug())
}

/// The first character of `text`, quoted.
pub(super) fn quote_first(text: &[u8]) -> String {
    let first = text.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    quote(&text[..first.map_or(text.len().min(1), char::len_utf8)])
}
