//! Loading: runs the right reader over a stream, and makes a pattern of what it finds.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use num_traits::Zero;

use super::codec::{InputFormat, apgcode, dblife, life106, macrocell, mcell, picture, rle};
use super::detect;
use super::errors::in_file;
use super::header::Header;
use super::text::Source;
use super::warning::Warning;
use crate::engine::{Core, History, Layers, Pin, State};
use crate::store::{CapacityError, Store, Tree};
use crate::{BigUint, Engine, Error, Pattern, Rule, Settings, Universe};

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
    history: bool,
    like_lifelib: bool,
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
    /// The file's bounded grid goes with its rule; see [`Warning::GridDropped`].
    #[must_use]
    pub fn rule(mut self, rule: Rule) -> Loader {
        self.rule = Some(rule);
        self
    }

    /// Keeps LifeHistory's states 0 to 5 from RLE and macrocell, in any History or Super rule. A
    /// two-state file starts its history as [`Pattern::with_history`] does.
    ///
    /// ```
    /// let text = "x = 3, y = 1, rule = LifeHistory\nABC!";
    /// let loaded = quadlife::Loader::new().history(true).read(text.as_bytes())?;
    /// let history = loaded.universe.pattern().history().unwrap();
    /// assert_eq!(history.marked, "2bo!".parse()?);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    #[must_use]
    pub fn history(mut self, keep: bool) -> Loader {
        self.history = keep;
        self
    }

    /// Puts the cells where lifelib does, and not where Golly does: the `Pos` of an RLE file is
    /// ignored, and a macrocell pattern lies one row higher. It has no effect on a bounded grid.
    #[must_use]
    pub fn like_lifelib(mut self, like_lifelib: bool) -> Loader {
        self.like_lifelib = like_lifelib;
        self
    }

    /// Loads the file at `path`.
    ///
    /// # Errors
    ///
    /// As for [`read`](Loader::read), with the file named in the error.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Loaded, Error> {
        with_file(path.as_ref(), |file| self.read(file))
    }

    /// Reads `input` to its end. It need not be buffered.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] if the stream fails, [`Error::Parse`] if it does not hold a valid pattern in
    /// a supported rule, [`Error::TooDeep`] if the pattern lies too far out, and
    /// [`Error::OutOfMemory`] if it does not fit.
    pub fn read(&self, mut input: impl Read) -> Result<Loaded, Error> {
        let engine = Engine::with_settings(Rule::default(), self.settings.clone());
        let mut header = Header::new(self.rule.clone());
        header.reducer.keeps_history = self.history;
        header.like_lifelib = self.like_lifelib;
        let (pattern, warnings) = read_into(&engine, &mut input, header, |it| Ok(it.rule()))?;
        Ok(Loaded { universe: Universe::around(pattern), warnings })
    }
}

fn with_file<T>(path: &Path, read: impl FnOnce(File) -> Result<T, Error>) -> Result<T, Error> {
    let file = File::open(path).map_err(|source| Error::Read { path: None, source });
    file.and_then(read).map_err(|error| in_file(error, path))
}

/// Reads `input` to its end, into an engine's store. `rule_for` decides the pattern's rule.
fn read_into(
    engine: &Engine,
    input: &mut dyn Read,
    mut header: Header,
    rule_for: impl FnOnce(&Header) -> Result<Rule, Error>,
) -> Result<(Pattern, Vec<Warning>), Error> {
    let (mut source, mut core) = (Source::new(input)?, engine.write());
    let loaded = core.load(|store| read_cells(&mut source, store, &mut header)).and_then(|cells| {
        source.finish()?;
        let rule = rule_for(&header)?;
        let marks = header.marks.unwrap_or([Tree::EMPTY; 3]);
        // Committing may collect, which only pins survive.
        let marks = header.reducer.keeps_history.then(|| marks.map(|layer| core.pin(layer)));
        let cells = core.commit_on_grid(cells, &rule)?;
        let history = marks.map(|marks| commit_history(&mut core, marks, &rule)).transpose()?;
        Ok((cells, history, rule))
    });
    core.restore_room();
    core.collect_after_edit();
    drop(core);
    let ((cells, count), history, rule) = loaded?;
    let (history, marks_off_grid) = history.unzip();

    header.warn_about_rule();
    let mut warnings = header.warnings;
    if header.reducer.dropped_marks {
        let keeps_some = header.reducer.keeps_history;
        warnings.push(if keeps_some {
            Warning::StatesDropped {}
        } else {
            Warning::MarksDropped {}
        });
    }
    if let Some(count) = marks_off_grid.filter(|count| !count.is_zero()) {
        warnings.push(Warning::MarksOutsideGrid { count });
    }
    if !count.is_zero() {
        warnings.push(Warning::CellsOutsideGrid { count });
    }
    let metadata = header.comments.finish(&mut warnings).into();
    let state =
        State { cells, generation: header.generation.into(), metadata, layers: Layers::default() };
    let pattern = Pattern { engine: engine.under(rule), state };
    Ok((pattern.adopt(Layers { history, ..Layers::default() })?, warnings))
}

