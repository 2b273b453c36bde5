//! [`Universe`]: its state, its advances and its queries.

use std::convert::Infallible;
use std::fmt;
use std::ops::RangeBounds;
use std::sync::Arc;

use num_bigint::BigUint;

use super::{Settings, Snapshot};
use crate::engine::Pin;
use crate::pattern::{Edit, or_panic};
use crate::{Diff, Digest, Engine, Error, Metadata, Pattern, Rect, Rule, Stats, Viewport};

/// A grid of cells, unbounded unless its [`Rule`] says otherwise, at some generation.
///
/// x grows rightwards and y downwards. A universe remembers what it has computed, so patterns
/// that repeat themselves in space or time can be run to astronomical generations.
///
/// It is a [`Pattern`] that can be changed, with an [`Engine`] of its own.
///
/// A clone has the same cells and none of the remembered results. Two universes are equal when
/// they have the same rule and the same cells in the same places, whatever their generations.
///
/// Cloning and setting a cell return no error. They panic if the memory cap has no room for them.
///
/// ```
/// use quadlife::Universe;
///
/// let mut blinker = Universe::new();
/// for x in -1..=1 {
///     blinker.set_alive(x, 0);
/// }
/// let start = blinker.clone();
/// blinker.step()?;
/// assert!(blinker.is_alive(0, -1));
/// blinker.advance(999_999)?;
/// assert_eq!(blinker, start);
/// # Ok::<(), quadlife::Error>(())
/// ```
pub struct Universe {
    pub(crate) pattern: Pattern,
    settings: Settings,
}

impl Universe {
    /// An empty, unbounded universe under Life, at generation 0.
    pub fn new() -> Universe {
        Universe::with_settings(Settings::new())
    }

    /// Like [`Universe::new`], with other settings than the defaults.
    pub fn with_settings(settings: Settings) -> Universe {
        Universe {
            pattern: Engine::with_settings(Rule::default(), settings.clone()).empty(),
            settings,
        }
    }

    /// The settings in use.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings. The cells stay, and so do the remembered results that fit the cap.
    pub fn set_settings(&mut self, settings: Settings) {
        self.pattern.engine.set_options(settings.options.clone(), settings.watcher.clone());
        self.settings = settings;
    }

    /// The memory and work used so far.
    pub fn stats(&self) -> Stats {
        self.pattern.engine.stats()
    }

    /// The rule, with the shape of the grid.
    pub fn rule(&self) -> &Rule {
        self.pattern.rule()
    }

    /// Changes the rule and the grid. No result of another rule is ever reused. Returns how many
    /// live cells lay outside a new bounded grid, and so were removed.
    ///
    /// ```
    /// let mut universe: quadlife::Universe = "2o!".parse()?;
    /// universe.set_rule("B2/S".parse()?)?;
    /// universe.step()?;
    /// assert_eq!(universe.population_u64(), Some(4));
    /// assert_eq!(universe.set_rule("B2/S:P9,1".parse()?)?, 4u8.into());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if there is no room to cut the pattern to the grid. Nothing has
    /// changed then.
    pub fn set_rule(&mut self, rule: Rule) -> Result<BigUint, Error> {
        let pattern =
            if rule.has_history() { self.pattern.with_history() } else { self.pattern.clone() };
        let under_rule = Pattern { engine: self.pattern.engine.under(rule), ..pattern };
        under_rule.apply(Edit::Nothing).map(|edited| self.take(edited))
    }

    /// The number of generations since the start, counting any that a loaded file gave.
    pub fn generation(&self) -> BigUint {
        self.pattern.generation()
    }

    /// The generation, if it fits in a `u64`.
    pub fn generation_u64(&self) -> Option<u64> {
        self.pattern.generation_u64()
    }

    /// Renumbers the present generation, and changes no cell. Under a B0 rule without S8, its
    /// parity says whether the background is alive.
    pub fn set_generation(&mut self, generation: BigUint) {
        self.pattern = self.pattern.with_generation(generation);
    }

    /// The pattern's name, author and comments.
    pub fn metadata(&self) -> &Metadata {
        self.pattern.metadata()
    }

