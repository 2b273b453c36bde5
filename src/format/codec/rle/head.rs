//! Everything above an RLE body: `#` lines, free text and the `x = 3, y = 3` header.

use num_bigint::BigInt;

use super::{extra_keys, joined, wrapped};
use crate::Error;
use crate::format::codec::shape::{is_rle_header, joined_header, names_rule, sides, value_of};
use crate::format::codec::signature::RleStart;
use crate::format::comments::split_mark;
use crate::format::errors::parse_error;
use crate::format::header::Header;
use crate::format::text::{Line, Source, number, quote, split_word, strip_prefix};

/// Looks for the start again, below comments that were too long to see past.
pub type FindStart = fn(&mut Source) -> Result<RleStart, Error>;

/// A second header is looked for within this many bytes of the first.
const NEAR: usize = 1 << 12;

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
    header: &mut Header,
    mut start: RleStart,
    find_start: FindStart,
) -> Result<Layout, Error> {
    let mut head = Head::default();
    loop {
        let Some(line) = source.peek_content()? else {
            return Err(source.error("the file has comments but no pattern"));
        };
        let (text, number) = (&line.text[..], line.number);
        let at_line = |cause| parse_error(number, cause);
        let header_at = match start {
            RleStart::Joined { line } if line == number => joined_header(text),
            _ => is_rle_header(text).then_some(0),
        };
        if header_at.is_some() || start == (RleStart::Body { line: number }) {
            let body = match header_at {
                Some(at) => head.read_joined(text, at, number, header).map_err(at_line)?.to_vec(),
                None => text.to_vec(),
            };
            if line.is_cut && body.is_empty() {
                return Err(line.error("the header is too long"));
            }
            source.leave(&body);
            if header_at.is_some() && body.is_empty() {
                head.read_wrapped(source)?;
                // A header with no cells below it is not a pattern, and gives way to the next.
                let mut ahead = source.look_ahead(NEAR)?.lines().map(|line| line.text);
                if ahead.find(|text| !text.starts_with(b"#")).is_some_and(|it| is_rle_header(&it)) {
                    start = RleStart::Header;
                    continue;
                }
            }
            break;
        } else if text.starts_with(b"#") {
            head.read_marked(&line, header).map_err(at_line)?;
        } else if start == RleStart::Unseen {
            start = find_start(source)?;
            continue;
        } else if let Some(rule) = wrapped::lone_rule(text) {
            head.set_rule(rule, number);
        } else {
            header.comments.add_prose(line.prose());
        }
        source.skip_line()?;
    }
    if let Some((text, line)) = &head.rule {
        header.state_rule(text, *line)?;
    }
    Ok(Layout { height: head.size.1, corner: head.corner(header) })
}

impl Head {
    /// Reads a line that has a header at `at`, and returns the part of the body that is on it.
    fn read_joined<'t>(
        &mut self,
        line: &'t [u8],
        at: usize,
        number: u64,
        header: &mut Header,
    ) -> Result<&'t [u8], String> {
        for comment in joined::comment_lines(&line[..at]) {
            match comment {
                [b'#', ..] => self.read_marked(&Line::new(comment, number, false), header)?,
                _ => header.comments.add_prose(comment),
            }
        }
        self.read_header(&line[at..], number)
    }

    /// Reads the header, and returns what follows it.
    fn read_header<'t>(&mut self, line: &'t [u8], number: u64) -> Result<&'t [u8], String> {
        let (size, rest) = sides(line)?;
        self.size = size;
        let rest = extra_keys::skip(rest);
        if let Some(text) = value_of("rule", rest).map(extra_keys::trim) {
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
            let text = source.peek_content()?.map(|line| line.text.to_vec()).unwrap_or_default();
            number = source.line_number();
            let text = wrapped::lone_rule(&text).unwrap_or_default();
            let end = joined::rule_length(text, self.size).map_err(|it| parse_error(number, it))?;
            self.set_rule(&text[..end], number);
            source.leave(&text[end..]);
        }
        match &self.rule {
            Some((rule, line)) if *line == number => {
                wrapped::refuse_cut_rule(source, rule, self.size)
            }
            _ => Ok(()),
        }
    }

    /// Reads a line that starts with `#`.
    fn read_marked(&mut self, line: &Line, header: &mut Header) -> Result<(), String> {
        let number = line.number;
        match strip_prefix(&line.text, "#CXRLE") {
            Some(_) if line.is_cut => return Err("the #CXRLE line is too long".into()),
            Some(fields) => return self.read_extension(fields, header),
            None => {}
        }
        let marked = strip_prefix(&line.text, "#RULE ").map(|rule| (Some(b'R'), rule));
        match marked.unwrap_or_else(|| split_mark(&line.text)) {
            (Some(b'r'), text) if is_corner(text) => {}
            (Some(b'r'), rule) => self.rule = Some((rule.to_vec(), number)),
            (Some(b'R'), rule) if names_rule(rule) => self.rule = Some((rule.to_vec(), number)),
            // A corner from an old program, which Golly ignores too.
            (Some(b'P' | b'p' | b'R'), text)
                if text.iter().all(|b| b"+-0123456789 \t".contains(b)) => {}
            _ => header.comments.add_marked(line.comment()),
        }
        Ok(())
    }

    /// Reads the `Pos=x,y` and `Gen=n` of a `#CXRLE` line. Other fields are for other programs.
    fn read_extension(&mut self, mut fields: &[u8], header: &mut Header) -> Result<(), String> {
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
                header.generation = number::generation(generation)?;
                fields = rest;
            } else {
                fields = split_word(fields).1;
            }
        }
        Ok(())
    }

    /// The body's top-left cell: the stated one, or else the one that centres it on a bounded grid.
    fn corner(self, header: &Header) -> (BigInt, BigInt) {
        if let Some(position) = self.position.filter(|_| !header.is_placed_like_lifelib()) {
            return position;
        }
        let Some(grid) = header.grid() else {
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
