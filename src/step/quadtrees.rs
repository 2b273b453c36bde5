//! Reading cells from the store's nodes and from the faces of boxes alike.

use crate::store::{Id, Leaf, Level, Quad, Store};

pub(super) trait Quadtrees {
    fn children(&self, level: Level, id: Id) -> Quad;
    fn leaf(&self, id: Id) -> Leaf;
}

impl Quadtrees for Store {
    #[inline]
    fn children(&self, level: Level, id: Id) -> Quad {
        self.children(level, id)
    }

    #[inline]
    fn leaf(&self, id: Id) -> Leaf {
        self.leaf(id)
    }
}
