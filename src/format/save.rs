//! Saving: to any stream, or to a file that is replaced in one step.

use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use parking_lot::RwLockWriteGuard;

use super::cancellable::Cancellable;
use super::codec::{PatternRef, life106, macrocell, plaintext, rle};
use super::errors::write_error;
use super::file_format::{Format, names_gzip};
use super::output_file::OutputFile;
use super::text::FREE_UNPACKED_BYTES;
use super::warning::Warning;
use crate::metadata::OtherPatterns;
use crate::tree;
use crate::{BigUint, Control, Error, Pattern};

/// A file to save patterns to, which can be checked before the work that fills it.
///
/// ```
/// use quadlife::{Saver, Universe};
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("later.mc.gz");
/// let saver = Saver::new(&path)?;
/// saver.check()?;
/// let mut universe: Universe = "b2o$2o$bo!".parse()?;
/// universe.advance(1103)?;
/// saver.save(&universe)?;
/// assert_eq!(Universe::load(&path)?, universe);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Saver {
    file: OutputFile,
    format: Format,
    control: Control,
}

impl Saver {
    /// Prepares to save to `path`, in the format that its extension names. A final `.gz`
    /// compresses. The disk is not touched.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownFormat`] if the extension names none.
    pub fn new(path: impl AsRef<Path>) -> Result<Saver, Error> {
        let path = path.as_ref();
        match Format::from_path(path) {
            Some(format) => Ok(Saver::with_format(path, format)),
            None => Err(Error::UnknownFormat {
                cause: format!(
                    "{}: the extension names no format; use .rle, .mc, .cells or .lif, with or without .gz",
                    path.display()
                ),
            }),
        }
    }

    /// Like [`Saver::new`], in this format whatever the extension.
    pub fn with_format(path: impl AsRef<Path>, format: Format) -> Saver {
        Saver { file: OutputFile::new(path), format, control: Control::new() }
    }

    /// Lets this control stop a save, with [`Error::Cancelled`]. The file is then as it was. The
    /// pattern's own never does, so that a run which it has stopped can be saved.
    #[must_use]
    pub fn control(self, control: Control) -> Saver {
        Saver { control, ..self }
    }

    /// The format that will be written.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Checks that the path can be written, and leaves it as it is.
    ///
    /// # Errors
    ///
    /// [`Error::Write`], with the reason that a save would fail.
    pub fn check(&self) -> Result<(), Error> {
        self.file.check()
    }

    /// Saves a pattern. An existing file is replaced atomically, as [`OutputFile::replace`]
    /// describes.
    ///
    /// # Errors
    ///
    /// [`Error::Setting`] if that would lose the other patterns of the file that it was loaded from,
    /// and those of [`Pattern::write`]. After an error an existing file is as it was.
    pub fn save(&self, pattern: &Pattern) -> Result<Vec<Warning>, Error> {
        if let Some(OtherPatterns { file: Some(file), text }) = pattern.metadata().others.as_deref()
            && (text.is_none() || self.format != Format::Rle)
            && self.file.path.canonicalize().is_ok_and(|path| path == *file)
        {
            let cause = format!(
                "{} has other patterns, which would be lost; save under another name",
                self.file.path.display()
            );
            return Err(Error::Setting { cause });
        }
        self.file
            .replace(|out| Cancellable::run(out, &self.control, |out| self.encode(pattern, out)))
    }

    fn encode(&self, pattern: &Pattern, file: &mut dyn Write) -> Result<Vec<Warning>, Error> {
        if !names_gzip(&self.file.path) {
            return pattern.write(file, self.format);
        }
        let mut packer = GzEncoder::new(file, Compression::default());
        // All but macrocell can shrink so much that the reader would refuse to unpack it.
        let room = if self.format == Format::Macrocell { u64::MAX } else { FREE_UNPACKED_BYTES };
        let mut limited = Limited { out: &mut packer, room: Some(room) };
        let written = pattern.write(&mut limited, self.format);
        if limited.room.is_none() {
            let cause = format!(
                "over {} GiB of text is too large to gzip, but fits macrocell (.mc)",
                room >> 30
            );
            return Err(Error::TooLarge { cause });
        }
        let warnings = written?;
        packer.finish().map_err(write_error)?;
        Ok(warnings)
    }
}

/// Passes on a limited number of bytes, and then fails.
struct Limited<W> {
    out: W,
    room: Option<u64>,
}

