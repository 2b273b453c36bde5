//! Which 3x3 squares occur in a pattern, at a cost that follows its nodes.

use crate::rule::RuleTable;
use crate::store::{CapacityError, Id, LEAF_LEVEL, Leaf, Store, Tree};

/// Two by two nodes of one level. It stands for the squares whose top-left cell is in the first.
type Group = [Id; 4];

/// The squares of a tree on an unbounded grid, the empty one among them, unless its size is more
/// than `largest`. The size is the number of different groups at all levels, which the work of a
/// step follows too.
pub(super) fn of(
    store: &Store,
    tree: Tree,
    largest: u64,
) -> Result<Option<RuleTable>, CapacityError> {
    let around = |place| std::array::from_fn(|at| if at == place { tree.id } else { Id::EMPTY });
    let mut groups: Vec<Group> = (0..4).map(around).collect();
    let (mut size, mut _charge) = (groups.len() as u64, store.charge(0)?);
    for level in (LEAF_LEVEL + 1..=tree.level).rev() {
        let charge = store.charge(4 * groups.len() * size_of::<Group>())?;
        let mut smaller = Vec::with_capacity(4 * groups.len());
        for group in groups {
            let children = group.map(|id| store.children(level, id));
            let at = |x: usize, y: usize| children[x / 2 + y / 2 * 2][x % 2 + y % 2 * 2];
            let quarters = [(0, 0), (1, 0), (0, 1), (1, 1)]
                .map(|(x, y)| [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)]);
            smaller.extend(quarters.into_iter().filter(|it| *it != [Id::EMPTY; 4]));
        }
        smaller.sort_unstable();
        smaller.dedup();
        (groups, _charge) = (smaller, charge);
        size += groups.len() as u64;
        if size > largest {
            return Ok(None);
        }
    }
    let mut seen = [false; 512];
    for group in groups {
        note(group.map(|id| store.leaf(id)), &mut seen);
    }
    // A leaf's leftmost cell is its lowest bit, and a square's is its highest.
    let is_seen =
        |square: usize| square == 0 || seen[usize::from((square as u16).reverse_bits() >> 7)];
    Ok(Some(RuleTable::from_fn(is_seen)))
}

/// Marks the squares of a group of leaves, each with its top-left cell as the lowest bit.
fn note([nw, ne, sw, se]: [Leaf; 4], seen: &mut [bool; 512]) {
    let rows: [usize; Leaf::SIDE + 2] = std::array::from_fn(|y| {
        let (west, east) = if y < Leaf::SIDE { (&nw, &ne) } else { (&sw, &se) };
        usize::from(west.0[y % Leaf::SIDE]) | usize::from(east.0[y % Leaf::SIDE] & 3) << Leaf::SIDE
    });
    for three in rows.windows(3).filter(|three| *three != [0; 3]) {
        for x in 0..Leaf::SIDE {
            seen[three[0] >> x & 7 | (three[1] >> x & 7) << 3 | (three[2] >> x & 7) << 6] = true;
        }
    }
}
