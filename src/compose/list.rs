//! Reading a list of parts, as an editor or a spreadsheet may have left it.

use std::io::{self, Cursor, Read};

use csv::{ByteRecord, ReaderBuilder};
use num_bigint::{BigInt, Sign};

use crate::format::{decoded_text, parse_error, quote};
use crate::{Error, Orientation, Placement, parse_number};

const COLUMNS: [&str; 7] = ["object", "x", "y", "orientation", "phase", "rule", "delay"];
/// The first so many of those must be there.
const REQUIRED: usize = 3;
/// Most lists have no need of the rest.
const USUAL: usize = 5;
/// What `objects` adds.
const DESCRIPTIONS: [&str; 5] = ["name", "period", "dx", "dy", ""];

/// The header is looked for in this many bytes.
const HEAD_BYTES: u64 = 64 << 10;

/// A row that is put after the text. An unclosed quote swallows it, and is known by that.
const END: &str = "\0end\0\n";

pub(super) struct Row<'a> {
    pub line: u64,
    pub object: &'a str,
    pub placement: Placement,
    /// How far the object goes back before it is placed, for a negative phase, and how far afterwards.
    pub before: u64,
    pub delay: BigInt,
    /// It may be empty.
    pub rule: &'a str,
}

pub(super) struct List<'a> {
    table: Table<'a>,
    header: ByteRecord,
    /// Where each of [`COLUMNS`] is.
    columns: [Option<usize>; 7],
}

impl<'a> List<'a> {
    /// Reads as far as the header. No row may be longer than `longest_row` bytes.
    pub fn open(input: impl Read + 'a, longest_row: usize) -> Result<List<'a>, Error> {
        let (mut text, mut head) = (decoded_text(Box::new(input)).map_err(unread)?, Vec::new());
        text.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(unread)?;
        let (delimiter, line, header) = find_header(&head)?;
        let columns = COLUMNS.map(|name| positions(&header, name).next());
        if let Some(name) = COLUMNS.iter().find(|name| positions(&header, name).count() > 1) {
            return Err(parse_error(line, format!("there are two columns named {name}")));
        }
        let table = Table::new(Cursor::new(head).chain(text), delimiter, longest_row);
        let mut list = List { table, header, columns };
        while list.table.advance()? && list.table.line < line {
            let is_number = |column| list.text(column).is_ok_and(|it| it.parse::<f64>().is_ok());
            if list.row().is_ok() || is_number(1) && is_number(2) {
                return Err(list.table.error("this part is above the header; move it below"));
            }
        }
        Ok(list)
    }

    /// A warning if a column may be an optional one under another name.
    pub fn doubt(&self) -> Option<(u64, String)> {
        let is_known = |field: &&[u8]| COLUMNS.iter().chain(&DESCRIPTIONS).any(|it| is(field, it));
        let unknown = || self.header.iter().filter(|field| !is_known(field));
        let missing = || (0..COLUMNS.len()).filter(|&at| self.columns[at].is_none());
        let is_like = |&(field, at): &(&[u8], usize)| {
            let (field, name) = (field.trim_ascii().to_ascii_lowercase(), COLUMNS[at]);
            let lacking = name.bytes().filter(|letter| !field.contains(letter)).count();
            lacking <= 1 && field.len().abs_diff(name.len()) <= 1
        };
        let pairs = || unknown().flat_map(|field| missing().map(move |at| (field, at)));
        let (unknown, at) = pairs().find(is_like).or_else(|| pairs().find(|it| it.1 < USUAL))?;
        let (unknown, missing) = (quote(unknown), COLUMNS[at]);
        let doubt = format!("the column {unknown} is ignored, and there is none named {missing}");
        Some((self.table.line, doubt))
    }

    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, Error> {
        while self.table.advance()? {
            let record = &self.table.record;
            // Lists that were joined end to end repeat their header.
            if !record.iter().all(|field| is(field, "")) && *record != self.header {
                return self.row().map(Some).map_err(|cause| self.table.error(cause));
            }
        }
        Ok(None)
    }

    fn text(&self, column: usize) -> Result<&str, String> {
        let field =
            self.columns[column].and_then(|at| self.table.record.get(at)).unwrap_or_default();
        match str::from_utf8(field).map(str::trim) {
            Ok("") if column < REQUIRED => Err(format!("{} is missing", COLUMNS[column])),
            Ok(text) => Ok(text),
            Err(_) => Err(format!("{} is not UTF-8; save the list as that", quote(field))),
        }
    }

    /// Refuses a row in which a value, or the rows after it, would go unread.
    fn check_nothing_is_lost(&self) -> Result<(), String> {
        let Table { record, delimiter, .. } = &self.table;
        let is_part = |line: &[u8]| {
            let x = self.columns[1].and_then(|at| line.split(|byte| byte == delimiter).nth(at));
            x.is_some_and(|x| whole_number(String::from_utf8_lossy(x).trim(), *delimiter).is_ok())
        };
        for (at, field) in record.iter().enumerate().filter(|(_, field)| !is(field, "")) {
            // A first column with no name is how row numbers are saved.
            if at > 0 && self.header.get(at).is_none_or(|name| is(name, "")) {
                let is_last = self.header.iter().skip(at).all(|name| is(name, ""));
                let place = if is_last {
                    "past the last column of the header"
                } else {
                    "in a column with no name"
                };
                return Err(format!("{} is {place}", quote(field)));
            } else if field.split(|&byte| byte == b'\n').skip(1).any(is_part) {
                return Err("a quote is not closed before the next part".into());
            }
        }
        Ok(())
    }

    fn row(&self) -> Result<Row<'_>, String> {
        let (Table { line, delimiter, .. }, text) = (&self.table, |column| self.text(column));
        self.check_nothing_is_lost()?;
        let number = |column: usize| {
            let text = text(column)?;
            whole_number(if text.is_empty() { "0" } else { text }, *delimiter).map_err(|cause| {
                format!("{} cannot be {}: {cause}", COLUMNS[column], quote(text.as_bytes()))
            })
        };
        let (object, x, y) = (text(0)?, number(1)?, number(2)?);
        let (name, sixths) = match text(3)?.split_once('+') {
            Some((name, turn)) => (
                name,
                (1..6u8)
                    .find(|&it| turn.parse() == Ok(60 * u32::from(it)))
                    .ok_or("a hexagonal turn is +60, +120, +180, +240 or +300")?,
            ),
            None => (text(3)?, 0),
        };
        let orientation = match name {
            "" => Orientation::Identity,
            name => name.parse().map_err(|error: Error| error.to_string())?,
        };
        let (sign, size) = number(4)?.into_parts();
        let size = size.try_into().map_err(|_| "phase must be less than 2^64 either way")?;
        let (phase, before) = if sign == Sign::Minus { (0, size) } else { (size, 0) };
        Ok(Row {
            line: *line,
            object,
            placement: Placement { x, y, orientation, phase, sixths },
            before,
            delay: number(6)?,
            rule: text(5)?,
        })
    }
}

