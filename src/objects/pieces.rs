//! Proving that some cells are periodic pieces that never meet.
//!
//! The cells come in groups, and it does not matter to the proof how those were chosen. The pieces must have exactly
//! those cells. Those that keep pace must stay clear of each other's trails, or else be periodic as one. The others
//! must have no [meeting](super::meeting) to come.

use petgraph::unionfind::UnionFind;

use super::cells::Cell;
use super::meeting::Meetings;
use super::neighbours::Neighbours;
use super::piece::Piece;
use super::shapes::{Fate, Shapes};
use crate::Error;
use crate::pattern::Reservation;
use crate::rule::Grid;

pub(crate) enum Outlook {
    /// They stay apart for ever.
    Apart,
    /// Two may meet, and will have within this many generations.
    Meeting(u64),
    /// Some cells are not periodic by themselves.
    Active,
}

pub(crate) struct Pieces {
    pub list: Vec<Piece>,
    /// The cells of the groups that are not periodic as they are, and those of the pieces that they become.
    given: Vec<Cell>,
    claimed: Vec<Cell>,
    neighbours: Neighbours,
    room: Reservation,
}

impl Pieces {
    pub fn new(room: Reservation) -> Pieces {
        let (list, given, claimed, neighbours) = Default::default();
        Pieces { list, given, claimed, neighbours, room }
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.given.clear();
        self.claimed.clear();
    }

    /// Adds a group that is further than [`REACH`](super::REACH) from the others. Returns false if it can be no part
    /// of anything that is seen to be periodic within `longest` generations.
    #[inline]
    pub fn add(
        &mut self,
        shapes: &mut Shapes,
        group: &[Cell],
        longest: u64,
    ) -> Result<bool, Error> {
        match shapes.fate(group, longest)? {
            Fate::Periodic(piece) => return self.room.push(&mut self.list, piece).map(|()| true),
            Fate::Becomes(piece) => {
                let first = self.claimed.len();
                piece.at(0).try_for_each(|cell| self.room.push(&mut self.claimed, cell))?;
                if !group.iter().any(|cell| self.claimed[first..].binary_search(cell).is_ok()) {
                    return Ok(false);
                }
                self.room.push(&mut self.list, piece)?;
            }
            Fate::Dies => {}
            Fate::Other => return Ok(false),
        }
        group.iter().try_for_each(|&cell| self.room.push(&mut self.given, cell)).map(|()| true)
    }

    /// Whether some group was not periodic as it was.
    pub fn has_loose_parts(&self) -> bool {
        !self.given.is_empty()
    }

    /// Whether the pieces have exactly the cells that were given.
    pub fn are_whole(&mut self, grid: Option<Grid>) -> bool {
        for cells in [&mut self.given, &mut self.claimed] {
            cells
                .iter_mut()
                .for_each(|cell| *cell = grid.map_or(*cell, |grid| grid.wrapped(*cell)));
            cells.sort_unstable();
        }
        self.given == self.claimed
    }

    /// What becomes of the cells on an unbounded grid. Unless they are active, the pieces are then sorted by fleet.
    pub fn outlook(&mut self, shapes: &mut Shapes, longest: u64) -> Result<Outlook, Error> {
        if !self.are_whole(None) || !self.join_neighbours(shapes, longest)? {
            return Ok(Outlook::Active);
        }
        if self.list.iter().all(|it| !it.orbit().moves()) {
            self.list.sort_unstable_by_key(|it| it.shape.fleet.2);
            return Ok(Outlook::Apart);
        }
        self.list.sort_unstable_by_key(|it| it.shape.fleet);
        let next = self.room.briefly(|room| Meetings::of(&self.list, room)?.next(room))?;
        Ok(next.map_or(Outlook::Apart, |time| Outlook::Meeting(time.unsigned_abs())))
    }

    /// Makes one piece of any that keep pace and come near. Returns false if that is not periodic.
    fn join_neighbours(&mut self, shapes: &mut Shapes, longest: u64) -> Result<bool, Error> {
        loop {
            let (list, mut groups) = (&self.list, None);
            self.neighbours.each_pair(list, &mut self.room, |one, other| {
                if shapes.come_near([&list[one], &list[other]])? {
                    groups.get_or_insert_with(|| UnionFind::new(list.len())).union(one, other);
                }
                Ok(())
            })?;
            let Some(groups) = groups else { return Ok(true) };
            let mut labelled =
                Vec::from_iter(groups.into_labeling().into_iter().zip(self.list.drain(..)));
            self.room.briefly(|room| room.take(size_of_val(&labelled[..])))?;
            labelled.sort_unstable_by_key(|it| it.0);
            for group in labelled.chunk_by(|a, b| a.0 == b.0) {
                let piece = match group {
                    [(_, piece)] => Some(piece.clone()),
                    _ => shapes
                        .piece(&Vec::from_iter(group.iter().flat_map(|it| it.1.at(0))), longest)?,
                };
                let Some(piece) = piece else { return Ok(false) };
                self.list.push(piece);
            }
        }
    }
}