    /// The name, author and comments, to change before saving.
    pub fn metadata_mut(&mut self) -> &mut Metadata {
        Arc::make_mut(&mut self.pattern.state.metadata)
    }

    /// Kills every cell and goes back to generation 0. The rule, the metadata and the remembered
    /// results stay, so a search that reuses one universe gets faster as it goes. If it keeps
    /// history, that starts afresh.
    pub fn clear(&mut self) {
        let Ok(empty) = self.pattern.map_all(|it| Ok::<_, Infallible>(it.with_cells(Pin::empty())));
        self.pattern = empty.with_generation(BigUint::ZERO);
    }

    /// Starts to keep LifeHistory's states, as [`Pattern::with_history`] does, or forgets them.
    /// [`Pattern::history`] reads them.
    pub fn keep_history(&mut self, keep: bool) {
        self.pattern =
            if keep { self.pattern.with_history() } else { self.pattern.without_history() };
    }

    /// Advances by one generation.
    ///
    /// # Errors
    /// As for [`Universe::advance_big`].
    pub fn step(&mut self) -> Result<(), Error> {
        self.advance(1)
    }

    /// Advances by any number of generations.
    ///
    /// ```
    /// let mut r_pentomino: quadlife::Universe = "b2o$2o$bo!".parse()?;
    /// r_pentomino.advance(1103)?;
    /// assert_eq!(r_pentomino.population_u64(), Some(116));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Universe::advance_big`].
    pub fn advance(&mut self, generations: u64) -> Result<(), Error> {
        self.advance_big(&generations.into())
    }

    /// Advances by a number of generations that may not fit in 64 bits.
    ///
    /// ```
    /// use quadlife::{BigInt, BigUint, Universe};
    ///
    /// let mut glider: Universe = "bo$2bo$3o!".parse()?;
    /// glider.advance_big(&BigUint::from(10u8).pow(100))?;
    /// assert_eq!(glider.bounding_box().unwrap().x, BigInt::from(10).pow(100) / 4);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Cancelled`], [`Error::OutOfMemory`], [`Error::TooDeep`] or
    /// [`Error::TooManyDigits`]. The universe is then still valid, and [`Universe::generation`]
    /// says how far it got.
    pub fn advance_big(&mut self, generations: &BigUint) -> Result<(), Error> {
        self.pattern.advance_in_place(generations)
    }

    /// Advances until [`Universe::generation`] is `target`.
    ///
    /// ```
    /// let mut blinker: quadlife::Universe = "#CXRLE Gen=7\nx = 3, y = 1\n3o!".parse()?;
    /// blinker.advance_to(&10u8.into())?;
    /// assert_eq!(blinker.generation_u64(), Some(10));
    /// assert!(blinker.advance_to(&9u8.into()).is_err());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::AlreadyPassed`] if it is later than that now, and those of [`Universe::advance_big`].
    pub fn advance_to(&mut self, target: &BigUint) -> Result<(), Error> {
        self.advance_big(&self.pattern.generations_until(target)?)
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.pattern.population()
    }

    /// The number of live cells, if it fits in a `u64`.
    pub fn population_u64(&self) -> Option<u64> {
        self.pattern.population_u64()
    }

    /// The smallest rectangle that holds every live cell, or `None` if there are none.
    pub fn bounding_box(&self) -> Option<Rect> {
        self.pattern.bounding_box()
    }

    /// A fingerprint of the pattern's shape, wherever it lies.
    pub fn digest(&self) -> Digest {
        self.pattern.digest()
    }

    /// For each pixel, row by row from the top, whether any of its cells is alive. The cost follows
    /// the pixels, at any zoom.
    pub fn occupancy(&self, view: &Viewport) -> Vec<bool> {
        self.pattern.occupancy(view)
    }

    /// For each pixel, row by row from the top, the share of its cells that are alive. It is above
    /// 0 if any is. The cost is that of the pixels and of one count of the population.
    pub fn density(&self, view: &Viewport) -> Vec<f32> {
        self.pattern.density(view)
    }

    /// Whether the cell at `x`, `y` is alive.
    pub fn is_alive(&self, x: i64, y: i64) -> bool {
        self.pattern.is_alive(x, y)
    }

