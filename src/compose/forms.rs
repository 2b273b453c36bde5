//! The objects that a list names, each loaded once, and advanced and turned once for each way.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ahash::{AHashMap, AHashSet};
use num_bigint::{BigInt, BigUint};

use super::folders::Folders;
use super::list::Row;
use super::object::named;
use super::rule::ListRule;
use super::warnings::Warnings;
use crate::format::{Reading, parse_error, quote};
use crate::{Engine, Error, Loader, Pattern, Placement};

/// A form with more cells than this, or a longer side, is handled as a tree.
const MOST_CELLS: u64 = 1 << 10;
const LONGEST_SIDE_LOG: u64 = 32;

/// What is remembered is dropped when it passes this share of the cap.
const PART_OF_CAP: usize = 32;
/// About what an entry takes, apart from its text and its cells.
const ENTRY_BYTES: usize = 512;

/// An object may take this much to load, however full the engine is.
const LEAST_ROOM: usize = 2 << 20;

pub(super) type Cell = (i64, i64);

/// An object, advanced and turned, with the corner of its bounding box at the origin unless it has been delayed.
#[derive(Clone)]
pub(super) enum Form {
    Small(Rc<Cells>),
    Large(Pattern),
}

pub(super) struct Cells {
    pub live: Vec<Cell>,
    /// The dead cells next to those.
    pub rim: Vec<Cell>,
}

/// A placement at 0,0, and how far the object goes back before that and afterwards.
type Way = (Placement, u64, BigInt);

struct Object {
    pattern: Pattern,
    forms: AHashMap<Way, Form>,
}

pub(super) struct Forms {
    pub rule: ListRule,
    /// It runs the rule so far.
    pub engine: Engine,
    cap: usize,
    folders: Folders,
    keeps_marks: bool,
    /// It knows where rule files are.
    loader: Loader,
    objects: AHashMap<String, Object>,
    bytes: usize,
}

/// A cell and its neighbours.
pub(super) fn around((x, y): Cell) -> impl Iterator<Item = Cell> {
    (0..9).map(move |at| (x + at % 3 - 1, y + at / 3 - 1))
}

impl Forms {
    /// Objects are brought into the store of `engine`.
    pub fn new(
        engine: Engine,
        rule: ListRule,
        folders: Folders,
        keeps_marks: bool,
        rule_folders: &[PathBuf],
    ) -> Forms {
        let loader =
            [&folders.home].into_iter().chain(rule_folders).fold(Loader::new(), Loader::rules);
        let cap = engine.read().store.cap();
        Forms {
            rule,
            engine,
            cap,
            folders,
            keeps_marks,
            loader,
            objects: AHashMap::new(),
            bytes: 0,
        }
    }

    pub fn of(&mut self, row: &Row, warnings: &mut Warnings) -> Result<Form, Error> {
        if !row.rule.is_empty() {
            self.rule.take_row(row, &self.loader)?;
            self.follow_rule();
        }
        let way = (
            Placement { x: BigInt::ZERO, y: BigInt::ZERO, ..row.placement },
            row.before,
            row.delay.clone(),
        );
        let known = self.objects.get(row.object).and_then(|it| it.forms.get(&way));
        if let Some(form) = known {
            return Ok(form.clone());
        }
        if self.bytes > self.cap / PART_OF_CAP {
            (self.objects, self.bytes) = (AHashMap::new(), 0);
        }
        if !self.objects.contains_key(row.object) {
            let object = Object { pattern: self.load(row, warnings)?, forms: AHashMap::new() };
            self.objects.insert(row.object.into(), object);
            self.bytes += ENTRY_BYTES + row.object.len();
        }
        let object = self.objects.get_mut(row.object).expect("just loaded");
        let rewind = |pattern: &Pattern, generations: &BigUint| {
            pattern.rewind(generations).map_err(|error| match error {
                Error::Setting { cause } => parse_error(row.line, cause),
                other => other,
            })
        };
        let placed = way.0.apply(&rewind(&object.pattern, &row.before.into())?)?;
        let pattern = match row.delay.to_biguint() {
            Some(delay) => rewind(&placed, &delay)?,
            None => placed.advance_big(row.delay.magnitude())?,
        };
        if pattern.extent().is_none() {
            warnings.add(
                row.line,
                format!("this part has no live cells in phase {}", row.placement.phase),
            );
        }
        let form = Form::of(pattern);
        self.bytes += ENTRY_BYTES;
        if let Form::Small(cells) = &form {
            self.bytes += size_of::<Cell>() * (cells.live.capacity() + cells.rim.capacity());
        }
        object.forms.insert(way, form.clone());
        Ok(form)
    }

