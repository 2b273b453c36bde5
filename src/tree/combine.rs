//! Set operations on two trees of one store. The cost follows the distinct pairs of nodes.

use super::pad;
use super::rebuild::{TreeOp, rebuild};
use crate::store::{CapacityError, Id, Leaf, Level, Store, Tree};

/// Which cells are alive in the result: those in only the first tree, only the second, or both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Operation {
    first: bool,
    second: bool,
    both: bool,
}

impl Operation {
    pub const XOR: Operation = Operation { first: true, second: true, both: false };
    pub const UNION: Operation = Operation { first: true, second: true, both: true };
    pub const INTERSECTION: Operation = Operation { first: false, second: false, both: true };
    pub const DIFFERENCE: Operation = Operation { first: true, second: false, both: false };
}

pub(crate) fn combine(
    store: &mut Store,
    operation: Operation,
    [a, b]: [Tree; 2],
) -> Result<Tree, CapacityError> {
    let (a, b) = (pad(store, a, b.level)?, pad(store, b, a.level)?);
    rebuild(store, &operation, a.level, [a.id, b.id])
}

impl TreeOp for Operation {
    type Part = [Id; 2];

    fn ready(&self, _: Level, [a, b]: [Id; 2]) -> Option<Id> {
        let (kept, id) = match (a, b) {
            (_, Id::EMPTY) => (self.first, a),
            (Id::EMPTY, _) => (self.second, b),
            _ if a == b => (self.both, a),
            _ => return None,
        };
        Some(if kept { id } else { Id::EMPTY })
    }

    fn quarters(&self, store: &Store, level: Level, pair: [Id; 2]) -> [[Id; 2]; 4] {
        let [a, b] = pair.map(|id| store.children(level, id));
        std::array::from_fn(|quadrant| [a[quadrant], b[quadrant]])
    }

    fn leaf(&self, store: &Store, [a, b]: [Id; 2]) -> Leaf {
        let [first, second, both] =
            [self.first, self.second, self.both].map(|kept| if kept { u16::MAX } else { 0 });
        store.leaf(a).zip(&store.leaf(b), |a, b| a & !b & first | !a & b & second | a & b & both)
    }
}
