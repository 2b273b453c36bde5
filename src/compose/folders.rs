//! The folders whose files a list may name. A list may come from a stranger, so there are no others.

use std::path::{Component, Path, PathBuf};

use crate::Error;

pub(super) struct Folders {
    /// Where relative paths start.
    pub home: PathBuf,
    /// Their canonical paths.
    allowed: Vec<PathBuf>,
}

impl Folders {
    pub fn new(home: &Path, includes: &[PathBuf]) -> Result<Folders, Error> {
        let included = includes.iter().map(|folder| {
            folder
                .canonicalize()
                .map_err(|source| Error::Read { path: Some(folder.clone()), source })
        });
        let own = Path::new(".").join(home).canonicalize().ok().map(Ok);
        Ok(Folders { home: home.into(), allowed: included.chain(own).collect::<Result<_, _>>()? })
    }

    /// Whether an object is no path that leads elsewhere, by any link. The answer for a missing
    /// file is that for its folder, so it does not tell what exists out there.
    pub fn allow(&self, object: &str) -> bool {
        let is_plain = Path::new(object).components().all(|it| matches!(it, Component::Normal(_)));
        let path = Path::new(".").join(&self.home).join(object);
        let is_allowed = |real: PathBuf| self.allowed.iter().any(|folder| real.starts_with(folder));
        let is_name = is_plain && !object.contains(std::path::is_separator) && !path.is_file();
        if is_name && (path.is_dir() || path.symlink_metadata().is_err()) {
            return true;
        }
        path.ancestors().find_map(|it| it.canonicalize().ok()).is_some_and(is_allowed)
    }
}
