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
use super::errors::{in_file, parse_error};
use super::header::Header;
use super::input::{Content, Input};
use super::rule_search::{self, RuleSearch};
use super::text::{LOOKAHEAD, Source};
use super::warning::Warning;
use crate::engine::{Core, OffGrid, Pin, State};
use crate::metadata::OtherPatterns;
use crate::store::Store;
use crate::tree::{self, Planes};
use crate::{Engine, Error, Metadata, Pattern, Rule, Settings};

/// Loads patterns with chosen settings or a chosen rule, from files or any stream, and reports
/// warnings. The format is recognised by content, and gzip and zip are unpacked.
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
    pub(crate) rule_folders: Vec<PathBuf>,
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

    /// Keeps the states of a History, Super or Investigator rule, or only the live cells. A two-state file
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

    /// Looks for rule files in this folder: after a pattern's own file, archive and folder and any given before,
    /// and before those of `QUADLIFE_RULES` and Golly's. For [`Loader::find_rule`], it can also be a pattern's file.
    #[must_use]
    pub fn rules(mut self, folder: impl Into<PathBuf>) -> Loader {
        self.rule_folders.push(folder.into());
        self
    }

    /// The rule for a rule string, the path of a rule file, or the name of one in the [folders](Loader::rules).
    /// A grid such as `:T30,20` may follow any of them.
    ///
    /// # Errors
    /// [`Error::Rule`] if there is no such rule, and [`Error::Read`] or [`Error::Parse`] for a faulty file.
    pub fn find_rule(&self, text: &str) -> Result<Rule, Error> {
        let with_grid = text.rsplit_once(':').and_then(|(path, grid)| {
            Some((Path::new(path), Rule::split_grid(&format!(":{grid}")).ok()?.1))
        });
        let (path, grid) = with_grid.unwrap_or((Path::new(text), None));
        if path.extension().is_some_and(|it| {
            rule_search::EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known))
        }) {
            return Ok(
                Rule::of_file(rule_search::load(path, None, self.settings.options.cap())?).on(grid)
            );
        }
        self.named_rule(text)
    }

    /// The same, for text that may not be a path.
    pub(crate) fn named_rule(&self, text: &str) -> Result<Rule, Error> {
        let (files, folders): (Vec<_>, _) =
            self.rule_folders.iter().cloned().partition(|it| it.is_file());
        let of_pattern = |file: &PathBuf| {
            let (name, grid) = Rule::split_grid(text).ok()?;
            let rule =
                Loader::new().settings(self.settings.clone()).load_pattern(file).ok()?.file_rule?;
            rule.file().is_some_and(|it| it.name == name).then(|| rule.on(grid))
        };
        let search = RuleSearch { folders, archived: Vec::new(), cap: self.settings.options.cap() };
        text.parse().or_else(|refusal| {
            files.iter().find_map(of_pattern).map_or_else(|| Ok(search.find(text, refusal)??), Ok)
        })
    }

    pub(crate) fn load_pattern(&self, path: &Path) -> Result<Reading, Error> {
        with_file(path, |mut file| self.read_pattern(&mut file, Some(path)))
    }

    pub(crate) fn read_patterns<'a, R: Read + 'a>(
        &self,
        input: R,
        path: Option<&Path>,
    ) -> impl Iterator<Item = Result<Reading, Error>> + use<'a, R> {
        let (loader, mut next) = (
            self.clone(),
            Some(Input::open(input, path, &self.rule_folders, self.settings.options.cap())),
        );
        std::iter::from_fn(move || {
            Some(next.take()?.and_then(|mut input| {
                let ((reading, _), has_more) = loader.read_next(&mut input)?;
                next = has_more.then_some(Ok(input));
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
        let (mut input, wanted) = (
            Input::open(input, path, &self.rule_folders, self.settings.options.cap())?,
            self.number.map_or(1, u64::from),
        );
        for count in 1..wanted {
            let missing = || format!("there is no pattern {wanted}; the file has {count}");
            if let Content::Archive(archive) = &mut input.content {
                archive.patterns.pop();
                archive.patterns.first().ok_or_else(|| parse_error(1, missing()))?;
                continue;
            }
            // A pattern that is passed over need not be in a rule that can be run.
            if !self.clone().rule(Rule::with_most_states()).read_next(&mut input)?.1
                && let Content::Text(source) = &input.content
            {
                return Err(source.error(missing()));
            }
        }
        let ((mut loaded, next_line), has_more) = self.read_next(&mut input)?;
        let is_first_of_many = self.number.is_none() && has_more;
        let others = other_patterns(&mut input, path, is_first_of_many)?;
        if wanted > 1 || has_more || matches!(input.content, Content::Archive(_)) {
            Arc::make_mut(&mut loaded.pattern.tree_state_mut().metadata).others =
                Some(others.into());
        }
        let warning = match &input.content {
            Content::Text(_) => next_line.map(|line| Warning::SeveralPatterns { line }),
            Content::Archive(it) => {
                Some(Warning::SeveralInArchive { count: it.patterns.len() + 1 })
            }
        };
        loaded.warnings.extend(warning.filter(|_| is_first_of_many));
        Ok(loaded)
    }

    /// Reads one pattern, with the line on which another starts. Also returns whether one follows.
    fn read_next(&self, input: &mut Input) -> Result<((Reading, Option<u64>), bool), Error> {
        input.next(&self.settings.control, |source, rules| {
            let mut core = Core::new(self.settings.options.clone());
            let mut header = Header::new(Rule::default(), self.rule.clone(), self.history);
            header.like_lifelib = self.like_lifelib;
            let state = read_into(&mut core, (source, rules), &mut header, |_| Ok(()))?;
            let pattern = Pattern::new(
                Engine::around(core, header.rule(), self.settings.control.clone()),
                state,
            );
            let Header { warnings, file_rule, next_pattern, .. } = header;
            Ok(((Reading { pattern, warnings, file_rule }, next_pattern), next_pattern))
        })
    }
}

/// Reads the rest of a file, and perhaps keeps its text.
fn other_patterns(
    input: &mut Input,
    path: Option<&Path>,
    keeps_text: bool,
) -> Result<OtherPatterns, Error> {
    let file = path.and_then(|it| it.canonicalize().ok());
    let Content::Text(source) = &mut input.content else {
        return Ok(OtherPatterns { file, text: None });
    };
    let mut text = keeps_text.then(|| Ok(tempfile::spooled_tempfile(LOOKAHEAD)));
    source.finish(|bytes| {
        if let Some(Ok(file)) = &mut text
            && let Err(error) = file.write_all(bytes)
        {
            text = Some(Err(error));
        }
    })?;
    let text = text.map(|file| file.map(Mutex::new));
    Ok(OtherPatterns { file, text })
}

pub(crate) fn with_file<T>(
    path: &Path,
    read: impl FnOnce(File) -> Result<T, Error>,
) -> Result<T, Error> {
    let file = File::open(path).map_err(|source| Error::Read { path: None, source });
    file.and_then(read).map_err(|error| in_file(error, path))
}

/// Reads one pattern into a core's store. `check` may refuse its rule.
fn read_into(
    core: &mut Core,
    (source, rules): (&mut Source, &RuleSearch),
    header: &mut Header,
    check: impl FnOnce(&Rule) -> Result<(), Error>,
) -> Result<State, Error> {
    header.comments = Comments::within(core.store.cap());
    let planes = core.load(|store| read_cells(source, store, header, rules));
    // A rule that cannot be run is the likelier cause of any fault in the cells.
    let is_whole =
        planes.is_ok() || header.unknown_rule.as_ref().is_some_and(|it| it.is_malformed());
    let loaded =
        is_whole.then(|| header.find_rule(rules)).transpose().and(planes).and_then(|planes| {
            if header.next_pattern.is_none() {
                source.finish(|_| {})?;
            }
            let rule = header.rule();
            check(&rule)?;
            Ok((core.commit_on_grid(planes.resized(rule.planes()), &rule)?, rule))
        });
    core.restore_room();
    core.collect_after_edit();
    let ((pins, OffGrid { counted, others }), rule) = loaded?;
    header.warn_about_grid();
    let warnings = &mut header.warnings;
    if header.states.has_dropped {
        let has_marks = header.file_rule.as_ref().is_none_or(Rule::has_history);
        warnings.push(match has_marks && rule.states() == 2 {
            true => Warning::MarksDropped {},
            false => Warning::StatesDropped {},
        });
    }
    if !others.is_zero() {
        warnings.push(Warning::MarksOutsideGrid { count: others });
    }
    if !counted.is_zero() {
        warnings.push(Warning::CellsOutsideGrid { count: counted });
    }
    let metadata = std::mem::take(&mut header.comments).finish()?.into();
    let mut state = State::at(Pin::empty(), header.generation.clone().into(), metadata);
    state.set_planes(pins);
    Ok(State { marks: rule.marks(), ..state })
}

fn read_cells(
    source: &mut Source,
    store: &mut Store,
    header: &mut Header,
    rules: &RuleSearch,
) -> Result<Planes, Error> {
    let cells = match detect::format(source, &mut header.comments)? {
        InputFormat::Rle(start) => {
            return rle::read(source, store, header, start, detect::rle_start);
        }
        InputFormat::MCell => return mcell::read(source, store, header, rules),
        InputFormat::Macrocell => {
            let planes = macrocell::read(source, store, header)?;
            let offset = [0, -i8::from(header.is_placed_like_lifelib())].map(Into::into);
            return Ok(planes.try_map(|it| tree::translate(store, it, &offset))?);
        }
        format @ (InputFormat::Plaintext | InputFormat::Life105) => {
            picture::read(source, store, header, format)
        }
        InputFormat::Dblife => dblife::read(source, store, header),
        InputFormat::Life106 => life106::read(source, store, header),
        InputFormat::Apgcode => apgcode::read(source, store, header),
    };
    Ok(Planes::of([cells?]))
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
        let check = |theirs: &Rule| {
            let cause = || format!("the pattern's rule is {theirs}, but the engine runs {ours}");
            let is_same = theirs.without_history() == ours.without_history();
            if is_same { Ok(()) } else { Err(Error::Setting { cause: cause() }) }
        };
        let mut input = Input::open(input, path, &[], self.read().store.cap())?;
        let (pattern, has_more) = input.next(&self.control, |source, rules| {
            let mut header = Header::new(ours.clone(), None, ours.has_history().then_some(true));
            let state = read_into(&mut self.write(), (source, rules), &mut header, check)?;
            Ok((Pattern::new(self.clone(), state), header.next_pattern))
        })?;
        if !has_more {
            return Ok(pattern);
        }
        let others = Some(other_patterns(&mut input, path, true)?.into());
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
