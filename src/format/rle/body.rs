//! The cells of an RLE file: items such as `3o`, each an optional count and a symbol.
//!
//! A tight loop takes digits and the common symbols straight from the source's window. Whatever
//! else it meets (a line end, a comment, a mistake) is dealt with outside it, one thing at a time.

use super::SIDE_LIMIT;
use crate::Error;
use crate::engine::Full;
use crate::format::comments::Comments;
use crate::format::number::append_digit;
use crate::format::recognise::closes_wrapping;
use crate::format::source::{Source, quote_first};
use crate::tree::Builder;

/// Enough lookahead for any symbol, character or closing tag.
const TOKEN_LENGTH: usize = 8;

/// How a body ended.
pub(super) enum Ending {
    /// With a `!`.
    Closed,
    /// Without one, after entering this many rows.
    Open { rows: u64 },
}

/// Reads the body into `builder`, up to and including its `!` if it has one.
pub(super) fn read(
    source: &mut Source,
    builder: &mut Builder,
    comments: &mut Comments,
) -> Result<Ending, Error> {
    let mut pen = Pen::default();
    loop {
        let (used, outcome) = pen.draw(source.peek(1)?, builder);
        source.consume(used);
        outcome.map_err(|fault| fault.into_error(source))?;

        match *source.peek(TOKEN_LENGTH)? {
            [b'0'..=b'9' | b'b' | b'.' | b'o' | b'A' | b'$', ..] => {}
            [byte, ..] if byte.is_ascii_whitespace() => skip_gap(source, &pen, comments)?,
            [prefix @ b'p'..=b'y', letter @ b'A'..=b'X', ..] => {
                return Err(source.error(no_such_state(&[prefix, letter])));
            }
            [letter @ b'B'..=b'X', ..] => return Err(source.error(no_such_state(&[letter]))),
            // Old collections colour the parts of a pattern with these letters.
            [b'p'..=b'y', ..] => {
                pen.item(b'o', builder).map_err(|fault| fault.into_error(source))?;
                source.consume(1);
            }
            _ => return end(source, &pen),
        }
    }
}

/// Moves past white space and `#` lines. Mail may wrap a line anywhere, even inside a count, but
/// a mere space after a count could mean two things.
fn skip_gap(source: &mut Source, pen: &Pen, comments: &mut Comments) -> Result<(), Error> {
    if !source.skip_space()? {
        return pen.between_items(source);
    }
    while source.peek(1)?.starts_with(b"#") {
        comments.add_marked(source.peek_line()?.unwrap_or_default());
        source.skip_line()?;
        source.skip_space()?;
    }
    Ok(())
}

/// Checks that what stopped the reading is a way for a body to end.
fn end(source: &mut Source, pen: &Pen) -> Result<Ending, Error> {
    let ending = match source.peek(TOKEN_LENGTH)? {
        [b'!', ..] => {
            source.consume(1);
            Ending::Closed
        }
        rest if rest.is_empty() || closes_wrapping(rest) => {
            Ending::Open { rows: pen.y + u64::from(pen.x > 0) }
        }
        rest => {
            let found = quote_first(rest);
            return Err(source.error(format!("expected b, o, $ or ! but found {found}")));
        }
    };
    pen.between_items(source)?;
    Ok(ending)
}

/// Explains a symbol of multistate RLE: `A` to `X`, after a prefix that adds a multiple of 24.
fn no_such_state(symbol: &[u8]) -> String {
    let value = |&letter: &u8| match letter {
        b'A'..=b'X' => u32::from(letter - b'A') + 1,
        _ => (u32::from(letter - b'p') + 1) * 24,
    };
    let (state, symbol) = (symbol.iter().map(value).sum::<u32>(), symbol.escape_ascii());
    format!("state {state} ({symbol}) does not exist in a two-state rule")
}

/// Where the next run goes, relative to the pattern's corner, and the count read for it so far.
#[derive(Clone, Copy, Default)]
struct Pen {
    x: u64,
    y: u64,
    count: Option<u64>,
}

impl Pen {
    /// Draws the digits and common symbols that `text` starts with, and returns how many it took.
    fn draw(&mut self, text: &[u8], builder: &mut Builder) -> (usize, Result<(), Fault>) {
        for (index, &byte) in text.iter().enumerate() {
            match byte {
                b'0'..=b'9' => self.count = Some(append_digit(self.count.unwrap_or(0), byte)),
                b'b' | b'.' | b'o' | b'A' | b'$' => {
                    if let Err(fault) = self.item(byte, builder) {
                        return (index, Err(fault));
                    }
                }
                _ => return (index, Ok(())),
            }
        }
        (text.len(), Ok(()))
    }

    #[inline(always)]
    fn item(&mut self, symbol: u8, builder: &mut Builder) -> Result<(), Fault> {
        let count = self.count.take().unwrap_or(1);
        let advance = |from: u64| match from.saturating_add(count) {
            _ if count == 0 => Err(Fault::ZeroCount),
            SIDE_LIMIT.. => Err(Fault::TooFar),
            to => Ok(to),
        };
        if symbol == b'$' {
            (self.x, self.y) = (0, advance(self.y)?);
            return Ok(());
        }
        let start = self.x;
        self.x = advance(start)?;
        if matches!(symbol, b'o' | b'A') {
            builder.add_run(start, self.y, count).map_err(Fault::Full)?;
        }
        Ok(())
    }

    fn between_items(&self, source: &mut Source) -> Result<(), Error> {
        match self.count {
            None => Ok(()),
            Some(_) => Err(source.error("a count must be followed directly by b, o or $")),
        }
    }
}

/// Why an item could not be drawn.
enum Fault {
    ZeroCount,
    TooFar,
    Full(Full),
}

impl Fault {
    fn into_error(self, source: &mut Source) -> Error {
        match self {
            Fault::ZeroCount => source.error("a count cannot be 0"),
            Fault::TooFar => source.error("the pattern reaches RLE's limit of 2^63 cells a side"),
            Fault::Full(full) => full.into(),
        }
    }
}
