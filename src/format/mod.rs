//! Pattern files.
//!
//! Reading is a pipeline that never holds the whole file: [`decode`] turns bytes into UTF-8,
//! [`source`] hands that out in pieces, [`recognise`] picks a format from the content, and the
//! format's reader builds a tree straight into the store. Writers walk the tree and stream too.

mod comments;
mod decode;
mod loader;
mod macrocell;
mod number;
mod recognise;
mod rle;
mod saver;
mod source;
mod warning;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

pub use loader::{Loaded, Loader};
pub use saver::Saver;
pub use warning::Warning;

use crate::Error;

/// A file format that a universe can be written in. Reading needs none: it goes by content.
///
/// ```
/// use quadlife::Format;
///
/// assert_eq!("mc".parse::<Format>()?, Format::Macrocell);
/// assert_eq!(Format::Rle.to_string(), "rle");
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, the usual way to share a pattern. Its size follows the live cells.
    Rle,
    /// Golly's quadtree format. Its size follows the distinct nodes, so it holds any universe.
    Macrocell,
}

impl Format {
    const ALL: [Format; 2] = [Format::Rle, Format::Macrocell];

    /// The format that a path's extension names, in any case and looking past a final `.gz`.
    ///
    /// ```
    /// use quadlife::Format;
    ///
    /// assert_eq!(Format::from_path("gemini.mc.gz"), Some(Format::Macrocell));
    /// assert_eq!(Format::from_path("notes.txt"), None);
    /// ```
    pub fn from_path(path: impl AsRef<Path>) -> Option<Format> {
        let mut path = path.as_ref();
        if names_gzip(path) {
            path = Path::new(path.file_stem()?);
        }
        path.extension()?.to_str()?.parse().ok()
    }

    fn name(self) -> &'static str {
        match self {
            Format::Rle => "rle",
            Format::Macrocell => "mc",
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Format, Error> {
        Format::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name)).ok_or_else(
            || Error::UnknownFormat { cause: format!("{name:?} is not a format; use rle or mc") },
        )
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

fn names_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// Names the file in an error that came from a nameless stream.
fn in_file(mut error: Error, file: &Path) -> Error {
    if let Error::Read { path, .. } | Error::Parse { path, .. } | Error::Write { path, .. } =
        &mut error
    {
        *path = Some(file.to_owned());
    }
    error
}

fn write_error(source: std::io::Error) -> Error {
    Error::Write { path: None, source }
}
