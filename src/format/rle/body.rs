//! The cells of an RLE file: items such as `3o`, each an optional count and a symbol.
//!
//! A tight loop takes digits and the common symbols straight from the source's window. Whatever
//! else it meets (a line end, a comment, a mistake) is dealt with outside it, one thing at a time.

use super::{SIDE_LIMIT, is_header};
use crate::Error;
use crate::engine::Full;
use crate::format::comments::Comments;
use crate::format::loader::Facts;
use crate::format::number::append_digit;
use crate::format::pasted::{Litter, TOKEN_LENGTH, bare, closes_wrapping, litter};
use crate::format::source::{Source, parse_error, quote_first};
use crate::format::states::{Reducer, lettered};
use crate::rule::States;
use crate::tree::Builder;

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
    facts: &mut Facts,
) -> Result<Ending, Error> {
    let mut pen = Pen::default();
    // The error for the first `B` or `O` of a two-state file, should they prove to be states.
    let (mut capital, mut has_capital_o) = (None, false);
    // The row in which the last gap after some cells lay, and whether there has been a colour.
    let (mut gap_row, mut coloured) = (None, false);
    let ending = loop {
        let (used, outcome) = pen.draw(source.peek(1)?, builder);
        source.consume(used);
        outcome.map_err(|fault| fault.into_error(source))?;

        let ahead = source.peek(2)?;
        // The source holds no NUL, so that can stand for its end.
        let (symbol, length) = match [0, 1].map(|at| ahead.get(at).copied().unwrap_or(0)) {
            [b'0'..=b'9' | b'b' | b'.' | b'o' | b'A' | b'$', ..] => continue,
            [prefix @ b'p'..=b'y', letter @ b'A'..=b'X'] => {
                (reduce(source, &mut facts.reducer, &[prefix, letter])?, 2)
            }
            [letter @ (b'B' | b'O'), ..] if facts.reducer.states == States::Two => {
                if capital.is_none() {
                    capital = reduce(source, &mut facts.reducer, &[letter]).err();
                }
                has_capital_o |= letter == b'O';
                (letter.to_ascii_lowercase(), 1)
            }
            [b'x' | b'X', b' ' | b'=' | 0x80..] if at_header(source)? => {
                break open(source, &pen)?;
            }
            [letter @ b'B'..=b'X', ..] => (reduce(source, &mut facts.reducer, &[letter])?, 1),
            // Old collections colour the parts of a pattern with these letters.
            [letter @ b'p'..=b'y', ..] => {
                if !coloured && letter != b'x' && gap_row == Some(pen.y) {
                    refuse_words(source)?;
                }
                coloured = true;
                (b'o', 1)
            }
            _ if skip_gap(source, &pen, &mut facts.comments)? => {
                gap_row = (pen.x > 0 || pen.y > 0).then_some(pen.y);
                continue;
            }
            _ => break end(source, &pen)?,
        };
        pen.item(symbol, builder).map_err(|fault| fault.into_error(source))?;
        source.consume(length);
    };
    capital.filter(|_| pen.multistate_letters || !has_capital_o).map_or(Ok(ending), Err)
}

fn at_header(source: &mut Source) -> Result<bool, Error> {
    const HEADER_START: usize = 32;
    let ahead = source.peek(HEADER_START)?;
    Ok(is_header(&bare(&ahead[..ahead.len().min(HEADER_START)])))
}

/// Where the `!` is lost, a remark such as "wow" or "sorry" is all colour letters. This refuses a
/// line that goes on with letters alone, so that it cannot add cells.
fn refuse_words(source: &mut Source) -> Result<(), Error> {
    let line = bare(source.peek_line()?.unwrap_or_default());
    let text = line.split(|&byte| byte == b'!').next().unwrap_or_default();
    if text.iter().all(|byte| byte.is_ascii_lowercase() || b" .".contains(byte)) {
        return Err(source.error("words stand among the cells; end the cells with !"));
    }
    Ok(())
}

/// The plain symbol for one of multistate RLE: `A` to `X`, after a prefix that adds 24s.
fn reduce(source: &mut Source, reducer: &mut Reducer, symbol: &[u8]) -> Result<u8, Error> {
    let prefixes = if let [prefix, _] = symbol { prefix - b'p' + 1 } else { 0 };
    let alive = reducer.is_alive(lettered(prefixes, symbol[symbol.len() - 1]), symbol);
    Ok(if alive.map_err(|cause| source.error(cause))? { b'o' } else { b'b' })
}

/// Moves past white space, quoting marks and `#` lines, and says whether there were any. Mail may
/// wrap a line anywhere, even inside a count, but a mere space after a count could mean two things.
fn skip_gap(source: &mut Source, pen: &Pen, comments: &mut Comments) -> Result<bool, Error> {
    let (mut moved, mut new_line, mut spaced, mut quoted) = (false, false, false, false);
    loop {
        let ahead = source.peek(TOKEN_LENGTH)?;
        let length = match ahead {
            [b'\n', ..] => {
                new_line = true;
                1
            }
            [b'#', ..] if new_line => {
                comments.add_marked(source.peek_line()?.unwrap_or_default());
                source.skip_line()?;
                0
            }
            [b'`' | b'[', ..] if closes_wrapping(ahead) => break,
            _ => match litter(ahead) {
                Some((Litter::Reply, _)) if !new_line && !spaced => break,
                Some((kind, length)) => {
                    spaced |= kind == Litter::Space;
                    quoted |= kind == Litter::Quote;
                    length
                }
                None => break,
            },
        };
        source.consume(length);
        moved = true;
    }
    if !new_line && quoted && !source.peek(1)?.is_empty() {
        let cause = "a quotation mark stands among the cells; end them with !";
        return Err(parse_error(source.line_number(), cause));
    } else if !new_line && spaced {
        pen.between_items(source)?;
    }
    Ok(moved)
}

/// Checks that what stopped the reading is a way for a body to end.
fn end(source: &mut Source, pen: &Pen) -> Result<Ending, Error> {
    match source.peek(TOKEN_LENGTH)? {
        [b'!', ..] => {
            source.consume(1);
            pen.between_items(source).map(|()| Ending::Closed)
        }
        rest if rest.is_empty() || closes_wrapping(rest) => open(source, pen),
        rest => {
            let found = quote_first(rest);
            Err(source.error(format!("expected b, o, $ or ! but found {found}")))
        }
    }
}

fn open(source: &mut Source, pen: &Pen) -> Result<Ending, Error> {
    pen.between_items(source).map(|()| Ending::Open { rows: pen.y + u64::from(pen.x > 0) })
}

/// Where the next run goes, relative to the pattern's corner, and the count read for it so far.
#[derive(Clone, Copy, Default)]
struct Pen {
    x: u64,
    y: u64,
    count: Option<u64>,
    /// Whether there has been a `.` or an `A`, next to which `B` and `O` are not mere capitals.
    multistate_letters: bool,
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
        self.multistate_letters |= symbol < b'b';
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
