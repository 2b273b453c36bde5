//! Following symbolic links, even where they lead to no file.

use std::path::{Path, PathBuf};
use std::{fs, iter};

const LONGEST_CHAIN: usize = 64;

/// `path`, and then each path that its links lead to.
pub fn chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |path: &PathBuf| Some(directory_of(path).join(fs::read_link(path).ok()?));
    iter::successors(Some(path.to_owned()), next).take(LONGEST_CHAIN)
}

/// Where the chain ends.
pub fn end(path: &Path) -> PathBuf {
    chain(path).last().unwrap_or_else(|| path.to_owned())
}

pub fn directory_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}
