//! Finding the next states of cells that are held as bytes.

use super::diagram::{Diagram, MIDDLE, Place};

#[derive(PartialEq, Eq)]
pub(crate) enum Lookup {
    Diagram(Diagram),
    /// For a table whose diagram would be too large.
    Masks(Masks),
}

/// For each cell that a table reads and each state, a bit for each transition that allows it.
#[derive(PartialEq, Eq)]
pub(crate) struct Masks {
    pub(super) order: Vec<Place>,
    /// For 64 transitions after another: a word for each state, for each cell in the order.
    pub(super) words: Vec<u64>,
    pub(super) outputs: Vec<u8>,
    pub(super) states: usize,
}

impl Masks {
    fn next(&self, square: [u8; 9]) -> u8 {
        let matching = self.words.chunks(self.order.len() * self.states).map(|words| {
            let cells = words.chunks(self.states).zip(&self.order);
            cells.fold(u64::MAX, |all, (words, &place)| {
                all & words[usize::from(square[usize::from(place)])]
            })
        });
        let first = matching.enumerate().find(|&(_, bits)| bits != 0);
        first.map_or(square[usize::from(MIDDLE)], |(group, bits)| {
            self.outputs[64 * group + bits.trailing_zeros() as usize]
        })
    }
}

impl Lookup {
    /// The new state of the middle cell of a square.
    pub fn next(&self, square: [u8; 9]) -> u8 {
        match self {
            Lookup::Diagram(diagram) => diagram.next(square),
            Lookup::Masks(masks) => masks.next(square),
        }
    }

    /// About how many loads a cell takes.
    pub fn cost(&self) -> usize {
        match self {
            Lookup::Diagram(diagram) => diagram.order.len(),
            Lookup::Masks(masks) => masks.words.len() / masks.states,
        }
    }

    /// The new states of `W` by `H` cells. `window` starts a cell above and left of them, and its rows are
    /// `STRIDE` apart. The cells go through each level together, so that their loads overlap.
    #[inline(always)]
    pub fn block<const W: usize, const H: usize, const STRIDE: usize>(
        &self,
        window: &[u8],
    ) -> [[u8; W]; H] {
        let start = |place: usize| place / 3 * STRIDE + place % 3;
        let Lookup::Diagram(Diagram { order, entries, root }) = self else {
            let square = |x, y| std::array::from_fn(|place| window[start(place) + y * STRIDE + x]);
            return std::array::from_fn(|y| std::array::from_fn(|x| self.next(square(x, y))));
        };
        let mut nodes = [[*root; W]; H];
        for &place in order {
            let cells = &window[start(place.into())..][..(H - 1) * STRIDE + W];
            for (y, row) in nodes.iter_mut().enumerate() {
                for (x, node) in row.iter_mut().enumerate() {
                    *node = entries[(*node + u32::from(cells[y * STRIDE + x])) as usize];
                }
            }
        }
        nodes.map(|row| row.map(|state| state as u8))
    }
}
