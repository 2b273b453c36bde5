//! The universe with its past: undo, reset, and going to an earlier generation.
//!
//! Every state descends, by stepping alone, from an origin: the loaded pattern or the result of an
//! edit. Origins are kept, so an earlier generation is right even when the history has been lost.

use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use quadlife::{
    BigInt, BigUint, Error, Loader, Orientation, Pattern, Rect, Rule, Transform, Universe,
};

use super::camera::Cell;
use crate::process::memory_cap::Cap;
use crate::report::numbers::compact;

/// How many changes can be undone.
const HISTORY: usize = 256;

/// How many are kept after a change that had to collect with memory nearly full.
const SHORT_HISTORY: usize = 4;

/// Why a change was not made, or not completed.
#[derive(Debug, thiserror::Error)]
pub enum ChangeError {
    #[error("there is nothing further back; g goes to any generation, and r to the start")]
    NoHistory,
    #[error("the pattern starts at generation {}", compact(.0))]
    BeforeStart(BigUint),
    #[error("that cell is outside the grid")]
    OffGrid,
    #[error("part of the copy would be outside the grid, so nothing was pasted")]
    PasteOffGrid,
    #[error("part of the selection would be outside the grid, so it was not turned")]
    TurnOffGrid,
    #[error("what was pasted is not a pattern: {0}")]
    NoPattern(Error),
    #[error("nothing has been copied; v selects, and c copies")]
    NothingCopied,
    #[error("{}", .0.complaint("pattern"))]
    OutOfMemory(Cap),
    #[error(transparent)]
    Engine(#[from] Error),
}

struct SavedState {
    snapshot: Pattern,
    /// What it descends from. Only the loaded pattern has none.
    origin: Option<Rc<SavedState>>,
}

impl SavedState {
    fn of(universe: &Universe, origin: Option<Rc<SavedState>>) -> Self {
        Self { snapshot: universe.snapshot(), origin }
    }

    fn descends_from(&self, origin: &Rc<SavedState>) -> bool {
        self.origin.as_ref().is_some_and(|own| Rc::ptr_eq(own, origin))
    }
}

pub struct UndoableUniverse {
    universe: Universe,
    start: Rc<SavedState>,
    origin: Rc<SavedState>,
    /// The state before each change, oldest first.
    history: VecDeque<SavedState>,
    /// The cells that were copied, where they were, and the corner of their selection.
    copied: Option<(Pattern, Cell)>,
    /// The origin of what was last saved.
    saved: Weak<SavedState>,
}

impl UndoableUniverse {
    pub fn new(universe: Universe) -> Self {
        let start = Rc::new(SavedState::of(&universe, None));
        Self {
            universe,
            origin: Rc::clone(&start),
            start,
            history: VecDeque::new(),
            copied: None,
            saved: Weak::new(),
        }
    }

    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    pub fn step(&mut self, generations: &BigUint) -> Result<(), ChangeError> {
        self.go_to(&(self.universe.generation() + generations))
    }

    /// Goes forwards or backwards. A cancelled advance keeps the generation that it reached.
    pub fn go_to(&mut self, target: &BigUint) -> Result<(), ChangeError> {
        if *target < self.start.snapshot.generation() {
            return Err(ChangeError::BeforeStart(self.start.snapshot.generation()));
        }
        let before = self.universe.generation();
        self.remember();
        if *target < before {
            self.rewind(target)?;
        }
        let outcome = self.advance_to(target);
        if before <= *target && self.universe.generation() == before {
            self.history.pop_back();
        }
        outcome
    }

    pub fn toggle(&mut self, x: i64, y: i64, state: u8) -> Result<(), ChangeError> {
        self.edit(|universe| {
            // A birth or a death keeps a cell's mark.
            let is_on_grid = if state == 1 && universe.rule().has_history() {
                universe.xor_with(&Universe::from_iter([(x, y)]))? == BigUint::ZERO
            } else {
                universe.set_state(x, y, if universe.state(x, y) == state { 0 } else { state })?
            };
            if is_on_grid { Ok(()) } else { Err(ChangeError::OffGrid) }
        })
    }

    /// Returns the cells that were copied.
    pub fn copy(&mut self, area: &Rect) -> Result<Pattern, ChangeError> {
        let cells = self.universe.pattern().crop(area)?;
        self.copied = Some((cells.clone(), [area.x.clone(), area.y.clone()]));
        Ok(cells)
    }

