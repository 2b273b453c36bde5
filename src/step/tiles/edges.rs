//! Bounded grids as tiles.
//!
//! Masks keep the cells beyond the edges of a plane dead, and those beyond the
//! [`margin`](super::margin) of any other grid. A small torus that is a whole number of tiles needs
//! neither, as its tiles are simply linked round.

use std::ops::Range;

use crate::Rule;
use crate::kernel::Tile;
use crate::rule::{Area, CopiedPart, Grid};
use crate::store::{Array, CapacityError, Store};

pub(super) const SIDE: i64 = Tile::SIDE as i64;

/// A margin is this wide at least, and takes up the rest of the tiles that it then reaches.
const NARROWEST_MARGIN: i64 = 6;

/// Every tile of a torus that is linked round is kept, so it may have no more than this many.
const MOST_LINKED_ROUND: i64 = 256;

/// Where the tiles of an unbounded grid start, which is where the nodes of a tree do.
pub(super) const TREE_ORIGIN: [i64; 2] = [0, 1];

pub(super) struct Edges {
    /// The top-left cell of the aligned tile at 0,0.
    pub origin: [i64; 2],
    /// The grid, unless it is linked round. Then this is its columns and rows of tiles instead.
    grid: Option<Grid>,
    pub round: Option<[i32; 2]>,
    /// The width of the margin, which is 0 unless edges are joined.
    pub margin: i64,
    /// The distinct masks, of which the first is full. There are a few dozen at most.
    pub masks: Vec<Tile>,
    /// What the margin is made of.
    pub copies: Vec<CopiedPart>,
    /// The tiles that the margin overlaps or is copied from.
    pub rim: Array<u32>,
    /// For how many more generations the grid's own cells will be right.
    pub right_for: i64,
}

impl Edges {
    pub fn new(store: &Store, rule: &Rule) -> Edges {
        let mut edges = Edges {
            origin: TREE_ORIGIN,
            grid: rule.grid(),
            round: None,
            margin: 0,
            masks: vec![Tile::FULL],
            copies: Vec::new(),
            rim: store.array(),
            right_for: 0,
        };
        let Some(grid) = rule.grid().filter(|grid| !grid.is_plane()) else { return edges };
        let sides = [grid.width, grid.height].map(i64::from);
        let tiles = sides.map(|side| if side % SIDE == 0 { side / SIDE } else { 0 });
        if grid.is_unshifted_torus() && (1..=MOST_LINKED_ROUND).contains(&(tiles[0] * tiles[1])) {
            (edges.grid, edges.round) = (None, Some(tiles.map(|count| count as i32)));
            edges.origin = sides.map(|side| -side / 2);
        } else {
            // The shift of a phase takes up one line.
            let widest = |side: i64| {
                let spare = (-(side + 2 * NARROWEST_MARGIN + 1)).rem_euclid(SIDE);
                side.min(NARROWEST_MARGIN + spare / 2)
            };
            let margin = sides.into_iter().filter(|&side| side > 0).map(widest).min();
            edges.margin = margin.filter(|_| grid.copies_keep_step(rule)).unwrap_or(1);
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
pub(super) fn within(area: &Area, corner: [i64; 2]) -> [Range<i64>; 2] {
    [0, 1].map(|axis| match &area[axis] {
        Some(range) => range.start() - corner[axis]..range.end() + 1 - corner[axis],
        None => i64::MIN..i64::MAX,
    })
}

fn mask(area: &Area, corner: [i64; 2]) -> Tile {
    Tile::rectangle(within(area, corner))
}
