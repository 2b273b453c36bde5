//! From trees to the faces of a box, and back.

use num_bigint::BigUint;

use super::leaf::{Leaves, part};
use super::tables::{Faces, Tables, VOID};
use crate::step::quadtrees::Quadtrees;
use crate::store::{
    CapacityError, Id, LEAF_LEVEL, Leaf, Level, Pool, Quad, Reachable, Store, Tree,
};
use crate::tree::{self, Planes, Stacked, TreeOp};

/// What boxes are made with.
pub(super) struct Converter<'a> {
    pub tables: &'a mut Tables,
    pub leaves: Leaves<'a>,
    pub pool: &'a mut Pool,
}

impl Converter<'_> {
    /// The box that takes a root through some generations, with nothing coming in at its sides, and the number
    /// of the root's nodes. Cells move by up to twice the generations, which the root has room for.
    pub fn box_of(
        &mut self,
        store: &Store,
        root: &Planes,
        generations: &BigUint,
        odd: bool,
    ) -> Result<(Faces, u64), CapacityError> {
        let (cells, nodes) = match root[..] {
            [only] => self.face_of_tree(store, only)?,
            _ => self.face_of_planes(store, root)?,
        };
        let (Converter { tables, leaves, pool }, top) = (self, root.top_level());
        tables.reserve(top as usize / 3 + 1, pool)?;
        let mut north =
            match generations.iter_u32_digits().next().unwrap_or(0) % (1 << leaves.level()) {
                0 => VOID,
                generations => leaves.lasting(tables, generations, odd),
            };
        for below in leaves.level()..top {
            if generations.bit(below.into()) {
                north = tables.face([Id::EMPTY, Id::EMPTY, north, north]);
            } else if north != VOID {
                north = tables.face([north, north, VOID, VOID]);
            }
        }
        Ok(([cells, Id::EMPTY, north], nodes))
    }

    /// One tree needs no hash table, as its nodes have ids.
    fn face_of_tree(&mut self, store: &Store, root: Tree) -> Result<(Id, u64), CapacityError> {
        let (nodes, mut faces) = (Reachable::of(store, root), store.array());
        faces.push(Id::EMPTY)?;
        for id in nodes.ids(LEAF_LEVEL) {
            self.tables.reserve(1, self.pool)?;
            faces.push(self.leaves.face_of(self.tables, &[store.leaf(id)]))?;
        }
        for level in LEAF_LEVEL + 1..=root.level {
            let below = std::mem::replace(&mut faces, store.array());
            faces.push(Id::EMPTY)?;
            for quarters in nodes.gather(store, level, &below) {
                self.tables.reserve(1, self.pool)?;
                faces.push(self.tables.face(quarters.map(|id| *id)))?;
            }
        }
        Ok((faces[faces.len() - 1], nodes.total() as u64))
    }

    fn face_of_planes(&mut self, store: &Store, root: &Planes) -> Result<(Id, u64), CapacityError> {
        let (id, mut nodes) = (|number: u64| Id::from_index(number as usize), 0);
        let face = tree::number_stacks(store, root, store.spare_bytes() / 2, |stack| {
            self.tables.reserve(Leaves::BOXES_FOR_A_FACE, self.pool)?;
            nodes += 1;
            let face = match stack {
                Stacked::Leaves(planes) => self.leaves.face_of(self.tables, planes),
                Stacked::Node(_, quarters) => self.tables.face(quarters.map(id)),
            };
            Ok::<_, CapacityError>(face.index() as u64)
        })?;
        Ok((id(face), nodes))
    }
}

/// One plane of the faces.
pub(super) struct PlaneOfFaces<'a> {
    pub tables: &'a Tables,
    pub leaves: Leaves<'a>,
    pub plane: usize,
}

impl PlaneOfFaces<'_> {
    /// The tree of the cells that came out of a root's box, moved back from the slanted coordinates.
    pub fn tree(
        &self,
        store: &mut Store,
        (level, cells): (Level, Id),
        generations: &BigUint,
    ) -> Result<Tree, CapacityError> {
        let slanted = tree::rebuild(store, self, level, cells)?;
        let group = [slanted.id, Id::EMPTY, Id::EMPTY, Id::EMPTY];
        tree::window(store, level, group, [generations.clone(), generations.clone()])
    }
}

impl TreeOp for PlaneOfFaces<'_> {
    type Part = Id;

    fn ready(&self, _: Level, cells: Id) -> Option<Id> {
        cells.is_empty().then_some(Id::EMPTY)
    }

    fn quarters(&self, _: &Store, level: Level, cells: Id) -> Quad {
        self.tables.children(level, cells)
    }

    fn leaf(&self, _: &Store, cells: Id) -> Leaf {
        self.leaves.plane_of(self.tables, cells, self.plane)
    }
}

/// For two states.
impl Quadtrees for Tables {
    fn children(&self, _: Level, cells: Id) -> Quad {
        self.quarters[cells.index()]
    }

    fn leaf(&self, cells: Id) -> Leaf {
        part(self, cells, 0)
    }
}
