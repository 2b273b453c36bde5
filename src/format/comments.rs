//! A pattern's name, author and comments, as the `#N`, `#O` and `#C` lines that RLE and macrocell
//! share or the `!` lines of plaintext. Every line written starts with a mark and a space, so no
//! text can turn into a directive or into cells.

use std::io::{self, ErrorKind, Write};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::text::{LOOKAHEAD, strip_prefix};
use crate::rule::RuleFile;
use crate::{Error, Metadata};

/// What keeping a line costs beyond its text. It also puts any line that was cut near the lookahead
/// over that length, so that no comment is kept in part.
const LINE_COST: usize = 32;

/// Comments may take this part of the memory cap, or the lookahead if that is more.
const PART_OF_CAP: usize = 32;

/// The most text written on one line, in bytes. Golly cuts lines near 10,000 bytes, and would read
/// the remainder as cells.
const LINE_LIMIT: usize = 8000;

/// What starts a line of a rule, and the rest of one that is too long.
const RULE_MARKS: [&str; 2] = ["#@", "#+"];

/// Gathers a file's text about itself, up to the budget.
#[derive(Clone, Default)]
pub(super) struct Comments {
    metadata: Metadata,
    pub budget: usize,
    spent: usize,
    has_cut_line: bool,
    /// The text of a rule that the file carries in lines that start with [`RULE_MARKS`].
    pub rule: Option<String>,
    /// No more of a rule's text is kept.
    pub rule_budget: usize,
}

impl Comments {
    pub fn within(cap: usize) -> Comments {
        Comments {
            budget: LOOKAHEAD.max(cap / PART_OF_CAP),
            rule_budget: RuleFile::too_much_text(cap),
            ..Comments::default()
        }
    }

    /// Keeps a line that starts with `#`.
    pub fn add_marked(&mut self, line: &[u8]) {
        if line.starts_with(b"#@ @RULE ") {
            self.rule.get_or_insert_default();
        }
        if let (Some(rule), (Some(mark @ (b'@' | b'+')), text)) = (&mut self.rule, split_mark(line))
        {
            if rule.len() < self.rule_budget {
                rule.extend((mark == b'@' && !rule.is_empty()).then_some('\n'));
                *rule += &String::from_utf8_lossy(text);
            }
            return;
        } else if !self.afford(line) {
            return;
        }
        let Metadata { name, author, comments, .. } = &mut self.metadata;
        match split_mark(line) {
            (Some(b'N' | b'n'), text) if name.is_none() => *name = Some(decode(text.trim_ascii())),
            (Some(b'O' | b'o'), text) if author.is_none() => {
                *author = Some(decode(text.trim_ascii()))
            }
            (Some(b'C' | b'c' | b'D' | b'd' | b'N' | b'n' | b'O' | b'o'), text) => {
                comments.push(decode(text))
            }
            _ => comments.push(decode(line[1..].trim_ascii_start())),
        }
        name.take_if(|name| name.is_empty());
        author.take_if(|author| author.is_empty());
    }

    /// Keeps a line that starts with `!`.
    pub fn add_plaintext(&mut self, line: &[u8]) {
        if !self.afford(line) {
            return;
        }
        let Metadata { name, author, comments, .. } = &mut self.metadata;
        for (mark, field) in [("!Name:", name), ("!Author:", author)] {
            if let Some(text) = strip_prefix(line, mark).filter(|_| field.is_none()) {
                *field = Some(decode(text.trim_ascii())).filter(|text| !text.is_empty());
                return;
            }
        }
        comments.push(decode(line.strip_prefix(b"! ").unwrap_or(&line[1..])));
    }

    /// Keeps a line of free text.
    pub fn add_prose(&mut self, line: &[u8]) {
        if self.afford(line) {
            self.metadata.comments.push(decode(line.trim_ascii_end()));
        }
    }

    pub fn finish(self) -> Result<Metadata, Error> {
        if self.has_cut_line {
            let cause = format!("a comment passes the limit of {} MiB a line", LOOKAHEAD >> 20);
            Err(Error::Read { path: None, source: io::Error::new(ErrorKind::InvalidData, cause) })
        } else if self.spent > self.budget {
            Err(Error::NO_ROOM)
        } else {
            Ok(self.metadata)
        }
    }

    fn afford(&mut self, line: &[u8]) -> bool {
        self.spent = self.spent.saturating_add(line.len() + LINE_COST);
        self.has_cut_line |= line.len() + LINE_COST > LOOKAHEAD;
        self.spent <= self.budget && !self.has_cut_line
    }
}

/// Splits a line that starts with `#` into its one-letter mark and the text after that and one
/// space. A line that opens with a word, like `#Note`, has no mark.
pub(super) fn split_mark(line: &[u8]) -> (Option<u8>, &[u8]) {
    let first_word = line.split(u8::is_ascii_whitespace).next().unwrap_or(line);
    match line {
        _ if first_word.len() > 2 && first_word[1..].iter().all(u8::is_ascii_alphabetic) => {
            (None, line)
        }
        // A non-breaking space.
        [_, mark, 0xc2, 0xa0, text @ ..] => (Some(*mark), text),
        [_, mark, b' ' | b'\t', text @ ..] | [_, mark, text @ ..] => (Some(*mark), text),
        _ => (None, line),
    }
}

/// Old files are mostly in a Western code page, as the German web is, so that settles any doubt.
pub(super) fn decode(text: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(text, true);
    detector
        .guess(Some(b"de"), Utf8Detection::Allow)
        .decode_without_bom_handling(text)
        .0
        .into_owned()
}

/// Writes the `#N`, `#O` and `#C` lines.
pub(super) fn write(out: &mut impl Write, metadata: &Metadata) -> io::Result<()> {
    write_marked(out, metadata, ["#N", "#O", "#C"])
}

/// Writes the text of a rule, in lines that other programs take for comments.
pub(super) fn write_rule(out: &mut impl Write, text: &str) -> io::Result<()> {
    text.lines().try_for_each(|line| write_line(out, RULE_MARKS, line))
}

/// Writes the `!` lines.
pub(super) fn write_plaintext(out: &mut impl Write, metadata: &Metadata) -> io::Result<()> {
    write_marked(out, metadata, ["!Name:", "!Author:", "!"])
}

fn write_marked(
    out: &mut impl Write,
    metadata: &Metadata,
    [name, author, remark]: [&str; 3],
) -> io::Result<()> {
    for (mark, text) in [(name, &metadata.name), (author, &metadata.author)] {
        if let Some(text) = text {
            write_line(out, [mark, remark], &text.replace("\r\n", " ").replace(['\r', '\n'], " "))?;
        }
    }
    for comment in &metadata.comments {
        for line in comment.replace("\r\n", "\n").split(['\r', '\n']) {
            write_line(out, [remark; 2], line)?;
        }
    }
    Ok(())
}

/// Writes one line of text, with control characters replaced. What does not fit runs on in
/// comments.
fn write_line(out: &mut impl Write, [mut mark, remark]: [&str; 2], text: &str) -> io::Result<()> {
    if text.is_empty() {
        return writeln!(out, "{mark}");
    }
    let text = text.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}");
    let mut rest = text.as_str();
    while let Some(length) =
        (1..=rest.len().min(LINE_LIMIT)).rfind(|&end| rest.is_char_boundary(end))
    {
        writeln!(out, "{mark} {}", &rest[..length])?;
        (mark, rest) = (remark, &rest[length..]);
    }
    Ok(())
}
