//! Moving a tree. The cost follows its distinct groups of 2 by 2 neighbouring nodes.

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{One, Zero};

use super::rebuild::{TreeOp, rebuild};
use super::{bounding_box, pad, trim};
use crate::store::{CapacityError, Id, Leaf, Level, Quad, Store, Tree};

pub(crate) fn translate(
    store: &mut Store,
    tree: Tree,
    offset: &[BigInt; 2],
) -> Result<Tree, CapacityError> {
    if tree.id.is_empty() || offset.iter().all(Zero::is_zero) {
        return Ok(tree);
    }
    let reach = Level::try_from(offset[0].bits().max(offset[1].bits()) + 1);
    let tree = trim(store, tree)?;
    let tree = pad(
        store,
        tree,
        reach.map_err(|_| CapacityError::Depth)?.max(tree.level).saturating_add(1),
    )?;
    // The new root is a window onto the old one and the empty space before or after it.
    let forwards = offset.each_ref().map(|moved| moved.sign() == Sign::Plus);
    let mut group = [Id::EMPTY; 4];
    group[usize::from(forwards[0]) + 2 * usize::from(forwards[1])] = tree.id;
    let corner = [0, 1].map(|axis| match forwards[axis] {
        true => (BigUint::one() << tree.level) - offset[axis].magnitude(),
        false => offset[axis].magnitude().clone(),
    });
    window(store, tree.level, group, corner)
}

/// The square of one node's size whose corner lies this far into a 2 by 2 group of nodes.
pub(crate) fn window(
    store: &mut Store,
    level: Level,
    group: Quad,
    corner: [BigUint; 2],
) -> Result<Tree, CapacityError> {
    let aligned_to = corner.each_ref().map(|at| at.trailing_zeros().unwrap_or(u64::MAX));
    rebuild(store, &Window { corner, aligned_to }, level, group)
}

/// The move that takes one trimmed tree to another, if there is one. It makes the moved tree to be
/// sure, so callers first rule out what they can more cheaply.
pub(crate) fn offset(
    store: &mut Store,
    [a, b]: [Tree; 2],
) -> Result<Option<[BigInt; 2]>, CapacityError> {
    let [Some(from), Some(to)] = [a, b].map(|cells| bounding_box(store, cells)) else {
        return Ok(None);
    };
    if (from.width, from.height) != (to.width, to.height) {
        return Ok(None);
    }
    let offset = [to.x - from.x, to.y - from.y];
    let moved = translate(store, a, &offset)?;
    Ok((trim(store, moved)? == b).then_some(offset))
}

/// A part is a 2 by 2 group, and describes the square of one node's size at `corner` within it.
struct Window {
    /// Taken modulo the width of a node.
    corner: [BigUint; 2],
    /// At this level and below, the window does not reach the eastern or the southern nodes.
    aligned_to: [u64; 2],
}

impl TreeOp for Window {
    type Part = Quad;

    fn ready(&self, level: Level, group: Quad) -> Option<Id> {
        let aligned = self.aligned_to.iter().all(|&highest| u64::from(level) <= highest);
        (aligned || group == [Id::EMPTY; 4]).then_some(group[0])
    }

    fn quarters(&self, store: &Store, level: Level, group: Quad) -> [Quad; 4] {
        let below = u64::from(level - 1);
        let children = group.map(|id| store.children(level, id));
        let [left, top] = self.corner.each_ref().map(|at| usize::from(at.bit(below)));
        let [right, down] = self.aligned_to.map(|highest| usize::from(below > highest));
        [0, 1, 2, 3].map(|quarter| {
            [0, 1, 2, 3].map(|member| {
                let (x, y) = (left + quarter % 2 + member % 2, top + quarter / 2 + member / 2);
                let is_seen = member % 2 <= right && member / 2 <= down;
                if is_seen { children[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2] } else { Id::EMPTY }
            })
        })
    }

    fn leaf(&self, store: &Store, group: Quad) -> Leaf {
        let low = |at: &BigUint| at.iter_u32_digits().next().unwrap_or(0) as usize % Leaf::SIDE;
        let [x, y] = self.corner.each_ref().map(low);
        Leaf::window(group.map(|id| store.leaf(id)).each_ref(), x, y)
    }
}