    /// Takes the text of a pattern as what has been copied. Returns its rule, if that is another.
    pub fn copy_text(&mut self, text: &str) -> Result<Option<Rule>, ChangeError> {
        let (rule, stats) = (self.universe.rule(), self.universe.stats());
        let settings = quadlife::Settings::new()
            .memory_cap(stats.memory_cap_bytes.saturating_sub(stats.memory_bytes) / 2);
        let loaded = Loader::new()
            .settings(settings)
            .rule(rule.without_grid())
            .read(text.as_bytes())
            .map_err(ChangeError::NoPattern)?;
        let Rect { x, y, width, height } =
            loaded.universe.extent().unwrap_or(Rect::new(0, 0, 0u8, 0u8));
        // Every grid is centred on the origin.
        let corner = [width, height].map(|side| -BigInt::from(side / 2u8));
        let centred = loaded.universe.pattern().translate(&corner[0] - x, &corner[1] - y)?;
        let cells =
            self.universe.pattern().crop(&Rect::new(0, 0, 0u8, 0u8))?.try_union(&centred)?;
        if cells.population() != centred.population() {
            return Err(ChangeError::PasteOffGrid);
        }
        self.copied = Some((cells, corner));
        Ok(loaded.file_rule.filter(|it| {
            it.has_history() && !rule.has_history()
                || it.without_grid().without_history() != rule.without_grid().without_history()
        }))
    }

    /// Takes the cells out of an area, and adds them to another of the turned shape.
    pub fn turn(
        &mut self,
        from: &Rect,
        orientation: Orientation,
        to: &Rect,
    ) -> Result<(), ChangeError> {
        let mut cells = self.universe.pattern().crop(from)?;
        let frame = quadlife::Engine::default().empty().with_cell(0, 0, true);
        let last = |start: &BigInt, length: &BigUint| start + BigInt::from(length.clone()) - 1;
        let corners = frame.translate(from.x.clone(), from.y.clone())?.try_union(
            &frame.translate(last(&from.x, &from.width), last(&from.y, &from.height))?,
        )?;
        let turned = corners.orient(orientation)?.bounding_box().expect("a corner");
        let transform =
            Transform::new().orient(orientation).translate(&to.x - turned.x, &to.y - turned.y);
        if transform.apply(&mut cells)? != BigUint::ZERO {
            return Err(ChangeError::TurnOffGrid);
        }
        let result = self.universe.pattern().clear_rect(from)?.try_union(&cells)?;
        self.edit(|universe| Ok(universe.restore(&result)?))
    }

    /// Whether the present cells come from an edit that no save has.
    pub fn has_unsaved_edits(&self) -> bool {
        !Rc::ptr_eq(&self.origin, &self.start) && !self.saved.ptr_eq(&Rc::downgrade(&self.origin))
    }

    pub fn note_save(&mut self) {
        self.saved = Rc::downgrade(&self.origin);
    }

    /// Adds the cells that were copied to those that are there.
    pub fn paste(&mut self, [x, y]: &Cell) -> Result<(), ChangeError> {
        let (cells, [left, top]) = self.copied.as_ref().ok_or(ChangeError::NothingCopied)?;
        let moved = cells.translate(x - left, y - top)?;
        if moved.population() != cells.population() {
            return Err(ChangeError::PasteOffGrid);
        }
        self.edit(|universe| Ok(universe.union_with(&moved).map(drop)?))
    }

    pub fn erase(&mut self, area: &Rect) -> Result<(), ChangeError> {
        self.edit(|universe| Ok(universe.clear_rect(area)?))
    }

    /// Makes an edit, which must change nothing if it fails.
    fn edit(
        &mut self,
        change: impl FnOnce(&mut Universe) -> Result<(), ChangeError>,
    ) -> Result<(), ChangeError> {
        self.remember();
        if let Err(error) = change(&mut self.universe) {
            self.history.pop_back();
            return Err(error);
        }
        // Edits at one generation need only one origin.
        let superseded = self.origin.snapshot.generation() == self.universe.generation();
        let earlier = self.origin.origin.as_ref().filter(|_| superseded).unwrap_or(&self.origin);
        self.origin = Rc::new(SavedState::of(&self.universe, Some(Rc::clone(earlier))));
        Ok(())
    }

    pub fn back(&mut self) -> Result<(), ChangeError> {
        let moment = self.history.pop_back().ok_or(ChangeError::NoHistory)?;
        self.origin = moment.origin.unwrap_or_else(|| Rc::clone(&self.start));
        Ok(self.universe.restore(&moment.snapshot)?)
    }

