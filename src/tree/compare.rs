//! Operations on trees from two stores, whose ids mean nothing to each other.

use std::cell::{Cell, RefCell};

use crate::store::{CapacityError, Id, LEAF_LEVEL, Reachable, Store, Tree};

/// Copies a tree into another store.
pub(crate) fn import(into: &mut Store, from: &Store, tree: Tree) -> Result<Tree, CapacityError> {
    let into = RefCell::new(into);
    let failure = Cell::new(None);
    let or_empty = |made: Result<Id, CapacityError>| {
        made.inspect_err(|&full| failure.set(Some(full))).unwrap_or_default()
    };
    let copies = Reachable::of(from, tree).fold(
        from,
        tree.level,
        |leaf| or_empty(into.borrow_mut().intern_leaf(*leaf)),
        |level, children| or_empty(into.borrow_mut().intern(level, children.map(|&id| id))),
    );
    failure.get().map_or(Ok(Tree { level: tree.level, id: copies[copies.len() - 1] }), Err)
}

/// Whether two trimmed trees hold the same cells.
pub(crate) fn equal(ours: &Store, our_tree: Tree, theirs: &Store, their_tree: Tree) -> bool {
    if our_tree.level != their_tree.level {
        return false;
    }
    let mut pairs = vec![(our_tree.id, their_tree.id)];
    for level in (LEAF_LEVEL + 1..=our_tree.level).rev() {
        let children = |&(a, b)| ours.children(level, a).into_iter().zip(theirs.children(level, b));
        pairs = pairs.iter().flat_map(children).collect();
        pairs.sort_unstable();
        pairs.dedup();
        // Nodes are distinct within a store, so each can equal only one of the other's.
        if pairs.windows(2).any(|two| two[0].0 == two[1].0) {
            return false;
        }
    }
    pairs.into_iter().all(|(a, b)| ours.leaf(a) == theirs.leaf(b))
}
