//! Loading: runs the right reader over a stream, and makes a pattern of what it finds.

use std::fs::File;
use std::io::{Read, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use num_traits::Zero;
use parking_lot::Mutex;

use super::cancellable::Cancellable;
use super::codec::{InputFormat, apgcode, dblife, life106, macrocell, mcell, picture, rle};
use super::comments::Comments;
use super::detect;
use super::errors::in_file;
use super::header::Header;
use super::text::{LOOKAHEAD, Source};
use super::warning::Warning;
use crate::engine::{Core, History, Layers, Pin, State};
use crate::metadata::OtherPatterns;
use crate::store::{CapacityError, Store, Tree};
use crate::{BigUint, Engine, Error, Metadata, Pattern, Rule, Settings};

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
    pub(crate) settings: Settings,
    pub(crate) rule: Option<Rule>,
    pub(crate) history: Option<bool>,
    like_lifelib: bool,
    number: Option<NonZeroU64>,
    pub(crate) includes: Vec<PathBuf>,
}

/// A pattern that has been read, with what [`Loaded`](crate::Loaded) says of it.
pub(crate) struct Reading {
    pub pattern: Pattern,
    pub warnings: Vec<Warning>,
    pub file_rule: Option<Rule>,
}

impl Loader {
    /// A loader that uses the default settings and each file's own rule.
    pub fn new() -> Loader {
        Loader::default()
    }

    /// Gives the loaded universe these settings. Their cap and their control hold during the load too.
    #[must_use]
    pub fn settings(mut self, settings: Settings) -> Loader {
        self.settings = settings;
        self
    }

    /// Uses this rule instead of the file's, which then need not be one that is supported.
    /// The file's bounded grid goes with its rule, and so do its trails and marks unless
    /// [`Loader::history`] keeps them.
    #[must_use]
    pub fn rule(mut self, rule: Rule) -> Loader {
        self.rule = Some(rule);
        self
    }

    /// Keeps LifeHistory's states, or only the live cells, whatever the rule says. A two-state file
    /// starts its history as [`Pattern::with_history`] does.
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
        self.history = Some(keep);
        self
    }

    /// Puts the cells where lifelib does, and not where Golly does: the `Pos` of an RLE file is
    /// ignored, and a macrocell pattern lies one row higher. It has no effect on a bounded grid.
    #[must_use]
    pub fn like_lifelib(mut self, like_lifelib: bool) -> Loader {
        self.like_lifelib = like_lifelib;
        self
    }

    /// Reads just this pattern of a file that has several, counting from 1. Otherwise the first is
    /// read, and carries the text of the others along.
    #[must_use]
    pub fn pattern(mut self, number: NonZeroU64) -> Loader {
        self.number = Some(number);
        self
    }

    pub(crate) fn load_pattern(&self, path: &Path) -> Result<Reading, Error> {
        with_file(path, |mut file| self.read_pattern(&mut file, Some(path)))
    }

    pub(crate) fn read_patterns<'a, R: Read + 'a>(
        &self,
        input: R,
    ) -> impl Iterator<Item = Result<Reading, Error>> + use<'a, R> {
        let (loader, mut next) = (self.clone(), Some(Source::new(input)));
        std::iter::from_fn(move || {
            Some(next.take()?.and_then(|mut source| {
                let (reading, next_line) = loader.read_next(&mut source)?;
                next = next_line.map(|_| Ok(source));
                Ok(reading)
            }))
        })
    }

    pub(crate) fn read_pattern(
        &self,
        input: &mut dyn Read,
        path: Option<&Path>,
    ) -> Result<Reading, Error> {
        Cancellable::run(input, &self.settings.control, |input| self.read_wanted(input, path))
    }

    fn read_wanted(&self, input: &mut dyn Read, path: Option<&Path>) -> Result<Reading, Error> {
        let (mut source, wanted) = (Source::new(input)?, self.number.map_or(1, u64::from));
        for count in 1..wanted {
            // A pattern that is passed over need not be in a rule that can be run.
            let any_states = "LifeSuper".parse().expect("a rule");
            let lenient = self.clone().rule(any_states).history(false);
            if lenient.read_next(&mut source)?.1.is_none() {
                return Err(
                    source.error(format!("there is no pattern {wanted}; the file has {count}"))
                );
            }
        }
        let (mut loaded, next_line) = self.read_next(&mut source)?;
        let carries_text = self.number.is_none() && next_line.is_some();
        let others = other_patterns(&mut source, path, carries_text)?;
        if wanted > 1 || next_line.is_some() {
            Arc::make_mut(&mut loaded.pattern.tree_state_mut().metadata).others =
                Some(others.into());
        }
        loaded.warnings.extend(
            next_line.filter(|_| carries_text).map(|line| Warning::SeveralPatterns { line }),
        );
        Ok(loaded)
    }

    /// Reads one pattern, and also returns the line on which another starts.
    fn read_next(&self, source: &mut Source) -> Result<(Reading, Option<u64>), Error> {
        let mut core = Core::new(self.settings.options.clone());
        let mut header = Header::new(Rule::default(), self.rule.clone(), self.history);
        header.like_lifelib = self.like_lifelib;
        let (state, rule) = read_into(&mut core, source, &mut header, |it| Ok(it.rule()))?;
        let pattern = with_trail(Engine::around(core, rule, self.settings.control.clone()), state)?;
        let Header { warnings, file_rule, next_pattern, .. } = header;
        Ok((Reading { pattern, warnings, file_rule }, next_pattern))
    }
}

