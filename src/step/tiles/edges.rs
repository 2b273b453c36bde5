//! Bounded grids as tiles.
//!
//! On a plane, masks keep the cells beyond the edges dead. Where edges are joined, the grid has a
//! margin of copies of itself. That goes wrong from the outside in, a line in each generation, and
//! is renewed before the errors reach the grid.

use std::ops::Range;

use super::field::{SIDE, Tiles};
use crate::Rule;
use crate::kernel::Tile;
use crate::rule::{Area, CopiedPart, Grid};
use crate::store::{Array, CapacityError, Store};

/// A margin is this wide at least, and takes up the rest of the tiles that it then reaches.
const NARROWEST_MARGIN: i64 = 6;

/// Where the tiles of an unbounded grid start, which is where the nodes of a tree do.
pub(super) const TREE_ORIGIN: [i64; 2] = [0, 1];

pub(super) struct Edges {
    /// The top-left cell of the aligned tile at 0,0.
    pub origin: [i64; 2],
    grid: Option<Grid>,
    margin: i64,
    /// The distinct masks, of which the first is full. There are a few dozen at most.
    pub masks: Vec<Tile>,
    /// What the margin is made of.
    copies: Vec<CopiedPart>,
    /// The tiles that the margin overlaps or is copied from.
    rim: Array<u32>,
    /// For how many more generations the grid's own cells will be right.
    pub right_for: i64,
}

impl Edges {
    pub fn new(store: &Store, rule: &Rule) -> Edges {
        let mut edges = Edges {
            origin: TREE_ORIGIN,
            grid: rule.grid(),
            margin: 0,
            masks: vec![Tile::FULL],
            copies: Vec::new(),
            rim: store.array(),
            right_for: 0,
        };
        if let Some(grid) = rule.grid().filter(|grid| !grid.is_plane()) {
            // The shift of a phase takes up one line.
            let widest = |side: i64| {
                let spare = (-(side + 2 * NARROWEST_MARGIN + 1)).rem_euclid(SIDE);
                side.min(NARROWEST_MARGIN + spare / 2)
            };
            let sides = [grid.width, grid.height].into_iter().filter(|&side| side > 0);
            let margin = sides.map(|side| widest(side.into())).min();
            edges.margin = margin.filter(|_| grid.copies_keep_step(rule.table())).unwrap_or(1);
            let area = grid.inset(-edges.margin);
            edges.origin = [0, 1].map(|axis| area[axis].as_ref().map_or(0, |it| it.start() - 1));
            edges.copies = grid.tiles(&area);
            edges.copies.retain(|copy| !copy.is_original());
        }
        edges
    }

    /// For a tile whose phases have these corners: the masks of the cells that may live in each,
    /// and then of those that are on the grid. `None` if no cell may.
    pub fn masks_for(&mut self, corners: [[i64; 2]; 2]) -> Option<[[u8; 2]; 2]> {
        let Some(grid) = self.grid else { return Some([[0; 2]; 2]) };
        let masks = [-self.margin, 0].map(|lines| corners.map(|at| mask(&grid.inset(lines), at)));
        let mut number = |mask: Tile| {
            let known = self.masks.iter().position(|it| *it == mask);
            self.masks.extend(known.is_none().then_some(mask));
            u8::try_from(known.unwrap_or(self.masks.len() - 1)).expect("few masks")
        };
        (masks[0] != [Tile::EMPTY; 2]).then(|| masks.map(|both| both.map(&mut number)))
    }

    /// Notes a new tile, with the corner of its aligned phase.
    pub fn note(&mut self, number: usize, corner: [i64; 2]) -> Result<(), CapacityError> {
        let Some(grid) = self.grid.filter(|_| self.margin > 0) else { return Ok(()) };
        let inner = within(&grid.inset(self.margin), corner);
        let is_inner = inner.iter().all(|range| range.start <= 0 && range.end > SIDE);
        if is_inner { Ok(()) } else { self.rim.push(number as u32) }
    }
}

/// An area, measured from a corner.
fn within(area: &Area, corner: [i64; 2]) -> [Range<i64>; 2] {
    [0, 1].map(|axis| match &area[axis] {
        Some(range) => range.start() - corner[axis]..range.end() + 1 - corner[axis],
        None => i64::MIN..i64::MAX,
    })
}

fn mask(area: &Area, corner: [i64; 2]) -> Tile {
    Tile::rectangle(within(area, corner))
}

impl Tiles {
    /// Call before each generation.
    pub(super) fn renew_margin(&mut self) -> Result<(), CapacityError> {
        if self.edges.margin > 0 && self.edges.right_for == 0 {
            self.copy_into_margin()?;
            self.edges.right_for = self.edges.margin;
        }
        self.edges.right_for -= i64::from(self.edges.margin > 0);
        Ok(())
    }

    fn copy_into_margin(&mut self) -> Result<(), CapacityError> {
        let rim = 0..self.edges.rim.len();
        for at in rim.clone() {
            let number = self.edges.rim[at] as usize;
            let shown = self.counts.get_mut().expect("counting does not panic")
                [self.phase as usize]
                .shown[number];
            self.replace(
                number,
                &self.present().cells[number] & &self.edges.masks[usize::from(shown)],
            )?;
        }
        for at in rim {
            let number = self.edges.rim[at] as usize;
            let (cells, corner) =
                (self.present().cells[number], self.corner(self.places[number], self.phase));
            if cells.is_empty() {
                continue;
            }
            for copy in 0..self.edges.copies.len() {
                let CopiedPart { ref source, orientation, offset } = self.edges.copies[copy];
                let source = within(source, corner);
                if source.iter().all(|range| range.start < SIDE && range.end > 0) {
                    let part = (&cells & &Tile::rectangle(source)).oriented(orientation);
                    let ends =
                        [corner, corner.map(|at| at + SIDE - 1)].map(|it| orientation.apply(it));
                    self.paste(
                        &part,
                        [0, 1].map(|axis| ends[0][axis].min(ends[1][axis]) + offset[axis]),
                    )?;
                }
            }
        }
        Ok(())
    }
}
