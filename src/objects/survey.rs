//! Going through a pattern's clusters from the top down, and telling which are periodic pieces.
//!
//! A cluster that is not periodic by itself may be a loose part of something that is. So clusters wait in a queue
//! until those around them have come too. Or it may be several objects that are about to meet.

use std::collections::VecDeque;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::bitmap::Bitmap;
use super::blocks::Blocks;
use super::cells::{Cell, ends, minus};
use super::piece::{Piece, REACH};
use super::shapes::{Fate, Shapes};
use crate::pattern::{Cluster, Reservation, if_it_fits};
use crate::tree::Run;
use crate::{Error, Pattern};

/// A cluster is taken to be periodic only if it has this few cells, and is back this soon.
const MOST_CELLS: usize = 1 << 12;
const LONGEST_PERIOD: u64 = 1 << 10;

/// Loose parts are looked for this far away, among those that meet within each of these times in turn.
const NEAR: i64 = 48;
const WINDOWS: [usize; 4] = [0, 4, 32, 128];

/// A ship among other cells is seen if it is back this soon.
const LONGEST_SHIP_PERIOD: u64 = 64;

/// The queue holds the clusters of this many rows, unless they have more cells than this.
const ROWS_WAITING: i64 = 4 * NEAR;
const MOST_WAITING: usize = 1 << 15;

/// What a cell in the queue takes, with its share of its cluster.
const WAITING_BYTES: usize = 3 * size_of::<Cell>();

/// What is known about shapes may take this part of the cap.
const PART_OF_CAP: usize = 8;

/// Cells of a pattern, from the survey's origin.
pub(super) enum Part {
    Piece(Piece),
    /// Sorted cells that are not periodic.
    Active(Vec<Cell>),
    /// This one has its own corner.
    Large(Cluster),
}

struct Waiting {
    /// `None` once it has gone into another.
    part: Option<Part>,
    bounds: [[i64; 2]; 2],
    cells: usize,
}

impl Waiting {
    fn list(&self) -> Vec<Cell> {
        match &self.part {
            Some(Part::Piece(piece)) => piece.at(0).collect(),
            Some(Part::Active(cells)) => cells.clone(),
            _ => Vec::new(),
        }
    }
}

pub(super) struct Survey {
    pub shapes: Shapes,
    /// What the latest part is measured from.
    pub origin: [BigInt; 2],
    /// How many times the shapes have been forgotten.
    pub epoch: u64,
    clusters: Box<dyn Iterator<Item = Result<Cluster, Error>>>,
    /// One that has come, and starts a queue of its own.
    held_back: Option<Cluster>,
    queue: VecDeque<Waiting>,
    waiting_cells: usize,
    /// How many at the front of the queue have had their loose parts looked for.
    examined: usize,
    ready: VecDeque<Part>,
    room: Reservation,
}

impl Survey {
    pub fn of(pattern: &Pattern) -> Result<Survey, Error> {
        let pattern = pattern.unrolled()?;
        let (shapes, room) = (Shapes::beside(&pattern), Reservation::beside(&pattern));
        let (origin, queue, ready) = Default::default();
        let clusters = Box::new(pattern.clusters(REACH as u64));
        Ok(Survey {
            shapes,
            origin,
            epoch: 0,
            clusters,
            held_back: None,
            queue,
            waiting_cells: 0,
            examined: 0,
            ready,
            room,
        })
    }

    /// The parts come in the order of their lowest rows, and together are exactly the pattern's cells.
    pub fn next(&mut self) -> Result<Option<Part>, Error> {
        while self.ready.is_empty() {
            self.room.check_cancelled()?;
            self.epoch += u64::from(self.shapes.forget_if_full(PART_OF_CAP));
            self.fill_queue()?;
            let Some(first_row) = self.queue.front().map(|it| it.bounds[1][1]) else {
                return Ok(None);
            };
            while self
                .queue
                .get(self.examined)
                .is_some_and(|it| it.bounds[1][1] <= first_row + ROWS_WAITING / 2)
            {
                if_it_fits(self.gather_loose_parts(self.examined).map(Some))?;
                self.examined += 1;
            }
            let Waiting { part, cells, .. } = self.queue.pop_front().expect("it has a front");
            (self.examined, self.waiting_cells) = (self.examined - 1, self.waiting_cells - cells);
            match part {
                Some(Part::Active(cells)) => match if_it_fits(self.taken_apart(&cells))? {
                    Some(parts) => self.ready.extend(parts),
                    None => self.ready.push_back(Part::Active(cells)),
                },
                other => self.ready.extend(other),
            }
        }
        Ok(self.ready.pop_front())
    }

