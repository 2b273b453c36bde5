//! Writing to a path, in the way that suits what it leads to.
//!
//! An ordinary file gets a [`replacement`]. A [`descriptor`], a device or a pipe is written through.

mod descriptor;
mod draft;
mod links;
mod replacement;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf, is_separator};

use self::descriptor::Descriptor;
use self::replacement::Replacement;
use super::errors::{in_file, write_error};
use crate::Error;

/// A file for any result, which can be checked before the work and is replaced atomically.
///
/// ```
/// use quadlife::{Format, OutputFile, Universe};
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("blinker.txt");
/// let file = OutputFile::new(&path);
/// file.check()?;
/// let blinker: Universe = "3o!".parse()?;
/// file.replace(|out| blinker.write(out, Format::Rle))?;
/// assert_eq!(Universe::load(&path)?, blinker);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct OutputFile {
    pub(super) path: PathBuf,
}

impl OutputFile {
    /// Prepares to write to `path`. The disk is not touched.
    pub fn new(path: impl AsRef<Path>) -> OutputFile {
        OutputFile { path: path.as_ref().to_owned() }
    }

    /// The number of this process's descriptor that the path names, as `/dev/stdout`, `/dev/fd/3`
    /// and links to them do. Each write to such a path follows the last, and replaces nothing.
    pub fn descriptor(&self) -> Option<i32> {
        Descriptor::named_by(&self.path)?.own_number()
    }

    /// Checks that the path can be written, and leaves it as it is.
    ///
    /// # Errors
    ///
    /// [`Error::Write`], with the reason that replacing it would fail.
    pub fn check(&self) -> Result<(), Error> {
        Target::open(&self.path).map(drop).map_err(|error| in_file(write_error(error), &self.path))
    }

    /// Replaces the file with what `fill` writes, unbuffered, to the stream that it is given. An
    /// existing file keeps its permissions, and its owner and group where the system allows. A
    /// symbolic link is followed. A device, a pipe or an open descriptor is simply written to.
    ///
    /// # Errors
    ///
    /// [`Error::Write`], or the error from `fill`. After either an existing file is as it was.
    pub fn replace<T>(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let write = || match Target::open(&self.path).map_err(write_error)? {
            Target::Open(mut file) => fill(&mut file),
            Target::Special => {
                fill(&mut File::options().write(true).open(&self.path).map_err(write_error)?)
            }
            Target::Regular(mut replacement) => {
                let outcome = fill(replacement.file())?;
                replacement.commit().map_err(write_error)?;
                Ok(outcome)
            }
        };
        write().map_err(|error| in_file(error, &self.path))
    }
}

/// What a path leads to.
enum Target {
    /// Whatever someone has opened for us.
    Open(File),
    /// A device or a pipe. It cannot be replaced, and even opening it has effects.
    Special,
    /// An ordinary file, or nothing yet.
    Regular(Replacement),
}

impl Target {
    fn open(path: &Path) -> io::Result<Target> {
        if let Some(descriptor) = Descriptor::named_by(path) {
            return descriptor.open().map(Target::Open);
        }
        let old = match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() => return Ok(Target::Special),
            Ok(found) => {
                // A rename would go through even if the file is protected from writing.
                File::options().write(true).open(path)?;
                Some(found)
            }
            Err(error) if error.kind() == ErrorKind::NotFound && names_a_file(path) => None,
            Err(error) => return Err(error),
        };
        Replacement::begin(links::end(path), old.as_ref()).map(Target::Regular)
    }
}

/// Whether `path` ends in a name, unlike `folder/` or `..`.
fn names_a_file(path: &Path) -> bool {
    let path = path.to_string_lossy();
    !matches!(path.rsplit(is_separator).next(), Some("" | "." | ".."))
}
