//! Moving, turning, cutting and combining patterns, at a cost that follows their nodes.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::Pattern;
use crate::engine::{Core, State};
use crate::store::{CapacityError, Store, Tree};
use crate::tree::{self, LARGEST_NOISE_LOG, Operation};
use crate::{Engine, Error, Orientation, Rect, Rule};

/// A change to a pattern's cells.
pub(crate) enum Edit<'a> {
    /// A turn and then a move, round any joined edges.
    Move(Orientation, [BigInt; 2]),
    Crop(&'a Rect),
    Clear(&'a Rect),
    Fill(&'a Rect),
    Combine(Operation, &'a Pattern),
    FillRandom {
        rect: &'a Rect,
        density: f64,
        seed: u64,
    },
    /// Only removes what lies off the grid.
    Clip,
}

impl Edit<'_> {
    /// Only takes cells round the joined edges of the grid.
    pub const WRAP: Self = Edit::Move(Orientation::Identity, [BigInt::ZERO; 2]);
}

impl Engine {
    /// A pattern's cells, history, generation and metadata in this engine, and so under its rule.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn import(&self, pattern: &Pattern) -> Result<Pattern, Error> {
        let imported = self.empty().import(pattern)?;
        Ok(if self.rule().has_history() { imported.with_history() } else { imported })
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
        self.edited(Edit::Move(Orientation::Identity, [dx.into(), dy.into()]))
    }

    /// The cells rotated or reflected about the one at 0,0. The rule and its grid are not turned.
    ///
    /// # Errors
    /// As for [`Pattern::translate`].
    pub fn orient(&self, orientation: Orientation) -> Result<Pattern, Error> {
        self.edited(Edit::Move(orientation, Default::default()))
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

    pub(crate) fn is_on_grid(&self, x: i64, y: i64) -> bool {
        self.rule().grid().is_none_or(|grid| grid.contains(x, y))
    }

    /// A copy in a new engine with the same settings.
    pub(crate) fn copy(&self) -> Result<Pattern, Error> {
        self.with_rule(self.rule().clone())
    }

    /// Another pattern's cells, layers, generation and metadata, in this one's engine and on its grid.
    pub(crate) fn import(&self, pattern: &Pattern) -> Result<Pattern, Error> {
        pattern.try_tree_state()?;
        pattern.map_all(|layer| {
            let (cells, is_off_grid) =
                (self.blank().try_union(layer)?.cells().clone(), self.is_off_grid());
            Ok(self.in_state(State { cells, is_off_grid, ..layer.try_tree_state()?.clone() }))
        })
    }

    /// The same cells, which may lie anywhere, put on the grid of another pattern in the same engine by
    /// this edit. It also returns how many live cells that lost.
    pub(crate) fn onto_grid_of(
        &self,
        other: &Pattern,
        edit: Edit,
    ) -> Result<(Pattern, BigUint), Error> {
        self.in_state(State { is_off_grid: other.is_off_grid(), ..self.try_tree_state()?.clone() })
            .apply(edit)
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
            Edit::Combine(..) | Edit::Fill(_) | Edit::FillRandom { .. } => self.layers().clone(),
            _ => {
                edited.tree_state_mut().layers =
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
                Edit::Move(to, ref offset) => match self.rule().grid() {
                    Some(grid) => tree::moved_on(store, ours, grid, to, offset),
                    None => tree::orient(store, ours, to, offset),
                },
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
                Edit::Clip => Ok(ours),
            },
            |core, edited| core.commit_on_grid(edited, self.rule()),
        )?;
        let edited = self.with_cells(cells);
        let is_move_on_grid = matches!(edit, Edit::Move(..)) && self.rule().grid().is_some();
        let lost = if is_move_on_grid { self.population() - edited.population() } else { off_grid };
        Ok((edited, lost))
    }

    /// Runs `operation` on both trees in this pattern's store, again after a collection if need be,
    /// and then `finish`, which must pin any tree that is to last.
    pub(crate) fn work_with<T, U>(
        &self,
        other: &Pattern,
        operation: impl Fn(&mut Store, [Tree; 2]) -> Result<T, CapacityError>,
        finish: impl FnOnce(&mut Core, T) -> Result<U, CapacityError>,
    ) -> Result<U, Error> {
        let pins = [&self.try_tree_state()?.cells, &other.try_tree_state()?.cells];
        let (mut core, their_core) = self.engine.lock_both(Engine::write, &other.engine);
        let trees = pins.map(|pin| core.tree(pin));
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
