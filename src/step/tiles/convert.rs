//! From a tree to tiles, and back.

use bytemuck::{Pod, Zeroable};

use super::edges::{SIDE, TREE_ORIGIN};
use super::field::{FIRST, REACH, Tiles, parts};
use crate::Rule;
use crate::kernel::Tile;
use crate::step::layout::Layout;
use crate::store::{Array, CapacityError, Id, LEAF_LEVEL, Leaf, Level, Quad, Store, Tree};
use crate::tree::Planes;

const TILE_LEVEL: Level = Tile::SIDE.ilog2();

/// The largest tree that leaves its tiles room to spread. It bounds the recursion here.
const HIGHEST_LEVEL: Level = TILE_LEVEL + REACH.ilog2();

/// How many tiles are interned at a time.
const BATCH: usize = 64;

/// About how many tiles some planes fill, unless that is more than `most` or they are too far out.
pub(crate) fn count_tiles(store: &Store, planes: &[Tree], most: usize) -> Option<usize> {
    fn take(store: &Store, level: Level, id: Id, left: usize) -> Option<usize> {
        if level <= TILE_LEVEL {
            return left.checked_sub(1);
        }
        let mut children = store.children(level, id).into_iter().filter(|id| !id.is_empty());
        children.try_fold(left, |left, id| take(store, level - 1, id, left))
    }
    let count = |tree: &Tree| {
        (tree.level <= HIGHEST_LEVEL)
            .then(|| Some(most - take(store, tree.level, tree.id, most)?))?
    };
    planes.iter().try_fold(0, |all: usize, tree| Some(all.max(count(tree)?)))
}

/// A node, or some of a tile's cells, and its place in Z order.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Placed {
    order: u64,
    item: u32,
    quadrant: u32,
}

/// Moves bit k to bit 2k.
fn spread_bits(bits: u32) -> u64 {
    let masks = [16, 8, 4, 2, 1].map(|width| (width, u64::MAX / ((1 << width) + 1)));
    masks.into_iter().fold(bits.into(), |bits: u64, (width, mask)| (bits | bits << width) & mask)
}

impl Tiles {
    /// The planes of some states, which [`count_tiles`] accepts and which lie on the rule's grid. There can be
    /// one sweep, which starts empty.
    pub fn of(
        store: &Store,
        planes: &[Tree],
        rule: &Rule,
        layout: Layout,
    ) -> Result<Tiles, CapacityError> {
        let mut tiles = Tiles::new(store, rule, layout)?;
        for (plane, &tree) in planes.iter().enumerate() {
            tiles.paste_node(
                store,
                plane,
                tree,
                TREE_ORIGIN.map(|at| at - (1 << (tree.level - 1))),
            )?;
        }
        tiles.put_off_pruning();
        Ok(tiles)
    }

    fn paste_node(
        &mut self,
        store: &Store,
        plane: usize,
        Tree { level, id }: Tree,
        [x, y]: [i64; 2],
    ) -> Result<(), CapacityError> {
        if id.is_empty() {
            return Ok(());
        } else if level <= TILE_LEVEL {
            let leaves = if level == LEAF_LEVEL {
                [id, Id::EMPTY, Id::EMPTY, Id::EMPTY]
            } else {
                store.children(level, id)
            };
            return self.paste(
                plane,
                &Tile::of_leaves(leaves.map(|id| store.leaves.key(id))),
                [x, y],
            );
        }
        (0..).zip(store.children(level, id)).try_for_each(|(quadrant, child): (i64, Id)| {
            let corner = [x + ((quadrant % 2) << (level - 1)), y + ((quadrant / 2) << (level - 1))];
            self.paste_node(store, plane, Tree { level: level - 1, id: child }, corner)
        })
    }

