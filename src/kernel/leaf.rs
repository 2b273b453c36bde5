//! The bitmaps at the bottom of the tree.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

/// A square of cells: rows from the top, with bit 0 leftmost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Leaf(pub [u16; Leaf::SIDE]);

impl Leaf {
    pub const SIDE: usize = 16;
    pub const EMPTY: Leaf = Leaf([0; Leaf::SIDE]);

    pub fn population(&self) -> u32 {
        let words: [u64; 4] = bytemuck::cast(*self);
        words.iter().map(|word| word.count_ones()).sum()
    }

    /// The square whose corner lies `x` right and `y` down from that of a 2 by 2 group.
    #[inline]
    pub fn window([nw, ne, sw, se]: [&Leaf; 4], x: usize, y: usize) -> Leaf {
        Leaf(from_fn(|row| {
            let (west, east) = if row + y < Leaf::SIDE { (nw, ne) } else { (sw, se) };
            let row = (row + y) % Leaf::SIDE;
            ((u32::from(west.0[row]) | u32::from(east.0[row]) << Leaf::SIDE) >> x) as u16
        }))
    }

    /// The middle of a 2 by 2 group.
    #[inline]
    pub fn centre(group: [&Leaf; 4]) -> Leaf {
        Leaf::window(group, Leaf::SIDE / 2, Leaf::SIDE / 2)
    }

    /// Combines two leaves row by row.
    pub fn zip(&self, other: &Leaf, combine: impl Fn(u16, u16) -> u16) -> Leaf {
        Leaf(from_fn(|row| combine(self.0[row], other.0[row])))
    }
}
