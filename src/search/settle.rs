//! The fast path: running a soup until it is proved to be ash and ships that never meet.
//!
//! The population only says when a proof is worth trying. Ships that have got well clear are taken
//! off the board, and put back if anything comes near, so none is ever lost.

use super::field::{Field, take_group};
use crate::kernel::{Board, TileSet};
use crate::objects::{Bitmap, Cell, Outlook, Piece, Pieces, REACH, Shapes};
use crate::pattern::Reservation;
use crate::{Error, Pattern};

/// What is known about shapes may take this part of the cap.
const PART_OF_CAP: usize = 2;

/// The generations between looks at the population. The common periods divide it.
const INTERVAL: u64 = 24;

/// The population is taken to be periodic if it repeats over up to this many looks.
const LONGEST_LAG: usize = 32;

/// In an interval two things can close in on each other by twice its length.
const CLEARANCE: i64 = 2 * INTERVAL as i64 + REACH;

/// Ships are looked for this often, in groups of tiles that are this far from the rest and this small.
const INTERVALS_PER_LOOK_FOR_SHIPS: u64 = 12;
const TILES_APART: usize = CLEARANCE as usize / Board::SIDE + 2;
const MOST_CELLS_IN_FLIGHT: u32 = 64;
const LONGEST_SHIP_PERIOD: u64 = 32;

/// A soup is left to the full analysis after this many generations, tiles computed or failed proofs,
/// or if it has this many cells. No soup that Catagolue logs for its size or age stays within these.
const MOST_GENERATIONS: u64 = 24_000;
const MOST_WORK: u64 = 1 << 21;
const MOST_FAILURES: u32 = 8;
const MOST_CELLS: u32 = 2900;

/// A cluster may take this long to come back, and twice as long after each failed proof.
const FIRST_LONGEST_PERIOD: u64 = 32;

/// A ship that is off the board, and the generation from which its times count.
struct InFlight {
    ship: Piece,
    since: u64,
}

impl InFlight {
    fn cells(&self, now: u64) -> impl Iterator<Item = Cell> {
        self.ship.at((now - self.since) as i64)
    }

    /// The ends in x and y of a box that holds it, and everything that could reach it in an interval.
    fn surroundings(&self, now: u64) -> [[i64; 2]; 2] {
        let (orbit, bounds) = (self.ship.orbit(), self.ship.bounds());
        [0, 1].map(|axis| {
            let drift =
                (orbit.displacement[axis] * (now - self.since) as i64).div_euclid(orbit.period());
            let [least, greatest] = bounds[axis].map(|at| at + drift);
            [least - CLEARANCE, greatest + 1 + CLEARANCE]
        })
    }
}

/// For each lag, for how many looks the population has been what it was that many looks before.
#[derive(Default)]
struct Repeats {
    /// The latest first.
    populations: [u16; LONGEST_LAG],
    runs: [u16; LONGEST_LAG],
}

impl Repeats {
    /// Notes a population, and returns the shortest lag at which it has now repeated for long enough.
    fn note(&mut self, population: u32, patience: u16) -> Option<usize> {
        let mut is_long = false;
        for lag in 0..LONGEST_LAG {
            self.runs[lag] =
                if self.populations[lag] == population as u16 { self.runs[lag] + 1 } else { 0 };
            is_long |= self.runs[lag] >= patience + lag as u16 / 2;
        }
        self.populations.copy_within(..LONGEST_LAG - 1, 1);
        self.populations[0] = population as u16;
        (0..LONGEST_LAG)
            .filter(|_| is_long)
            .position(|lag| self.runs[lag] >= patience + lag as u16 / 2)
            .map(|at| at + 1)
    }
}

/// A soup that has settled.
pub(super) struct Settled<'a> {
    /// They know their codes.
    pub objects: &'a [Piece],
    /// It had settled by then, and perhaps some time before.
    pub generation: u64,
}

pub(super) struct Settler {
    field: Field,
    shapes: Shapes,
    bitmap: Bitmap,
    now: u64,
    in_flight: Vec<InFlight>,
    cells: Vec<Cell>,
    pieces: Pieces,
    objects: Vec<Piece>,
}

impl Settler {
    /// About the memory that one takes outside its engine's count.
    pub const BYTES: usize = Board::BYTES + (512 << 10);

    /// For the rule of an empty pattern, with its engine's kernel and within its cap.
    pub fn new(beside: Pattern) -> Settler {
        let field = Field::new(beside.rule().table(), beside.engine().stats().kernel);
        Settler {
            field,
            shapes: Shapes::beside(&beside),
            bitmap: Bitmap::default(),
            now: 0,
            in_flight: Vec::new(),
            cells: Vec::new(),
            pieces: Pieces::new(Reservation::beside(&beside)),
            objects: Vec::new(),
        }
    }

