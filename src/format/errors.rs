//! The errors that reading and writing share.

use std::path::Path;

use crate::Error;

/// An error on the given line.
pub(crate) fn parse_error(line: u64, cause: impl Into<String>) -> Error {
    let cause = cause.into();
    Error::Parse { path: None, line, cause }
}

/// Names the file in an error that came from a nameless stream.
pub(crate) fn in_file(mut error: Error, file: &Path) -> Error {
    if let Error::Read { path, .. } | Error::Parse { path, .. } | Error::Write { path, .. } =
        &mut error
    {
        path.get_or_insert_with(|| file.to_owned());
    }
    error
}

pub(super) fn too_large(excess: &str, format: &str) -> Error {
    let cause =
        format!("a pattern with {excess} is too large for {format}, but fits macrocell (.mc)");
    Error::TooLarge { cause }
}

pub(crate) fn write_error(source: std::io::Error) -> Error {
    Error::Write { path: None, source }
}

/// The message for a format that needs its line breaks, when they are gone.
pub(super) fn lines_joined(format: &str) -> String {
    format!("the lines of this {format} file have been joined, and it cannot be read without them")
}
