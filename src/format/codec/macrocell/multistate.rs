//! Writing the multistate form, in which a node of level 1 holds the states of 2x2 cells.

use std::array;
use std::io::{self, Write};

use ahash::AHashMap;

use super::lines::{REMEMBERED, write_node};
use crate::rule::Encoding;
use crate::store::{LEAF_LEVEL, Leaf, Level, Store};
use crate::tree::{self, Planes, Stacked};

/// Writes a line for each node of some planes, which have one level.
pub(super) fn write(
    out: &mut impl Write,
    store: &Store,
    planes: &Planes,
    encoding: Encoding,
) -> io::Result<()> {
    let mut lines = Lines { out, encoding, small: AHashMap::new(), count: 0 };
    if planes.has_no_cells() {
        return lines.add(LEAF_LEVEL, [0; 4]).map(drop);
    }
    let written = tree::number_stacks(store, planes, store.spare_bytes(), |stack| match stack {
        Stacked::Leaves(leaves) => {
            lines.quarters(leaves, LEAF_LEVEL, [0, 0]).and_then(|it| lines.add(LEAF_LEVEL, it))
        }
        Stacked::Node(level, quarters) => lines.add(level, quarters),
    });
    written.map(drop)
}

/// The lines written so far.
struct Lines<'w, W> {
    out: &'w mut W,
    encoding: Encoding,
    /// The numbers of nodes below the leaves. One that is forgotten gets a second line.
    small: AHashMap<(Level, [u64; 4]), u64>,
    count: u64,
}

impl<W: Write> Lines<'_, W> {
    fn add(&mut self, level: Level, quarters: [u64; 4]) -> io::Result<u64> {
        write_node(self.out, level, quarters)?;
        self.count += 1;
        Ok(self.count)
    }

    /// The four numbers for the square of `level` at this corner of a stack of leaves.
    fn quarters(
        &mut self,
        leaves: &[Leaf],
        level: Level,
        [left, top]: [usize; 2],
    ) -> io::Result<[u64; 4]> {
        let half = 1 << (level - 1);
        let corners: [_; 4] = array::from_fn(|at| [left + at % 2 * half, top + at / 2 * half]);
        let mut numbers = [0; 4];
        for (number, [x, y]) in numbers.iter_mut().zip(corners) {
            *number = match level {
                1 => self
                    .encoding
                    .state(leaves.iter().rfold(0, |code, leaf| code << 1 | leaf.0[y] >> x & 1))
                    .into(),
                _ => self.square(leaves, level - 1, [x, y])?,
            };
        }
        Ok(numbers)
    }

    /// The number of a node below the leaves, which is written if it is new.
    fn square(&mut self, leaves: &[Leaf], level: Level, corner: [usize; 2]) -> io::Result<u64> {
        let quarters = self.quarters(leaves, level, corner)?;
        if quarters == [0; 4] {
            return Ok(0);
        } else if let Some(&number) = self.small.get(&(level, quarters)) {
            return Ok(number);
        } else if self.small.len() == REMEMBERED / 4 {
            // An entry here is three times the size of a square's.
            self.small.clear();
        }
        let number = self.add(level, quarters)?;
        self.small.insert((level, quarters), number);
        Ok(number)
    }
}
