//! Rectangles, and the smallest one that holds a tree's live cells.

use num_bigint::{BigInt, BigUint};

use super::corner;
use crate::store::{LEAF_LEVEL, Leaf, Store, Tree};

/// A rectangle of cells, of any size and in any place.
///
/// ```
/// use quadlife::{Rect, Universe};
///
/// let glider: Universe = "bo$2bo$3o!".parse()?;
/// assert_eq!(glider.bounding_box(), Some(Rect::new(0, 0, 3u32, 3u32)));
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Rect {
    /// The leftmost column.
    #[serde(serialize_with = "crate::json::text")]
    pub x: BigInt,
    /// The top row.
    #[serde(serialize_with = "crate::json::text")]
    pub y: BigInt,
    /// The number of columns.
    #[serde(serialize_with = "crate::json::text")]
    pub width: BigUint,
    /// The number of rows.
    #[serde(serialize_with = "crate::json::text")]
    pub height: BigUint,
}

impl Rect {
    /// The rectangle with this top-left cell and size.
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigUint>,
        height: impl Into<BigUint>,
    ) -> Rect {
        Rect { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    /// The smallest rectangle that holds both.
    pub(crate) fn hull(self, other: Rect) -> Rect {
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let [width, height] = [right - &x, bottom - &y].map(|span| span.into_parts().1 + 1u8);
        Rect { x, y, width, height }
    }

    /// The rightmost column.
    pub(crate) fn right(&self) -> BigInt {
        &self.x + BigInt::from(self.width.clone()) - 1
    }

    /// The bottom row.
    pub(crate) fn bottom(&self) -> BigInt {
        &self.y + BigInt::from(self.height.clone()) - 1
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Left,
    Top,
    Right,
    Bottom,
}

impl Side {
    pub const ALL: [Side; 4] = [Side::Left, Side::Top, Side::Right, Side::Bottom];

    /// The two children of a node that lie along this side.
    pub fn quadrants(self) -> [usize; 2] {
        match self {
            Side::Left => [0, 2],
            Side::Top => [0, 1],
            Side::Right => [1, 3],
            Side::Bottom => [2, 3],
        }
    }
}

pub(crate) fn bounding_box(store: &Store, tree: Tree) -> Option<Rect> {
    if tree.id.is_empty() {
        return None;
    }
    let [left, top, right, bottom] = Side::ALL.map(|side| margin(store, tree, side));
    let (x, y) = corner(tree.level);
    let side = BigUint::from(1u8) << tree.level;
    let (width, height) = (&side - &left - right, side - &top - bottom);
    Some(Rect { x: x + BigInt::from(left), y: y + BigInt::from(top), width, height })
}

/// How many empty lines lie between one side of a non-empty tree and its live cells.
///
/// Descends with the distinct nodes nearest that side, which gives one bit for each level.
fn margin(store: &Store, tree: Tree, side: Side) -> BigUint {
    let near = side.quadrants();
    let far = near.map(|quadrant| 3 - quadrant);
    let mut margin = BigUint::ZERO;
    let (mut nodes, mut next) = (vec![tree.id], Vec::new());
    for level in (LEAF_LEVEL + 1..=tree.level).rev() {
        let half = |quadrants: [usize; 2]| {
            let children = nodes.iter().map(|&id| store.children(level, id));
            children
                .flat_map(move |children| quadrants.map(|at| children[at]))
                .filter(|id| !id.is_empty())
        };
        next.clear();
        next.extend(half(near));
        if next.is_empty() {
            margin.set_bit((level - 1).into(), true);
            next.extend(half(far));
        }
        next.sort_unstable();
        next.dedup();
        std::mem::swap(&mut nodes, &mut next);
    }
    let Leaf(rows) =
        nodes.iter().fold(Leaf::EMPTY, |all, &id| all.zip(&store.leaf(id), |a, b| a | b));
    let occupied: u16 = match side {
        Side::Left | Side::Right => rows.iter().fold(0, |all, row| all | row),
        Side::Top | Side::Bottom => (0..Leaf::SIDE).map(|y| u16::from(rows[y] != 0) << y).sum(),
    };
    margin
        + match side {
            Side::Left | Side::Top => occupied.trailing_zeros(),
            Side::Right | Side::Bottom => occupied.leading_zeros(),
        }
}
