//! What each shape of cluster does by itself, worked out once.

use ahash::AHashMap;

use super::bitmap::Bitmap;
use super::cells::{Cell, ends, minus, normalised, plus};
use super::orbit::{self, Course};
use super::piece::{Piece, REACH, Shape};
use super::stepping::Stepping;
use super::{code, split};
use crate::pattern::{MAP_FACTOR, Reservation};
use crate::{Error, Pattern};

/// [`Shapes::forget_if_full`] keeps no more than this.
const MOST_BYTES: usize = 64 << 20;

/// What an entry takes, apart from its cells and its shape.
const ENTRY_BYTES: usize = MAP_FACTOR * size_of::<(Key, Known)>();

/// How many copies of some cells are made to look them up and follow them.
const COPIES_OF_CELLS: usize = 3;

/// What spelling out a code takes for each cell of a phase.
const SPELLING_BYTES: usize = 48;

/// What some cells do by themselves.
#[derive(Clone)]
pub(crate) enum Fate {
    Periodic(Piece),
    /// They turn into a piece that changes, which is given as it would have been at their time. That is how the body of
    /// a ship leads to the sparks that have come loose from it.
    Becomes(Piece),
    Dies,
    Other,
}

/// Cells from the corner of their bounding box.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// A bit for each of 8 by 8.
    Small(u64),
    Large(Vec<Cell>),
}

struct Known {
    fate: Fate,
    /// How many generations it took to tell, or for [`Fate::Other`] how many would not be enough.
    generations: u64,
}

/// No answer depends on what has been asked before.
pub(crate) struct Shapes {
    pub(super) rule: Stepping,
    /// Under a rule with more states, the pattern that the cells lie in. Their shapes are then not remembered.
    pub states: Option<Pattern>,
    known: AHashMap<Key, Known>,
    room: Reservation,
    cap: usize,
}

impl Shapes {
    /// For cells under a pattern's rule, at its generation, and within its engine's cap.
    pub fn beside(pattern: &Pattern) -> Shapes {
        let (rule, cap) = (Stepping::of(pattern), pattern.query(|store, _| store.cap()));
        let states = pattern.rule().is_multistate().then(|| pattern.clone());
        Shapes { rule, states, known: AHashMap::new(), room: Reservation::beside(pattern), cap }
    }

    /// Forgets all, if that takes more than this part of the cap. Pieces that outlive the call are no longer counted.
    pub fn forget_if_full(&mut self, part_of_cap: usize) -> bool {
        let is_full = self.room.bytes() > MOST_BYTES.min(self.cap / part_of_cap);
        if is_full {
            (self.known, self.room) = (AHashMap::new(), self.room.another());
        }
        is_full
    }

    /// What some cells, in any order, are seen to do within `longest` generations.
    #[inline]
    pub fn fate(&mut self, cells: &[Cell], longest: u64) -> Result<Fate, Error> {
        if let Some(pattern) = &self.states {
            return Ok(pattern
                .piece_at(cells, longest, &mut self.room)?
                .map_or(Fate::Other, Fate::Periodic));
        }
        let [[left, right], [top, bottom]] = ends(cells.iter().copied());
        let corner = [left, top];
        let key = match (right - left).max(bottom - top) {
            ..8 => Key::Small(
                cells.iter().fold(0, |all, [x, y]| all | 1 << (8 * (y - top) + x - left)),
            ),
            _ if cells.len() > orbit::MOST_CELLS => return Ok(Fate::Other),
            _ => {
                self.room.briefly(|room| room.take(COPIES_OF_CELLS * size_of_val(cells)))?;
                Key::Large(normalised(cells.iter().copied()).0)
            }
        };
        let is_enough = |it: &&Known| !matches!(it.fate, Fate::Other) || it.generations >= longest;
        let placed = |known: &Known| match &known.fate {
            _ if known.generations > longest => Fate::Other,
            Fate::Periodic(piece) => Fate::Periodic(piece.moved(corner)),
            Fate::Becomes(piece) => Fate::Becomes(piece.moved(corner)),
            other => other.clone(),
        };
        if let Some(known) = self.known.get(&key).filter(is_enough) {
            return Ok(placed(known));
        }
        let known = self.work_out(cells, longest)?;
        let fate = placed(&known);
        self.known.insert(key, known);
        Ok(fate)
    }

