//! A file that is replaced in one step.
//!
//! The new content goes to a temporary file beside the old one, reaches the disk, and is then
//! renamed over it. Whenever the process dies, the path holds one version or the other, whole.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf, is_separator};

use tempfile::NamedTempFile;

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

    /// Checks that the path can be written, and leaves it as it is.
    ///
    /// # Errors
    ///
    /// [`Error::Write`], with the reason that replacing it would fail.
    pub fn check(&self) -> Result<(), Error> {
        Target::open(&self.path).map(drop).map_err(|error| in_file(write_error(error), &self.path))
    }

    /// Replaces the file with what `fill` writes, unbuffered, to the stream that it is given. An
    /// existing file keeps its permissions, and a symbolic link is followed. A device or a pipe is
    /// simply written to.
    ///
    /// # Errors
    ///
    /// [`Error::Write`], or the error from `fill`. After either an existing file is as it was.
    pub fn replace<T>(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let write = || match Target::open(&self.path).map_err(write_error)? {
            Target::Special => {
                fill(&mut File::options().write(true).open(&self.path).map_err(write_error)?)
            }
            Target::Regular(mut replacement) => {
                let outcome = fill(replacement.draft.as_file_mut())?;
                replacement.commit().map_err(write_error)?;
                Ok(outcome)
            }
        };
        write().map_err(|error| in_file(error, &self.path))
    }
}

/// What a path leads to.
enum Target {
    /// A device or a pipe. It cannot be replaced, and even opening it has effects.
    Special,
    /// An ordinary file, or nothing yet.
    Regular(Replacement),
}

impl Target {
    fn open(path: &Path) -> io::Result<Target> {
        let permissions = match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() => return Ok(Target::Special),
            Ok(found) => {
                // A rename would go through even if the file is protected from writing.
                File::options().write(true).open(path)?;
                Some(found.permissions())
            }
            Err(error) if error.kind() == ErrorKind::NotFound && names_a_file(path) => None,
            Err(error) => return Err(error),
        };
        Replacement::begin(follow_links(path), permissions).map(Target::Regular)
    }
}

/// Whether `path` ends in a name, unlike `folder/` or `..`.
fn names_a_file(path: &Path) -> bool {
    let path = path.to_string_lossy();
    !matches!(path.rsplit(is_separator).next(), Some("" | "." | ".."))
}

/// Where a chain of symbolic links ends, even if there is no file there yet.
fn follow_links(path: &Path) -> PathBuf {
    const LONGEST_CHAIN: usize = 64;
    let mut path = path.to_owned();
    for _ in 0..LONGEST_CHAIN {
        let Ok(link) = fs::read_link(&path) else { break };
        path = directory_of(&path).join(link);
    }
    path
}

fn directory_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// The next version of a file. Dropping it leaves no trace.
struct Replacement {
    draft: NamedTempFile,
    path: PathBuf,
}

impl Replacement {
    fn begin(path: PathBuf, permissions: Option<Permissions>) -> io::Result<Replacement> {
        // Created like any other file, so that the umask decides who may read a new one.
        let draft = tempfile::Builder::new()
            .prefix(".quadlife-")
            .suffix(".tmp")
            .make_in(directory_of(&path), |path| File::create_new(path))?;
        if let Some(permissions) = permissions {
            draft.as_file().set_permissions(permissions)?;
        }
        Ok(Replacement { draft, path })
    }

    fn commit(self) -> io::Result<()> {
        self.draft.as_file().sync_all()?;
        self.draft.persist(&self.path)?;
        // Not every system can sync a directory, and the file is whole either way.
        let _ = File::open(directory_of(&self.path)).and_then(|directory| directory.sync_all());
        Ok(())
    }
}