impl<W: Write> Write for Limited<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.room = self.room.and_then(|room| room.checked_sub(bytes.len() as u64));
        self.room.ok_or(ErrorKind::FileTooLarge)?;
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Pattern {
    /// Saves to a file in the format that its extension names (`.rle`, `.mc`, `.cells`, `.lif` or
    /// `.life`), compressed if `.gz` follows. The file is replaced atomically; see [`Saver`].
    ///
    /// ```
    /// # let directory = tempfile::tempdir()?;
    /// # let path = directory.path().join("glider.rle");
    /// let glider: quadlife::Universe = "bo$2bo$3o!".parse()?;
    /// glider.save(&path)?;
    /// assert!(std::fs::read_to_string(&path)?.ends_with("bo$2bo$3o!\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Saver::new`] and [`Saver::save`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Warning>, Error> {
        Saver::new(path)?.save(self)
    }

    /// Writes the cells, their states, the rule, generation and metadata to `out`, and flushes it. It need
    /// not be buffered. There is a [`Warning`] for each thing that the format cannot hold. The engine is
    /// busy meanwhile, so `out` itself must not use it.
    ///
    /// ```
    /// use quadlife::{Format, Universe};
    ///
    /// let mut text = Vec::new();
    /// "3o!".parse::<Universe>()?.write(&mut text, Format::Rle)?;
    /// assert_eq!(text, b"#CXRLE Pos=0,0\nx = 3, y = 1, rule = B3/S23\n3o!\n");
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Write`] if the stream fails. [`Error::TooLarge`], before anything is written, for
    /// RLE of more than 2^32 live cells, plaintext of more than 1 GiB, Life 1.06 of more than
    /// 4 GiB, any of those with a side of 2^63 or more, or
    /// plaintext or Life 1.06 of a multistate rule.
    pub fn write(&self, mut out: impl Write, format: Format) -> Result<Vec<Warning>, Error> {
        let state = self.try_tree_state()?;
        let (rule, generation, metadata) = (self.rule(), &*state.generation, self.metadata());
        let mut core = self.engine.write();
        // The writer of the multistate form can use all the room that there is.
        let is_crowded = core.store.memory_bytes() > core.store.cap() / 2;
        if is_crowded && format == Format::Macrocell && rule.states() > 2 {
            core.free_all_unused();
        }
        let mut planes = state.planes(1 + state.later_planes.len());
        if format == Format::Macrocell && planes.len() > 1 {
            let top = planes.top_level();
            planes = core.with_room(planes, |store, planes| {
                planes.try_map(|it| tree::pad(store, it, top))
            })?;
        }
        let core = RwLockWriteGuard::downgrade(core);
        write_pattern(
            &mut out,
            PatternRef { store: &core.store, planes, rule, generation, metadata },
            format,
        )
    }
}

/// Writes `pattern` to `out`, and flushes it. This is not generic, so that the writers are compiled
/// once, here, with the tree code inlined.
fn write_pattern(
    out: &mut dyn Write,
    pattern: PatternRef,
    format: Format,
) -> Result<Vec<Warning>, Error> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let (mut warnings, has_states) = (Vec::new(), pattern.planes.len() > 1);
    let needs_more = has_states || pattern.rule.file().is_some_and(|it| it.text.is_some());
    if !format.is_lossless() && pattern.rule.is_multistate() && needs_more {
        let name = if format == Format::Plaintext { "plaintext" } else { "Life 1.06" };
        let cause =
            format!("{name} holds only two states; RLE (.rle) and macrocell (.mc) hold them all");
        return Err(Error::TooLarge { cause });
    }
    match format {
        Format::Rle => rle::write(&mut out, pattern, &mut warnings)?,
        Format::Macrocell => macrocell::write(&mut out, pattern, &mut warnings)?,
        Format::Plaintext => plaintext::write(&mut out, pattern, &mut warnings)?,
        Format::Life106 => life106::write(&mut out, pattern, &mut warnings)?,
    }
    match pattern.metadata.others.as_ref().and_then(|it| it.text.as_ref()) {
        Some(Ok(text)) if format == Format::Rle => {
            let text = &mut *text.lock();
            text.rewind().and_then(|()| io::copy(text, &mut out)).map_err(write_error)?;
        }
        Some(Err(error)) if format == Format::Rle => {
            let cause =
                format!("the later patterns could not be kept in a temporary file: {error}");
            return Err(write_error(io::Error::new(error.kind(), cause)));
        }
        Some(_) => warnings.push(Warning::LaterPatternsNotSaved {}),
        None => {}
    }
    if !format.is_lossless() && *pattern.generation != BigUint::ZERO {
        warnings.push(Warning::GenerationNotSaved { generation: pattern.generation.clone() });
    }
    if has_states && !format.is_lossless() {
        warnings.push(Warning::MarksNotSaved {});
    }
    out.flush().map_err(write_error)?;
    Ok(warnings)
}
