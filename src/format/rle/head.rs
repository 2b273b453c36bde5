//! Everything above an RLE body: `#` lines, free text and the `x = 3, y = 3` header.

use num_bigint::BigInt;

use super::{Start, joined, wrapped};
use crate::Error;
use crate::format::comments::split_mark;
use crate::format::loader::Facts;
use crate::format::number;
use crate::format::pasted::{bare, content, next_content, prose, split_word, strip_prefix};
use crate::format::recognise::{Kind, resembles_rule, survey};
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
pub(super) fn read(
    source: &mut Source,
    facts: &mut Facts,
    mut start: Start,
) -> Result<Layout, Error> {
    let mut head = Head::default();
    loop {
        if next_content(source)?.is_none() {
            return Err(source.error("the file has comments but no pattern"));
        }
        let number = source.line_number();
        let at_line = |cause| parse_error(number, cause);
        let line = source.peek_line()?.unwrap_or_default();
        let text = bare(line);
        let header = match start {
            Start::Joined { line } if line == number => joined::joined_header(&text),
            _ => is_header(&text).then_some(0),
        };
        if header.is_some() || start == (Start::Body { line: number }) {
            let body = match header {
                Some(at) => head.read_joined(&text, at, number, facts).map_err(at_line)?,
                None => &text,
            };
            let (length, body) = (line.len(), body.to_vec());
            if length == LOOKAHEAD && body.is_empty() {
                return Err(source.error("the header is too long"));
            }
            source.rewrite(length, &body);
            if header.is_some() && body.is_empty() {
                head.read_wrapped(source)?;
            }
            break;
        } else if text.starts_with(b"#") {
            head.read_marked(content(line), number, facts).map_err(at_line)?;
        } else if start == Start::Unseen {
            start = match survey(source)? {
                (Kind::Rle(start), _) if start != Start::Unseen => start,
                _ => return Err(source.error("only RLE can follow so many comments")),
            };
            continue;
        } else if let Some(rule) = wrapped::lone_rule(&text) {
            head.set_rule(rule, number);
        } else {
            facts.comments.add_prose(prose(line));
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
pub(super) fn value_of<'t>(key: &str, text: &'t [u8]) -> Option<&'t [u8]> {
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

/// Splits a header into its width and height, and what follows them.
pub(super) fn sides(header: &[u8]) -> Result<((u64, u64), &[u8]), String> {
    let (width, rest) = side("x", header)?;
    let (height, rest) = side("y", rest)?;
    Ok(((width, height), rest))
}

impl Head {
    /// Reads a line that has a header at `at`, and returns the part of the body that is on it.
    fn read_joined<'t>(
        &mut self,
        line: &'t [u8],
        at: usize,
        number: u64,
        facts: &mut Facts,
    ) -> Result<&'t [u8], String> {
        for comment in joined::comment_lines(&line[..at]) {
            match comment {
                [b'#', ..] => self.read_marked(comment, number, facts)?,
                _ => facts.comments.add_prose(comment),
            }
        }
        self.read_header(&line[at..], number)
    }

    /// Reads the header, and returns what follows it.
    fn read_header<'t>(&mut self, line: &'t [u8], number: u64) -> Result<&'t [u8], String> {
        let (size, rest) = sides(line)?;
        self.size = size;
        if let Some(text) = value_of("rule", rest) {
            let (rule, body) = text.split_at(joined::rule_length(text, size)?);
            self.set_rule(rule, number);
            return Ok(body);
        }
        if rest.iter().take_while(|&&byte| byte != b'!').any(|&byte| byte == b'=') {
            return Err(format!("expected \"rule =\" but found {}", quote(rest.trim_ascii())));
        }
        let header = &line[..line.len() - rest.len()];
        let digits = header.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        if digits == 0 || rest.is_empty() {
            return Ok(rest);
        }
        let text = &line[header.len() - digits..];
        let (height, body) = text.split_at(joined::height_length(text, digits, size.0)?);
        self.size.1 = number::leading(height).map_or(0, |(height, _)| height);
        Ok(body)
    }

    fn set_rule(&mut self, text: &[u8], number: u64) {
        self.rule = Some((text.strip_suffix(b",").unwrap_or(text).to_vec(), number));
    }

    /// Reads what a line break has parted from the header, whose line has just ended.
    fn read_wrapped(&mut self, source: &mut Source) -> Result<(), Error> {
        let mut number = source.line_number();
        let has_rule = self.rule.as_ref().is_some_and(|(_, line)| *line == number);
        if !has_rule && wrapped::lone_rule(&wrapped::next_line(source)?).is_some() {
            let line = next_content(source)?.unwrap_or_default();
            let (length, text) = (line.len(), bare(line).into_owned());
            number = source.line_number();
            let text = wrapped::lone_rule(&text).unwrap_or_default();
            let end = joined::rule_length(text, self.size).map_err(|it| parse_error(number, it))?;
            self.set_rule(&text[..end], number);
            source.rewrite(length, &text[end..]);
        }
        match &self.rule {
            Some((rule, line)) if *line == number => {
                wrapped::refuse_cut_rule(source, rule, self.size)
            }
            _ => Ok(()),
        }
    }

    /// Reads a line that starts with `#`.
    fn read_marked(&mut self, line: &[u8], number: u64, facts: &mut Facts) -> Result<(), String> {
        let text = bare(line);
        if let Some(fields) = strip_prefix(&text, "#CXRLE") {
            return match line.len() {
                LOOKAHEAD => Err("the #CXRLE line is too long".into()),
                _ => self.read_extension(fields, facts),
            };
        }
        match split_mark(&text) {
            (Some(b'r'), text) if is_corner(text) => {}
            (Some(b'r'), rule) => self.rule = Some((rule.to_vec(), number)),
            (Some(b'R'), rule) if resembles_rule(rule) => self.rule = Some((rule.to_vec(), number)),
            // A corner from an old program, which Golly ignores too.
            (Some(b'P' | b'p' | b'R'), text)
                if text.iter().all(|b| b"+-0123456789 \t".contains(b)) => {}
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

/// Whether `text` is two numbers, as after an `#R` that has lost its case.
fn is_corner(text: &[u8]) -> bool {
    let (x, y) = split_word(text);
    [x, y.trim_ascii()].iter().all(|word| number::integer(word, "position").is_ok())
}
