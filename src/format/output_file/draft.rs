//! A temporary file that takes its real name once it is complete.
//!
//! Where Linux allows, it has no name at all until then, so nothing is left behind however the
//! process ends. Elsewhere it has a hidden name, and is removed when it is dropped.

use std::fs::File;
use std::io;
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

pub enum Draft {
    #[cfg(target_os = "linux")]
    Nameless(File),
    Named(NamedTempFile),
}

impl Draft {
    /// Creates it like any other file, so that the umask decides who may read it.
    pub fn create_in(directory: &Path) -> io::Result<Draft> {
        #[cfg(target_os = "linux")]
        if let Some(file) = nameless::create_in(directory) {
            return Ok(Draft::Nameless(file));
        }
        hidden_name().make_in(directory, |path| File::create_new(path)).map(Draft::Named)
    }

    pub fn file(&mut self) -> &mut File {
        match self {
            #[cfg(target_os = "linux")]
            Draft::Nameless(file) => file,
            Draft::Named(file) => file.as_file_mut(),
        }
    }

    /// Takes the place of `path`, which is in the same directory.
    pub fn rename_to(self, path: &Path) -> io::Result<()> {
        let name = match self {
            // A link cannot replace a file, so the draft has a hidden name for an instant.
            #[cfg(target_os = "linux")]
            Draft::Nameless(file) => hidden_name()
                .make_in(super::links::directory_of(path), |name| nameless::link(&file, name))?
                .into_temp_path(),
            Draft::Named(file) => file.into_temp_path(),
        };
        Ok(name.persist(path)?)
    }
}

fn hidden_name() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".quadlife-").suffix(".tmp");
    builder
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, linkat};

    /// `None` if the file system has no such files, or there is no `/proc` to link one from.
    pub fn create_in(directory: &Path) -> Option<File> {
        let file = File::options().write(true).custom_flags(libc::O_TMPFILE).open(directory);
        file.ok().filter(|file| path_of(file).exists())
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(CWD, path_of(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn path_of(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}