    /// The state of the cell at `x`, `y`.
    pub fn state(&self, x: i64, y: i64) -> u8 {
        self.pattern.state(x, y)
    }

    /// The x and y of each live cell, found lazily and in no set order. Cells whose coordinates
    /// do not fit in an `i64` are left out; [`Universe::bounding_box`] shows if there are any.
    pub fn live_cells(&self) -> impl Iterator<Item = (i64, i64)> + '_ {
        self.pattern.live_cells()
    }

    /// Like [`Universe::live_cells`], for those with x in one range and y in another.
    ///
    /// ```
    /// let glider: quadlife::Universe = "bo$2bo$3o!".parse()?;
    /// assert_eq!(glider.live_cells_in(.., 0..1).collect::<Vec<_>>(), [(1, 0)]);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn live_cells_in<X: RangeBounds<i64>, Y: RangeBounds<i64>>(
        &self,
        x: X,
        y: Y,
    ) -> impl Iterator<Item = (i64, i64)> + use<'_, X, Y> {
        self.pattern.live_cells_in(x, y)
    }

    /// Whether both have the same cells in the same places. Unlike `==`, this ignores the rule.
    pub fn same_cells(&self, other: &Universe) -> bool {
        self.pattern.same_cells(&other.pattern)
    }

    /// Compares this universe's cells (A) with another's (B), whatever their rules and
    /// generations. It works in this universe's memory, but changes none of its cells.
    ///
    /// ```
    /// use quadlife::{Diff, Universe};
    ///
    /// let mut glider: Universe = "bo$2bo$3o!".parse()?;
    /// let mut later = glider.clone();
    /// later.advance(400)?;
    /// let Diff::Moved { dx, dy, .. } = glider.diff(&later)? else { panic!("not a spaceship") };
    /// assert_eq!((dx, dy), (100.into(), 100.into()));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if the cap has no room for a copy of `other` and the difference,
    /// and [`Error::TooDeep`] if two like shapes lie about 2^100,000 cells out.
    pub fn diff(&mut self, other: &Universe) -> Result<Diff, Error> {
        self.pattern.diff(&other.pattern)
    }

    /// Remembers the cells, history, generation and rule, at next to no cost.
    ///
    /// ```
    /// let mut universe: quadlife::Universe = "b2o$2o$bo!".parse()?;
    /// let start = universe.snapshot();
    /// universe.advance(1103)?;
    /// universe.restore(&start)?;
    /// assert_eq!(universe.population_u64(), Some(5));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.pattern)
    }

    /// Goes back to a snapshot. The results computed since then are kept.
    ///
    /// # Errors
    /// [`Error::ForeignSnapshot`] if it was taken of another universe, even a clone.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        snapshot.restore(&mut self.pattern)
    }

    /// The present cells as a value. It shares this universe's engine, and so do its clones.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// A layer on a pattern that shares its engine, for a pattern that is not going to be kept.
    pub(crate) fn around(pattern: Pattern) -> Universe {
        Universe { settings: pattern.engine.settings(), pattern }
    }

    /// Becomes an edited pattern, and passes on how many cells fell off the grid.
    pub(super) fn take(&mut self, (pattern, off_grid): (Pattern, BigUint)) -> BigUint {
        self.pattern = pattern;
        off_grid
    }
}

/// Copies the pattern into an engine of its own, with the same settings.
impl From<Pattern> for Universe {
    fn from(pattern: Pattern) -> Universe {
        Universe::around(or_panic(pattern.copy()))
    }
}

/// The pattern takes over the engine, with its settings and remembered results.
impl From<Universe> for Pattern {
    fn from(universe: Universe) -> Pattern {
        universe.pattern
    }
}

impl Default for Universe {
    fn default() -> Universe {
        Universe::new()
    }
}

impl Clone for Universe {
    fn clone(&self) -> Universe {
        Universe::from(self.pattern.clone())
    }
}

impl PartialEq for Universe {
    fn eq(&self, other: &Universe) -> bool {
        self.pattern == other.pattern
    }
}

impl Eq for Universe {}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pattern.debug_as("Universe", f)
    }
}
