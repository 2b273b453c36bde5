//! Loading: runs the right reader over a stream, and makes a universe of what it finds.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use num_bigint::BigUint;
use num_traits::Zero;

use super::codec::{InputFormat, apgcode, life106, macrocell, mcell, picture, rle};
use super::detect;
use super::errors::in_file;
use super::header::Header;
use super::text::Source;
use super::warning::Warning;
use crate::engine::{Store, Tree};
use crate::{Error, Metadata, Rule, Settings, Universe};

/// Loads patterns with chosen settings or a chosen rule, from files or any stream, and reports
/// warnings. The format is recognised by content, and gzip is unpacked.
///
/// ```
/// use quadlife::Loader;
///
/// let text = "#N Glider\nx = 3, y = 3\nbo$2bo$3o!";
/// let loaded = Loader::new().rule("B3/S23:P20,20".parse()?).read(text.as_bytes())?;
/// assert_eq!(loaded.universe.metadata().name.as_deref(), Some("Glider"));
/// assert!(loaded.warnings.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Loader {
    settings: Settings,
    rule: Option<Rule>,
}

/// What a [`Loader`] returns.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The pattern, with its rule, generation and metadata.
    pub universe: Universe,
    /// What the user should be told about the file. Usually empty.
    pub warnings: Vec<Warning>,
}

impl Loader {
    /// A loader that uses the default settings and each file's own rule.
    pub fn new() -> Loader {
        Loader::default()
    }

    /// Gives the loaded universe these settings. They hold during the load too.
    #[must_use]
    pub fn settings(mut self, settings: Settings) -> Loader {
        self.settings = settings;
        self
    }

    /// Uses this rule instead of the file's, which then need not be one that is supported.
    #[must_use]
    pub fn rule(mut self, rule: Rule) -> Loader {
        self.rule = Some(rule);
        self
    }

    /// Loads the file at `path`.
    ///
    /// # Errors
    ///
    /// As for [`read`](Loader::read), with the file named in the error.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Loaded, Error> {
        let path = path.as_ref();
        File::open(path)
            .map_err(|source| Error::Read { path: None, source })
            .and_then(|file| self.read(file))
            .map_err(|error| in_file(error, path))
    }

    /// Reads `input` to its end. It need not be buffered.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] if the stream fails, [`Error::Parse`] if it does not hold a valid pattern in
    /// a supported rule, [`Error::TooDeep`] if the pattern lies too far out, and
    /// [`Error::OutOfMemory`] if it does not fit.
    pub fn read(&self, input: impl Read) -> Result<Loaded, Error> {
        let mut universe = Universe::with_settings(self.settings.clone());
        let mut contents = read_into(universe.store_mut(), input, self.rule.clone())?;
        contents.report_cells_outside_grid(universe.install(contents.tree, contents.rule.clone())?);
        universe.set_generation(contents.generation);
        *universe.metadata_mut() = contents.metadata;
        Ok(Loaded { universe, warnings: contents.warnings })
    }
}

/// What a file holds.
pub(crate) struct Contents {
    /// The cells, not yet trimmed or cut to the rule's grid.
    pub tree: Tree,
    pub rule: Rule,
    pub generation: BigUint,
    pub metadata: Metadata,
    pub warnings: Vec<Warning>,
}

impl Contents {
    /// Warns that cutting the tree to the grid removed `count` cells, unless that is none.
    pub fn report_cells_outside_grid(&mut self, count: BigUint) {
        if !count.is_zero() {
            // Lost cells are reported before lost comments.
            let comments_dropped = self.warnings.ends_with(&[Warning::CommentsDropped {}]);
            let at = self.warnings.len() - usize::from(comments_dropped);
            self.warnings.insert(at, Warning::CellsOutsideGrid { count });
        }
    }
}

/// Reads `input` to its end, and builds its cells in `store`. A `chosen_rule` overrules the file's.
pub(crate) fn read_into(
    store: &mut Store,
    input: impl Read,
    chosen_rule: Option<Rule>,
) -> Result<Contents, Error> {
    let (mut source, mut header) = (Source::new(input)?, Header::new(chosen_rule));
    let tree = read_cells(&mut source, store, &mut header)?;
    source.finish()?;

    let rule = header.rule();
    let mut warnings = header.warnings;
    if header.reducer.dropped_marks {
        warnings.push(Warning::MarksDropped {});
    }
    let metadata = header.comments.finish(&mut warnings);
    Ok(Contents { tree, rule, generation: header.generation, metadata, warnings })
}

fn read_cells(source: &mut Source, store: &mut Store, header: &mut Header) -> Result<Tree, Error> {
    match detect::format(source, &mut header.comments)? {
        InputFormat::Rle(start) => rle::read(source, store, header, start, detect::rle_start),
        InputFormat::Macrocell => macrocell::read(source, store, header),
        format @ (InputFormat::Plaintext | InputFormat::Life105) => {
            picture::read(source, store, header, format)
        }
        InputFormat::Life106 => life106::read(source, store, header),
        InputFormat::MCell => mcell::read(source, store, header),
        InputFormat::Apgcode => apgcode::read(source, store, header),
    }
}

impl Universe {
    /// Loads a pattern file in any format, plain or gzipped. A [`Loader`] also takes settings, and
    /// returns the [`Warning`]s that this discards.
    ///
    /// ```
    /// let universe = quadlife::Universe::load("patterns/glider.rle")?;
    /// assert_eq!(universe.population_u64(), Some(5));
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
/// assert_eq!(block.population_u64(), Some(4));
/// # Ok::<(), quadlife::Error>(())
/// ```
impl FromStr for Universe {
    type Err = Error;

    fn from_str(text: &str) -> Result<Universe, Error> {
        Ok(Loader::new().read(text.as_bytes())?.universe)
    }
}