/// Commits a reader's marks, and counts the cells in states 2 to 5 that lie off the grid.
fn commit_history(
    core: &mut Core,
    [touched, marked, never_died]: [Pin; 3],
    rule: &Rule,
) -> Result<(History, BigUint), CapacityError> {
    let mut commit = |layer: Pin| core.commit_on_grid(core.tree(&layer), rule);
    let (touched, off_grid) = commit(touched)?;
    Ok((
        History { touched, marked: commit(marked)?.0, never_died: commit(never_died)?.0 },
        off_grid,
    ))
}

fn read_cells(source: &mut Source, store: &mut Store, header: &mut Header) -> Result<Tree, Error> {
    match detect::format(source, &mut header.comments)? {
        InputFormat::Rle(start) => rle::read(source, store, header, start, detect::rle_start),
        InputFormat::Macrocell => {
            let mut cells = macrocell::read(source, store, header)?;
            if header.is_placed_like_lifelib() {
                for layer in header.marks.iter_mut().flatten().chain([&mut cells]) {
                    *layer = crate::tree::translate(store, *layer, &[0.into(), (-1).into()])?;
                }
            }
            Ok(cells)
        }
        format @ (InputFormat::Plaintext | InputFormat::Life105) => {
            picture::read(source, store, header, format)
        }
        InputFormat::Dblife => dblife::read(source, store, header),
        InputFormat::Life106 => life106::read(source, store, header),
        InputFormat::MCell => mcell::read(source, store, header),
        InputFormat::Apgcode => apgcode::read(source, store, header),
    }
}

impl Engine {
    /// Loads a pattern file in any format into this engine. A file that names no rule gets the
    /// engine's. To see warnings, or to overrule a file, use a [`Loader`] and [`Engine::import`].
    /// Other uses of the engine wait while it reads.
    ///
    /// # Errors
    ///
    /// [`Error::Setting`] if the file names another rule, and those of [`Loader::load`].
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Pattern, Error> {
        let path = path.as_ref();
        self.read_with_room(path.is_file(), || with_file(path, |mut it| self.read_pattern(&mut it)))
    }

    /// Like [`Engine::load`], from the text of a pattern file or an apgcode. RLE needs no header.
    ///
    /// # Errors
    ///
    /// As for [`Engine::load`].
    pub fn parse(&self, text: &str) -> Result<Pattern, Error> {
        self.read_with_room(true, || self.read_pattern(&mut text.as_bytes()))
    }

    /// A reader cannot collect. So garbage is freed for a second try, or first if there is none.
    fn read_with_room(
        &self,
        can_repeat: bool,
        read: impl Fn() -> Result<Pattern, Error>,
    ) -> Result<Pattern, Error> {
        match can_repeat.then(&read) {
            None | Some(Err(Error::OutOfMemory { .. })) => self.write().free_all_unused(),
            Some(outcome) => return outcome,
        }
        read()
    }

    fn read_pattern(&self, input: &mut dyn Read) -> Result<Pattern, Error> {
        let ours = self.rule();
        let rule_for = |header: &Header| match &header.file_rule {
            Some(theirs) if theirs != ours => Err(Error::Setting {
                cause: format!("the pattern's rule is {theirs}, but the engine runs {ours}"),
            }),
            _ => Ok(ours.clone()),
        };
        Ok(read_into(self, input, Header::assuming(ours.clone()), rule_for)?.0)
    }
}

impl Pattern {
    /// Loads a pattern file into a new engine, under the file's rule. See [`Universe::load`].
    ///
    /// # Errors
    ///
    /// As for [`Loader::load`].
    pub fn load(path: impl AsRef<Path>) -> Result<Pattern, Error> {
        Universe::load(path).map(Pattern::from)
    }
}

/// Reads the text of a pattern file, or an apgcode, into a new engine.
impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Pattern, Error> {
        text.parse::<Universe>().map(Pattern::from)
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
