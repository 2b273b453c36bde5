//! Reading the formats that draw each cell: plaintext, bare pictures and Life 1.05.
//!
//! ```text
//! !Name: Glider        #Life 1.05
//! .O                   #P -1 -1
//! ..O                  .*
//! OOO                  ..*
//!                      ***
//! ```

use super::comments::split_mark;
use super::loader::Facts;
use super::pasted::{bare, content, is_closing_line, split_word, strip_prefix};
use super::recognise::{Kind, is_prose, lines_joined, signature};
use super::scatter::Scatter;
use super::source::{LOOKAHEAD, Source, parse_error, quote, quote_first};
use super::tail;
use crate::Error;
use crate::engine::{Store, Tree};

pub(super) fn is_alive(byte: &u8) -> bool {
    matches!(byte, b'O' | b'o' | b'X' | b'*')
}

/// Whether a bare line has nothing but cells.
pub(super) fn is_row(line: &[u8]) -> bool {
    line.iter().all(|byte| is_alive(byte) || matches!(byte, b'.' | b' ' | b'\t'))
}

/// What follows the mark, if `line` is a `#P` line.
pub(super) fn block_corner(line: &[u8]) -> Option<&[u8]> {
    match split_mark(line) {
        (Some(b'P' | b'p'), corner) if line[0] == b'#' => Some(corner),
        _ => None,
    }
}

/// Reads a picture into `store`. `kind` is plaintext or Life 1.05.
pub(super) fn read(
    source: &mut Source,
    store: &mut Store,
    facts: &mut Facts,
    kind: Kind,
) -> Result<Tree, Error> {
    if let Some((Kind::Life105, rest)) = signature(&bare(source.peek_line()?.unwrap_or_default())) {
        if rest.iter().any(|byte| b"#*".contains(byte)) {
            return Err(source.error(lines_joined("Life 1.05")));
        }
        source.skip_line()?;
    }
    let dotted = has_dots(source.peek(LOOKAHEAD)?);
    let mut canvas = Canvas { cells: Scatter::new(store), left: 0, y: 0, dotted, indent: None };
    let mut has_rows = false;
    loop {
        let number = source.line_number();
        let at_line = |cause| parse_error(number, cause);
        let Some(line) = source.peek_line()? else { break };
        let text = bare(line);
        if has_rows && (is_closing_line(line) || is_prose(&text) || tail::starts_pattern(&text)) {
            break;
        }
        if let Some(corner) = block_corner(&text) {
            (canvas.left, canvas.y) = parse_corner(corner).map_err(at_line)?;
        } else if text.starts_with(b"#") {
            facts.take_life_line(line, number)?;
        } else if text.starts_with(b"!") {
            facts.comments.add_plaintext(content(line));
        } else if text.is_empty() && line.len() < LOOKAHEAD {
            canvas.y += i128::from(kind == Kind::Plaintext && !is_closing_line(line));
        } else {
            canvas.read_row(source)?;
            has_rows = true;
        }
        source.skip_line()?;
    }
    if !has_rows && kind == Kind::Plaintext {
        return Err(source.error("the plaintext file has comments but no row of cells"));
    }
    tail::read(source, facts, |line| is_row(line) && line.iter().any(is_alive))?;
    Ok(canvas.cells.finish()?)
}

/// Whether the picture that `text` starts with draws its dead cells as dots.
fn has_dots(text: &[u8]) -> bool {
    let lines = text[..text.len().min(LOOKAHEAD)].split(|&byte| byte == b'\n').map(bare);
    lines.take_while(|line| !is_prose(line)).any(|line| is_row(&line) && line.contains(&b'.'))
}

fn parse_corner(text: &[u8]) -> Result<(i128, i128), String> {
    let number = |word| Some(i128::from(str::from_utf8(word).ok()?.parse::<i64>().ok()?));
    let (x, rest) = split_word(text);
    match x {
        [] => Ok((0, 0)),
        _ => number(x).zip(number(rest.trim_ascii())).ok_or_else(|| {
            format!("expected two 64-bit whole numbers after #P but found {}", quote(text))
        }),
    }
}

/// The cells so far, and where the next row goes.
struct Canvas<'s> {
    cells: Scatter<'s>,
    left: i128,
    y: i128,
    /// Spaces are dead cells only in a picture without dots. Among dots they may as well be
    /// padding or lost line breaks, so there they can only indent all rows alike.
    dotted: bool,
    indent: Option<usize>,
}

impl Canvas<'_> {
    /// Reads the current line up to its end, a piece at a time if it is long.
    fn read_row(&mut self, source: &mut Source) -> Result<(), Error> {
        let (number, mut x) = (source.line_number(), self.left);
        while let Some(line) = source.peek_line()?.filter(|line| !line.is_empty()) {
            let length = line.len();
            let text = if length == LOOKAHEAD { content(line).into() } else { bare(line) };
            let mut row = &text[..];
            if self.dotted && x == self.left {
                row = row.trim_ascii_start();
                let indent = text.len() - row.len();
                if *self.indent.get_or_insert(indent) != indent {
                    return Err(parse_error(number, "this row is indented unlike those above it"));
                }
            }
            for (index, byte) in row.iter().enumerate() {
                match byte {
                    _ if is_alive(byte) => self.cells.add(x, self.y)?,
                    b'.' => {}
                    b' ' if !self.dotted => {}
                    _ => return Err(parse_error(number, unexpected(&row[index..]))),
                }
                x += 1;
            }
            source.consume(length);
        }
        self.y += 1;
        Ok(())
    }
}

fn unexpected(text: &[u8]) -> String {
    match text {
        [b' ' | b'\t', ..] => "a gap inside a row could be a dead cell, padding or a lost line \
                               break; give each row a line, with . for dead cells"
            .into(),
        _ => format!("expected ., O or * but found {}", quote_first(text)),
    }
}

impl Facts {
    /// Takes a `#` line of Life 1.05 or 1.06, where `#R` is the rule and a lone `#N` is Life.
    pub(super) fn take_life_line(&mut self, line: &[u8], number: u64) -> Result<(), Error> {
        let text = bare(line);
        match split_mark(&text) {
            (Some(b'R' | b'r'), rule) => self.state_rule(rule, number)?,
            (Some(b'N' | b'n'), []) => self.state_rule(b"B3/S23", number)?,
            _ if strip_prefix(&text, "#CXRLE").is_some() => {
                return Err(parse_error(number, "a #CXRLE line belongs above RLE only"));
            }
            _ => self.comments.add_marked(content(line)),
        }
        Ok(())
    }
}
