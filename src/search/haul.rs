//! Hauls: the files in which apgsearch and Catagolue keep a census.
//!
//! A haul is `@KEY value` lines, then each code with its count, then each code with some soups.
//! `@RANGE first count` is our own addition, and without it the soups start at 0. A haul of several
//! roots has no `@ROOT` or `@MD5`. Each range then ends with its root, and each soup is written as `root:number`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::ops::Range;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use md5::{Digest, Md5};
use memchr::memchr2;

use super::census::{self, Census};
use super::coverage::{Coverage, RANGE_BYTES};
use super::tallies::Tallies;
use crate::format::{decoded_text, in_file, names_gzip, parse_error, write_error};
use crate::{Error, OutputFile, Settings};

/// Far more than a code of 1,280 characters and its soups take.
const LONGEST_LINE: usize = 16 << 10;

/// A haul has about ten.
const MOST_KEYS: usize = 32;

const COUNTS: &str = "CENSUS";
const SAMPLES: &str = "SAMPLE_SOUPIDS";

fn md5(root: &str) -> String {
    Md5::digest(root).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Census {
    /// Saves a haul, gzipped if the name ends in `.gz`. An existing file is replaced atomically.
    ///
    /// # Errors
    /// [`Error::Write`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        OutputFile::new(&path).replace(|out| {
            if !names_gzip(path.as_ref()) {
                return self.write(out);
            }
            let mut packer = GzEncoder::new(out, Compression::default());
            self.write(&mut packer)?;
            packer.try_finish().map_err(write_error)
        })
    }

    /// Writes a haul to `out`, and flushes it.
    ///
    /// # Errors
    /// [`Error::Write`].
    pub fn write(&self, out: impl Write) -> Result<(), Error> {
        self.write_lines(&mut BufWriter::new(out)).map_err(write_error)
    }

    fn write_lines(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "@VERSION quadlife-{}", env!("CARGO_PKG_VERSION"))?;
        let has_one_root = self.roots().len() == 1;
        if has_one_root {
            writeln!(out, "@MD5 {}\n@ROOT {}", md5(self.root()), self.root())?;
        }
        writeln!(out, "@RULE {}\n@SYMMETRY {}", self.rule().catagolue_name(), self.symmetry())?;
        writeln!(out, "@NUM_SOUPS {}\n@NUM_OBJECTS {}", self.soups(), self.objects())?;
        for (root, range) in self.coverage.by_root() {
            let root = if has_one_root { String::new() } else { format!(" {root}") };
            writeln!(out, "@RANGE {} {}{root}", range.start, range.end - range.start)?;
        }
        let sample = |&soup: &u64| match self.locate(soup) {
            (_, number) if has_one_root => format!(" {number}"),
            (root, number) => format!(" {root}:{number}"),
        };
        writeln!(out, "\n@{COUNTS} TABLE")?;
        self.iter().try_for_each(|it| writeln!(out, "{} {}", it.apgcode, it.count))?;
        writeln!(out, "\n@{SAMPLES}")?;
        for tally in self.iter() {
            let soups: String = tally.soups.iter().map(sample).collect();
            writeln!(out, "{}{soups}", tally.apgcode)?;
        }
        out.flush()
    }

    /// Loads a haul of ours or of apgsearch's.
    ///
    /// # Errors
    /// As for [`Census::read`], with the file named in the error.
    pub fn load(path: impl AsRef<Path>, settings: &Settings) -> Result<Census, Error> {
        let file = File::open(&path).map_err(|source| Error::Read { path: None, source });
        file.and_then(|file| Census::read(file, settings))
            .map_err(|error| in_file(error, path.as_ref()))
    }

    /// Reads a haul, which may be gzipped, within the memory cap of the settings. The census keeps
    /// that cap.
    ///
    /// # Errors
    /// [`Error::Read`] if the stream fails, and [`Error::Parse`] if it is no haul, is cut short, or
    /// does not add up. [`Error::OutOfMemory`] if it does not fit.
    pub fn read(input: impl Read, settings: &Settings) -> Result<Census, Error> {
        let (cap, unread) = (settings.options.cap(), |source| Error::Read { path: None, source });
        let mut text = BufReader::new(decoded_text(Box::new(input)).map_err(unread)?);
        let (mut haul, mut line, mut number) = (Haul::default(), Vec::new(), 0);
        while !text.fill_buf().map_err(unread)?.is_empty() {
            number += 1;
            let has_end = read_line(&mut text, &mut line).map_err(unread)?;
            if line.len() > LONGEST_LINE {
                return Err(parse_error(number, "this line is too long; is this a haul?"));
            }
            haul.is_cut = !has_end && !line.trim_ascii().is_empty();
            haul.take(String::from_utf8_lossy(&line).trim(), number)
                .map_err(|cause| parse_error(number, cause))?;
            if haul.tallies.bytes() + haul.range_bytes > census::room(cap) {
                return Err(Error::OutOfMemory { what: "haul" });
            }
        }
        let mut census = haul.finish(number.max(1))?;
        census.set_memory_cap(cap);
        Ok(census)
    }
}

