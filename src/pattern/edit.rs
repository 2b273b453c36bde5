//! Moving, turning, cutting and combining patterns, at a cost that follows their nodes.

use std::convert::Infallible;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::Pattern;
use super::layers::changed_by;
use crate::engine::{Core, State};
use crate::store::{CapacityError, Store, Tree};
use crate::tree::{self, LARGEST_NOISE_LOG, Operation};
use crate::{Engine, Error, Orientation, Rect, Rule};

/// How many single cells are sorted and built at a time, in a buffer of 4 MiB.
const BATCH: usize = 1 << 18;

/// A change to a pattern's cells.
pub(crate) enum Edit<'a> {
    Translate([BigInt; 2]),
    Orient(Orientation),
    Crop(&'a Rect),
    Clear(&'a Rect),
    Fill(&'a Rect),
    Combine(Operation, &'a Pattern),
    FillRandom {
        rect: &'a Rect,
        density: f64,
        seed: u64,
    },
    /// Only what the grid makes of it.
    Nothing,
}

impl Engine {
    /// A pattern's cells, history, generation and metadata in this engine, and so under its rule.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn import(&self, pattern: &Pattern) -> Result<Pattern, Error> {
        pattern.map_all(|layer| {
            let cells = self.empty().try_union(layer)?.state.cells;
            Ok(Pattern { engine: self.clone(), state: State { cells, ..layer.state.clone() } })
        })
    }
}

impl Pattern {
    /// Every cell moved `dx` to the right and `dy` down.
    ///
    /// # Errors
    /// [`Error::TooDeep`] for a distance near 2^100,000 or more, and [`Error::OutOfMemory`].
    pub fn translate(
        &self,
        dx: impl Into<BigInt>,
        dy: impl Into<BigInt>,
    ) -> Result<Pattern, Error> {
        self.edited(Edit::Translate([dx.into(), dy.into()]))
    }

    /// The cells rotated or reflected about the one at 0,0. The rule and its grid are not turned.
    ///
    /// # Errors
    /// As for [`Pattern::translate`].
    pub fn orient(&self, orientation: Orientation) -> Result<Pattern, Error> {
        self.edited(Edit::Orient(orientation))
    }

    /// The cells inside a rectangle.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn crop(&self, rect: &Rect) -> Result<Pattern, Error> {
        self.edited(Edit::Crop(rect))
    }

    /// The cells outside a rectangle.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn clear_rect(&self, rect: &Rect) -> Result<Pattern, Error> {
        self.edited(Edit::Clear(rect))
    }

    /// The pattern with every cell of a rectangle alive.
    ///
    /// # Errors
    /// As for [`Pattern::translate`].
    pub fn fill_rect(&self, rect: &Rect) -> Result<Pattern, Error> {
        self.edited(Edit::Fill(rect))
    }

    /// The pattern with the soup of [`Universe::fill_random`](crate::Universe::fill_random) in
    /// place of a rectangle's cells.
    ///
    /// # Errors
    /// [`Error::Setting`] unless the density is from 0 to 1 and the area at most 2^36 cells, and
    /// otherwise as for [`Pattern::translate`].
    pub fn fill_random(&self, rect: &Rect, density: f64, seed: u64) -> Result<Pattern, Error> {
        self.edited(Edit::FillRandom { rect, density, seed })
    }

    /// The cells that are alive in either, as `|` gives them.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`]. If `other` is in another engine, this one needs room for a copy.
    pub fn try_union(&self, other: &Pattern) -> Result<Pattern, Error> {
        self.edited(Edit::Combine(Operation::UNION, other))
    }

    /// The cells that are alive in both, as `&` gives them.
    ///
    /// # Errors
    /// As for [`Pattern::try_union`].
    pub fn try_intersection(&self, other: &Pattern) -> Result<Pattern, Error> {
        self.edited(Edit::Combine(Operation::INTERSECTION, other))
    }

    /// The cells that are alive here and dead in `other`, as `-` gives them.
    ///
    /// # Errors
    /// As for [`Pattern::try_union`].
    pub fn try_difference(&self, other: &Pattern) -> Result<Pattern, Error> {
        self.edited(Edit::Combine(Operation::DIFFERENCE, other))
    }

    /// The cells that are alive in exactly one, as `^` gives them.
    ///
    /// # Errors
    /// As for [`Pattern::try_union`].
    pub fn try_xor(&self, other: &Pattern) -> Result<Pattern, Error> {
        self.edited(Edit::Combine(Operation::XOR, other))
    }

    /// The same cells under another rule, in a new engine with the same settings. To put many
    /// patterns in one engine, use [`Engine::import`].
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn with_rule(&self, rule: Rule) -> Result<Pattern, Error> {
        self.engine.fresh(rule).import(self)
    }

    /// The pattern with the cell at `x`, `y` alive or dead.
    #[must_use]
    pub fn with_cell(&self, x: i64, y: i64, alive: bool) -> Pattern {
        if !self.is_on_grid(x, y) {
            return self.clone();
        }
        self.set_regardless(alive, |store, root| tree::with_cell(store, root, x, y, alive))
    }

    /// The pattern with each of these cells alive. They may come in any order, and repeat.
    #[must_use]
    pub fn with_all_alive(&self, cells: impl IntoIterator<Item = (i64, i64)>) -> Pattern {
        let mut cells = cells.into_iter().filter(|&(x, y)| self.is_on_grid(x, y)).fuse();
        let (mut pattern, mut batch) = (self.clone(), Vec::new());
        loop {
            batch.clear();
            batch.extend(cells.by_ref().take(BATCH));
            if batch.is_empty() {
                return pattern;
            }
            pattern =
                pattern.set_regardless(true, |store, root| tree::scatter(store, root, &mut batch));
        }
    }

    pub(crate) fn is_on_grid(&self, x: i64, y: i64) -> bool {
        self.rule().grid().is_none_or(|grid| grid.contains(x, y))
    }

    /// A copy in a new engine with the same settings, even if it is larger than the cap.
    pub(crate) fn copy(&self) -> Pattern {
        let engine = self.engine.fresh(self.rule().clone());
        let Ok(copy) = self.map_all(|layer| {
            let mut core = engine.write();
            let copy = layer.query(|from, root| {
                core.load(|store| store.ignoring_cap(|store| tree::import(store, from, root)))
            });
            let state =
                State { cells: core.pin(copy.expect("memory for a copy")), ..layer.state.clone() };
            Ok::<_, Infallible>(Pattern { engine: engine.clone(), state })
        });
        copy
    }

    /// Applies an edit that only brings cells to life, or only kills them.
    fn set_regardless(
        &self,
        alive: bool,
        mut edit: impl FnMut(&mut Store, Tree) -> Result<Tree, CapacityError>,
    ) -> Pattern {
        let mut pattern = self.clone();
        let State { cells, layers, .. } = &mut pattern.state;
        for pin in changed_by(alive, layers).chain([cells]) {
            *pin = self.engine.write().commit_regardless(pin, &mut edit);
        }
        pattern
    }

    fn edited(&self, edit: Edit) -> Result<Pattern, Error> {
        self.apply(edit).map(|(pattern, _)| pattern)
    }

    /// The edited pattern, and how many of its cells were removed for lying outside the grid.
    pub(crate) fn apply(&self, edit: Edit) -> Result<(Pattern, BigUint), Error> {
        if let Edit::FillRandom { rect, density, .. } = edit {
            check_soup(rect, density)?;
        }
        let (mut edited, off_grid) = self.apply_to_cells(&edit)?;
        let layers = match edit {
            Edit::Combine(Operation::UNION, other) => self.layers_with(other)?,
            Edit::Combine(..) | Edit::Fill(_) | Edit::FillRandom { .. } => {
                self.state.layers.clone()
            }
            _ => {
                edited.state.layers =
                    self.map_layers(|layer| layer.apply_to_cells(&edit).map(|(layer, _)| layer))?;
                return Ok((edited, off_grid));
            }
        };
        Ok((edited.adopt(layers)?, off_grid))
    }

    /// Like [`Pattern::apply`], but the result has no layers.
    fn apply_to_cells(&self, edit: &Edit) -> Result<(Pattern, BigUint), Error> {
        let other = if let Edit::Combine(_, other) = *edit { other } else { self };
        let (cells, off_grid) = self.work_with(
            other,
            |store, [ours, theirs]| match *edit {
                Edit::Translate(ref offset) => tree::translate(store, ours, offset),
                Edit::Orient(to) => tree::orient(store, ours, to, &[BigInt::ZERO; 2]),
                Edit::Crop(rect) => tree::crop(store, ours, rect),
                Edit::Clear(rect) => tree::without(store, ours, rect),
                Edit::Fill(rect) => {
                    let solid = tree::solid(store, rect)?;
                    tree::combine(store, Operation::UNION, [ours, solid])
                }
                Edit::Combine(operation, _) => tree::combine(store, operation, [ours, theirs]),
                Edit::FillRandom { rect, .. } if (&rect.width * &rect.height).is_zero() => Ok(ours),
                Edit::FillRandom { rect, density, seed } => {
                    let soup = tree::noise(store, rect, density, seed)?;
                    let around = tree::without(store, ours, rect)?;
                    tree::combine(store, Operation::UNION, [around, soup])
                }
                Edit::Nothing => Ok(ours),
            },
            |core, edited| core.commit_on_grid(edited, self.rule()),
        )?;
        Ok((self.with_cells(cells), off_grid))
    }

    /// Runs `operation` on both trees in this pattern's store, again after a collection if need be,
    /// and then `finish`, which must pin any tree that is to last.
    pub(crate) fn work_with<T, U>(
        &self,
        other: &Pattern,
        operation: impl Fn(&mut Store, [Tree; 2]) -> Result<T, CapacityError>,
        finish: impl FnOnce(&mut Core, T) -> Result<U, CapacityError>,
    ) -> Result<U, Error> {
        let (mut core, their_core) = self.engine.lock_both(Engine::write, &other.engine);
        let trees = [&self.state.cells, &other.state.cells].map(|pin| core.tree(pin));
        let outcome = match their_core {
            None => core.with_room(trees, operation),
            Some(their_core) => core.with_room([trees[0]], |store, [ours]| {
                let theirs = tree::import(store, &their_core.store, trees[1])?;
                operation(store, [ours, theirs])
            }),
        };
        let outcome = outcome.and_then(|made| finish(&mut core, made));
        core.restore_room();
        core.collect_after_edit();
        Ok(outcome?)
    }
}

fn check_soup(rect: &Rect, density: f64) -> Result<(), Error> {
    let cause = if !(0.0..=1.0).contains(&density) {
        format!("a soup's density must be from 0 to 1, not {density}")
    } else if &rect.width * &rect.height > BigUint::from(1u64 << LARGEST_NOISE_LOG) {
        format!("a soup can cover at most 2^{LARGEST_NOISE_LOG} cells")
    } else {
        return Ok(());
    };
    Err(Error::Setting { cause })
}
