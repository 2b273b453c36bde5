//! Where a root lies, and how to change its size without moving a cell.

use num_bigint::BigInt;

use crate::store::{CapacityError, Id, LEAF_LEVEL, Leaf, Level, MAX_LEVEL, Store, Tree};

/// The x and y of the top-left cell of a root of this level.
pub(crate) fn corner(level: Level) -> (BigInt, BigInt) {
    let left = BigInt::from(-1) << (level - 1);
    let top = &left + 1;
    (left, top)
}

/// Surrounds a tree with empty space until it has at least this level.
pub(crate) fn pad(store: &mut Store, mut tree: Tree, level: Level) -> Result<Tree, CapacityError> {
    if level > MAX_LEVEL {
        return Err(CapacityError::Depth);
    }
    while tree.level < level {
        let mut children = [Id::EMPTY; 4];
        for (quadrant, child) in children.iter_mut().enumerate() {
            // Each quarter of the old root goes in the corner that touches the middle.
            let mut group = [Id::EMPTY; 4];
            *child = if tree.level == LEAF_LEVEL {
                group[3 - quadrant] = tree.id;
                store.centre(LEAF_LEVEL, group)?
            } else {
                group[3 - quadrant] = store.children(tree.level, tree.id)[quadrant];
                store.intern(tree.level, group)?
            };
        }
        tree = Tree { level: tree.level + 1, id: store.intern(tree.level + 1, children)? };
    }
    Ok(tree)
}

/// Strips empty borders. Trees with the same cells trim to the same level.
pub(crate) fn trim(store: &mut Store, mut tree: Tree) -> Result<Tree, CapacityError> {
    if tree.id.is_empty() {
        return Ok(Tree::EMPTY);
    }
    while tree.level > LEAF_LEVEL && has_empty_border(store, tree) {
        let level = tree.level - 1;
        tree = Tree { level, id: store.centre(level, store.children(tree.level, tree.id))? };
    }
    Ok(tree)
}

fn has_empty_border(store: &Store, tree: Tree) -> bool {
    let children = store.children(tree.level, tree.id);
    if tree.level == LEAF_LEVEL + 1 {
        let leaves = children.map(|id| store.leaf(id));
        return Leaf::centre(leaves.each_ref()).population()
            == leaves.iter().map(Leaf::population).sum::<u32>();
    }
    children.into_iter().enumerate().all(|(quadrant, child)| {
        let mut outer = store.children(tree.level - 1, child);
        outer[3 - quadrant] = Id::EMPTY;
        outer == [Id::EMPTY; 4]
    })
}