    fn fill_queue(&mut self) -> Result<(), Error> {
        loop {
            let rows = self
                .queue
                .front()
                .zip(self.queue.back())
                .map(|(first, last)| [first, last].map(|it| it.bounds[1][1]));
            let has_room =
                self.room.briefly(|room| room.take(self.waiting_cells * WAITING_BYTES)).is_ok();
            if rows.is_some_and(|[first, last]| {
                last - first > ROWS_WAITING || self.waiting_cells > MOST_WAITING || !has_room
            }) {
                return Ok(());
            }
            let Some(cluster) =
                self.held_back.take().map(Ok).or_else(|| self.clusters.next()).transpose()?
            else {
                return Ok(());
            };
            if self.queue.is_empty() {
                self.origin = cluster.corner.clone();
            }
            let [width, height] = cluster.size();
            let offset =
                |axis: usize| (&cluster.corner[axis] - &self.origin[axis]).to_i32().map(i64::from);
            // A pattern that is listed in parts starts at the top again for each.
            let follows = |&(_, y): &(i64, i64)| rows.is_none_or(|[_, last]| y + height > last);
            let Some((x, y)) = offset(0).zip(offset(1)).filter(follows) else {
                self.held_back = Some(cluster);
                return Ok(());
            };
            let cells = cluster
                .runs
                .iter()
                .fold(0usize, |cells, run| cells.saturating_add(run.length as usize));
            let part = if cells > MOST_CELLS {
                Part::Large(cluster)
            } else {
                let cells_of = |run: &Run| {
                    let row = y + run.y as i64;
                    (run.x..run.x + run.length).map(move |at| [x + at as i64, row])
                };
                self.part_of(cluster.runs.iter().flat_map(cells_of).collect())?
            };
            let cells = cells.min(MOST_WAITING + 1);
            self.queue.push_back(Waiting {
                part: Some(part),
                bounds: [[x, x + width - 1], [y, y + height - 1]],
                cells,
            });
            self.waiting_cells += cells;
        }
    }

    fn part_of(&mut self, mut cells: Vec<Cell>) -> Result<Part, Error> {
        Ok(if_it_fits(self.shapes.piece(&cells, LONGEST_PERIOD))?.map_or_else(
            || {
                cells.sort_unstable();
                Part::Active(cells)
            },
            Part::Piece,
        ))
    }

