//! Rotating and reflecting a tree. The cost follows its distinct nodes.

use std::array::from_fn;

use num_bigint::BigInt;

use super::rebuild::{TreeOp, rebuild};
use super::translate;
use crate::Orientation;
use crate::store::{CapacityError, Id, Leaf, Level, Store, Tree};

/// Turns a tree about the cell at 0,0, and then moves it.
pub(crate) fn orient(
    store: &mut Store,
    tree: Tree,
    orientation: Orientation,
    offset: &[BigInt; 2],
) -> Result<Tree, CapacityError> {
    // Nodes turn about the root's middle, which is at -1/2, 1/2.
    let turned = rebuild(store, &orientation, tree.level, tree.id)?;
    let [x, y] = orientation.apply([-1, 1]);
    translate(store, turned, &[&offset[0] + (x + 1) / 2, &offset[1] + (y - 1) / 2])
}

impl TreeOp for Orientation {
    type Part = Id;

    fn ready(&self, _: Level, id: Id) -> Option<Id> {
        (id.is_empty() || *self == Orientation::Identity).then_some(id)
    }

    fn quarters(&self, store: &Store, level: Level, id: Id) -> [Id; 4] {
        let children = store.children(level, id);
        [[-1, -1], [1, -1], [-1, 1], [1, 1]].map(|corner| {
            let [x, y] = self.inverse().apply(corner);
            children[usize::from(x > 0) + 2 * usize::from(y > 0)]
        })
    }

    fn leaf(&self, store: &Store, id: Id) -> Leaf {
        let (Leaf(mut rows), [swaps, negates_x, negates_y]) = (store.leaf(id), self.steps());
        if swaps {
            rows = from_fn(|y| (0..Leaf::SIDE).map(|x| (rows[x] >> y & 1) << x).sum());
        }
        if negates_x {
            rows = rows.map(u16::reverse_bits);
        }
        if negates_y {
            rows.reverse();
        }
        Leaf(rows)
    }
}
