//! Builds a tree from runs of cells in reading order, at a cost that follows the runs.
//!
//! Sixteen rows make a *band* of leaves, held as a run-length list. Two bands of one level merge
//! into a band of the next, like a carry in a binary counter, so at most one band for each level
//! is held. Rows and columns are counted from the node that holds the builder's origin. The
//! origin's own bits say how neighbours pair up, so it may be any size.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};
use num_bigint::BigInt;

use crate::store::{Array, CapacityError, Id, LEAF_LEVEL, Leaf, Level, MAX_LEVEL, Store, Tree};

/// How many nodes are interned at a time.
const BATCH: usize = 128;

/// The same value in the columns from `start` up to `end`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Span {
    start: u64,
    end: u64,
    /// A row of a leaf, a node's id, or the ids of two neighbours.
    value: u64,
}

/// Nodes of one level that lie side by side.
struct Band {
    row: u64,
    spans: Array<Span>,
}

pub(crate) struct Builder<'a> {
    store: &'a mut Store,
    /// The first cell, measured from the top-left cell of the root's south-east child.
    origin: [BigInt; 2],
    /// Where that cell lies within its leaf.
    inset: [u64; 2],
    /// The greatest x and y so far.
    extent: [u64; 2],
    /// The rows of the band of leaves under way, and its number.
    rows: [Array<Span>; Leaf::SIDE],
    band: u64,
    /// For each level from the leaves up, a band that may yet get a partner below it.
    waiting: Vec<Option<Band>>,
    /// The level of the root, once it is known.
    top: Option<Level>,
}

impl<'a> Builder<'a> {
    pub const MOST_BITS: u32 = u64::BITS - Leaf::SIDE as u32;

    /// Runs will be measured from the cell at `x`, `y`.
    pub fn new(store: &'a mut Store, x: &BigInt, y: &BigInt) -> Self {
        let origin = [x.clone(), y - 1];
        let inset = origin
            .each_ref()
            .map(|at| (0..LEAF_LEVEL).map(|bit| u64::from(at.bit(bit.into())) << bit).sum());
        let rows = std::array::from_fn(|_| store.array());
        Builder {
            store,
            origin,
            inset,
            extent: [0; 2],
            rows,
            band: 0,
            waiting: Vec::new(),
            top: None,
        }
    }

    /// The store, to build other trees in meanwhile.
    pub fn store(&mut self) -> &mut Store {
        self.store
    }

    /// Adds live cells after all earlier ones in reading order. `x + length` and `y` are at
    /// most 2^63, and `length` is at least 1.
    #[inline]
    pub fn add_run(&mut self, x: u64, y: u64, length: u64) -> Result<(), CapacityError> {
        let (start, row) = (x + self.inset[0], self.row_up_to(x + length - 1, y)?);
        paint::<LEAF_LEVEL>(row, start, start + length, |from, to| (1 << to) - (1 << from))
    }

    /// Like [`Builder::add_run`], for up to [`Builder::MOST_BITS`] cells from the lowest bit of a word.
    #[inline]
    pub fn add_bits(&mut self, x: u64, y: u64, cells: u64) -> Result<(), CapacityError> {
        const SIDE: u64 = Leaf::SIDE as u64;
        let Some(last) = cells.checked_ilog2() else { return Ok(()) };
        let (start, row) = (x + self.inset[0], self.row_up_to(x + u64::from(last), y)?);
        let (mut start, mut cells) = (start - start % SIDE, cells << (start % SIDE));
        while cells != 0 {
            if cells as u16 != 0 {
                paint::<LEAF_LEVEL>(row, start, start + 1, |_, _| (cells as u16).into())?;
            }
            (start, cells) = (start + SIDE, cells >> SIDE);
        }
        Ok(())
    }

    /// The row for new cells, of which this is the last.
    #[inline]
    fn row_up_to(&mut self, x: u64, y: u64) -> Result<&mut Array<Span>, CapacityError> {
        self.extent = [self.extent[0].max(x), y];
        let y = y + self.inset[1];
        if y >> LEAF_LEVEL != self.band {
            self.close_band()?;
            self.band = y >> LEAF_LEVEL;
        }
        Ok(&mut self.rows[y as usize % Leaf::SIDE])
    }

    pub fn finish(mut self) -> Result<Tree, CapacityError> {
        self.close_band()?;
        if self.waiting.is_empty() {
            return Ok(Tree::EMPTY);
        }
        let corners = (0..2)
            .flat_map(|axis| [self.origin[axis].clone(), &self.origin[axis] + self.extent[axis]]);
        let reach = corners
            .map(|at| at.bits() + 1)
            .fold(u64::from(LEAF_LEVEL) + self.waiting.len() as u64, u64::max);
        let top = Level::try_from(reach)
            .ok()
            .filter(|&top| top <= MAX_LEVEL)
            .ok_or(CapacityError::Depth)?;
        self.top = Some(top);
        for level in LEAF_LEVEL..top {
            if let Some(band) = self.slot(level).take() {
                let parents = self.merge(level, &[band])?;
                self.carry(level + 1, parents)?;
            }
        }
        let root = self.slot(top).take().expect("a band reaches the top");
        Ok(Tree { level: top, id: bytemuck::cast(root.spans[0].value as u32) })
    }