    /// `None` if the soup is too much for this way of settling it.
    pub fn settle(&mut self, soup: &[Cell]) -> Result<Option<Settled<'_>>, Error> {
        self.shapes.forget_if_full(PART_OF_CAP);
        self.field.clear();
        self.in_flight.clear();
        self.now = 0;
        let (mut repeats, mut failures, mut not_before) = (Repeats::default(), 0, 0);
        let mut fits = self.field.flip(soup.iter().copied());
        while fits
            && self.now < MOST_GENERATIONS
            && self.field.work() < MOST_WORK
            && failures < MOST_FAILURES
        {
            self.now += INTERVAL;
            if !self.field.advance(INTERVAL) || self.field.population > MOST_CELLS {
                break;
            }
            let lag = repeats.note(self.field.population, 2 << (failures / 2));
            if (lag.is_some() || self.field.is_idle()) && self.now >= not_before {
                let longest =
                    (FIRST_LONGEST_PERIOD << failures).max(INTERVAL * lag.unwrap_or(0) as u64);
                let tiles = *self.field.live_tiles();
                match self.outlook(&tiles, longest)? {
                    Outlook::Apart => return self.settled(),
                    Outlook::Meeting(generations) => {
                        not_before = self.now.saturating_add(generations)
                    }
                    Outlook::Active => {
                        failures += 1;
                        (repeats.runs, not_before) =
                            (Default::default(), self.now + (INTERVAL << failures));
                    }
                }
            }
            let looks_for_ships = self.now.is_multiple_of(INTERVAL * INTERVALS_PER_LOOK_FOR_SHIPS);
            fits = (!looks_for_ships || self.take_ships_off()?) && self.put_ships_back();
        }
        Ok(None)
    }

    /// For pieces that stay apart. It is `None` if they may have too many cells in some phase.
    fn settled(&mut self) -> Result<Option<Settled<'_>>, Error> {
        let largest = |it: &Piece| it.orbit().phases.iter().map(Vec::len).max();
        if self.pieces.list.iter().filter_map(largest).sum::<usize>() > MOST_CELLS as usize {
            return Ok(None);
        }
        self.objects.clear();
        for piece in &self.pieces.list {
            self.objects.extend(self.shapes.objects(piece)?);
        }
        self.objects.iter().try_for_each(|object| self.shapes.code(object).map(drop))?;
        Ok(Some(Settled { objects: &self.objects, generation: self.now }))
    }

    /// The outlook for the cells of some tiles together with the ships in flight.
    fn outlook(&mut self, tiles: &TileSet, longest: u64) -> Result<Outlook, Error> {
        self.pieces.clear();
        self.field.copy(tiles, &mut self.bitmap);
        while self.bitmap.take_next(REACH, &mut self.cells) {
            if !self.pieces.add(&mut self.shapes, &self.cells, longest)? {
                return Ok(Outlook::Active);
            }
        }
        for flying in &self.in_flight {
            self.cells.clear();
            self.cells.extend(flying.cells(self.now));
            self.pieces.add(&mut self.shapes, &self.cells, flying.ship.orbit().period() as u64)?;
        }
        self.pieces.outlook(&mut self.shapes, longest)
    }

    /// Returns false if one is too near the edge for that.
    fn take_ships_off(&mut self) -> Result<bool, Error> {
        let mut tiles = *self.field.live_tiles();
        while let Some(group) = take_group(&mut tiles, TILES_APART) {
            if self.field.population_of(&group)
                > MOST_CELLS_IN_FLIGHT.min(self.field.population - 1)
            {
                continue;
            }
            let is_apart = matches!(self.outlook(&group, LONGEST_SHIP_PERIOD)?, Outlook::Apart);
            if is_apart && self.pieces.list.iter().all(|it| it.orbit().moves()) {
                self.field.copy(&group, &mut self.bitmap);
                while self.bitmap.take_next(REACH, &mut self.cells) {
                    if !self.field.flip(self.cells.iter().copied()) {
                        return Ok(false);
                    }
                }
                self.in_flight.clear();
                self.in_flight.extend(
                    self.pieces.list.drain(..).map(|ship| InFlight { ship, since: self.now }),
                );
            }
        }
        Ok(true)
    }

    /// Returns false if one that must go back does not fit on the board.
    fn put_ships_back(&mut self) -> bool {
        while let Some(at) =
            self.in_flight.iter().position(|it| self.field.has_life_in(it.surroundings(self.now)))
        {
            if !self.field.flip(self.in_flight.swap_remove(at).cells(self.now)) {
                return false;
            }
        }
        true
    }
}
