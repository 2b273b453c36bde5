//! The formats that can be written, and their names.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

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
    /// A picture in `.` and `O`, with comments and the rule. Its size follows the bounding box, and
    /// it holds no position or generation.
    Plaintext,
    /// Life 1.06, a list of the live cells' coordinates. Besides those it holds only the rule.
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

pub(crate) fn names_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}
