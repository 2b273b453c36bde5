//! Everything above an RLE body: `#` lines, free text and the `x = 3, y = 3` header.

use num_bigint::BigInt;

use crate::Error;
use crate::format::comments::split_mark;
use crate::format::loader::Facts;
use crate::format::number;
use crate::format::recognise::{
    Unmarked, next_content, resembles_rule, strip_prefix, unmarked_text,
};
use crate::format::source::{LOOKAHEAD, Source, parse_error, quote};

/// What the head has said so far, where a later line may overrule it.
#[derive(Default)]
struct Head {
    position: Option<(BigInt, BigInt)>,
    /// The rule's text and its line.
    rule: Option<(Vec<u8>, u64)>,
    /// The header's width and height. They may be wrong, so they never clip the pattern.
    size: (u64, u64),
}

/// What the head says about the body.
pub(super) struct Layout {
    /// The position of its top-left cell.
    pub corner: (BigInt, BigInt),
    /// The rows that the header claims, or 0 if there is no header.
    pub height: u64,
}

/// Reads up to the body.
pub(super) fn read(source: &mut Source, facts: &mut Facts) -> Result<Layout, Error> {
    let mut head = Head::default();
    let mut header_ahead = false;
    loop {
        if next_content(source)?.is_none() {
            return Err(source.error("the file has comments but no pattern"));
        }
        let number = source.line_number();
        let at_line = |cause| parse_error(number, cause);
        let line = source.peek_line()?.unwrap_or_default();
        if let marked @ [b'#', ..] = line.trim_ascii_start() {
            head.read_marked(marked, number, facts).map_err(at_line)?;
        } else if is_header(line) {
            let length = head.read_header(line, number).map_err(at_line)?;
            source.consume(length);
            break;
        } else if header_ahead {
            facts.comments.add_prose(line);
        } else {
            match unmarked_text(source)? {
                Unmarked::Cells => break,
                Unmarked::Prose => header_ahead = true,
            }
            continue;
        }
        source.skip_line()?;
    }
    if let Some((text, line)) = &head.rule {
        facts.state_rule(text, *line)?;
    }
    Ok(Layout { height: head.size.1, corner: head.corner(facts) })
}

/// Whether `line` is an RLE header: `x`, `=` and a digit.
pub(in crate::format) fn is_header(line: &[u8]) -> bool {
    value_of("x", line).and_then(number::leading).is_some()
}

/// What follows `key =`, in any case and spacing.
fn value_of<'t>(key: &str, text: &'t [u8]) -> Option<&'t [u8]> {
    let rest = strip_prefix(text.trim_ascii_start(), key)?;
    Some(rest.trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start())
}

/// Splits `key = 12,` into the number and what follows.
fn side<'t>(key: &str, text: &'t [u8]) -> Result<(u64, &'t [u8]), String> {
    let (length, rest) = value_of(key, text).and_then(number::leading).ok_or_else(|| {
        let found = quote(text.trim_ascii());
        format!("expected \"{key} =\" and a number in the header, but found {found}")
    })?;
    let rest = rest.trim_ascii_start();
    Ok((length, rest.strip_prefix(b",").unwrap_or(rest)))
}

impl Head {
    /// Reads the header, and returns its length.
    fn read_header(&mut self, line: &[u8], number: u64) -> Result<usize, String> {
        let (width, rest) = side("x", line)?;
        let (height, rest) = side("y", rest)?;
        self.size = (width, height);
        let Some(rule) = value_of("rule", rest) else {
            return match rest.contains(&b'=') {
                true => Err(format!("expected \"rule =\" but found {}", quote(rest.trim_ascii()))),
                false => Ok(line.len() - rest.len()),
            };
        };
        if line.len() == LOOKAHEAD {
            return Err("the header is too long".into());
        }
        let rule = rule.trim_ascii_end();
        self.rule = Some((rule.strip_suffix(b",").unwrap_or(rule).to_vec(), number));
        Ok(line.len())
    }

    /// Reads a line that starts with `#`.
    fn read_marked(&mut self, line: &[u8], number: u64, facts: &mut Facts) -> Result<(), String> {
        if let Some(fields) = line.strip_prefix(b"#CXRLE") {
            return match line.len() {
                LOOKAHEAD => Err("the #CXRLE line is too long".into()),
                _ => self.read_extension(fields, facts),
            };
        }
        match split_mark(line) {
            (Some(b'r'), rule) => self.rule = Some((rule.to_vec(), number)),
            (Some(b'R'), rule) if resembles_rule(rule) => self.rule = Some((rule.to_vec(), number)),
            // A corner from an old program, which Golly ignores too.
            (Some(b'P' | b'R'), text) if text.iter().all(|b| b"+-0123456789 \t".contains(b)) => {}
            _ => facts.comments.add_marked(line),
        }
        Ok(())
    }

    /// Reads the `Pos=x,y` and `Gen=n` of a `#CXRLE` line. Other fields are for other programs.
    fn read_extension(&mut self, mut fields: &[u8], facts: &mut Facts) -> Result<(), String> {
        while !fields.is_empty() {
            if let Some(value) = value_of("Pos", fields) {
                let comma = value.iter().position(|&byte| byte == b',');
                let comma =
                    comma.ok_or_else(|| format!("the position {} is not x,y", quote(value)))?;
                let (y, rest) = split_word(&value[comma + 1..]);
                let x = number::integer(value[..comma].trim_ascii(), "position")?;
                self.position = Some((x, number::integer(y, "position")?));
                fields = rest;
            } else if let Some(value) = value_of("Gen", fields) {
                let (generation, rest) = split_word(value);
                facts.generation = number::generation(generation)?;
                fields = rest;
            } else {
                fields = split_word(fields).1;
            }
        }
        Ok(())
    }

    /// The body's top-left cell: the stated one, or else the one that centres it on a bounded grid.
    fn corner(self, facts: &Facts) -> (BigInt, BigInt) {
        if let Some(position) = self.position {
            return position;
        }
        let file_grid = facts.file_rule.as_ref().and_then(|rule| rule.grid());
        let Some(grid) = file_grid.or(facts.rule().grid()) else {
            return (BigInt::ZERO, BigInt::ZERO);
        };
        let fits = |side: u64, room: u32| side > 0 && (room == 0 || side <= room.into());
        let (width, height) = match self.size {
            (width, height) if fits(width, grid.width) && fits(height, grid.height) => self.size,
            _ => (grid.width.into(), grid.height.into()),
        };
        (-BigInt::from(width / 2), -BigInt::from(height / 2))
    }
}

/// Splits off the first word.
fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()))
}
