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

    /// A file that writes where the descriptor does. Another process's position cannot be shared,
    /// so its file is added to.
    pub fn open(&self) -> io::Result<File> {
        match self.own_number() {
            #[cfg(unix)]
            Some(number) => duplicate(number),
            _ => File::options().append(true).open(self.directory.join(self.number.to_string())),
        }
    }
}

#[cfg(unix)]
#[allow(unsafe_code, reason = "the standard library cannot duplicate a descriptor by its number")]
fn duplicate(number: i32) -> io::Result<File> {
    use rustix::fs::{OFlags, fcntl_getfl};
    use std::os::fd::FromRawFd;

    // SAFETY: this command takes no pointers, and fails cleanly if `number` is not open.
    let copy = unsafe { libc::fcntl(number, libc::F_DUPFD_CLOEXEC, 0) };
    if copy < 0 {
        let error = io::Error::last_os_error();
        return Err(io::Error::new(error.kind(), format!("descriptor {number}: {error}")));
    }
    // SAFETY: `copy` has just been opened, and nothing else owns it.
    let file = unsafe { File::from_raw_fd(copy) };
    if !fcntl_getfl(&file)?.intersects(OFlags::WRONLY | OFlags::RDWR) {
        let cause = format!("descriptor {number} is open only for reading");
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, cause));
    }
    Ok(file)
}
