//! The words that go with a pattern.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use tempfile::SpooledTempFile;

/// What a pattern file says about its pattern. It is kept from loading to saving, and so is
/// the text of any later patterns in the file.
///
/// ```
/// let glider: quadlife::Universe = "#N Glider\nx = 3, y = 3\nbo$2bo$3o!".parse()?;
/// assert_eq!(glider.metadata().name.as_deref(), Some("Glider"));
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// Other remarks, a line each.
    pub comments: Vec<String>,
    /// Set if the file holds other patterns too.
    pub(crate) others: Option<Arc<OtherPatterns>>,
}

/// The other patterns of a file, which saving one of them must not lose.
#[derive(Debug)]
pub(crate) struct OtherPatterns {
    /// The file's canonical path, if it has one.
    pub file: Option<PathBuf>,
    /// The text below the first pattern, unless one pattern was picked out. It is on disk if it is
    /// long. A failure to put it there matters only to a save.
    pub text: Option<io::Result<Mutex<SpooledTempFile>>>,
}

impl PartialEq for OtherPatterns {
    fn eq(&self, other: &OtherPatterns) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for OtherPatterns {}