/// Reads the rest of a file, and perhaps keeps its text.
fn other_patterns(
    source: &mut Source,
    path: Option<&Path>,
    keeps_text: bool,
) -> Result<OtherPatterns, Error> {
    let mut text = keeps_text.then(|| Ok(tempfile::spooled_tempfile(LOOKAHEAD)));
    source.finish(|bytes| {
        if let Some(Ok(file)) = &mut text
            && let Err(error) = file.write_all(bytes)
        {
            text = Some(Err(error));
        }
    })?;
    let text = text.map(|file| file.map(Mutex::new));
    Ok(OtherPatterns { file: path.and_then(|it| it.canonicalize().ok()), text })
}

pub(crate) fn with_file<T>(
    path: &Path,
    read: impl FnOnce(File) -> Result<T, Error>,
) -> Result<T, Error> {
    let file = File::open(path).map_err(|source| Error::Read { path: None, source });
    file.and_then(read).map_err(|error| in_file(error, path))
}

/// Reads one pattern into a core's store. `rule_for` decides the pattern's rule.
fn read_into(
    core: &mut Core,
    source: &mut Source,
    header: &mut Header,
    rule_for: impl FnOnce(&Header) -> Result<Rule, Error>,
) -> Result<(State, Rule), Error> {
    header.comments = Comments::within(core.store.cap());
    let loaded = core.load(|store| read_cells(source, store, header)).and_then(|cells| {
        if header.next_pattern.is_none() {
            source.finish(|_| {})?;
        }
        let rule = rule_for(header)?;
        let marks = header.marks.unwrap_or([Tree::EMPTY; 3]);
        // Committing may collect, which only pins survive.
        let marks = header.reducer.keeps_history.then(|| marks.map(|layer| core.pin(layer)));
        let cells = core.commit_on_grid(cells, &rule)?;
        let history = marks.map(|marks| commit_history(core, marks, &rule)).transpose()?;
        Ok((cells, history, rule))
    });
    core.restore_room();
    core.collect_after_edit();
    let ((cells, count), history, rule) = loaded?;
    let (history, marks_off_grid) = history.unzip();

    header.warn_about_grid();
    let warnings = &mut header.warnings;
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
    let metadata = std::mem::take(&mut header.comments).finish()?.into();
    let (generation, layers) =
        (header.generation.clone().into(), Layers { history, ..Layers::default() });
    Ok((State { generation, metadata, layers, ..State::of(cells) }, rule))
}

/// A reader's trail lacks the live cells.
fn with_trail(engine: Engine, state: State) -> Result<Pattern, Error> {
    let layers = state.layers.clone();
    Pattern::new(engine, state).adopt(layers)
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
        self.read_with_room(path.is_file(), || {
            with_file(path, |mut it| self.read_pattern(&mut it, Some(path)))
        })
    }

    /// Like [`Engine::load`], from the text of a pattern file or an apgcode. RLE needs no header.
    ///
    /// # Errors
    ///
    /// As for [`Engine::load`].
    pub fn parse(&self, text: &str) -> Result<Pattern, Error> {
        self.read_with_room(true, || self.read_pattern(&mut text.as_bytes(), None))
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

    fn read_pattern(&self, input: &mut dyn Read, path: Option<&Path>) -> Result<Pattern, Error> {
        let ours = self.rule();
        let rule_for = |header: &Header| match &header.file_rule {
            Some(theirs) if theirs.without_history() != ours.without_history() => {
                Err(Error::Setting {
                    cause: format!("the pattern's rule is {theirs}, but the engine runs {ours}"),
                })
            }
            _ => Ok(ours.clone()),
        };
        let mut header = Header::new(ours.clone(), None, ours.has_history().then_some(true));
        let mut source = Source::new(input)?;
        let (state, _) = read_into(&mut self.write(), &mut source, &mut header, rule_for)?;
        let pattern = with_trail(self.clone(), state)?;
        if header.next_pattern.is_none() {
            return Ok(pattern);
        }
        let others = Some(other_patterns(&mut source, path, true)?.into());
        Ok(pattern.with_metadata(Metadata { others, ..pattern.metadata().clone() }))
    }
}

impl Pattern {
    /// Loads a pattern file into a new engine, under the file's rule.
    ///
    /// # Errors
    ///
    /// As for [`Loader::load`].
    pub fn load(path: impl AsRef<Path>) -> Result<Pattern, Error> {
        Ok(Loader::new().load_pattern(path.as_ref())?.pattern)
    }
}

/// Reads the text of a pattern file, or an apgcode, into a new engine.
impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Pattern, Error> {
        Ok(Loader::new().read_pattern(&mut text.as_bytes(), None)?.pattern)
    }
}