/// Reads up to the next LF, CR or CRLF, and returns whether there was one. It gives up once the line
/// is too long.
fn read_line(text: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    while let ahead @ [_, ..] = text.fill_buf()?
        && line.len() <= LONGEST_LINE
    {
        let length = memchr2(b'\n', b'\r', ahead).unwrap_or(ahead.len());
        let end = ahead.get(length).copied();
        line.extend_from_slice(&ahead[..length]);
        text.consume(length + usize::from(end.is_some()));
        if end == Some(b'\r') && text.fill_buf()?.starts_with(b"\n") {
            text.consume(1);
        }
        if end.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A haul as far as it has been read.
#[derive(Default)]
struct Haul {
    /// Each value has the number of its line.
    keys: BTreeMap<String, (String, u64)>,
    /// Each has its root, if the haul has several.
    ranges: Vec<(String, Range<u64>)>,
    range_bytes: usize,
    /// That of several roots, once their samples have begun.
    coverage: Option<Coverage>,
    section: String,
    tallies: Tallies,
    /// Whether the last line has no end.
    is_cut: bool,
}

fn number(word: &str) -> Result<u64, String> {
    word.parse().map_err(|_| {
        format!(
            "expected a whole number below 2^64, not {:?}",
            word.chars().take(40).collect::<String>()
        )
    })
}

impl Haul {
    fn take(&mut self, line: &str, at: u64) -> Result<(), String> {
        let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let numbers = || rest.split_whitespace().map(number).collect::<Result<Vec<_>, _>>();
        if let Some(key) = first.strip_prefix('@') {
            self.section = key.to_ascii_uppercase();
            if self.section == "RANGE" {
                let (first, count, root) = match Vec::from_iter(rest.split_whitespace())[..] {
                    _ if self.coverage.is_some() => {
                        return Err("the ranges must come before the samples".into());
                    }
                    [first, count] => (number(first)?, number(count)?, ""),
                    [first, count, root] if !self.keys.contains_key("ROOT") => {
                        (number(first)?, number(count)?, root)
                    }
                    _ => return Err("a range is a first soup and a count".into()),
                };
                self.ranges.push((
                    root.into(),
                    first..first.checked_add(count).ok_or("the range ends past 2^64")?,
                ));
                self.range_bytes += RANGE_BYTES + root.len();
            } else if self.keys.insert(self.section.clone(), (rest.trim().into(), at)).is_some() {
                return Err("this key has been given before; keep one haul in each file".into());
            } else if self.keys.len() > MOST_KEYS {
                return Err("there are too many keys; is this a haul?".into());
            }
        } else if line.is_empty() || at == 1 {
            // apgsearch starts a haul with a line that is for authentication.
        } else if !first.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return Err("expected an apgcode or a key such as @ROOT; is this a haul?".into());
        } else if self.section == COUNTS {
            let [count @ (1..)] = numbers()?[..] else {
                return Err("expected a code and a count above 0".into());
            };
            if self.tallies.id(first).is_some() {
                return Err("this code has been counted before".into());
            }
            self.tallies.add(first, count, &[]);
        } else if self.section == SAMPLES {
            self.tallies.id(first).ok_or("this code is not in the census table")?;
            let soups =
                if self.names_roots() { self.samples_with_roots(rest)? } else { numbers()? };
            self.tallies.add(first, 0, &soups);
        } else {
            return Err("expected a key such as @ROOT; is this a haul?".into());
        }
        Ok(())
    }

    fn names_roots(&self) -> bool {
        self.ranges.first().is_some_and(|it| !it.0.is_empty())
    }

    fn coverage_of_roots(&self) -> Result<Coverage, Error> {
        Coverage::of_all(
            self.ranges.iter().map(|(root, range)| (root.as_str(), range.clone())),
            &self.ranges[0].0,
        )
    }

    fn samples_with_roots(&mut self, words: &str) -> Result<Vec<u64>, String> {
        let coverage = self
            .coverage
            .take()
            .map_or_else(|| self.coverage_of_roots(), Ok)
            .map_err(|error| error.to_string())?;
        let coverage = self.coverage.insert(coverage);
        let sample = |word: &str| {
            let (root, soup) = word
                .rsplit_once(':')
                .ok_or("a sample of this haul is a root, a colon and a number")?;
            let place = (root, number(soup)?);
            coverage
                .number(place)
                .filter(|&it| coverage.locate(it) == place)
                .ok_or("a sample is in none of the ranges".into())
        };
        words.split_whitespace().map(sample).collect()
    }

    /// The value of a key, as `parse` reads it. `last` is the last line.
    fn value<T, E: ToString>(
        &self,
        key: &str,
        last: u64,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T, Error> {
        let (text, line) = self
            .keys
            .get(key)
            .ok_or_else(|| parse_error(last, format!("the haul has no @{key}")))?;
        parse(text).map_err(|cause| parse_error(*line, cause.to_string()))
    }

    fn finish(mut self, last: u64) -> Result<Census, Error> {
        let (rule, symmetry) =
            (self.value("RULE", last, str::parse)?, self.value("SYMMETRY", last, str::parse)?);
        let mut census = match self.names_roots() {
            true => self.value("RULE", last, |_| Census::new(rule, symmetry, &self.ranges[0].0))?,
            false => self.value("ROOT", last, |root| Census::new(rule, symmetry, root))?,
        };
        if !self.names_roots() {
            self.value("MD5", last, |sum| {
                sum.eq_ignore_ascii_case(&md5(census.root()))
                    .then_some(())
                    .ok_or("this is not the MD5 sum of @ROOT; has the root been changed?")
            })?;
        }
        self.value("NUM_OBJECTS", last, |objects| {
            let (objects, sum) = (number(objects)?, self.tallies.sum());
            (sum == objects.into())
                .then_some(())
                .ok_or(format!("the counts add up to {sum}, not {objects}; is the haul cut short?"))
        })?;
        let cut_short = |sign: &str| parse_error(last, format!("{sign}; is the haul cut short?"));
        if let Some(row) = self.tallies.rows().find(|row| row.soups.is_empty()) {
            return Err(cut_short(&format!("no soup is given for {}", row.code)));
        } else if !self.keys.contains_key(SAMPLES) {
            return Err(cut_short(&format!("there is no @{SAMPLES}")));
        } else if self.is_cut {
            return Err(cut_short("this line has no end"));
        }
        let tallies = std::mem::take(&mut self.tallies);
        self.value("NUM_SOUPS", last, |soups| {
            let soups = number(soups)?;
            let coverage = match self.names_roots() {
                true => self.coverage_of_roots(),
                false => Coverage::of(
                    census.root(),
                    self.ranges
                        .iter()
                        .map(|it| it.1.clone())
                        .chain(self.ranges.is_empty().then_some(0..soups)),
                ),
            };
            census = census.with(coverage.map_err(|error| error.to_string())?, tallies);
            (census.soups() == soups)
                .then_some(())
                .ok_or(format!("the ranges have {} soups, not {soups}", census.soups()))
        })?;
        Ok(census)
    }
}