    fn load(&mut self, row: &Row, warnings: &mut Warnings) -> Result<Pattern, Error> {
        let (name, path) = (quote(row.object.as_bytes()), self.folders.home.join(row.object));
        if !self.folders.allow(row.object) {
            let cause =
                format!("{name} is outside the list's folder; allow its own with --include DIR");
            return Err(parse_error(row.line, cause));
        } else if row.object.contains('$') && !row.object.contains('!') && !path.exists() {
            return Err(parse_error(
                row.line,
                "this RLE text does not end in !; was it cut short?",
            ));
        }
        let load = || {
            // The other half is for its copy.
            let room = self.cap.saturating_sub(self.engine.stats().memory_bytes) / 2;
            let settings = self.engine.settings().memory_cap(room.max(LEAST_ROOM));
            let mut loader = self.loader.clone().settings(settings).history(self.keeps_marks);
            loader.rule = self.rule.overrules_files().then(|| self.rule.rule().without_grid());
            loader.load_object_in(&self.folders.home, Path::new(row.object))
        };
        let loaded = load().or_else(|error| match error {
            Error::OutOfMemory { .. } => {
                self.engine.write().free_all_unused();
                load()
            }
            _ => Err(error),
        });
        let Reading { pattern, warnings: remarks, file_rule } =
            loaded.map_err(|error| match error {
                Error::Parse { path: None, cause, .. } => {
                    parse_error(row.line, format!("{name} is not a file, and {cause}"))
                }
                Error::Parse { line, cause, .. } => {
                    parse_error(row.line, format!("in {name}, line {line}: {cause}"))
                }
                Error::Read { source, .. } => parse_error(
                    row.line,
                    format!(
                        "{name} is not a name, an apgcode, RLE text or a readable file: {source}"
                    ),
                ),
                _ => error,
            })?;
        remarks.iter().for_each(|remark| warnings.add(row.line, format!("{name}: {remark}")));
        // A name stands for its cells in any rule.
        let file_rule = file_rule.filter(|_| path.is_file() || named(row.object).is_none());
        self.rule.take_file(row, file_rule.as_ref())?;
        self.follow_rule();
        // Comments would be held outside the cap.
        let mut object = pattern.with_metadata(Default::default());
        if !file_rule.is_some_and(|it| it.has_history())
            && object.try_tree_state()?.later_planes.is_empty()
        {
            object = object.without_history();
        }
        self.engine.empty().unbounded().import(&object)
    }

    /// Starts a new engine if the list has changed the rule.
    fn follow_rule(&mut self) {
        let rule = self.rule.rule().without_history();
        if rule != self.engine.rule().without_history() {
            (self.engine, self.objects) = (self.engine.fresh(rule), AHashMap::new());
        }
    }
}

impl Form {
    fn of(pattern: Pattern) -> Form {
        let side_log = pattern
            .bounding_box()
            .map_or(0, |it| it.width.max(it.height).bits().max(it.x.bits()).max(it.y.bits()));
        let is_large = pattern.population() > MOST_CELLS.into() || side_log > LONGEST_SIDE_LOG;
        if is_large || pattern.rule().states() > 2 {
            return Form::Large(pattern);
        }
        let live: Vec<_> = pattern.live_cells().collect();
        let mut seen: AHashSet<_> = live.iter().copied().collect();
        let rim = live.iter().copied().flat_map(around).filter(|&it| seen.insert(it)).collect();
        Form::Small(Rc::new(Cells { live, rim }))
    }
}
