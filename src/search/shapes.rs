//! What each shape of cluster does by itself, remembered from soup to soup.

use std::cell::OnceCell;
use std::rc::Rc;

use ahash::AHashMap;

use crate::analysis::{Cell, Orbit, Piece, Room, codes_of_objects, minus};
use crate::rule::RuleTable;
use crate::{Error, Pattern};

/// All is forgotten once it takes this much, or this part of the cap.
const MOST_BYTES: usize = 64 << 20;
const PART_OF_CAP: usize = 8;

/// What an entry takes, apart from its cells and its orbit.
const ENTRY_BYTES: usize = 256;

/// A periodic cluster in its place.
#[derive(Clone)]
pub(super) struct Placed {
    pub piece: Piece,
    /// The codes of its objects, once they have been needed.
    codes: Rc<OnceCell<Rc<[String]>>>,
}

enum Shape {
    /// Placed at 0,0.
    Periodic(Placed),
    /// It is not back within this many generations.
    NotWithin(u64),
}

pub(super) struct Shapes {
    known: AHashMap<Vec<Cell>, Shape>,
    rule: RuleTable,
    room: Room,
    /// An empty pattern in the engine whose cap the room is part of.
    beside: Pattern,
}

impl Shapes {
    pub fn new(beside: Pattern) -> Shapes {
        Shapes {
            known: AHashMap::new(),
            rule: *beside.rule().table(),
            room: Room::beside(&beside),
            beside,
        }
    }

    /// Call between soups.
    pub fn forget_if_full(&mut self) {
        if self.room.bytes()
            > MOST_BYTES.min(self.beside.query(|store, _| store.cap()) / PART_OF_CAP)
        {
            *self = Shapes::new(self.beside.clone());
        }
    }

    /// The piece that some cells are at an even generation, if they are back within `longest` more.
    /// The cells are left in no useful state.
    pub fn find(&mut self, cells: &mut [Cell], longest: u64) -> Result<Option<Placed>, Error> {
        cells.sort_unstable();
        let place = cells[0];
        cells.iter_mut().for_each(|cell| *cell = minus(*cell, place));
        match self.known.get(&*cells) {
            // The answer must not depend on what is remembered.
            Some(Shape::Periodic(it)) if it.piece.orbit.period() as u64 > longest => {
                return Ok(None);
            }
            Some(Shape::Periodic(placed)) => {
                return Ok(Some(Placed {
                    piece: Piece { place, ..placed.piece.clone() },
                    codes: placed.codes.clone(),
                }));
            }
            Some(&Shape::NotWithin(tried)) if tried >= longest => return Ok(None),
            _ => self.room.take(ENTRY_BYTES + size_of_val(cells))?,
        }
        let Some(orbit) = Orbit::of(cells, &self.rule.phases(), longest, &mut self.room)? else {
            self.known.insert(cells.to_vec(), Shape::NotWithin(longest));
            return Ok(None);
        };
        let piece = Piece { extent: orbit.extent(), orbit: Rc::new(orbit), place };
        let placed = Placed { piece, codes: Rc::default() };
        self.known.insert(cells.to_vec(), Shape::Periodic(placed.clone()));
        Ok(Some(placed))
    }

    /// The codes of a piece's objects. They are worked out for only one phase of each orbit.
    pub fn codes<'a>(&mut self, placed: &'a Placed) -> Result<&'a Rc<[String]>, Error> {
        if let Some(codes) = placed.codes.get() {
            return Ok(codes);
        }
        let orbit = &placed.piece.orbit;
        let even_phases = orbit.phases.iter().step_by(2);
        let shape = |cells: &Vec<Cell>| Vec::from_iter(cells.iter().map(|&it| minus(it, cells[0])));
        let mut least = even_phases.map(shape).min().expect("an orbit has a phase");
        let codes = if least == orbit.phases[0] {
            codes_of_objects(orbit, &self.rule, &mut self.room)?.into()
        } else {
            let other = self.find(&mut least, orbit.period() as u64)?.expect("the same orbit");
            Rc::clone(self.codes(&other)?)
        };
        Ok(placed.codes.get_or_init(|| codes))
    }
}
