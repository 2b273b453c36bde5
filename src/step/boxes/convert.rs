//! From a tree to the faces of a box, and back.

use num_bigint::BigUint;

use super::leaf;
use super::tables::{Faces, Tables, VOID};
use crate::step::quadtrees::Quadtrees;
use crate::store::{
    CapacityError, Id, LEAF_LEVEL, Leaf, Level, Pool, Quad, Reachable, Store, Tree,
};
use crate::tree::{self, TreeOp};

/// The box that takes a root through some generations, with nothing coming in at its sides, and
/// the number of the root's nodes. Cells move by up to twice the generations, which the root has room for.
pub(super) fn box_of(
    tables: &mut Tables,
    store: &Store,
    pool: &mut Pool,
    root: Tree,
    generations: &BigUint,
) -> Result<(Faces, u64), CapacityError> {
    let nodes = Reachable::of(store, root);
    let mut faces = store.array();
    faces.push(Id::EMPTY)?;
    for id in nodes.ids(LEAF_LEVEL) {
        tables.reserve(1, pool)?;
        faces.push(leaf::face_of(tables, store.leaves.key(id)))?;
    }
    for level in LEAF_LEVEL + 1..=root.level {
        let below = std::mem::replace(&mut faces, store.array());
        faces.push(Id::EMPTY)?;
        for quarters in nodes.gather(store, level, &below) {
            tables.reserve(1, pool)?;
            faces.push(tables.face(quarters.map(|id| *id)))?;
        }
    }

    tables.reserve(root.level as usize / 3 + 1, pool)?;
    let mut north = match generations.iter_u32_digits().next().unwrap_or(0) % Leaf::SIDE as u32 {
        0 => VOID,
        generations => leaf::lasting(tables, generations),
    };
    for below in LEAF_LEVEL..root.level {
        if generations.bit(below.into()) {
            north = tables.face([Id::EMPTY, Id::EMPTY, north, north]);
        } else if north != VOID {
            north = tables.face([north, north, VOID, VOID]);
        }
    }
    let count = (LEAF_LEVEL..=root.level).map(|level| nodes.count(level) as u64).sum();
    Ok(([faces[faces.len() - 1], Id::EMPTY, north], count))
}

/// The tree of the cells that came out of a root's box, moved back from the slanted coordinates.
pub(super) fn tree_of(
    tables: &Tables,
    store: &mut Store,
    (level, cells): (Level, Id),
    generations: &BigUint,
) -> Result<Tree, CapacityError> {
    let slanted = tree::rebuild(store, tables, level, cells)?;
    let group = [slanted.id, Id::EMPTY, Id::EMPTY, Id::EMPTY];
    tree::window(store, level, group, [generations.clone(), generations.clone()])
}

impl Quadtrees for Tables {
    fn children(&self, _: Level, cells: Id) -> Quad {
        self.quarters[cells.index()]
    }

    fn leaf(&self, cells: Id) -> Leaf {
        leaf::cells_of(self, cells)
    }
}

impl TreeOp for Tables {
    type Part = Id;

    fn ready(&self, _: Level, cells: Id) -> Option<Id> {
        cells.is_empty().then_some(Id::EMPTY)
    }

    fn quarters(&self, _: &Store, level: Level, cells: Id) -> Quad {
        self.children(level, cells)
    }

    fn leaf(&self, _: &Store, cells: Id) -> Leaf {
        leaf::cells_of(self, cells)
    }
}