    #[cold]
    fn work_out(&mut self, cells: &[Cell], longest: u64) -> Result<Known, Error> {
        self.room.take(ENTRY_BYTES + size_of_val(cells))?;
        let (course, generations) = orbit::follow(
            &normalised(cells.iter().copied()).0,
            &self.rule,
            longest,
            &mut self.room,
        )?;
        let fate = match course {
            Course::Periodic(orbit) => {
                self.room.take(2 * size_of::<Shape>())?;
                Fate::Periodic(Piece { shape: Shape::of(orbit), place: [0; 2] })
            }
            Course::Becomes(cells) => match self.piece(&cells, generations)? {
                Some(piece) if !piece.is_still() => Fate::Becomes(piece),
                _ => return Ok(Known { fate: Fate::Other, generations: u64::MAX }),
            },
            Course::Dies => Fate::Dies,
            Course::Undecided => Fate::Other,
            Course::TooLarge => return Ok(Known { fate: Fate::Other, generations: u64::MAX }),
        };
        Ok(Known { fate, generations })
    }

    /// The piece that some cells are, if they are back within `longest` generations.
    pub fn piece(&mut self, cells: &[Cell], longest: u64) -> Result<Option<Piece>, Error> {
        Ok(if let Fate::Periodic(piece) = self.fate(cells, longest)? { Some(piece) } else { None })
    }

    /// Whether two pieces that keep pace are ever within [`REACH`] of where the other goes.
    pub(super) fn come_near(&mut self, pair: [&Piece; 2]) -> Result<bool, Error> {
        let size = |it: &Piece| it.orbit().phases.len() * it.orbit().phases[0].len();
        let [small, large] = if size(pair[0]) <= size(pair[1]) { pair } else { [pair[1], pair[0]] };
        let trail = match large.shape.trail.get() {
            Some(trail) => trail,
            None => {
                self.room.take(size_of::<Bitmap>())?;
                let trail = Bitmap::within(&mut self.room, large.orbit().trail())?;
                large.shape.trail.get_or_init(|| trail.into())
            }
        };
        let offset = minus(small.place, large.place);
        Ok(small.orbit().trail().any(|cell| trail.surroundings(plus(cell, offset), REACH) != 0))
    }

    /// The objects of a piece.
    pub fn objects<'a>(
        &mut self,
        piece: &'a Piece,
    ) -> Result<impl Iterator<Item = Piece> + use<'a>, Error> {
        let shape = &piece.shape;
        if shape.objects.get().is_none() {
            let (parts, mut objects) = (
                self.room.briefly(|room| split::objects(&shape.orbit, &self.rule, room))?,
                Vec::new(),
            );
            if parts.len() > 1 {
                objects = self.room.list(parts.len())?;
                for part in &parts {
                    objects.push(
                        self.piece(part, shape.orbit.period() as u64)?
                            .expect("an object is periodic alone"),
                    );
                }
            }
            shape.objects.get_or_init(|| objects);
        }
        let several = shape.objects.get().expect("just set");
        Ok(several
            .iter()
            .map(|it| it.moved(piece.place))
            .chain(several.is_empty().then(|| piece.clone())))
    }

    /// The apgcode of an object.
    pub fn code<'a>(&mut self, object: &'a Piece) -> Result<&'a str, Error> {
        if let Some(code) = object.shape.code.get() {
            return Ok(code);
        }
        let largest = object.orbit().phases.iter().map(Vec::len).max().unwrap_or(0);
        self.room.briefly(|room| room.take(largest * SPELLING_BYTES))?;
        let code =
            code::of(object.orbit(), &self.rule).unwrap_or_else(|| code::oversized(object.orbit()));
        self.room.take(code.capacity())?;
        Ok(object.shape.code.get_or_init(|| code))
    }

    pub(super) fn room(&mut self) -> &mut Reservation {
        &mut self.room
    }
}
