//! Reading the formats that draw each cell: plaintext, bare pictures and Life 1.05.
//!
//! ```text
//! !Name: Glider        #Life 1.05
//! .O                   #P -1 -1
//! ..O                  .*
//! OOO                  ..*
//!                      ***
//! ```

use super::plaintext::RULE_MARK;
use super::scatter::Scatter;
use super::shape::{block_corner, is_alive, is_picture_row, is_prose, starts_pattern};
use super::signature::{InputFormat, signature};
use super::tail;
use crate::format::errors::lines_joined;
use crate::format::header::Header;
use crate::format::text::{
    LOOKAHEAD, Lookahead, Source, quote, quote_first, split_word, strip_prefix,
};
use crate::store::{Store, Tree};
use crate::{BigInt, Error, Rect, tree};

/// Reads a picture into `store`. `format` is plaintext or Life 1.05.
pub(in crate::format) fn read(
    source: &mut Source,
    store: &mut Store,
    header: &mut Header,
    format: InputFormat,
) -> Result<Tree, Error> {
    let first = source.peek_line()?.map(|line| line.text).unwrap_or_default();
    if let Some((InputFormat::Life105, rest)) = signature(&first) {
        if rest.iter().any(|byte| b"#*".contains(byte)) {
            return Err(source.error(lines_joined("Life 1.05")));
        }
        source.skip_line()?;
    }
    let dotted = has_dots(source.look_ahead(LOOKAHEAD)?);
    let mut canvas = Canvas { cells: Scatter::new(store), left: 0, y: 0, dotted, indent: None };
    let mut has_rows = false;
    while let Some(line) = source.peek_line()? {
        let text = &line.text[..];
        if has_rows && (line.ends_pattern() || is_prose(text) || starts_pattern(text)) {
            break;
        }
        if let Some(corner) = block_corner(text) {
            (canvas.left, canvas.y) = parse_corner(corner).map_err(|cause| line.error(cause))?;
        } else if text.starts_with(b"#") {
            header.take_life_line(&line)?;
        } else if let Some(rule) = strip_prefix(text, RULE_MARK) {
            header.state_rule(rule, line.number)?;
        } else if text.starts_with(b"!") {
            header.comments.add_plaintext(line.comment());
        } else if text.is_empty() && !line.is_cut {
            canvas.y += i128::from(format == InputFormat::Plaintext && !line.ends_pattern());
        } else {
            canvas.read_row(source)?;
            has_rows = true;
        }
        source.skip_line()?;
    }
    if !has_rows && format == InputFormat::Plaintext {
        return Err(source.error("the plaintext file has comments but no row of cells"));
    }
    tail::read(source, header, |line| is_picture_row(line) && line.iter().any(is_alive))?;
    let cells = canvas.cells.finish()?;
    // Plaintext has no position, so it is centred on its own grid.
    let has_grid = header.file_rule.as_ref().is_some_and(|rule| rule.grid().is_some());
    match tree::bounding_box(store, cells).filter(|_| has_grid && format == InputFormat::Plaintext)
    {
        Some(Rect { x, y, width, height }) => {
            let offset = [(x, width), (y, height)].map(|(at, side)| -at - BigInt::from(side / 2u8));
            Ok(tree::translate(store, cells, &offset)?)
        }
        None => Ok(cells),
    }
}

/// Whether the picture ahead draws its dead cells as dots.
fn has_dots(ahead: Lookahead) -> bool {
    let lines = ahead.lines().map(|line| line.text);
    lines
        .take_while(|line| !is_prose(line))
        .any(|line| is_picture_row(&line) && line.contains(&b'.'))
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
        let mut x = self.left;
        while let Some(line) = source.peek_line()? {
            let mut row = &line.text[..];
            if self.dotted && x == self.left {
                row = row.trim_ascii_start();
                let indent = line.text.len() - row.len();
                if *self.indent.get_or_insert(indent) != indent {
                    return Err(line.error("this row is indented unlike those above it"));
                }
            }
            for (index, byte) in row.iter().enumerate() {
                match byte {
                    _ if is_alive(byte) => self.cells.add(x, self.y)?,
                    b'.' => {}
                    b' ' if !self.dotted => {}
                    _ => return Err(line.error(unexpected(&row[index..]))),
                }
                x += 1;
            }
            if !line.is_cut {
                break;
            }
            source.advance()?;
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
