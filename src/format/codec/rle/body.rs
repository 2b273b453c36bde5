//! The cells of an RLE file: items such as `3o`, each an optional count and a symbol.
//!
//! A tight loop takes digits and the common symbols. Whatever else it meets (a space, a state, a
//! mistake) is dealt with outside it, one thing at a time.

use std::hint::select_unpredictable;

use crate::Error;
use crate::format::codec::later_planes::LaterPlanes;
use crate::format::codec::limits::SIDE_LIMIT;
use crate::format::codec::shape::is_rle_header;
use crate::format::errors::parse_error;
use crate::format::header::Header;
use crate::format::states::{StateCodes, lettered};
use crate::format::text::number::append_digit;
use crate::format::text::{Source, quote_first};
use crate::rule::Code;
use crate::store::CapacityError;
use crate::tree::{Builder, Run};

/// How a body ended.
pub(super) enum Ending {
    /// With a `!`.
    Closed,
    /// Without one, after entering this many rows.
    Open { rows: u64 },
}

/// Reads the body into `builder` and `later`, up to and including its `!` if it has one.
pub(super) fn read(
    source: &mut Source,
    builder: &mut Builder,
    later: &mut LaterPlanes,
    header: &mut Header,
) -> Result<Ending, Error> {
    let mut body = Body::default();
    let mut starts_line = false;
    let is_closed = loop {
        let Some(line) = source.peek_line()? else { break false };
        let (text, ends_pattern) = line.flowing_text();
        let mut cells = &text[..];
        // Mail may wrap a line anywhere, even inside a count.
        if starts_line {
            cells = past_spaces(cells);
            body.note_gap();
            if cells.starts_with(b"#") {
                header.comments.add_marked(line.comment());
                source.skip_line()?;
                continue;
            }
        }
        match body.read_line(cells, line.number, builder, later, &mut header.states)? {
            [] if ends_pattern => source.skip_flowing_text(),
            [] => {
                starts_line = !line.is_cut;
                source.advance()?;
                continue;
            }
            [b'!', ..] => {
                source.skip_past(b'!');
                break true;
            }
            next_header => {
                let next_header = next_header.to_vec();
                source.leave(&next_header);
            }
        }
        break false;
    };
    let Body { mut pen, first_capital, has_capital_o, .. } = body;
    // Some programs leave the count of a last, empty run before the `!`.
    if is_closed && (pen.x > 0 || pen.y > 0) {
        pen.count.take_if(|count| *count > 0);
    }
    pen.between_items(source.line_number())?;
    match first_capital {
        Some(error) if pen.multistate_letters || !has_capital_o => Err(error),
        _ if is_closed => Ok(Ending::Closed),
        _ => Ok(Ending::Open { rows: pen.y + u64::from(pen.x > 0) }),
    }
}

/// A body being read.
#[derive(Default)]
struct Body {
    pen: Pen,
    /// The error for the first `B` or `O` of a two-state file, should they prove to be states.
    first_capital: Option<Error>,
    has_capital_o: bool,
    /// The row in which the last gap after some cells lay.
    gap_row: Option<u64>,
    has_colours: bool,
}

impl Body {
    /// Draws the cells on a line. Returns what is left: nothing, a `!` or another pattern's header.
    fn read_line<'t>(
        &mut self,
        mut text: &'t [u8],
        line: u64,
        builder: &mut Builder,
        later: &mut LaterPlanes,
        states: &mut StateCodes,
    ) -> Result<&'t [u8], Error> {
        loop {
            text = self.pen.draw(text, builder).map_err(|fault| fault.into_error(line))?;
            let (code, length) = match *text {
                [] | [b'!', ..] => return Ok(text),
                [prefix @ b'p'..=b'y', letter @ b'A'..=b'X', ..] => {
                    (code_of(states, &[prefix, letter], line)?, 2)
                }
                [letter @ (b'B' | b'O'), ..] if states.states() == 2 => {
                    if self.first_capital.is_none() {
                        self.first_capital = code_of(states, &[letter], line).err();
                    }
                    self.has_capital_o |= letter == b'O';
                    (Code::from(letter == b'O'), 1)
                }
                [b'x' | b'X', b' ' | b'=', ..] if is_rle_header(text) => return Ok(text),
                [letter @ b'B'..=b'X', ..] => (code_of(states, &[letter], line)?, 1),
                // Old collections colour the parts of a pattern with these letters.
                [letter @ b'p'..=b'z', ..] => {
                    if !self.has_colours && letter != b'x' && self.gap_row == Some(self.pen.y) {
                        refuse_words(text, line)?;
                    }
                    self.has_colours = true;
                    (1, 1)
                }
                [byte, ..] if is_space(byte) => {
                    text = past_spaces(text);
                    // A space between a count and a symbol could mean two things.
                    if !text.is_empty() {
                        self.pen.between_items(line)?;
                    }
                    self.note_gap();
                    continue;
                }
                _ => {
                    let cause = format!("expected b, o, $ or ! but found {}", quote_first(text));
                    return Err(parse_error(line, cause));
                }
            };
            let (x, symbol) = (self.pen.x, if code % 2 == 1 { b'o' } else { b'b' });
            self.pen.item(symbol, builder).map_err(|fault| fault.into_error(line))?;
            later.add(builder.store(), Run { x, y: self.pen.y, length: self.pen.x - x }, code)?;
            text = &text[length..];
        }
    }

    fn note_gap(&mut self) {
        self.gap_row = (self.pen.x > 0 || self.pen.y > 0).then_some(self.pen.y);
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn past_spaces(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|&&byte| is_space(byte)).count()..]
}

