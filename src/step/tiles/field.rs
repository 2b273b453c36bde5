//! Where the tiles lie, and how they are added, edited and dropped.
//!
//! The invariant: a phase of a tile that is not due holds the future of the tiles that it reads,
//! and a tile that is missing would be empty.

use std::sync::Mutex;

use ahash::AHashMap;

use super::counts::Counts;
use super::edges::{Edges, SIDE};
use super::novelty::Novelty;
use crate::Rule;
use crate::kernel::{Links, Phase, Tile};
use crate::step::layout::Layout;
use crate::store::{Array, CapacityError, Charge, Store};

/// A tile's column and row.
pub(super) type ColumnAndRow = [i32; 2];

/// No tile is further from the origin than this many tiles.
pub(super) const REACH: i64 = 1 << 30;

/// Tile 0 stands in for missing ones, and this one for those beyond the edges. Both stay empty.
const OUTSIDE: u32 = 1;
pub(super) const FIRST: usize = 2;

/// What a tile takes in the index, which may be half empty, and is copied when it grows.
const INDEX_BYTES: usize = 48;

/// One phase of every tile.
pub(super) struct Half {
    /// The planes of one tile after another.
    pub cells: Array<Tile>,
    /// If there is a sweep, the cells of plane 0 that have been here and are not yet on the trail.
    pub swept: Array<Tile>,
    pub links: Array<Links>,
    /// 1 for each tile that the next pass to this phase must compute.
    pub due: Array<[u8; 64]>,
}

/// A pattern as tiles. Its memory counts as that of a store.
pub(crate) struct Tiles {
    pub(super) layout: Layout,
    pub(super) halves: [Half; 2],
    /// The rest of the sweep, as tiles that are never stepped.
    pub(super) trail: Option<Box<Tiles>>,
    /// For the sweep, a bit for each tile that a pass has just computed.
    pub(super) computed: Array<u64>,
    /// The one that holds the present generation.
    pub(super) phase: Phase,
    pub(super) places: Array<ColumnAndRow>,
    index: AHashMap<ColumnAndRow, u32>,
    index_charge: Charge,
    pub(super) edges: Edges,
    /// For each phase. Counting is left until someone asks.
    pub(super) counts: Mutex<[Counts; 2]>,
    pub(super) novelty: Novelty,
    /// How many generations they have been stepped, and how many tiles the last one computed.
    pub(super) generations: u64,
    pub(super) last_updates: usize,
    /// The most tiles allowed, and the number at which the empty ones are next dropped.
    most: usize,
    prune_at: usize,
}

impl Tiles {
    /// About the memory for a tile, with its share of the spare room and of pruning.
    const BYTES: usize = 1024;

    /// The most tiles that leave a store's cap with room for the trees that they come from and go to.
    pub fn most_in(store: &Store, layout: Layout) -> usize {
        (store.cap() / 3 * 2 / Tiles::BYTES / layout.planes()).min(u32::MAX as usize)
    }

    pub(super) fn new(store: &Store, rule: &Rule, layout: Layout) -> Result<Tiles, CapacityError> {
        let half = || Half {
            cells: store.array(),
            swept: store.array(),
            links: store.array(),
            due: store.array(),
        };
        let mut tiles = Tiles {
            layout,
            halves: [half(), half()],
            trail: None,
            computed: store.array(),
            phase: Phase::Aligned,
            places: store.array(),
            index: AHashMap::new(),
            index_charge: store.charge(0)?,
            edges: Edges::new(store, rule),
            counts: Mutex::new([Counts::new(store), Counts::new(store)]),
            novelty: Novelty::default(),
            generations: 0,
            last_updates: 0,
            most: Tiles::most_in(store, layout),
            prune_at: 64,
        };
        tiles.push([0; 2], [Links { neighbours: [0; 3], mask: 0 }; 2], [0; 2])?;
        tiles.push([0; 2], [Links { neighbours: [0; 3], mask: 0 }; 2], [0; 2])?;
        if let Some(sides) = tiles.edges.round {
            tiles.link_round(sides)?;
        }
        Ok(tiles)
    }