    /// The present cells, and any sweep since [`Tiles::forget_sweep`].
    pub fn planes(&mut self, store: &mut Store) -> Result<Planes, CapacityError> {
        self.gather_sweep(store)?;
        let states = (0..self.layout.states).map(|plane| (&*self, plane));
        let mut planes = Planes::empty(0);
        for (tiles, plane) in states.chain(self.trail.as_deref().map(|trail| (trail, 0))) {
            planes.push(tiles.to_tree(store, plane)?);
        }
        Ok(planes)
    }

    fn to_tree(&self, store: &mut Store, plane: usize) -> Result<Tree, CapacityError> {
        let first = self.corner([0; 2], self.shown_phase(self.phase));
        let offset = [0, 1].map(|axis| first[axis] - TREE_ORIGIN[axis]);
        let inset = offset.map(|at| at.rem_euclid(SIDE) as usize);
        let place = |number: usize| {
            [0, 1].map(|axis| i64::from(self.places[number][axis]) + offset[axis].div_euclid(SIDE))
        };
        let furthest = (FIRST..self.places.len()).flat_map(place).map(i64::unsigned_abs).max();
        // The root is 2^(log+1) tiles wide.
        let log = (furthest.unwrap_or(0) + 1).ilog2() + 1;

        let mut nodes = self.with_shown(plane, |shown| {
            let mut pieces: Array<Placed> = store.array();
            for number in FIRST..self.places.len() {
                let [column, row] = place(number).map(|at| (at + (1 << log)) as u32);
                for (quadrant, _) in parts(&shown(number), inset) {
                    let quadrant = quadrant as u32;
                    let order =
                        spread_bits(column + quadrant % 2) | spread_bits(row + quadrant / 2) << 1;
                    pieces.push(Placed { order, item: number as u32, quadrant })?;
                }
            }
            pieces.sort_unstable_by_key(|piece| piece.order);
            let squares = pieces.chunk_by(|a, b| a.order == b.order).map(|pieces| {
                let parts = pieces
                    .iter()
                    .map(|it| shown(it.item as usize).moved(inset, it.quadrant as usize));
                (pieces[0].order, parts.fold(Tile::EMPTY, |all, part| &all | &part).leaves())
            });
            intern(store, TILE_LEVEL, squares, |store, leaves: &[[Leaf; 4]], quads| {
                store.intern_leaves(leaves.as_flattened(), quads.as_flattened_mut())
            })
        })?;
        let top = TILE_LEVEL + log + 1;
        for level in TILE_LEVEL + 1..=top {
            let parents = nodes.chunk_by(|a, b| a.order / 4 == b.order / 4).map(|children| {
                let mut quad = Quad::default();
                children
                    .iter()
                    .for_each(|it| quad[it.order as usize % 4] = bytemuck::cast(it.item));
                (children[0].order / 4, quad)
            });
            nodes = intern(store, level, parents, |_, given, quads| {
                quads.copy_from_slice(given);
                Ok(())
            })?;
        }
        Ok(nodes
            .first()
            .map_or(Tree::EMPTY, |root| Tree { level: top, id: bytemuck::cast(root.item) }))
    }
}

/// Makes a node of each item, in batches. `children` finds the ids for a batch.
fn intern<T>(
    store: &mut Store,
    level: Level,
    mut items: impl Iterator<Item = (u64, T)>,
    children: impl Fn(&mut Store, &[T], &mut [Quad]) -> Result<(), CapacityError>,
) -> Result<Array<Placed>, CapacityError> {
    let mut nodes = store.array();
    loop {
        let (orders, batch): (Vec<_>, Vec<_>) = items.by_ref().take(BATCH).unzip();
        let (mut quads, mut ids) = ([Quad::default(); BATCH], [Id::EMPTY; BATCH]);
        children(store, &batch, &mut quads[..batch.len()])?;
        store.intern_nodes(level, &quads[..batch.len()], &mut ids[..batch.len()])?;
        for (order, id) in orders.into_iter().zip(ids) {
            nodes.push(Placed { order, item: bytemuck::cast(id), quadrant: 0 })?;
        }
        if batch.len() < BATCH {
            return Ok(nodes);
        }
    }
}
