//! Looking at a few fixed neighbours of every cell at once. The cost follows the distinct groups of
//! 2 by 2 neighbouring nodes.

use std::array::from_fn;

use super::pad;
use super::rebuild::{TreeOp, rebuild};
use crate::store::{CapacityError, Id, Leaf, Level, Quad, Store, Tree};

/// How far right and down a stencil's neighbour lies, from 0 to [`Stencil::REACH`].
pub(crate) type Offset = [u8; 2];

/// Which cells are alive in the result.
pub(crate) enum Stencil {
    /// Those with a live cell at any of these offsets.
    Any(Vec<Offset>),
    /// Those with a live cell at an odd number of them.
    Odd(Vec<Offset>),
    /// Those with a live cell at each of `live`, which is not empty, and at none of `dead`.
    All { live: Vec<Offset>, dead: Vec<Offset> },
}

impl Stencil {
    pub const REACH: usize = Leaf::SIDE;

    pub fn apply(&self, store: &mut Store, tree: Tree) -> Result<Tree, CapacityError> {
        // The result reaches up and to the left of the cells.
        let tree = pad(store, tree, (tree.level + 1).max(Leaf::SIDE.ilog2() + 2))?;
        rebuild(store, self, tree.level, [tree.id, Id::EMPTY, Id::EMPTY, Id::EMPTY])
    }
}

/// A part is a node and those to its east, south and south-east.
impl TreeOp for Stencil {
    type Part = Quad;

    fn ready(&self, _: Level, group: Quad) -> Option<Id> {
        (group == [Id::EMPTY; 4]).then_some(Id::EMPTY)
    }

    fn quarters(&self, store: &Store, level: Level, group: Quad) -> [Quad; 4] {
        let [nw, ne, sw, se] = group.map(|id| store.children(level, id));
        [
            nw,
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
        ]
    }

    fn leaf(&self, store: &Store, group: Quad) -> Leaf {
        let leaves = group.map(|id| store.leaves.key(id));
        let rows: [u32; 2 * Leaf::SIDE] = from_fn(|y| {
            let half = |east: usize| u32::from(leaves[y / Leaf::SIDE * 2 + east].0[y % Leaf::SIDE]);
            half(0) | half(1) << Leaf::SIDE
        });
        let at = |&[x, y]: &Offset| {
            let rows = &rows[usize::from(y)..][..Leaf::SIDE];
            Leaf(from_fn(|row| (rows[row] >> x) as u16))
        };
        match self {
            Stencil::Any(offsets) => {
                offsets.iter().map(at).fold(Leaf::EMPTY, |all, it| all.zip(&it, |a, b| a | b))
            }
            Stencil::Odd(offsets) => {
                offsets.iter().map(at).fold(Leaf::EMPTY, |all, it| all.zip(&it, |a, b| a ^ b))
            }
            Stencil::All { live, dead } => {
                let mut found = Leaf([u16::MAX; Leaf::SIDE]);
                for (offsets, flip) in [(live, 0), (dead, u16::MAX)] {
                    for offset in offsets {
                        found = found.zip(&at(offset), |a, b| a & (b ^ flip));
                        if found == Leaf::EMPTY {
                            return found;
                        }
                    }
                }
                found
            }
        }
    }
}