/// Where the `!` is lost, a remark such as "wow" or "sorry" is all colour letters. This refuses a
/// line that goes on with letters alone, so that it cannot add cells.
fn refuse_words(rest: &[u8], line: u64) -> Result<(), Error> {
    let mut text = rest.iter().take_while(|&&byte| byte != b'!');
    if text.all(|byte| byte.is_ascii_lowercase() || b" .".contains(byte)) {
        return Err(parse_error(line, "words stand among the cells; end the cells with !"));
    }
    Ok(())
}

/// The code for a symbol of multistate RLE: `A` to `X`, after a prefix that adds 24s.
fn code_of(states: &mut StateCodes, symbol: &[u8], line: u64) -> Result<Code, Error> {
    let prefixes = if let [prefix, _] = symbol { prefix - b'p' + 1 } else { 0 };
    let code = states.code(lettered(prefixes, symbol[symbol.len() - 1]), symbol, line);
    code.map_err(|cause| parse_error(line, cause))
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
    /// Draws the digits and common symbols that `text` starts with, and returns the rest.
    fn draw<'t>(&mut self, mut text: &'t [u8], builder: &mut Builder) -> Result<&'t [u8], Fault> {
        loop {
            if self.count.is_none() && self.x < SIDE_LIMIT / 2 {
                let (cells, width, taken) = short_runs(text);
                builder.add_bits(self.x, self.y, cells).map_err(Fault::Capacity)?;
                (self.x, text) = (self.x + u64::from(width), &text[taken..]);
            }
            match *text {
                [byte @ b'0'..=b'9', ..] => {
                    self.count = Some(append_digit(self.count.unwrap_or(0), byte))
                }
                [byte @ (b'b' | b'.' | b'o' | b'A' | b'$'), ..] => self.item(byte, builder)?,
                _ => return Ok(text),
            }
            text = &text[1..];
        }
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
            builder.add_run(start, self.y, count).map_err(Fault::Capacity)?;
        }
        Ok(())
    }

    fn between_items(&self, line: u64) -> Result<(), Error> {
        match self.count {
            None => Ok(()),
            Some(_) => Err(parse_error(line, "a count must be followed directly by b, o or $")),
        }
    }
}

/// The runs of under ten cells that `text` starts with, as far as they fit in a word: their cells, their
/// width and their length in bytes. In a soup nothing else matters, and no branch could be predicted.
#[inline(always)]
fn short_runs(text: &[u8]) -> (u64, u32, usize) {
    let (mut cells, mut width, mut taken, mut count) = (0, 0, 0, 0);
    for (index, &byte) in text.iter().enumerate() {
        let (digit, length) = (u32::from(byte.wrapping_sub(b'0')), count.max(1));
        let is_count = (count == 0) & (1..=9).contains(&digit);
        let item = select_unpredictable(is_count, b'b', byte);
        if select_unpredictable(item == b'o', b'b', item) != b'b'
            || width + length > Builder::MOST_BITS
        {
            break;
        }
        cells |= ((u64::from(byte == b'o') << length) - u64::from(byte == b'o')) << width;
        (width, taken, count) =
            select_unpredictable(is_count, (width, taken, digit), (width + length, index + 1, 0));
    }
    (cells, width, taken)
}

/// Why an item could not be drawn.
enum Fault {
    ZeroCount,
    TooFar,
    Capacity(CapacityError),
}

impl Fault {
    fn into_error(self, line: u64) -> Error {
        match self {
            Fault::ZeroCount => parse_error(line, "a count cannot be 0"),
            Fault::TooFar => {
                parse_error(line, "the pattern reaches RLE's limit of 2^63 cells a side")
            }
            Fault::Capacity(full) => full.into(),
        }
    }
}