    /// If this cluster is not periodic, and is so with some of those nearby, makes one piece of them.
    fn gather_loose_parts(&mut self, at: usize) -> Result<(), Error> {
        let Waiting { part: Some(Part::Active(own)), bounds, .. } = &self.queue[at] else {
            return Ok(());
        };
        let is_near = |it: &Waiting| {
            (0..2).all(|axis| {
                it.bounds[axis][0] <= bounds[axis][1] + NEAR
                    && bounds[axis][0] <= it.bounds[axis][1] + NEAR
            })
        };
        let near = Vec::from_iter(
            self.queue
                .iter()
                .enumerate()
                .filter(|it| is_near(it.1))
                .map(|(at, it)| (at, it.list()))
                .filter(|it| !it.1.is_empty()),
        );
        if near.len() == 1 {
            return Ok(());
        }
        let cells = Vec::from_iter(near.iter().flat_map(|it| it.1.iter().copied()));
        let (mut now, mut trail) = (Blocks::of(&cells), Bitmap::of(&cells));
        let (mut time, mut tried, seed) = (0, 0, own[0]);
        for window in WINDOWS {
            while time < window && now.population() <= MOST_CELLS {
                self.room.check_cancelled()?;
                (now, time) = (self.shapes.rule.next(&now, time), time + 1);
                now.iter().for_each(|(block, cells)| _ = trail.add(block, cells));
            }
            let mut reached = Vec::new();
            trail.take_cluster(seed, REACH, &mut reached);
            trail.add_all(&reached);
            let reached = Bitmap::of(&reached);
            let group = near.iter().filter(|it| reached.surroundings(it.1[0], 0) != 0);
            let group = Vec::from_iter(group.flat_map(|it| it.1.iter().copied()));
            let longest = if window == 0 { LONGEST_PERIOD } else { 2 * WINDOWS[3] as u64 };
            if std::mem::replace(&mut tried, group.len()) < group.len()
                && let Fate::Periodic(piece) | Fate::Becomes(piece) =
                    self.shapes.fate(&group, longest)?
                && let Some(members) =
                    members_of(&piece, near.iter().map(|(at, cells)| (*at, &cells[..])))
                && members.contains(&at)
            {
                members.iter().for_each(|&member| self.queue[member].part = None);
                let last = &mut self.queue[members[members.len() - 1]];
                (last.bounds[0], last.bounds[1][0]) = (ends(piece.at(0))[0], piece.place[1]);
                last.part = Some(Part::Piece(piece));
                break;
            }
        }
        Ok(())
    }

    /// The parts of a cluster that is not periodic, if it has ships that touch nothing else, or if all that is in it
    /// is periodic alone.
    fn taken_apart(&mut self, cells: &[Cell]) -> Result<Option<Vec<Part>>, Error> {
        let mut touching = Vec::from_iter(Bitmap::of(cells).into_clusters(1));
        if touching.len() == 1 {
            return Ok(None);
        }
        // The body of a ship comes before its sparks.
        touching.sort_by_key(|it| (std::cmp::Reverse(it.len()), it[0]));
        let (mut pieces, mut is_taken) = (Vec::new(), vec![false; touching.len()]);
        for (at, part) in touching.iter().enumerate() {
            let free = touching.iter().map(|it| &it[..]).enumerate().filter(|it| !is_taken[it.0]);
            if let Fate::Periodic(piece) | Fate::Becomes(piece) =
                self.shapes.fate(part, LONGEST_SHIP_PERIOD)?
                && let Some(members) = members_of(&piece, free).filter(|it| it.contains(&at))
            {
                members.into_iter().for_each(|member| is_taken[member] = true);
                pieces.push(piece);
            }
        }
        let (ships, others): (Vec<_>, Vec<_>) =
            pieces.into_iter().partition(|it| it.orbit().moves());
        let left =
            touching.iter().zip(&is_taken).filter(|it| !it.1).flat_map(|it| it.0.iter().copied());
        let left = Vec::from_iter(left.chain(others.iter().flat_map(|it| it.at(0))));
        if ships.is_empty() && is_taken.contains(&false) {
            return Ok(None);
        }
        let mut parts = Vec::from_iter(ships.into_iter().map(Part::Piece));
        if parts.is_empty() {
            parts.extend(others.into_iter().map(Part::Piece));
        } else {
            for cluster in Bitmap::of(&left).into_clusters(REACH) {
                match self.part_of(cluster)? {
                    Part::Active(cells) => parts.extend(
                        self.taken_apart(&cells)?.unwrap_or_else(|| vec![Part::Active(cells)]),
                    ),
                    piece => parts.push(piece),
                }
            }
        }
        Ok(Some(parts))
    }
}

/// The numbers of those groups of cells that together are exactly a piece, if any are.
fn members_of<'a>(
    piece: &Piece,
    groups: impl Iterator<Item = (usize, &'a [Cell])>,
) -> Option<Vec<usize>> {
    let (cells, mut count) = (&piece.orbit().phases[0], 0);
    let is_inside = |group: &[Cell]| {
        group.iter().all(|&cell| cells.binary_search(&minus(cell, piece.place)).is_ok())
    };
    let members = Vec::from_iter(
        groups.filter(|it| is_inside(it.1)).inspect(|it| count += it.1.len()).map(|it| it.0),
    );
    (count == cells.len()).then_some(members)
}
