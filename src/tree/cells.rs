//! Reading, setting and listing single cells.

use std::ops::RangeInclusive;

use super::pad;
use crate::store::{CapacityError, Id, LEAF_LEVEL, Leaf, Level, Store, Tree};

/// A cell, measured from the top-left cell of the root's south-east child.
#[derive(Clone, Copy)]
struct PlacedNode {
    x: i128,
    y: i128,
}

impl PlacedNode {
    fn of(x: i64, y: i64) -> PlacedNode {
        PlacedNode { x: x.into(), y: i128::from(y) - 1 }
    }

    /// The lowest root that holds the cell, leaving out a root that is a leaf.
    fn level(self) -> Level {
        let magnitude = self.x.max(!self.x) | self.y.max(!self.y);
        (i128::BITS - magnitude.leading_zeros() + 1).max(LEAF_LEVEL + 1)
    }

    /// Which child holds the cell, of a node at `level` under a root at `top`.
    fn quadrant(self, level: Level, top: Level) -> usize {
        let bit = |value: i128| (value >> (level - 1).min(i128::BITS - 1)) as usize & 1;
        // The root straddles the origin, so its first half is the one with the sign bit set.
        (bit(self.x) | bit(self.y) << 1) ^ if level == top { 3 } else { 0 }
    }

    /// The row of the cell in its leaf, and its bit in that row.
    fn in_leaf(self) -> (usize, u16) {
        (self.y as usize % Leaf::SIDE, 1 << (self.x as usize % Leaf::SIDE))
    }
}

pub(crate) fn is_alive(store: &Store, tree: Tree, x: i64, y: i64) -> bool {
    let mut place = PlacedNode::of(x, y);
    if tree.level == LEAF_LEVEL {
        let half = Leaf::SIDE as i128 / 2;
        place = PlacedNode { x: place.x + half, y: place.y + half };
        if (place.x | place.y) >> LEAF_LEVEL != 0 {
            return false;
        }
    } else if place.level() > tree.level {
        return false;
    }
    let levels = (LEAF_LEVEL + 1..=tree.level).rev();
    let leaf = levels
        .fold(tree.id, |id, level| store.children(level, id)[place.quadrant(level, tree.level)]);
    let (row, bit) = place.in_leaf();
    store.leaf(leaf).0[row] & bit != 0
}

/// The tree with one cell changed.
pub(crate) fn with_cell(
    store: &mut Store,
    tree: Tree,
    x: i64,
    y: i64,
    alive: bool,
) -> Result<Tree, CapacityError> {
    let place = PlacedNode::of(x, y);
    let Tree { level: top, mut id } = pad(store, tree, place.level())?;
    let mut path = Vec::with_capacity(top as usize);
    for level in (LEAF_LEVEL + 1..=top).rev() {
        let children = store.children(level, id);
        path.push((level, children));
        id = children[place.quadrant(level, top)];
    }
    let (mut leaf, (row, bit)) = (store.leaf(id), place.in_leaf());
    leaf.0[row] = if alive { leaf.0[row] | bit } else { leaf.0[row] & !bit };
    id = store.intern_leaf(leaf)?;
    for (level, mut children) in path.into_iter().rev() {
        children[place.quadrant(level, top)] = id;
        id = store.intern(level, children)?;
    }
    Ok(Tree { level: top, id })
}

/// The live cells within a rectangle, found lazily, a leaf at a time. It holds ids and not the
/// store, so the store may change between two leaves; see [`Cells::renumber`].
pub(crate) struct Cells {
    columns: RangeInclusive<i128>,
    rows: RangeInclusive<i128>,
    /// Nodes still to visit, each with the x and y of its top-left cell.
    stack: Vec<(Tree, i128, i128)>,
    /// The cells of the current leaf that are still to be listed, and its top-left cell.
    leaf: (Leaf, i128, i128),
}

impl Cells {
    /// Four nodes of this level around the origin cover every `i64`.
    const COVERING_LEVEL: Level = i64::BITS;

    pub fn new(
        store: &Store,
        tree: Tree,
        columns: RangeInclusive<i128>,
        rows: RangeInclusive<i128>,
    ) -> Cells {
        Cells { columns, rows, stack: Cells::covering(store, tree), leaf: (Leaf::EMPTY, 0, 0) }
    }

    /// The nodes of a tree that hold all its cells with `i64` coordinates.
    fn covering(store: &Store, tree: Tree) -> Vec<(Tree, i128, i128)> {
        if tree.level <= Self::COVERING_LEVEL {
            let corner = -1 << (tree.level - 1);
            vec![(tree, corner, corner + 1)]
        } else {
            let level = Self::COVERING_LEVEL;
            let innermost = |(quadrant, child): (usize, Id)| {
                let id = (level + 1..tree.level)
                    .rev()
                    .fold(child, |id, at| store.children(at, id)[3 - quadrant]);
                let (x, y) = offset(quadrant, level);
                (Tree { level, id }, x - (1 << level), y - (1 << level) + 1)
            };
            store
                .children(tree.level, tree.id)
                .into_iter()
                .enumerate()
                .rev()
                .map(innermost)
                .collect()
        }
    }

    /// Finds the nodes still to visit again, by their places in `tree`. Call it after a collection.
    pub fn renumber(&mut self, store: &Store, tree: Tree) {
        let covering = Cells::covering(store, tree);
        for (node, x, y) in &mut self.stack {
            let holds =
                |(top, left, up): &&(Tree, i128, i128)| ((*x - left) | (*y - up)) >> top.level == 0;
            let &(top, left, up) = covering.iter().find(holds).expect("a node of the same tree");
            node.id = (node.level..top.level).rev().fold(top.id, |id, below| {
                let quadrant = ((*x - left) >> below & 1) + 2 * ((*y - up) >> below & 1);
                store.children(below + 1, id)[quadrant as usize]
            });
        }
    }

    /// Moves on to the next leaf. Returns `None` if there is none.
    pub fn next_leaf(&mut self, store: &Store) -> Option<()> {
        loop {
            let (Tree { level, id }, x, y) = self.stack.pop()?;
            let meets = |range: &RangeInclusive<i128>, from: i128| {
                from.max(*range.start()) <= (from + (1 << level) - 1).min(*range.end())
            };
            if id.is_empty() || !meets(&self.columns, x) || !meets(&self.rows, y) {
                continue;
            }
            if level == LEAF_LEVEL {
                self.leaf = (store.leaf(id), x, y);
                return Some(());
            }
            for (quadrant, id) in store.children(level, id).into_iter().enumerate().rev() {
                let (dx, dy) = offset(quadrant, level - 1);
                self.stack.push((Tree { level: level - 1, id }, x + dx, y + dy));
            }
        }
    }

    /// The next cell of the current leaf.
    pub fn next_in_leaf(&mut self) -> Option<(i64, i64)> {
        loop {
            let (Leaf(rows), left, top) = &mut self.leaf;
            let row = rows.iter().position(|&row| row != 0)?;
            let (x, y) = (*left + i128::from(rows[row].trailing_zeros()), *top + row as i128);
            rows[row] &= rows[row] - 1;
            if self.columns.contains(&x) && self.rows.contains(&y) {
                return Some((x as i64, y as i64));
            }
        }
    }
}

/// How far a child of this level lies from its parent's corner.
fn offset(quadrant: usize, level: Level) -> (i128, i128) {
    ((quadrant as i128 % 2) << level, (quadrant as i128 / 2) << level)
}
