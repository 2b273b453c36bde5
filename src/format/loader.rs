//! Loading: runs the right reader over a stream, and makes a universe of what it finds.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use num_bigint::BigUint;
use num_traits::Zero;

use super::comments::Comments;
use super::recognise::{self, Kind};
use super::source::{Source, parse_error};
use super::states::Reducer;
use super::{Warning, apgcode, in_file, life106, macrocell, mcell, picture, rle};
use crate::{Error, Rule, Settings, Universe};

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
        let mut source = Source::new(input)?;
        let mut universe = Universe::with_settings(self.settings.clone());
        let mut facts = Facts { chosen_rule: self.rule.clone(), ..Facts::default() };
        let store = universe.store_mut();
        let tree = match recognise::kind(&mut source, &mut facts.comments)? {
            Kind::Rle(start) => rle::read(&mut source, store, &mut facts, start),
            Kind::Macrocell => macrocell::read(&mut source, store, &mut facts),
            kind @ (Kind::Plaintext | Kind::Life105) => {
                picture::read(&mut source, store, &mut facts, kind)
            }
            Kind::Life106 => life106::read(&mut source, store, &mut facts),
            Kind::MCell => mcell::read(&mut source, store, &mut facts),
            Kind::Apgcode => apgcode::read(&mut source, store, &mut facts),
        }?;
        source.finish()?;

        let count = universe.install(tree, facts.rule())?;
        let mut warnings = facts.warnings;
        if facts.reducer.dropped_marks {
            warnings.push(Warning::MarksDropped {});
        }
        if !count.is_zero() {
            warnings.push(Warning::CellsOutsideGrid { count });
        }
        universe.set_generation(facts.generation);
        *universe.metadata_mut() = facts.comments.finish(&mut warnings);
        Ok(Loaded { universe, warnings })
    }
}

/// Everything that a reader learns from a file, other than its cells.
#[derive(Default)]
pub(super) struct Facts {
    chosen_rule: Option<Rule>,
    pub file_rule: Option<Rule>,
    pub reducer: Reducer,
    pub generation: BigUint,
    pub comments: Comments,
    pub warnings: Vec<Warning>,
}

impl Facts {
    /// Takes the rule that the file states on `line`. One that we cannot run is an error, unless
    /// the caller has chosen another.
    pub fn state_rule(&mut self, text: &[u8], line: u64) -> Result<(), Error> {
        match Rule::with_states(&String::from_utf8_lossy(text.trim_ascii())) {
            Ok((rule, states)) => (self.file_rule, self.reducer.states) = (Some(rule), states),
            Err(cause) => self.refuse_rule(cause.to_string(), line)?,
        }
        Ok(())
    }

    /// Fails for a rule that we cannot run, unless the caller has chosen another.
    pub fn refuse_rule(&mut self, cause: String, line: u64) -> Result<(), Error> {
        self.file_rule = None;
        if self.chosen_rule.is_some() { Ok(()) } else { Err(parse_error(line, cause)) }
    }

    /// The rule that the universe will run.
    pub fn rule(&self) -> Rule {
        let rule = self.chosen_rule.as_ref().or(self.file_rule.as_ref());
        rule.cloned().unwrap_or_default()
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
