//! The small squares at the bottom of a macrocell file, and how they make up a leaf.

use std::array;
use std::io::{self, Write};

use crate::format::text::quote_first;
use crate::store::{LEAF_LEVEL, Leaf, Level};

/// The level of the largest square.
pub(super) const SQUARE_LEVEL: Level = 3;
const _: () = assert!(LEAF_LEVEL == SQUARE_LEVEL + 1);

/// Up to 8x8 cells: byte y is row y, and its bit 0 the leftmost cell. A smaller one lies in the
/// top-left corner.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Square(pub u64);

impl Square {
    pub const EMPTY: Square = Square(0);

    /// Reads a line such as `.*$..*$***$`, or says what is wrong with it.
    #[inline]
    pub fn parse(line: &[u8]) -> Result<Square, String> {
        let (mut cells, mut x, mut y) = (0, 0, 0);
        for (index, byte) in line.iter().enumerate() {
            match byte {
                b'.' => x += 1,
                b'$' => (x, y) = (0, y + 1),
                b'*' if x < 8 && y < 8 => (cells, x) = (cells | 1 << (8 * y + x), x + 1),
                b'*' => return Err("a cell lies outside its 8x8 square".into()),
                _ => {
                    let found = quote_first(&line[index..]);
                    return Err(format!("expected ., * or $ but found {found}"));
                }
            }
        }
        Ok(Square(cells))
    }

    /// Writes the square's line. It must have a live cell.
    pub fn write(self, out: &mut impl Write) -> io::Result<()> {
        let mut line = [b'\n'; 8 * 9 + 1];
        let (mut length, mut rows) = (0, self.0);
        while rows != 0 {
            let row = rows as u8;
            for x in 0..8 - row.leading_zeros() {
                line[length] = if row >> x & 1 == 1 { b'*' } else { b'.' };
                length += 1;
            }
            line[length] = b'$';
            length += 1;
            rows >>= 8;
        }
        out.write_all(&line[..=length])
    }

    /// The square of `level`, at most [`SQUARE_LEVEL`], that has these quarters.
    pub fn join(level: Level, [nw, ne, sw, se]: [Square; 4]) -> Square {
        let half = 1 << (level - 1);
        Square(nw.0 | ne.0 << half | (sw.0 | se.0 << half) << (8 * half))
    }

    /// A leaf with this square of `level` at its centre.
    pub fn centred(self, level: Level) -> Leaf {
        let margin = 8 - (1 << (level - 1));
        let mut rows = [0; 16];
        for (row, cells) in rows[margin..].iter_mut().zip(self.0.to_le_bytes()) {
            *row = u16::from(cells) << margin;
        }
        Leaf(rows)
    }

    /// The leaf that has these quarters.
    pub fn join_leaf(quarters: [Square; 4]) -> Leaf {
        let [nw, ne, sw, se] = quarters.map(|square| square.0.to_le_bytes());
        Leaf(array::from_fn(|y| match y {
            0..8 => u16::from_le_bytes([nw[y], ne[y]]),
            _ => u16::from_le_bytes([sw[y - 8], se[y - 8]]),
        }))
    }

    /// The quarters of a leaf.
    pub fn split_leaf(leaf: Leaf) -> [Square; 4] {
        [(0, 0), (8, 0), (0, 8), (8, 8)].map(|(left, top)| {
            Square(u64::from_le_bytes(array::from_fn(|y| (leaf.0[top + y] >> left) as u8)))
        })
    }
}
