//! What each shape of cluster does by itself, remembered from soup to soup.

use std::cell::OnceCell;
use std::rc::Rc;

use ahash::AHashMap;

use crate::analysis::{Cell, Orbit, Piece, codes_of_objects, heeded, minus};
use crate::pattern::Reservation;
use crate::rule::RuleTable;
use crate::{Error, Pattern};

/// All is forgotten once it takes this much, or this part of the cap.
const MOST_BYTES: usize = 64 << 20;
const PART_OF_CAP: usize = 2;

/// What an entry takes, apart from its cells and its orbit.
const ENTRY_BYTES: usize = 256;

/// Looking for plain parts takes quadratic time, so the phases may have only this many cells.
const MOST_PLAIN_CELLS: usize = 200;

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
    /// Whether every neighbour can matter, so that cells which touch are in one object.
    heeds_all: bool,
    room: Reservation,
    /// An empty pattern in the engine whose cap the room is part of.
    beside: Pattern,
}

impl Shapes {
    pub fn new(beside: Pattern) -> Shapes {
        Shapes {
            known: AHashMap::new(),
            rule: *beside.rule().table(),
            heeds_all: heeded(beside.rule().table()).count_ones() == 9,
            room: Reservation::beside(&beside),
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
        if let Some(parts) = self.plain_parts(orbit)? {
            let mut codes = Vec::new();
            for part in &parts {
                codes.extend_from_slice(self.codes(part)?);
            }
            self.room.take(codes.iter().map(|code| 2 * size_of::<String>() + code.len()).sum())?;
            return Ok(placed.codes.get_or_init(|| codes.into()));
        }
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

    /// Most clusters are a few common objects that happen to lie near each other. This finds those,
    /// if each is in one piece now, never touches another, and does alone what it does here.
    fn plain_parts(&mut self, orbit: &Orbit) -> Result<Option<Vec<Placed>>, Error> {
        if !self.heeds_all
            || orbit.moves()
            || orbit.phases.iter().map(Vec::len).sum::<usize>() > MOST_PLAIN_CELLS
        {
            return Ok(None);
        }
        let (mut rest, mut parts) = (orbit.phases[0].clone(), Vec::<Placed>::new());
        while let Some(seed) = rest.pop() {
            let (mut part, mut next) = (vec![seed], 0);
            while let Some(&cell) = part.get(next) {
                part.extend(rest.extract_if(.., |other| touch(cell, *other)));
                next += 1;
            }
            if part.len() == orbit.phases[0].len() {
                return Ok(None);
            }
            match self.find(&mut part, orbit.period() as u64)? {
                Some(it)
                    if !it.piece.orbit.moves() && orbit.period() % it.piece.orbit.period() == 0 =>
                {
                    parts.push(it)
                }
                _ => return Ok(None),
            }
        }
        let (mut lived, mut counts) = (Vec::new(), vec![0; orbit.phases.len()]);
        for Placed { piece, .. } in &parts {
            let others = lived.len();
            for (time, (phase, count)) in (0..).zip(orbit.phases.iter().zip(&mut counts)) {
                for cell in piece.at(time) {
                    if phase.binary_search(&cell).is_err()
                        || lived[..others].iter().any(|&it| touch(cell, it))
                    {
                        return Ok(None);
                    }
                    lived.push(cell);
                    *count += 1;
                }
            }
        }
        Ok(orbit.phases.iter().map(Vec::len).eq(counts).then_some(parts))
    }
}

fn touch(a: Cell, b: Cell) -> bool {
    (a[0].abs_diff(b[0]) <= 1) & (a[1].abs_diff(b[1]) <= 1)
}
