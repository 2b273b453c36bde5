//! The states of a pattern's cells.

use num_bigint::BigInt;

use super::Pattern;
use super::value::or_panic;
use crate::engine::{Core, Pin, State};
use crate::rule::{Code, Encoding, Marks};
use crate::store::{CapacityError, Store, Tree};
use crate::tree::{self, InState, Operation, Planes};
use crate::{Digest, Engine, Error, Rect, Rule, Viewport};

/// A shape's digest, and where it lies.
type PlacedShape = (Digest, [BigInt; 2]);

impl Pattern {
    /// The state of the cell at `x`, `y`.
    pub fn state(&self, x: i64, y: i64) -> u8 {
        if self.rule().states() == 2 {
            return self.is_alive(x, y).into();
        }
        let code = |store: &Store, planes: &Planes| {
            planes
                .iter()
                .rfold(0, |code, &it| 2 * code + Code::from(tree::is_alive(store, it, x, y)))
        };
        self.rule().encoding().state(self.query_planes(code))
    }

    /// For each state above 0 that occurs, in rising order, a pattern that has just those cells in state 1.
    ///
    /// ```
    /// let wire: quadlife::Pattern = "x = 5, y = 1, rule = WireWorld\nBA3C!".parse()?;
    /// let counts = wire.cells_by_state()?.into_iter().map(|(state, cells)| (state, cells.population()));
    /// assert!(counts.eq([(1, 1u8.into()), (2, 1u8.into()), (3, 3u8.into())]));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn cells_by_state(&self) -> Result<Vec<(u8, Pattern)>, Error> {
        let split = |store: &mut Store, [planes, _]: [Planes; 2]| {
            let parts = planes.by_state(store, self.rule().encoding())?.into_iter();
            let parts = parts.map(|(state, cells)| Ok((state, tree::trim(store, cells)?)));
            parts
                .collect::<Result<Vec<InState>, _>>()
                .and_then(|it| store.check_room_for_queries().map(|()| it))
        };
        let pins = self.work_with_planes(self, split, |core, parts| {
            Ok(Vec::from_iter(parts.into_iter().map(|(state, cells)| (state, core.pin(cells)))))
        })?;
        Ok(pins.into_iter().map(|(state, cells)| (state, self.with_cells(cells))).collect())
    }

    /// The pattern with each live cell of `cells` in a state above 0.
    ///
    /// # Errors
    /// As for [`Pattern::with_states`].
    pub fn with_state_in(&self, cells: &Pattern, state: u8) -> Result<Pattern, Error> {
        if state == 0 || usize::from(state) >= self.rule().states() {
            return Err(no_such_state(state, self.rule()));
        }
        let cells = self.blank().try_union(&cells.counted())?;
        let changed = self.with_only(&cells, state)?;
        let replace = |store: &mut Store, [mut ours, theirs]: [Planes; 2]| {
            let places = theirs.iter().try_fold(Tree::EMPTY, |all, &it| {
                tree::combine(store, Operation::UNION, [all, it])
            })?;
            for (plane, &new) in ours.iter_mut().zip(theirs.iter()) {
                let rest = tree::combine(store, Operation::DIFFERENCE, [*plane, places])?;
                *plane = tree::combine(store, Operation::UNION, [rest, new])?;
            }
            Ok(ours)
        };
        self.with_planes(self.work_with_planes(&changed, replace, Core::commit_planes)?)?
            .with_envelope_after(None)
    }

    /// The smallest rectangle that holds every cell that is not in state 0, with any trail and marks.
    pub fn extent(&self) -> Option<Rect> {
        if !self.rule().has_history() {
            return self.bounding_box();
        }
        self.query_planes(|store, planes| {
            planes.iter().filter_map(|&it| tree::bounding_box(store, it)).reduce(Rect::hull)
        })
    }

    /// For each pixel, row by row from the top, the state of its cell. Where it has many cells, that is the one
    /// of their states above 0 that is rarest in the view.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn pixel_states(&self, view: &Viewport) -> Result<Vec<u8>, Error> {
        let mut states = vec![0; view.width() as usize * view.height() as usize];
        let mut paint = |cells: &Pattern, change: &dyn Fn(u8) -> u8| {
            for (state, _) in states.iter_mut().zip(cells.occupancy(view)).filter(|it| it.1) {
                *state = change(*state);
            }
        };
        if view.zoom() == 0 {
            for (plane, cells) in self.try_tree_state()?.pins().enumerate() {
                paint(&self.with_cells(cells.clone()), &|it| {
                    it + self.rule().encoding().state(1 << plane)
                });
            }
        } else {
            let mut parts = self.crop(&view.area())?.cells_by_state()?;
            parts.sort_by_cached_key(|(_, cells)| std::cmp::Reverse(cells.population()));
            parts.iter().for_each(|(state, cells)| paint(cells, &|_| *state));
        }
        Ok(states)
    }

    /// The pattern without the trails and marks that cannot affect which cells live, and which only take time to
    /// advance. If no other states are left, it has the two-state rule.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn without_inert_states(&self) -> Result<Pattern, Error> {
        let bare = self.without_marks()?;
        if self.rule().marks() == Some(Marks::Super) && bare.rule().has_history() {
            // Beside a 6, a cell in one of these states is emptied where another would be born.
            let can_block = |(state, _): &(u8, Pattern)| matches!(state, 7 | 8 | 13..);
            if self.cells_by_state()?.iter().any(can_block) {
                return Ok(self.clone());
            }
        }
        Ok(bare)
    }

    /// The live cells, with state 6 of History and Super, or the fixtures of Investigator.
    pub(super) fn without_marks(&self) -> Result<Pattern, Error> {
        let Some(marks) = self.rule().marks() else { return Ok(self.clone()) };
        let mut state = self.try_tree_state()?.clone();
        if marks.encoding() == Encoding::Odd {
            let keep_six = |store: &mut Store, [planes, _]: [Planes; 2]| {
                let mut six =
                    tree::combine(store, Operation::INTERSECTION, [planes[1], planes[2]])?;
                for &plane in planes[..1].iter().chain(&planes[3..]) {
                    six = tree::combine(store, Operation::DIFFERENCE, [six, plane])?;
                }
                Ok(Planes::of([planes[0], six, six]))
            };
            state.set_planes(self.work_with_planes(self, keep_six, Core::commit_planes)?);
            state.marks = Some(Marks::History);
        }
        state.marks.take_if(|_| state.later_planes.is_empty());
        Ok(self.in_state(state))
    }

    /// Fails for a rule that has more than two states of its own. `what` needs two.
    pub(crate) fn expect_two_states(&self, what: &str) -> Result<(), Error> {
        self.rule().expect_two_states(what)
    }

    /// Some of its live cells, given in state 1, with the states that they have under a rule with more.
    pub(super) fn with_own_states(&self, cells: Pattern) -> Result<Pattern, Error> {
        if self.rule().is_multistate() { self.try_intersection(&cells) } else { Ok(cells) }
    }

    /// Whether no cell is alive, and none ever will be.
    pub(crate) fn is_dead(&self) -> bool {
        self.is_empty() && (self.rule().encoding() != Encoding::One || self.extent().is_none())
    }

    /// The shape of each plane that matters, and where it lies from the first.
    pub(crate) fn shape_of_states(&self) -> Result<Vec<Option<PlacedShape>>, Error> {
        Ok(self.without_inert_states()?.query_planes(|store, planes| {
            let mut first = None;
            let shape = |&plane| {
                let Rect { x, y, .. } = tree::bounding_box(store, plane)?;
                let [left, top] = first.get_or_insert([x.clone(), y.clone()]);
                Some((tree::digest(store, plane), [x - &*left, y - &*top]))
            };
            planes.iter().map(shape).collect()
        }))
    }

    /// Looks at all the planes of the rule. `query` must not use the engine, which is locked.
    pub(crate) fn query_planes<T>(&self, query: impl FnOnce(&Store, &Planes) -> T) -> T {
        let (state, core) = (or_panic(self.try_tree_state()), self.engine.read());
        query(&core.store, &state.planes(self.rule().planes()))
    }

    /// Runs `operation` on the planes of both in this pattern's store, again after a collection if need be, and
    /// then `finish`, which must pin any tree that is to last.
    pub(crate) fn work_with_planes<T, U>(
        &self,
        other: &Pattern,
        mut operation: impl FnMut(&mut Store, [Planes; 2]) -> Result<T, CapacityError>,
        finish: impl FnOnce(&mut Core, T) -> Result<U, CapacityError>,
    ) -> Result<U, Error> {
        let both = [
            (self.try_tree_state()?, self.rule().planes()),
            (other.try_tree_state()?, other.rule().planes()),
        ];
        let (mut core, their_core) = self.engine.lock_both(Engine::write, &other.engine);
        let outcome = core.with_room([], |store, []| {
            let [ours, mut theirs] = both.map(|(state, count)| state.planes(count));
            if let Some(their_core) = &their_core {
                theirs = theirs.try_map(|it| tree::import(store, &their_core.store, it))?;
            }
            operation(store, [ours, theirs])
        });
        drop(their_core);
        let outcome = outcome.and_then(|made| finish(&mut core, made));
        core.restore_room();
        core.collect_after_edit();
        Ok(outcome?)
    }

    /// Just the live cells of a pattern in the same engine, in a state of this one's rule.
    pub(crate) fn with_only(&self, cells: &Pattern, state: u8) -> Result<Pattern, Error> {
        let (code, cells) = (self.rule().encoding().code(state), &cells.try_tree_state()?.cells);
        let plane = |bit| if code >> bit & 1 == 1 { cells.clone() } else { Pin::empty() };
        self.with_planes((0..self.rule().planes()).map(plane).collect())
    }

    /// The same pattern with other planes.
    pub(crate) fn with_planes(&self, pins: Vec<Pin>) -> Result<Pattern, Error> {
        let mut state = State::clone(self.try_tree_state()?);
        state.set_planes(pins);
        Ok(self.in_state(state))
    }
}

impl Rule {
    /// Fails if it has more than two states of its own. `what` needs two.
    pub(crate) fn expect_two_states(&self, what: &str) -> Result<(), Error> {
        let cause =
            || format!("{what} needs a rule with two states, and {self} has {}", self.states());
        if self.is_multistate() { Err(Error::Setting { cause: cause() }) } else { Ok(()) }
    }
}

pub(super) fn no_such_state(state: u8, rule: &Rule) -> Error {
    Error::Setting { cause: format!("a cell cannot be in state {state} under {rule}") }
}