    fn link_round(&mut self, [columns, rows]: [i32; 2]) -> Result<(), CapacityError> {
        let number = |[column, row]: ColumnAndRow| {
            (FIRST as i32 + row.rem_euclid(rows) * columns + column.rem_euclid(columns)) as u32
        };
        for place in (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row])) {
            let neighbours = |phase| [0, 1, 2].map(|side| number(neighbour(place, phase, side)));
            self.push(
                place,
                Phase::BOTH.map(|phase| Links { neighbours: neighbours(phase), mask: 0 }),
                [0; 2],
            )?;
            self.index.insert(place, number(place));
        }
        Ok(())
    }

    /// How many tiles there are, empty ones included.
    pub fn len(&self) -> usize {
        self.places.len() - FIRST
    }

    pub(super) fn present(&self) -> &Half {
        &self.halves[self.phase as usize]
    }

    /// One plane of the present cells of a tile.
    pub(super) fn cells(&self, number: usize, plane: usize) -> &Tile {
        &self.present().cells[number * self.layout.states + plane]
    }

    /// The x and y of a tile's top-left cell.
    pub(super) fn corner(&self, place: ColumnAndRow, phase: Phase) -> [i64; 2] {
        [0, 1].map(|axis| self.edges.origin[axis] + SIDE * i64::from(place[axis]) + phase as i64)
    }

    /// The phase in whose places the cells of a phase are shown. On a torus that is linked round, the
    /// shifted one would stick out of the grid.
    pub(super) fn shown_phase(&self, phase: Phase) -> Phase {
        if self.edges.round.is_some() { Phase::Aligned } else { phase }
    }

    /// The tile that shows a cell, and where the cell is in it.
    pub(super) fn locate(&self, cell: [i64; 2]) -> Option<(ColumnAndRow, [usize; 2])> {
        let first = self.corner([0; 2], self.shown_phase(self.phase));
        let [x, y] = [cell[0].checked_sub(first[0])?, cell[1].checked_sub(first[1])?];
        let place = |at: i64| Some(at.div_euclid(SIDE)).filter(|it| it.abs() < REACH);
        Some(([place(x)? as i32, place(y)? as i32], [x, y].map(|at| at.rem_euclid(SIDE) as usize)))
    }

    pub(super) fn find(&self, place: ColumnAndRow) -> Option<usize> {
        self.index.get(&place).map(|&number| number as usize)
    }

    /// The tile at a place, which is added if it is missing.
    fn tile_at(&mut self, place: ColumnAndRow) -> Result<usize, CapacityError> {
        self.find(place).map_or_else(|| self.add(place), Ok)
    }

    fn add(&mut self, place: ColumnAndRow) -> Result<usize, CapacityError> {
        if self.len() >= self.most || place.iter().any(|&at| i64::from(at).abs() >= REACH) {
            return Err(CapacityError::Memory);
        }
        let corners = Phase::BOTH.map(|phase| self.corner(place, phase));
        let Some([masks, shown]) = self.edges.masks_for(corners) else {
            return Ok(OUTSIDE as usize);
        };
        let number = self.places.len();
        let links = Phase::BOTH.map(|phase| {
            let number = |side| self.find(neighbour(place, phase, side)).unwrap_or(0) as u32;
            Links { neighbours: [0, 1, 2].map(number), mask: masks[phase as usize].into() }
        });
        self.push(place, links, shown)?;
        self.index_charge.grow(INDEX_BYTES)?;
        self.index.try_reserve(1).map_err(|_| CapacityError::Memory)?;
        self.index.insert(place, number as u32);
        self.edges.note(number, corners[0])?;
        for (links, other) in links.into_iter().zip(self.halves.iter_mut().rev()) {
            for (side, neighbour) in links.neighbours.into_iter().enumerate().filter(|it| it.1 != 0)
            {
                other.links[neighbour as usize].neighbours[side] = number as u32;
            }
        }
        Ok(number)
    }

    fn push(
        &mut self,
        place: ColumnAndRow,
        links: [Links; 2],
        shown: [u8; 2],
    ) -> Result<(), CapacityError> {
        self.places.push(place)?;
        self.computed.pad_to(self.places.len().div_ceil(64) * self.layout.sweeps, 0)?;
        let counts = self.counts.get_mut().expect("counting does not panic");
        for (at, half) in self.halves.iter_mut().enumerate() {
            half.cells.pad_to(self.places.len() * self.layout.states, Tile::EMPTY)?;
            half.swept.pad_to(self.places.len() * self.layout.sweeps, Tile::EMPTY)?;
            half.links.push(links[at])?;
            half.due.pad_to(self.places.len().div_ceil(64), [0; 64])?;
            counts[at].push(shown[at])?;
        }
        Ok(())
    }

    /// Has the next pass compute a neighbour that reads the present phase of a tile.
    pub(super) fn wake_neighbour(
        &mut self,
        number: usize,
        side: usize,
    ) -> Result<(), CapacityError> {
        let mut reader = self.present().links[number].neighbours[side] as usize;
        if reader == 0 {
            reader = self.add(neighbour(self.places[number], self.phase, side))?;
            self.halves[self.phase as usize].links[number].neighbours[side] = reader as u32;
        }
        if reader >= FIRST {
            self.set_due(self.phase.other(), reader);
        }
        Ok(())
    }

    fn set_due(&mut self, phase: Phase, number: usize) {
        self.halves[phase as usize].due.as_flattened_mut()[number] = 1;
    }

    /// Changes the present cells of a tile.
    pub(super) fn replace(
        &mut self,
        number: usize,
        plane: usize,
        cells: Tile,
    ) -> Result<(), CapacityError> {
        let old = &mut self.halves[self.phase as usize].cells[number * self.layout.states + plane];
        let change = &std::mem::replace(old, cells) ^ &cells;
        if change.is_empty() {
            return Ok(());
        }
        self.counts.get_mut().expect("counting does not panic")[self.phase as usize].spoil(number);
        Phase::BOTH.into_iter().for_each(|phase| self.set_due(phase, number));
        let reached = change.reaches(self.phase);
        (0..3).filter(|&side| reached[side]).try_for_each(|side| self.wake_neighbour(number, side))
    }

    /// Adds the live cells of a square whose top-left cell is anywhere within the edges' margin.
    pub(super) fn paste(
        &mut self,
        plane: usize,
        square: &Tile,
        corner: [i64; 2],
    ) -> Result<(), CapacityError> {
        let ([column, row], inset) = self.locate(corner).ok_or(CapacityError::Memory)?;
        for (quadrant, part) in parts(square, inset) {
            let number = self.tile_at([column + quadrant as i32 % 2, row + quadrant as i32 / 2])?;
            assert!(number >= FIRST, "cells beyond the margin");
            self.replace(number, plane, self.cells(number, plane) | &part)?;
        }
        Ok(())
    }

    /// Drops the tiles that moving objects have left behind, each time that the number has doubled.
    /// The rest are put in reading order, so that neighbours are near in memory.
    pub(super) fn prune(&mut self, store: &Store, rule: &Rule) -> Result<(), CapacityError> {
        if self.len() < self.prune_at || self.edges.round.is_some() {
            return Ok(());
        }
        self.gather_sweep(store)?;
        let (mut kept, planes) = (store.array(), self.layout.states);
        let of = |number: usize| number * planes..(number + 1) * planes;
        for number in FIRST..self.places.len() {
            let is_idle = |half: &Half| {
                half.due.as_flattened()[number] == 0
                    && half.cells[of(number)].iter().all(Tile::is_empty)
            };
            if !self.halves.iter().all(is_idle) {
                kept.push(number)?;
            }
        }
        kept.sort_unstable_by_key(|&number| [self.places[number][1], self.places[number][0]]);
        let mut pruned = Tiles::new(store, rule, self.layout)?;
        pruned.index.try_reserve(kept.len()).map_err(|_| CapacityError::Memory)?;
        for &old in kept.iter() {
            let new = pruned.add(self.places[old])?;
            for (to, from) in pruned.halves.iter_mut().zip(&self.halves) {
                to.cells[of(new)].copy_from_slice(&from.cells[of(old)]);
                to.due.as_flattened_mut()[new] = from.due.as_flattened()[old];
            }
        }
        pruned.put_off_pruning();
        pruned.edges.right_for = self.edges.right_for;
        (pruned.phase, pruned.generations) = (self.phase, self.generations);
        (pruned.novelty, pruned.trail) = (std::mem::take(&mut self.novelty), self.trail.take());
        *self = pruned;
        Ok(())
    }

    pub(super) fn put_off_pruning(&mut self) {
        let near_limit = self.len() + self.most.saturating_sub(self.len()) / 2;
        self.prune_at = (2 * self.len() + 64).min(near_limit.max(self.len() / 8 * 9 + 8));
    }
}

/// The place of the tile that a phase's link leads to.
fn neighbour([column, row]: ColumnAndRow, phase: Phase, side: usize) -> ColumnAndRow {
    let step = if phase == Phase::Shifted { 1 } else { -1 };
    [column + step * i32::from(side != 1), row + step * i32::from(side != 0)]
}

/// The quadrants in which a square has live cells when it is moved by `inset`, and those cells.
pub(super) fn parts(square: &Tile, inset: [usize; 2]) -> impl Iterator<Item = (usize, Tile)> {
    let is_reached = move |at: &usize| at % 2 <= inset[0] && at / 2 <= inset[1];
    let parts =
        (0..4).filter(is_reached).map(move |quadrant| (quadrant, square.moved(inset, quadrant)));
    parts.filter(|(_, part)| !part.is_empty())
}
