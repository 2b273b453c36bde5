//! Keeping a result that could not be written where it was asked for.

use std::path::{Path, PathBuf};
use std::{env, io};

use quadlife::Error;

use crate::report::failure::Failure;

/// After a failed write, has `save` write a new file in the first place that takes it, and returns
/// a failure that says where. Any other failure, or a reader that merely left, is passed on.
pub fn rescue(
    failure: Failure,
    extension: &str,
    save: impl FnMut(&Path) -> Result<(), Error>,
) -> Failure {
    match failure {
        Failure::Library(cause @ Error::Write { .. }) if !failure.is_closed_pipe() => {
            match save_elsewhere(extension, save) {
                Some(place) => Failure::Rescued { cause, place },
                None => cause.into(),
            }
        }
        other => other,
    }
}

/// Has `save` write a new file in the first place that takes it.
pub fn save_elsewhere(
    extension: &str,
    mut save: impl FnMut(&Path) -> Result<(), Error>,
) -> Option<PathBuf> {
    let directories = [env::current_dir().ok(), env::home_dir(), Some(env::temp_dir())];
    directories.into_iter().flatten().find_map(|it| save_in(&it, extension, &mut save).ok())
}

/// The file has a name that was free, and only its owner may read it.
fn save_in(
    directory: &Path,
    extension: &str,
    save: impl FnOnce(&Path) -> Result<(), Error>,
) -> io::Result<PathBuf> {
    let path = tempfile::Builder::new()
        .prefix("quadlife-rescued-")
        .suffix(&format!(".{extension}"))
        .tempfile_in(directory)?
        .into_temp_path();
    save(&path).map_err(io::Error::other)?;
    Ok(path.keep()?)
}