    pub fn reset(&mut self) -> Result<(), ChangeError> {
        self.remember();
        self.origin = Rc::clone(&self.start);
        Ok(self.universe.restore(&self.start.snapshot)?)
    }

    fn remember(&mut self) {
        self.keep_latest(HISTORY - 1);
        self.history.push_back(SavedState::of(&self.universe, Some(Rc::clone(&self.origin))));
    }

    fn keep_latest(&mut self, count: usize) {
        self.history.drain(..self.history.len().saturating_sub(count));
    }

    /// Restores the latest known state that leads to `target`, leaving out the edits after it.
    fn rewind(&mut self, target: &BigUint) -> Result<(), Error> {
        while self.origin.snapshot.generation() > *target
            && let Some(earlier) = &self.origin.origin
        {
            self.origin = Rc::clone(earlier);
        }
        let nearest = (self.history.iter())
            .filter(|moment| {
                moment.descends_from(&self.origin) && moment.snapshot.generation() <= *target
            })
            .max_by_key(|moment| moment.snapshot.generation());
        self.universe.restore(&nearest.unwrap_or(&self.origin).snapshot)
    }

    fn advance_to(&mut self, target: &BigUint) -> Result<(), ChangeError> {
        let collections = self.universe.stats().collections;
        let mut outcome = self.universe.advance_to(target);
        if matches!(outcome, Err(Error::OutOfMemory { .. })) && !self.history.is_empty() {
            self.history.clear();
            outcome = self.universe.advance_to(target);
        }
        let stats = self.universe.stats();
        if stats.collections > collections && stats.memory_bytes > stats.memory_cap_bytes / 2 {
            self.keep_latest(SHORT_HISTORY);
        }
        match outcome {
            Ok(()) | Err(Error::Cancelled { .. }) => Ok(()),
            Err(Error::OutOfMemory { .. }) => {
                Err(ChangeError::OutOfMemory(Cap::of(&self.universe)))
            }
            Err(error) => Err(error.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use quadlife::{Loader, Settings};

    use super::*;

    fn r_pentomino_at(generation: u64) -> Universe {
        let mut universe: Universe = "b2o$2o$bo!".parse().unwrap();
        universe.advance(generation).unwrap();
        universe
    }

    #[test]
    fn earlier_generations_keep_the_edits_before_them_when_the_history_has_run_out() {
        let mut undoable = UndoableUniverse::new(r_pentomino_at(0));
        undoable.go_to(&5u8.into()).unwrap();
        let mut edited = r_pentomino_at(5);
        for x in 40..43 {
            undoable.toggle(x, 0, 1).unwrap();
            edited.set_alive(x, 0);
        }
        (0..HISTORY + 50).for_each(|_| undoable.step(&1u8.into()).unwrap());
        assert_eq!(undoable.history.len(), HISTORY);

        edited.advance(4).unwrap();
        undoable.go_to(&9u8.into()).unwrap();
        assert_eq!(*undoable.universe(), edited);
        // The history now holds states of the edited line, which must not be built on.
        for generation in [4, 200, 100] {
            undoable.go_to(&generation.into()).unwrap();
            assert_eq!(*undoable.universe(), r_pentomino_at(generation));
        }
        (0..3).for_each(|_| undoable.back().unwrap());
        undoable.go_to(&7u8.into()).unwrap();
        undoable.step(&2u8.into()).unwrap();
        assert_eq!(*undoable.universe(), edited);
    }

    #[test]
    fn a_long_history_does_not_stop_a_run_under_a_small_cap() {
        let loader = Loader::new().settings(Settings::new().memory_cap(1 << 20));
        let mut undoable =
            UndoableUniverse::new(loader.load("patterns/acorn.rle").unwrap().universe);
        (0..5206).for_each(|_| undoable.step(&1u8.into()).unwrap());
        assert_eq!(undoable.universe().population(), 633u64.into());
        assert!(undoable.universe().stats().memory_bytes <= 1 << 20);
    }

    #[test]
    fn a_pattern_that_outgrows_the_cap_can_still_be_reset() {
        let loader = Loader::new().settings(Settings::new().memory_cap(256 << 10));
        let seeds = loader.rule("B2/S".parse().unwrap()).load("patterns/acorn.rle");
        let mut undoable = UndoableUniverse::new(seeds.unwrap().universe);
        let start = undoable.universe().clone();
        assert!(matches!(undoable.step(&1_000_000u32.into()), Err(ChangeError::OutOfMemory(_))));
        assert!(undoable.history.is_empty());
        undoable.reset().unwrap();
        assert_eq!(*undoable.universe(), start);
    }
}
