//! [`Universe`]: its settings, its rule and its advances.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use num_bigint::BigUint;

use crate::engine::Pin;
use crate::pattern::{Edit, or_panic};
use crate::{Condition, Engine, Error, Metadata, Pattern, Rule, Settings};

/// A grid of cells, unbounded unless its [`Rule`] says otherwise, at some generation.
///
/// x grows rightwards and y downwards. A universe remembers what it has computed, so patterns
/// that repeat themselves in space or time can be run to astronomical generations.
///
/// It derefs to a [`Pattern`] with an [`Engine`] of its own, and adds only the changes in place.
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
    pub(super) pattern: Pattern,
}

impl Universe {
    /// An empty, unbounded universe under Life, at generation 0.
    pub fn new() -> Universe {
        Universe::with_settings(Settings::new())
    }

    /// Like [`Universe::new`], with other settings than the defaults.
    pub fn with_settings(settings: Settings) -> Universe {
        Universe { pattern: Engine::with_settings(Rule::default(), settings).empty() }
    }

    /// Changes the settings. The cells stay, and so do the remembered results that fit the cap.
    pub fn set_settings(&mut self, settings: Settings) {
        self.pattern.engine.set_settings(settings);
    }

    /// Changes the rule and the grid. The cells move to a new engine. Returns how many
    /// live cells lay outside a new bounded grid, and so were removed.
    ///
    /// ```
    /// let mut universe: quadlife::Universe = "2o!".parse()?;
    /// universe.set_rule("B2/S".parse()?)?;
    /// universe.step()?;
    /// assert_eq!(universe.population(), 4u64.into());
    /// assert_eq!(universe.set_rule("B2/S:P9,1".parse()?)?, 4u8.into());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if the cap has no room for a copy of the pattern, and
    /// [`Error::Setting`] if a cell is in a state that the new rule lacks. Nothing has
    /// changed then.
    pub fn set_rule(&mut self, rule: Rule) -> Result<BigUint, Error> {
        let (old, settings) = (&self.pattern, self.engine().settings());
        let marks = rule.marks().or(old.rule().marks());
        let rule = rule.with_marks(marks);
        old.try_tree_state()?;
        // Both engines are alive during the copy, so they share the cap.
        old.engine.write().free_all_unused();
        let room = settings.options.cap().saturating_sub(old.stats().memory_bytes);
        let empty = Engine::with_settings(rule, settings.clone().memory_cap(room)).empty();
        let (moved, off_grid) =
            empty.unbounded().import_as(old, marks)?.onto_grid_of(&empty, Edit::Clip)?;
        self.pattern = moved;
        self.set_settings(settings);
        Ok(off_grid)
    }

    /// Renumbers the present generation, and changes no cell. Under a B0 rule without S8, its
    /// parity says whether the background is alive.
    pub fn set_generation(&mut self, generation: BigUint) {
        self.pattern = self.pattern.with_generation(generation);
    }

    /// The name, author and comments, to change before saving.
    pub fn metadata_mut(&mut self) -> &mut Metadata {
        Arc::make_mut(&mut self.pattern.tree_state_mut().metadata)
    }

    /// Kills every cell and goes back to generation 0. The rule, the metadata and the remembered
    /// results stay, so a search that reuses one universe gets faster as it goes. If it keeps
    /// history, that starts afresh.
    pub fn clear(&mut self) {
        let state = self.pattern.tree_state_mut();
        state.set_planes(vec![Pin::empty()]);
        state.envelope.iter_mut().for_each(|envelope| *envelope = Pin::empty());
        state.generation = Arc::default();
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
    /// assert_eq!(r_pentomino.population(), 116u64.into());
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
    /// [`Error::TooManyDigits`]. The universe is then still valid, and [`Pattern::generation`]
    /// says how far it got.
    pub fn advance_big(&mut self, generations: &BigUint) -> Result<(), Error> {
        self.pattern.advance_in_place(generations)
    }

    /// Advances until [`Pattern::generation`] is `target`.
    ///
    /// ```
    /// let mut blinker: quadlife::Universe = "#CXRLE Gen=7\nx = 3, y = 1\n3o!".parse()?;
    /// blinker.advance_to(&10u8.into())?;
    /// assert_eq!(blinker.generation(), 10u64.into());
    /// assert!(blinker.advance_to(&9u8.into()).is_err());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::AlreadyPassed`] if it is later than that now, and those of [`Universe::advance_big`].
    pub fn advance_to(&mut self, target: &BigUint) -> Result<(), Error> {
        self.advance_big(&self.pattern.generations_until(target)?)
    }

    /// Advances to the first generation at which a condition holds, the present one included, and
    /// returns true. If there is none within `bound` generations, it goes that far and returns false.
    ///
    /// ```
    /// let mut glider: quadlife::Universe = "bo$2bo$3o!".parse()?;
    /// let far_away = "live-in=1e12,1e12,10,10".parse()?;
    /// assert!(glider.advance_until(&far_away, &u64::MAX.into())?);
    /// assert_eq!(glider.generation(), 3_999_999_999_992u64.into());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Universe::advance_big`]. The universe is then not past the generation sought.
    pub fn advance_until(&mut self, condition: &Condition, bound: &BigUint) -> Result<bool, Error> {
        self.pattern.advance_in_place_until(condition, bound)
    }

    /// Remembers the cells, history, generation and rule, at next to no cost.
    ///
    /// ```
    /// let mut universe: quadlife::Universe = "b2o$2o$bo!".parse()?;
    /// let start = universe.snapshot();
    /// universe.advance(1103)?;
    /// universe.restore(&start)?;
    /// assert_eq!(universe.population(), 5u64.into());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn snapshot(&self) -> Pattern {
        self.pattern.clone()
    }

    /// Goes back to the cells, history, generation and rule of a snapshot, or of any other pattern.
    /// The results computed since then are kept, unless the rule has changed.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if the pattern is in another engine, and there is no room for a copy.
    pub fn restore(&mut self, snapshot: &Pattern) -> Result<(), Error> {
        let is_alike = snapshot.rule().without_history() == self.rule().without_history();
        let engine =
            if is_alike { self.engine.clone() } else { self.engine.fresh(snapshot.rule().clone()) };
        let metadata = Arc::clone(&self.try_tree_state()?.metadata);
        self.pattern = engine.empty().import(snapshot)?;
        self.pattern.tree_state_mut().metadata = metadata;
        Ok(())
    }

    /// The present cells as a value. It shares this universe's engine, and so do its clones.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// Becomes an edited pattern, and passes on what came with it.
    pub(super) fn take<T>(&mut self, (pattern, news): (Pattern, T)) -> T {
        self.pattern = pattern;
        news
    }
}

impl Deref for Universe {
    type Target = Pattern;

    fn deref(&self) -> &Pattern {
        &self.pattern
    }
}

impl DerefMut for Universe {
    fn deref_mut(&mut self) -> &mut Pattern {
        &mut self.pattern
    }
}

/// Copies the pattern into an engine of its own, with the same settings.
impl From<Pattern> for Universe {
    fn from(pattern: Pattern) -> Universe {
        Universe { pattern: or_panic(pattern.copy()) }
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
