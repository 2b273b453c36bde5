//! A window that slides over a file's text, and hands it out as lines.
//!
//! Readers peek at a line, then move past it. They never see a line end or a NUL. The window is
//! bounded, and a longer line comes in pieces, so a line or a file of any length costs the same
//! memory.

use std::io::{self, ErrorKind, Read};

use memchr::{memchr, memchr_iter};

use super::decode::{self, Stream, Undecodable};
use super::line::Line;
use super::markup;
use crate::Error;
use crate::format::errors::parse_error;

/// The furthest a reader can look ahead, in bytes. A line of this length is cut into pieces.
pub const LOOKAHEAD: usize = 1 << 20;

/// How much is asked of the stream at a time.
const READ_SIZE: usize = 1 << 15;

/// The text of a pattern file, from the point that reading has reached.
pub struct Source<'a> {
    stream: Stream<'a>,
    /// `buffer[start..end]` is the window: read from the stream, and not yet consumed.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The number of the line in which the window starts.
    line: u64,
    /// How much of that line has been peeked at, and whether the line goes on after it.
    peeked: usize,
    is_cut: bool,
    after_carriage_return: bool,
    exhausted: bool,
}

/// Some of the text ahead. Its last line may be incomplete.
#[derive(Clone, Copy)]
pub struct Lookahead<'t> {
    text: &'t [u8],
    first_line: u64,
    /// Whether it reaches the end of the file.
    pub is_whole: bool,
}

impl<'t> Lookahead<'t> {
    /// The lines that are not blank.
    pub fn lines(self) -> impl Iterator<Item = Line<'t>> + Clone {
        self.all_lines().filter(|line| !line.text.is_empty())
    }

    /// The lines, with the blank ones.
    pub fn all_lines(self) -> impl Iterator<Item = Line<'t>> + Clone {
        (self.text.split(|&byte| byte == b'\n').zip(self.first_line..))
            .map(|(written, number)| Line::new(written, number, false))
    }
}

impl<'a> Source<'a> {
    pub fn new(input: impl Read + 'a) -> Result<Self, Error> {
        Ok(Source {
            stream: decode::text(Box::new(input)).map_err(|error| read_error(error, 1))?,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            line: 1,
            peeked: 0,
            is_cut: false,
            after_carriage_return: false,
            exhausted: false,
        })
    }

    /// The rest of the current line, or `None` at the end of the file.
    #[inline]
    pub fn peek_line(&mut self) -> Result<Option<Line<'_>>, Error> {
        let mut length = self.peeked;
        while length < LOOKAHEAD {
            let unseen = &self.fill(length + 1)?[length..];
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
        self.is_cut = length >= LOOKAHEAD;
        self.peeked =
            if self.is_cut { markup::safe_cut(&self.window()[..LOOKAHEAD]) } else { length };
        Ok(Some(Line::new(self.peeked_text(), self.line, self.is_cut)))
    }

    /// Moves past blank lines, and peeks at the line that follows.
    pub fn peek_content(&mut self) -> Result<Option<Line<'_>>, Error> {
        while self.peek_line()?.is_some_and(|line| line.text.trim_ascii().is_empty()) {
            self.advance()?;
        }
        self.peek_line()
    }

    /// The next `length` bytes, or as many as there are.
    pub fn look_ahead(&mut self, length: usize) -> Result<Lookahead<'_>, Error> {
        let first_line = self.line;
        let text = self.fill(length)?;
        let is_whole = text.len() < length;
        Ok(Lookahead { text: &text[..text.len().min(length)], first_line, is_whole })
    }

    /// Moves past what was peeked at: to the next piece of a cut line, or else to the next line.
    #[inline]
    pub fn advance(&mut self) -> Result<(), Error> {
        if !self.is_cut {
            return self.skip_line();
        }
        self.consume(self.peeked);
        Ok(())
    }

    /// Moves to the start of the next line.
    #[inline]
    pub fn skip_line(&mut self) -> Result<(), Error> {
        self.consume(self.peeked);
        while let Some(&byte) = self.fill(1)?.first() {
            if byte == b'\n' {
                self.start += 1;
                self.line += 1;
                break;
            }
            self.start += memchr(b'\n', self.window()).unwrap_or(self.end - self.start);
        }
        Ok(())
    }

    /// Moves past the first `byte` in the line that was peeked at.
    pub fn skip_past(&mut self, byte: u8) {
        self.consume(memchr(byte, self.peeked_text()).map_or(self.peeked, |at| at + 1));
    }

    /// Moves to where the [`Line::flowing_text`] of the line that was peeked at stops.
    pub fn skip_flowing_text(&mut self) {
        self.consume(markup::closing_at(self.peeked_text()).unwrap_or(self.peeked));
    }

    /// Leaves only `rest` of the line that was peeked at. It must be a part of that line's text.
    pub fn leave(&mut self, rest: &[u8]) {
        self.consume(self.peeked - rest.len());
        self.buffer[self.start..][..rest.len()].copy_from_slice(rest);
    }

    /// Goes back over some text that has been passed, which started on this line.
    pub fn put_back(&mut self, text: &[u8], line: u64) {
        match self.start.checked_sub(text.len()) {
            Some(start) => {
                self.buffer[start..self.start].copy_from_slice(text);
                self.start = start;
            }
            None => {
                self.buffer.splice(..self.start, text.iter().copied());
                (self.start, self.end) = (0, self.end - self.start + text.len());
            }
        }
        (self.line, self.peeked) = (line, 0);
    }

    /// Reads to the end of the file, since only there does damaged gzip data show, and hands on
    /// the text.
    pub fn finish(&mut self, mut take: impl FnMut(&[u8])) -> Result<(), Error> {
        while !self.fill(1)?.is_empty() {
            take(self.window());
            self.line += count_lines(self.window());
            (self.start, self.peeked) = (self.end, 0);
        }
        Ok(())
    }

    /// The number of the current line, from 1.
    pub fn line_number(&self) -> u64 {
        self.line
    }

    /// An error on the current line.
    #[cold]
    pub fn error(&self, cause: impl Into<String>) -> Error {
        parse_error(self.line, cause)
    }

    /// The window, with at least `wanted` bytes in it unless the file ends first.
    #[inline]
    fn fill(&mut self, wanted: usize) -> Result<&[u8], Error> {
        while self.end - self.start < wanted && !self.exhausted {
            self.refill()?;
        }
        Ok(self.window())
    }

    #[inline]
    fn consume(&mut self, count: usize) {
        self.start += count;
        self.peeked -= count;
    }

    #[inline]
    fn peeked_text(&self) -> &[u8] {
        &self.buffer[self.start..self.start + self.peeked]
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
            let line = self.line + count_lines(&self.buffer[self.start..self.end + offset]);
            return Err(parse_error(line, "this is binary data, not a pattern"));
        }
        self.end += count;
        Ok(())
    }

    /// Moves the window to the front of the buffer, with room for a read after it.
    fn make_room(&mut self) {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.end -= self.start;
            self.start = 0;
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
