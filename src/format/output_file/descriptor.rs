//! Paths that name an open descriptor, such as `/dev/stdout`.
//!
//! On Linux they look like links to the file that is open. Replacing that file, or opening it
//! afresh, would destroy what the descriptor's other users have written.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::links;

/// An entry in a process's directory of descriptors.
pub struct Descriptor {
    directory: PathBuf,
    number: i32,
}

impl Descriptor {
    /// The descriptor that `path` names, itself or through links.
    pub fn named_by(path: &Path) -> Option<Descriptor> {
        links::chain(path).find_map(|path| {
            let name = path.file_name()?.to_str()?;
            let number = name.parse().ok().filter(|&number: &i32| number >= 0)?;
            let directory = fs::canonicalize(links::directory_of(&path)).ok()?;
            let lists_descriptors = directory == Path::new("/dev/fd")
                || directory.starts_with("/proc") && directory.ends_with("fd");
            lists_descriptors.then_some(Descriptor { directory, number })
        })
    }

    /// The number, unless the descriptor is another process's.
    pub fn own_number(&self) -> Option<i32> {
        let is_own = self.directory.starts_with("/dev")
            || fs::canonicalize("/proc/self").is_ok_and(|own| self.directory.starts_with(own));
        is_own.then_some(self.number)
    }

    /// A file that writes where the descriptor does, if that was handed to this process. The position of
    /// any other is its owner's, so its file is added to.
    pub fn open(&self) -> io::Result<File> {
        #[cfg(unix)]
        if let Some(file) = self.own_number().map(duplicate_if_inherited).transpose()?.flatten() {
            return Ok(file);
        }
        File::options().append(true).open(self.directory.join(self.number.to_string()))
    }
}

/// Rust and Python close all of their own descriptors on `exec`. One that stays open was handed to the
/// process as standard output is, and belongs to no value in it.
#[cfg(unix)]
#[allow(unsafe_code, reason = "the standard library cannot reach a descriptor by its number")]
fn duplicate_if_inherited(number: i32) -> io::Result<Option<File>> {
    use std::os::fd::FromRawFd;

    // SAFETY: these commands take no pointers and leave the descriptor as it is, and they fail cleanly if `number` is not open.
    let ask = |command| match unsafe { libc::fcntl(number, command, 0) } {
        ..0 => {
            Err(io::Error::other(format!("descriptor {number}: {}", io::Error::last_os_error())))
        }
        answer => Ok(answer),
    };
    if ask(libc::F_GETFL)? & libc::O_ACCMODE == libc::O_RDONLY {
        let cause = format!("descriptor {number} is open only for reading");
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, cause));
    } else if ask(libc::F_GETFD)? & libc::FD_CLOEXEC != 0 {
        return Ok(None);
    }
    // SAFETY: the copy has just been opened, and nothing else owns it.
    ask(libc::F_DUPFD_CLOEXEC).map(|copy| Some(unsafe { File::from_raw_fd(copy) }))
}