fn is(field: &[u8], name: &str) -> bool {
    field.trim_ascii().eq_ignore_ascii_case(name.as_bytes())
}

fn positions(header: &ByteRecord, name: &str) -> impl Iterator<Item = usize> {
    (0..header.len()).filter(move |&at| is(&header[at], name))
}

/// The first row that names the required columns, with its delimiter and its line.
fn find_header(head: &[u8]) -> Result<(u8, u64, ByteRecord), Error> {
    let mut nearest = (REQUIRED, 1, "there is no header".to_string());
    for delimiter in *b",;\t" {
        let mut table = Table::new(head, delimiter, usize::MAX);
        while let Ok(true) = table.advance() {
            let is_missing = |name: &&&str| positions(&table.record, name).next().is_none();
            let missing: Vec<_> = COLUMNS[..REQUIRED].iter().filter(is_missing).collect();
            if missing.is_empty() {
                return Ok((delimiter, table.line, table.record));
            } else if missing.len() < nearest.0 {
                let cause = format!("the header has no column named {}", missing[0]);
                nearest = (missing.len(), table.line, cause);
            }
        }
    }
    let (_, line, cause) = nearest;
    Err(parse_error(
        line,
        format!("{cause}; a list of parts starts with {}", COLUMNS[..USUAL].join(",")),
    ))
}

fn whole_number(text: &str, delimiter: u8) -> Result<BigInt, String> {
    if let Ok(small) = text.parse::<i128>() {
        return Ok(small.into());
    } else if text.contains("E+") || text.contains("e+") {
        return Err("a spreadsheet may have rounded it; write it in full, as text".into());
    } else if text.contains(',') && delimiter != b',' {
        return Err("the comma may be a decimal point; write it with digits alone".into());
    }
    // Three zeros could be thousands.
    let text = text.strip_suffix(".0").or(text.strip_suffix(".00")).unwrap_or(text);
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    parse_number(digits).map(|size| BigInt::from(size) * sign).map_err(|error| error.to_string())
}

fn unread(source: io::Error) -> Error {
    Error::Read { path: None, source }
}

/// The rows of CSV text, each with the line that it starts on.
struct Table<'a> {
    reader: csv::Reader<io::Take<Box<dyn Read + 'a>>>,
    delimiter: u8,
    longest_row: usize,
    record: ByteRecord,
    line: u64,
}

impl<'a> Table<'a> {
    fn new(text: impl Read + 'a, delimiter: u8, longest_row: usize) -> Table<'a> {
        let lines = LineFeeds { text, follows_return: false };
        let text: Box<dyn Read> = Box::new(lines.chain(Cursor::new(format!("\n{END}"))));
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        let reader = builder.from_reader(text.take(0));
        Table { reader, delimiter, longest_row, record: ByteRecord::new(), line: 0 }
    }

    /// Moves to the next row, if there is one.
    fn advance(&mut self) -> Result<bool, Error> {
        self.reader.get_mut().set_limit(self.longest_row as u64);
        self.reader.read_byte_record(&mut self.record).map_err(|error| unread(error.into()))?;
        let bytes = self.record.as_slice();
        let is_cut = self.reader.get_ref().limit() == 0;
        // The reader's own line for a record is that of any empty lines before it.
        let breaks = memchr::memchr_iter(b'\n', bytes).count() as u64;
        self.line = self.reader.position().line() - breaks;
        if is_cut {
            return Err(self.error(
                "this row is too long for the memory allowed, or a quote in it is never closed",
            ));
        } else if self.reader.is_done() || bytes.ends_with(END.as_bytes()) {
            return Err(self.error("a quote is never closed"));
        }
        self.line -= 1;
        Ok(bytes != END.trim_end().as_bytes() || self.has_more()?)
    }

    fn has_more(&mut self) -> Result<bool, Error> {
        match self.reader.byte_records().next() {
            None => Ok(false),
            Some(_) => Err(self.error("this is not text")),
        }
    }

    fn error(&self, cause: impl Into<String>) -> Error {
        parse_error(self.line, cause)
    }
}

/// Text with each line ending in a line feed alone, which is all that the `csv` crate counts.
struct LineFeeds<R> {
    text: R,
    follows_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, mut kept) = (self.text.read(buffer)?, 0);
            for at in 0..count {
                let byte = buffer[at];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(byte != b'\n' || !self.follows_return);
                self.follows_return = byte == b'\r';
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}
