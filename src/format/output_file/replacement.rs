//! Replacing a file in one step.
//!
//! The new content goes to a draft beside the old file, reaches the disk, and is then renamed over
//! it. Whenever the process dies, the path holds one version or the other, whole.

use std::fs::{File, Metadata};
use std::io;
use std::path::PathBuf;

use super::draft::Draft;
use super::links::directory_of;

/// The next version of a file. Dropping it leaves no trace.
pub struct Replacement {
    draft: Draft,
    path: PathBuf,
}

impl Replacement {
    /// Starts an empty file, with the permissions and the owner of the `old` one.
    pub fn begin(path: PathBuf, old: Option<&Metadata>) -> io::Result<Replacement> {
        let mut draft = Draft::create_in(directory_of(&path))?;
        if let Some(old) = old {
            draft.file().set_permissions(old.permissions())?;
            #[cfg(unix)]
            {
                owner::copy(old, draft.file());
                owner::check_sticky(old, draft.file(), directory_of(&path))?;
            }
        }
        Ok(Replacement { draft, path })
    }

    pub fn file(&mut self) -> &mut File {
        self.draft.file()
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.draft.file().sync_all()?;
        self.draft.rename_to(&self.path)?;
        // Not every system can sync a directory, and the file is whole either way.
        let _ = File::open(directory_of(&self.path)).and_then(|directory| directory.sync_all());
        Ok(())
    }
}

#[cfg(unix)]
mod owner {
    use std::fs::{self, File, Metadata};
    use std::io::{self, ErrorKind};
    use std::os::unix::fs::{MetadataExt, fchown};
    use std::path::Path;

    const STICKY: u32 = 0o1000;

    /// Copies as much as is allowed. Only root may give a file away, but anyone may give it to a
    /// group of their own.
    pub fn copy(old: &Metadata, draft: &File) {
        let _ = fchown(draft, None, Some(old.gid()));
        let _ = fchown(draft, Some(old.uid()), None);
        // A change of owner clears the set-user and set-group bits.
        let _ = draft.set_permissions(old.permissions());
    }

    /// In a sticky directory only root, the file's owner and the directory's owner may replace a
    /// file. After [`copy`], the draft of any of them belongs to one of the last two.
    pub fn check_sticky(old: &Metadata, draft: &File, directory: &Path) -> io::Result<()> {
        let (directory, user) = (fs::metadata(directory)?, draft.metadata()?.uid());
        if directory.mode() & STICKY == 0 || [old.uid(), directory.uid()].contains(&user) {
            return Ok(());
        }
        let cause = "the file is another user's, and its directory is sticky, so it cannot be \
                     replaced; save under another name";
        Err(io::Error::new(ErrorKind::PermissionDenied, cause))
    }
}
