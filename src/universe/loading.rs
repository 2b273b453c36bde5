//! Loading a universe.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::Universe;
use crate::format::{Reading, in_file, with_file};
use crate::{Error, Loader, Rule, Warning};

/// What a [`Loader`] returns.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The pattern, with its rule, generation and metadata.
    pub universe: Universe,
    /// What the user should be told about the file. Usually empty.
    pub warnings: Vec<Warning>,
    /// The rule that the file names, if it can be run.
    pub file_rule: Option<Rule>,
}

fn loaded(Reading { pattern, warnings, file_rule }: Reading) -> Loaded {
    Loaded { universe: Universe { pattern }, warnings, file_rule }
}

impl Loader {
    /// Loads the file at `path`.
    ///
    /// # Errors
    ///
    /// As for [`read`](Loader::read), with the file named in the error.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Loaded, Error> {
        self.load_pattern(path.as_ref()).map(loaded)
    }

    /// Loads the file at `object`. If there is none, it reads `object` as a common name such as
    /// `beehive` or `gosper-gun`, an apgcode or RLE text. Names are matched without regard to
    /// case, spaces and hyphens between words.
    ///
    /// ```
    /// let loader = quadlife::Loader::new();
    /// for object in ["patterns/glider.rle", "Glider", "xq4_153", "bo$2bo$3o!"] {
    ///     assert_eq!(loader.load_object(object)?.universe.population(), 5u64.into());
    /// }
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`load`](Loader::load). A faulty apgcode or faulty RLE text gives an
    /// [`Error::Parse`] with no path.
    pub fn load_object(&self, object: impl AsRef<Path>) -> Result<Loaded, Error> {
        self.load_object_in(Path::new(""), object.as_ref()).map(loaded)
    }

    /// Reads `input` to its end. It need not be buffered.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] if the stream fails, [`Error::Parse`] if it does not hold a valid pattern in
    /// a supported rule, [`Error::TooDeep`] if the pattern lies too far out, and
    /// [`Error::OutOfMemory`] if it does not fit.
    pub fn read(&self, mut input: impl Read) -> Result<Loaded, Error> {
        self.read_pattern(&mut input, None).map(loaded)
    }

    /// Reads each pattern of `input` in turn, each into an engine of its own. The list ends after
    /// an error, which is as for [`Loader::read`].
    pub fn read_each<'a, R: Read + 'a>(
        &self,
        input: R,
    ) -> impl Iterator<Item = Result<Loaded, Error>> + use<'a, R> {
        self.read_patterns(input, None).map(|reading| reading.map(loaded))
    }

    /// Like [`Loader::read_each`], from the file at `path`.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] if it cannot be opened.
    pub fn load_each<P: Into<PathBuf>>(
        &self,
        path: P,
    ) -> Result<impl Iterator<Item = Result<Loaded, Error>> + use<P>, Error> {
        let path = path.into();
        let patterns =
            self.read_patterns(with_file(&path, Ok)?, Some(&path)).map(|it| it.map(loaded));
        Ok(patterns.map(move |loaded| loaded.map_err(|error| in_file(error, &path))))
    }
}

impl Universe {
    /// Loads a pattern file in any format, plain or gzipped. A [`Loader`] also takes settings, and
    /// returns the [`Warning`]s that this discards.
    ///
    /// ```
    /// let universe = quadlife::Universe::load("patterns/glider.rle")?;
    /// assert_eq!(universe.population(), 5u64.into());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Loader::load`].
    pub fn load(path: impl AsRef<Path>) -> Result<Universe, Error> {
        Ok(Loader::new().load(path)?.universe)
    }
}

/// Reads the text of a pattern file, or an apgcode. RLE needs no header.
///
/// ```
/// let glider: quadlife::Universe = "bo$2bo$3o!".parse()?;
/// assert!(glider.is_alive(1, 0));
/// let block: quadlife::Universe = "xs4_33".parse()?;
/// assert_eq!(block.population(), 4u64.into());
/// # Ok::<(), quadlife::Error>(())
/// ```
impl FromStr for Universe {
    type Err = Error;

    fn from_str(text: &str) -> Result<Universe, Error> {
        Ok(Loader::new().read(text.as_bytes())?.universe)
    }
}