    fn slot(&mut self, level: Level) -> &mut Option<Band> {
        let at = (level - LEAF_LEVEL) as usize;
        if at >= self.waiting.len() {
            self.waiting.resize_with(at + 1, || None);
        }
        &mut self.waiting[at]
    }

    /// 1 if the node of this level that holds the origin is the second of its pair on this axis.
    fn parity(&self, axis: usize, level: Level) -> u64 {
        // The root straddles the origin, so its first half is the one with the sign bit set.
        u64::from(self.origin[axis].bit(level.into()) != (self.top == Some(level + 1)))
    }

    fn close_band(&mut self) -> Result<(), CapacityError> {
        let mut spans = self.store.array();
        merge_level(
            self.rows.each_ref().map(|row| &**row),
            &mut spans,
            |rows| Leaf(rows.map(|row| row as u16)),
            |leaves, ids| self.store.intern_leaves(leaves, ids),
        )?;
        self.rows.iter_mut().for_each(Array::clear);
        if spans.is_empty() {
            Ok(())
        } else {
            self.carry(LEAF_LEVEL, Band { row: self.band, spans })
        }
    }

    /// Adds a band below all others of its level, and merges upwards whatever is now complete.
    fn carry(&mut self, mut level: Level, mut band: Band) -> Result<(), CapacityError> {
        while let Some(above) = self.slot(level).take() {
            let parity = self.parity(1, level);
            band = if (above.row + parity) / 2 == (band.row + parity) / 2 {
                self.merge(level, &[above, band])?
            } else {
                *self.slot(level) = Some(band);
                self.merge(level, &[above])?
            };
            level += 1;
        }
        *self.slot(level) = Some(band);
        Ok(())
    }

    /// The parents of one or two bands that have the same parents.
    fn merge(&mut self, level: Level, bands: &[Band]) -> Result<Band, CapacityError> {
        let (across, down) = (self.parity(0, level), self.parity(1, level));
        let mut pairs = [self.store.array(), self.store.array()];
        for band in bands {
            for span in &*band.spans {
                let ids = |from, to| (from..to).map(|half| span.value << (32 * half)).sum();
                let row = &mut pairs[(band.row + down) as usize % 2];
                paint::<1>(row, span.start + across, span.end + across, ids)?;
            }
        }
        let mut spans = self.store.array();
        merge_level(
            [&pairs[0], &pairs[1]],
            &mut spans,
            |[north, south]| {
                bytemuck::cast([north, north >> 32, south, south >> 32].map(|id| id as u32))
            },
            |nodes, ids| self.store.intern_nodes(level + 1, nodes, ids),
        )?;
        Ok(Band { row: (bands[0].row + down) / 2, spans })
    }
}

/// Adds the items from `start` up to `end` to a row whose columns hold 2^`LOG` items each.
/// `value` gives the bits for a range of items within one column.
#[inline]
fn paint<const LOG: u32>(
    row: &mut Array<Span>,
    mut start: u64,
    end: u64,
    value: impl Fn(u64, u64) -> u64,
) -> Result<(), CapacityError> {
    let width = 1 << LOG;
    while start < end {
        let (column, from) = (start >> LOG, start % width);
        let to = (end - start + from).min(width);
        let columns = if from == 0 { ((end - start) >> LOG).max(1) } else { 1 };
        match row.last_mut() {
            Some(last) if last.start == column => last.value |= value(from, to),
            _ => row.push(Span { start: column, end: column + columns, value: value(from, to) })?,
        }
        start = (column + columns) << LOG;
    }
    Ok(())
}

/// Walks `N` rows together, and makes a node for each stretch over which none of them changes.
/// The nodes are interned in batches, so that their cache misses overlap.
fn merge_level<const N: usize, Key>(
    mut rows: [&[Span]; N],
    nodes: &mut Array<Span>,
    key: impl Fn([u64; N]) -> Key,
    mut intern: impl FnMut(&[Key], &mut [Id]) -> Result<(), CapacityError>,
) -> Result<(), CapacityError> {
    const EXHAUSTED: Span = Span { start: u64::MAX, end: u64::MAX, value: 0 };
    let (mut keys, mut stretches) = (Vec::with_capacity(BATCH), Vec::with_capacity(BATCH));
    let mut start = 0;
    while start != u64::MAX {
        let (mut values, mut end) = ([0; N], u64::MAX);
        for (row, value) in rows.iter_mut().zip(&mut values) {
            let passed = row.first().is_some_and(|span| span.end <= start);
            *row = &row[usize::from(passed)..];
            let span = row.first().unwrap_or(&EXHAUSTED);
            let (here, change) =
                select_unpredictable(span.start <= start, (span.value, span.end), (0, span.start));
            (*value, end) = (here, end.min(change));
        }
        if values != [0; N] {
            keys.push(key(values));
            stretches.push((start, end));
        }
        start = end;
        if keys.len() == BATCH || start == u64::MAX {
            let mut ids = [Id::EMPTY; BATCH];
            intern(&keys, &mut ids)?;
            keys.clear();
            for ((start, end), id) in stretches.drain(..).zip(ids) {
                let value = id.index() as u64;
                match nodes.last_mut() {
                    Some(last) if last.end == start && last.value == value => last.end = end,
                    _ => nodes.push(Span { start, end, value })?,
                }
            }
        }
    }
    Ok(())
}
