//! Pattern files.
//!
//! Reading is a pipeline that never holds the whole file: [`decode`] turns bytes into UTF-8,
//! [`source`] hands that out in pieces, [`recognise`] picks a format from the content, and the
//! format's reader builds a tree straight into the store. Writers walk the tree and stream too.

pub(crate) mod apgcode;
mod comments;
mod decode;
mod life106;
mod loader;
mod macrocell;
mod mcell;
mod number;
mod output_file;
mod pasted;
mod picture;
mod plaintext;
mod recognise;
mod rle;
mod saver;
mod scatter;
mod source;
mod states;
mod tail;
mod warning;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

pub use loader::{Loaded, Loader};
pub use output_file::OutputFile;
pub use saver::Saver;
pub use warning::Warning;

use crate::tree::{Rows, Run};
use crate::{Error, Rect, Universe};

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
    /// A picture in `.` and `O`, with comments. Its size follows the bounding box, and it holds no
    /// rule, position or generation.
    Plaintext,
    /// Life 1.06, a list of the live cells' coordinates. It holds nothing else.
    Life106,
}

impl Format {
    const ALL: [Format; 4] = [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106];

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
        match &*path.extension()?.to_str()?.to_ascii_lowercase() {
            "lif" | "life" => Some(Format::Life106),
            name => name.parse().ok(),
        }
    }

    /// Whether it holds the rule, position, generation and metadata, so that a run can carry on
    /// from it.
    ///
    /// ```
    /// use quadlife::Format;
    ///
    /// assert!(Format::Rle.is_lossless() && !Format::Plaintext.is_lossless());
    /// ```
    pub fn is_lossless(self) -> bool {
        matches!(self, Format::Rle | Format::Macrocell)
    }

    fn name(self) -> &'static str {
        match self {
            Format::Rle => "rle",
            Format::Macrocell => "mc",
            Format::Plaintext => "cells",
            Format::Life106 => "life106",
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Format, Error> {
        Format::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name)).ok_or_else(
            || Error::UnknownFormat {
                cause: format!("{name:?} is not a format; use rle, mc, cells or life106"),
            },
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

fn too_large(excess: &str, format: &str) -> Error {
    let cause =
        format!("a pattern with {excess} is too large for {format}, but fits macrocell (.mc)");
    Error::TooLarge { cause }
}

/// Hands a writer the runs of live cells in reading order, measured from the corner of `bounds`.
fn runs(
    universe: &Universe,
    bounds: &Rect,
    format: &str,
    mut write: impl FnMut(Run) -> std::io::Result<()>,
) -> Result<(), Error> {
    for run in Rows::new(universe.store(), universe.root(), bounds) {
        let run = run.map_err(|_| too_large("rows this long, in the memory allowed,", format))?;
        write(run).map_err(write_error)?;
    }
    Ok(())
}

pub(crate) fn write_error(source: std::io::Error) -> Error {
    Error::Write { path: None, source }
}
