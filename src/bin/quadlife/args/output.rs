//! Where a resulting pattern goes: checked before the work starts, and written after it.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use quadlife::{Error, Format, OutputFile, Pattern, Saver, Warning};

use super::paths::{is_redirected_stdout, is_same_place, is_standard_stream};
use super::rescue::rescue;
use crate::report::failure::Failure;
use crate::report::terminal;

/// The options that ask for a pattern to be written.
#[derive(Args)]
pub struct Output {
    /// Save the result as .rle, .mc, .cells or .lif, adding .gz to compress; `-` is standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,

    /// Write rle, mc, cells or life106, whatever the extension of OUT
    #[arg(long)]
    pub format: Option<Format>,
}

impl Output {
    /// The destination asked for, if any.
    pub fn destination(&self) -> Result<Option<Destination>, Failure> {
        match (&self.output, self.format) {
            (Some(path), format) => Destination::new(path, format).map(Some),
            (None, Some(_)) => Err(Failure::Usage("--format needs -o OUT".into())),
            (None, None) => Ok(None),
        }
    }
}

/// A place that was writable when the command started.
#[derive(Clone)]
pub enum Destination {
    Stdout(Format),
    File { path: PathBuf, saver: Saver },
}

impl Destination {
    /// Settles the format and checks the path, leaving any file there untouched.
    pub fn new(path: &Path, format: Option<Format>) -> Result<Self, Failure> {
        if is_standard_stream(path) {
            return Ok(Self::Stdout(format.unwrap_or(Format::Rle)));
        }
        let saver = match format {
            Some(format) => Saver::with_format(path, format),
            None => Saver::new(path)
                .map_err(|error| Failure::Usage(format!("{error}, or give --format")))?,
        };
        saver.check()?;
        let path = path.to_owned();
        Ok(Self::File { path, saver })
    }

    /// The same for an option that `--format` does not apply to.
    pub fn by_extension(option: &str, path: &Path) -> Result<Self, Failure> {
        if !is_standard_stream(path) {
            Saver::new(path).map_err(|error| Failure::Usage(format!("{option}: {error}")))?;
        }
        Self::new(path, None)
    }

    /// Whether saving to both could spoil either.
    pub fn overlaps(&self, other: &Self) -> bool {
        let theirs = other.paths();
        self.is_stdout() && other.is_stdout()
            || self.paths().iter().any(|a| theirs.iter().any(|b| is_same_place(a, b)))
    }

    pub fn is_stdout(&self) -> bool {
        match self {
            Self::Stdout(_) => true,
            Self::File { path, .. } => is_redirected_stdout(path),
        }
    }

    /// Whether a second save would be added to a file after the first, and not replace it.
    pub fn appends(&self) -> bool {
        match self {
            Self::Stdout(_) => true,
            Self::File { path, .. } => is_descriptor(path) && path.is_file(),
        }
    }

    pub fn format(&self) -> Format {
        match self {
            Self::Stdout(format) => *format,
            Self::File { saver, .. } => saver.format(),
        }
    }

    /// Whether a pattern that was loaded with these warnings would be saved without part of its file.
    pub fn would_lose(&self, warnings: &[Warning]) -> bool {
        let has_others = |it: &Warning| matches!(it, Warning::SeveralPatterns { .. });
        warnings
            .iter()
            .any(|it| it.is_partial_load() || has_others(it) && self.format() != Format::Rle)
    }

    /// The files that a save may replace.
    pub fn paths(&self) -> Vec<PathBuf> {
        match self {
            Self::Stdout(_) => Vec::new(),
            Self::File { path, .. } if self.format() == Format::Macrocell => vec![path.clone()],
            Self::File { path, .. } => vec![path.clone(), fallback_path(path)],
        }
    }

    /// Writes the pattern. One that is too large for its format, or cannot be written there, is
    /// kept as macrocell, and still fails.
    pub fn save(&self, pattern: &Pattern) -> Result<(), Failure> {
        self.save_quietly(pattern).map(|warnings| terminal::warn(&warnings))
    }

    /// Saves, and returns the warnings instead of printing them.
    pub fn save_quietly(&self, pattern: &Pattern) -> Result<Vec<Warning>, Failure> {
        self.save_here(pattern)
            .map_err(|failure| rescue(failure, "mc.gz", |path| pattern.save(path).map(drop)))
    }

    /// Saves quietly, and tries no other directory. This is for a save that another will follow.
    pub fn save_here(&self, pattern: &Pattern) -> Result<Vec<Warning>, Failure> {
        match self.write(pattern) {
            Err(cause @ Error::TooLarge { .. }) => {
                let fallback = self.as_macrocell()?;
                terminal::warn(&fallback.write(pattern)?);
                let place = fallback.name();
                Err(Failure::Diverted { cause, place })
            }
            outcome => Ok(outcome?),
        }
    }

    fn write(&self, pattern: &Pattern) -> Result<Vec<Warning>, Error> {
        match self {
            Self::Stdout(format) => pattern.write(io::stdout().lock(), *format),
            Self::File { saver, .. } => saver.save(pattern),
        }
    }

    fn as_macrocell(&self) -> Result<Self, Failure> {
        match self {
            Self::Stdout(_) => Ok(Self::Stdout(Format::Macrocell)),
            Self::File { path, .. } if is_descriptor(path) => {
                Self::new(path, Some(Format::Macrocell))
            }
            Self::File { path, .. } => Self::new(&fallback_path(path), None),
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Stdout(_) => "standard output".into(),
            Self::File { path, .. } => path.display().to_string(),
        }
    }
}

/// Where a result goes that is too large for the format of `path`.
fn fallback_path(path: &Path) -> PathBuf {
    let mut name = path.to_owned().into_os_string();
    name.push(".mc.gz");
    name.into()
}

fn is_descriptor(path: &Path) -> bool {
    OutputFile::new(path).descriptor().is_some()
}
