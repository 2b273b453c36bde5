//! Keeping only the cells within a rectangle. The cost follows the nodes that its sides cut.

use bytemuck::{Pod, Zeroable};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::bounds::Side;
use super::rebuild::{TreeOp, rebuild};
use super::{Operation, Rect, combine, corner};
use crate::store::{CapacityError, Id, LEAF_LEVEL, Leaf, Level, MAX_LEVEL, Store, Tree};

pub(crate) fn crop(store: &mut Store, tree: Tree, rect: &Rect) -> Result<Tree, CapacityError> {
    let (left, top) = corner(tree.level);
    let (right, bottom): (BigInt, BigInt) = (-&top, -&left);
    let margins = [&rect.x - left, &rect.y - top, right - rect.right(), bottom - rect.bottom()]
        .map(|margin| BigUint::try_from(margin).unwrap_or_default());
    if margins.iter().any(|margin| margin.bits() > tree.level.into()) {
        return Ok(Tree::EMPTY);
    }
    let cuts = margins.each_ref().map(|margin| u8::from(!margin.is_zero()));
    rebuild(store, &Crop { margins }, tree.level, Piece { id: tree.id, cuts })
}

/// The cells of a tree that lie outside a rectangle.
pub(crate) fn without(store: &mut Store, tree: Tree, rect: &Rect) -> Result<Tree, CapacityError> {
    let inside = crop(store, tree, rect)?;
    combine(store, Operation::DIFFERENCE, [tree, inside])
}

/// Every cell of a rectangle.
pub(crate) fn solid(store: &mut Store, rect: &Rect) -> Result<Tree, CapacityError> {
    let reach = [&rect.x, &rect.y, &rect.right(), &rect.bottom()].map(BigInt::bits);
    let level = reach.into_iter().fold(LEAF_LEVEL.into(), |level: u64, bits| level.max(bits + 2));
    let level =
        Level::try_from(level).ok().filter(|&it| it <= MAX_LEVEL).ok_or(CapacityError::Depth)?;
    let mut id = store.intern_leaf(Leaf([u16::MAX; Leaf::SIDE]))?;
    for level in LEAF_LEVEL + 1..=level {
        id = store.intern(level, [id; 4])?;
    }
    crop(store, Tree { level, id }, rect)
}

struct Crop {
    /// How many lines to clear at each side of the root. Within a node that a side cuts, the
    /// number of lines is the margin modulo the node's width.
    margins: [BigUint; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Piece {
    id: Id,
    /// 1 for each side of the rectangle that passes through the node.
    cuts: [u8; 4],
}

impl TreeOp for Crop {
    type Part = Piece;

    fn ready(&self, _: Level, piece: Piece) -> Option<Id> {
        (piece.id.is_empty() || piece.cuts == [0; 4]).then_some(piece.id)
    }

    fn quarters(&self, store: &Store, level: Level, piece: Piece) -> [Piece; 4] {
        let mut quarters = store.children(level, piece.id).map(|id| Piece { id, cuts: piece.cuts });
        for (at, side) in Side::ALL.into_iter().enumerate().filter(|&(at, _)| piece.cuts[at] == 1) {
            let past_middle = self.margins[at].bit((level - 1).into());
            for near in side.quadrants() {
                if past_middle {
                    quarters[near].id = Id::EMPTY;
                } else {
                    quarters[3 - near].cuts[at] = 0;
                }
            }
        }
        quarters
    }

    fn leaf(&self, store: &Store, piece: Piece) -> Leaf {
        let [left, top, right, bottom] = std::array::from_fn(|at| {
            let low = self.margins[at].iter_u32_digits().next().filter(|_| piece.cuts[at] == 1);
            low.unwrap_or(0) as usize % Leaf::SIDE
        });
        let Leaf(rows) = store.leaf(piece.id);
        let columns = u16::MAX << left & u16::MAX >> right;
        Leaf(std::array::from_fn(|y| {
            if (top..Leaf::SIDE - bottom).contains(&y) { rows[y] & columns } else { 0 }
        }))
    }
}
