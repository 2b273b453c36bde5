//! Where patterns come from, one after another: a text, or the files of a zip archive.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use zip::ZipArchive;

use super::cancellable::Cancellable;
use super::errors::parse_error;
use super::rule_search::{self, RuleSearch};
use super::text::{LOOKAHEAD, Source, ZIP_MAGIC, take_magic, unpacking_limit};
use crate::{Control, Error};

/// The files of an archive that are taken for patterns. Scripts and all else are left alone.
const PATTERN_EXTENSIONS: [&str; 6] = ["rle", "mc", "mcl", "lif", "life", "cells"];

trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

/// An archive's list of files may be this part of the cap. In memory it takes up to 13 times its size.
const LIST_DIVISOR: usize = 64;

/// Finding the list reads this much besides, at most.
const LIST_SEARCH_BYTES: usize = 1 << 17;

/// A file that seems to end once `left` more bytes have been read.
struct Limited {
    file: Box<dyn Seekable>,
    left: Rc<Cell<usize>>,
}

impl Read for Limited {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let most = bytes.len().min(self.left.get());
        self.file.read(&mut bytes[..most]).inspect(|count| self.left.update(|it| it - count))
    }
}

impl Seek for Limited {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

pub(super) struct Input<'a> {
    pub content: Content<'a>,
    rules: RuleSearch,
}

pub(super) enum Content<'a> {
    Text(Source<'a>),
    Archive(Archive),
}

pub(super) struct Archive {
    zip: ZipArchive<Limited>,
    /// The numbers and names of the patterns that are still to come, the next last.
    pub patterns: Vec<(usize, String)>,
}

fn read_error(source: io::Error) -> Error {
    Error::Read { path: None, source }
}

fn damaged(error: impl std::fmt::Display) -> Error {
    read_error(io::Error::other(format!("the zip archive is damaged or not supported ({error})")))
}

impl<'a> Input<'a> {
    /// `path` is where the input is from. Rules are looked for beside that, and then in `folders`.
    pub fn open(
        mut input: impl Read + 'a,
        path: Option<&Path>,
        folders: &[PathBuf],
        cap: usize,
    ) -> Result<Self, Error> {
        let beside = path
            .and_then(Path::parent)
            .map(|it| if it == Path::new("") { Path::new(".") } else { it });
        let folders =
            beside.into_iter().map(PathBuf::from).chain(folders.iter().cloned()).collect();
        let mut rules = RuleSearch { folders, archived: Vec::new(), cap };
        let magic = take_magic(&mut input).map_err(read_error)?;
        let (is_archive, mut input) = (magic == ZIP_MAGIC, Cursor::new(magic).chain(input));
        if !is_archive {
            return Ok(Input { content: Content::Text(Source::new(input)?), rules });
        }
        let file: Box<dyn Seekable> = match path.filter(|it| it.is_file()) {
            Some(path) => Box::new(File::open(path).map_err(read_error)?),
            None => {
                let mut copy = tempfile::spooled_tempfile(LOOKAHEAD);
                io::copy(&mut input, &mut copy).map_err(read_error)?;
                Box::new(copy)
            }
        };
        let archive = Archive::open(file, &mut rules)?;
        Ok(Input { content: Content::Archive(archive), rules })
    }

    /// Has `read` take the next pattern, and say on which line another starts. Also returns whether one follows.
    pub fn next<T>(
        &mut self,
        control: &Control,
        read: impl FnOnce(&mut Source, &RuleSearch) -> Result<(T, Option<u64>), Error>,
    ) -> Result<(T, bool), Error> {
        let Archive { zip, patterns } = match &mut self.content {
            Content::Text(source) => {
                return read(source, &self.rules).map(|(it, line)| (it, line.is_some()));
            }
            Content::Archive(archive) => archive,
        };
        let (number, name) = patterns.pop().expect("a pattern that follows");
        let pattern = Cancellable::run(unpacked(zip, number)?, control, |file| {
            let mut source = Source::new(file)?;
            let (pattern, _) = read(&mut source, &self.rules)?;
            source.finish(|_| {}).map(|()| pattern)
        });
        let pattern = pattern.map_err(|error| match error {
            Error::Parse { path: None, line, cause } if !cause.starts_with("in \"") => {
                parse_error(line, format!("in {name:?}, {cause}"))
            }
            other => other,
        })?;
        Ok((pattern, !patterns.is_empty()))
    }
}

impl Archive {
    fn open(file: Box<dyn Seekable>, rules: &mut RuleSearch) -> Result<Archive, Error> {
        let left = Rc::new(Cell::new(LIST_SEARCH_BYTES + rules.cap / LIST_DIVISOR));
        let zip = ZipArchive::new(Limited { file, left: left.clone() });
        if left.replace(usize::MAX) == 0 {
            return Err(Error::OutOfMemory { what: "zip archive's list of files" });
        }
        let (mut zip, mut patterns, mut rule_bytes) = (zip.map_err(damaged)?, Vec::new(), 0);
        for number in 0..zip.len() {
            let name =
                zip.by_index_raw(number).map_err(damaged)?.name().map_err(damaged)?.to_string();
            let file = name.rsplit(['/', '\\']).next().unwrap_or(&name).to_owned();
            let extension = file.rsplit_once('.').map_or("", |it| it.1).to_ascii_lowercase();
            if name.starts_with("__MACOSX/") || file.starts_with('.') {
                continue;
            } else if PATTERN_EXTENSIONS.contains(&&*extension) {
                patterns.push((number, name));
            } else if rule_search::EXTENSIONS.contains(&&*extension) {
                let text = rule_search::read_text(unpacked(&mut zip, number)?, rules.cap)
                    .map_err(read_error)?;
                rule_bytes += text.len();
                rule_search::check_length(rule_bytes, rules.cap, |it| {
                    read_error(io::Error::other(it))
                })?;
                rules.archived.push((file, text));
            }
        }
        if patterns.is_empty() {
            let cause = "the zip archive has no pattern file, and scripts are never run";
            return Err(read_error(io::Error::other(cause)));
        }
        patterns.reverse();
        Ok(Archive { zip, patterns })
    }
}

/// A file of an archive. Little more of it is unpacked than it claims to have.
fn unpacked(zip: &mut ZipArchive<Limited>, number: usize) -> Result<impl Read, Error> {
    let mut file = zip.by_index(number).map_err(damaged)?;
    let (size, magic) = (file.size(), take_magic(&mut file).map_err(damaged)?);
    unpacking_limit("a file of the zip archive", file.compressed_size(), size)
        .map_err(read_error)?;
    if magic.starts_with(b"\x1f\x8b") {
        return Err(damaged("a file in it is packed twice"));
    }
    Ok(Cursor::new(magic).chain(file.take(size)))
}
