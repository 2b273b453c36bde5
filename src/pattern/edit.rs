//! Moving, turning, cutting and combining patterns, at a cost that follows their nodes.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::Pattern;
use super::states::no_such_state;
use crate::engine::{Core, State};
use crate::rule::Marks;
use crate::store::{CapacityError, Store, Tree};
use crate::tree::{self, LARGEST_NOISE_LOG, Operation, Planes};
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
    /// [`Error::OutOfMemory`], and [`Error::Setting`] if a cell is in a state that the rule lacks. Under a
    /// two-state rule, every cell of a multistate one that is not in state 0 is alive.
    pub fn import(&self, pattern: &Pattern) -> Result<Pattern, Error> {
        self.empty().import_as(pattern, self.rule().marks().or(pattern.rule().marks()))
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
    /// As for [`Engine::import`].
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

    /// All of another pattern, in this one's engine and on its grid.
    pub(crate) fn import(&self, pattern: &Pattern) -> Result<Pattern, Error> {
        self.import_as(pattern, pattern.rule().marks())
    }

    /// The same with these marks, if the engine's rule can have any.
    pub(crate) fn import_as(
        &self,
        pattern: &Pattern,
        marks: Option<Marks>,
    ) -> Result<Pattern, Error> {
        let (state, mut blank) = (pattern.try_tree_state()?, self.blank());
        blank.tree_state_mut().marks = marks.filter(|_| !self.rule().is_multistate());
        let envelope =
            pattern.envelope_so_far().map(|it| self.blank().try_union(&it)).transpose()?;
        let mut imported = blank.apply_under_own_rule(&Edit::Combine(Operation::UNION, pattern))?.0;
        let new = imported.tree_state_mut();
        (new.generation, new.metadata) = (state.generation.clone(), state.metadata.clone());
        new.envelope = envelope.map(|it| it.cells().clone());
        Ok(imported)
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
        match edit {
            Edit::Combine(Operation::UNION, other)
                if other.rule().has_history() && self.rule().states() == 2 =>
            {
                let state = State { marks: other.rule().marks(), ..self.try_tree_state()?.clone() };
                self.in_state(state).apply_under_own_rule(&edit)
            }
            _ => self.apply_under_own_rule(&edit),
        }
    }

    fn apply_under_own_rule(&self, edit: &Edit) -> Result<(Pattern, BigUint), Error> {
        let (other, mut lacking) =
            (if let Edit::Combine(_, other) = *edit { other } else { self }, None);
        let (pins, off_grid) = self.work_with_planes(
            other,
            |store, planes| edit.on_planes(store, self.rule(), planes, &mut lacking),
            |core, edited| core.commit_on_grid(edited, self.rule()),
        )?;
        if let Some(state) = lacking {
            return Err(no_such_state(state, self.rule()));
        }
        let edited = self.with_planes(pins)?.with_envelope_after(Some(edit))?;
        let is_move_on_grid = matches!(edit, Edit::Move(..)) && self.rule().grid().is_some();
        let lost = if is_move_on_grid {
            self.population() - edited.population()
        } else {
            off_grid.counted
        };
        Ok((edited, lost))
    }

    /// Brings the envelope up to date with an edit that the cells have had.
    pub(super) fn with_envelope_after(mut self, edit: Option<&Edit>) -> Result<Pattern, Error> {
        if let Some(envelope) = self.envelope_so_far() {
            let envelope = match edit {
                Some(edit @ (Edit::Move(..) | Edit::Crop(_) | Edit::Clear(_) | Edit::Clip)) => {
                    envelope.apply_under_own_rule(edit)?.0
                }
                _ => envelope.try_union(&self.counted())?,
            };
            self.tree_state_mut().envelope = Some(envelope.cells().clone());
        }
        Ok(self)
    }

    /// Like [`Pattern::work_with_planes`], for plane 0.
    pub(crate) fn work_with<T, U>(
        &self,
        other: &Pattern,
        operation: impl Fn(&mut Store, [Tree; 2]) -> Result<T, CapacityError>,
        finish: impl FnOnce(&mut Core, T) -> Result<U, CapacityError>,
    ) -> Result<U, Error> {
        self.work_with_planes(other, |store, both| operation(store, both.map(|it| it[0])), finish)
    }
}

impl Edit<'_> {
    /// `lacking` is set to any state of the other pattern that the rule does not have.
    fn on_planes(
        &self,
        store: &mut Store,
        rule: &Rule,
        [mut ours, theirs]: [Planes; 2],
        lacking: &mut Option<u8>,
    ) -> Result<Planes, CapacityError> {
        let encoding = rule.encoding();
        let counted = match *self {
            Edit::Move(to, ref offset) => {
                let moved = |store: &mut Store, cells| match rule.grid() {
                    Some(grid) => tree::moved_on(store, cells, grid, to, offset),
                    None => tree::orient(store, cells, to, offset),
                };
                if ours.len() == 1 || rule.grid().is_none_or(|grid| grid.is_plane()) {
                    return ours.try_map(|it| moved(store, it));
                }
                // Cells that go round an edge may land on others.
                for (state, cells) in std::mem::replace(&mut ours, Planes::empty(rule.planes()))
                    .by_state(store, encoding)?
                {
                    let cells = moved(store, cells)?;
                    ours.add(store, encoding, [(state, cells)])?;
                }
                return Ok(ours);
            }
            Edit::Crop(rect) => return ours.try_map(|it| tree::crop(store, it, rect)),
            Edit::Clear(rect) => return ours.try_map(|it| tree::without(store, it, rect)),
            Edit::Clip => return Ok(ours),
            Edit::FillRandom { rect, .. } if (&rect.width * &rect.height).is_zero() => {
                return Ok(ours);
            }
            Edit::FillRandom { rect, density, seed } => {
                let around = tree::without(store, ours[0], rect)?;
                if rule.is_multistate() {
                    ours.set_counted(store, encoding, around)?;
                }
                let soup = tree::noise(store, rect, density, seed)?;
                tree::combine(store, Operation::UNION, [around, soup])?
            }
            Edit::Fill(rect) => {
                let solid = tree::solid(store, rect)?;
                tree::combine(store, Operation::UNION, [ours[0], solid])?
            }
            Edit::Combine(how, other) => {
                let (counted, from) =
                    (tree::combine(store, how, [ours[0], theirs[0]])?, other.rule());
                let adds_states =
                    how == Operation::UNION || how == Operation::XOR && rule.is_multistate();
                if adds_states && rule.states() > 2 && from.states() > 2 {
                    if ours.has_no_cells()
                        && from.encoding() == encoding
                        && from.states() <= rule.states()
                    {
                        return Ok(theirs.resized(ours.len()));
                    }
                    for (state, cells) in theirs.by_state(store, from.encoding())? {
                        let here = rule.state_from(from, state);
                        *lacking = lacking.or(here.is_none().then_some(state));
                        ours.add(store, encoding, here.map(|state| (state, cells)))?;
                    }
                    if how == Operation::UNION {
                        return Ok(ours);
                    }
                }
                counted
            }
        };
        ours.set_counted(store, encoding, counted).map(|()| ours)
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
