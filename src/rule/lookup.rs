//! Finding the next states of cells that are held as bytes.

use std::array::from_fn;

use ahash::AHashMap;

use super::diagram::{Diagram, MIDDLE, Place};

#[derive(PartialEq, Eq)]
pub(crate) enum Lookup {
    Diagram(Merged),
    /// For a table whose diagram would be too large.
    Masks(Masks),
}

/// A [`Diagram`] with fewer levels, each of which reads up to three cells.
#[derive(PartialEq, Eq)]
pub(crate) struct Merged {
    /// Each cell of each level, and what its state is multiplied by. Their sum picks a node's entry.
    levels: Vec<[(Place, u16); 3]>,
    /// The root is at 0.
    entries: Vec<u32>,
}

/// Levels are merged while that gives no more entries than this.
const MOST_MERGED: usize = 1 << 16;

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
    pub(super) fn of(diagram: &Diagram, states: usize) -> Lookup {
        let (mut levels, mut entries) = (Vec::new(), Vec::<u32>::new());
        // The nodes of the present level, and the entries that so far hold their positions in that list.
        let (mut nodes, mut parents, mut unread) = (vec![diagram.root], 0..0, &diagram.order[..]);
        while !unread.is_empty() {
            let fits = |&count: &usize| {
                count <= unread.len() && nodes.len() * states.pow(count as u32) <= MOST_MERGED
            };
            let count = [3, 2].into_iter().find(fits).unwrap_or(1);
            let weight = |at: usize| {
                count.checked_sub(at + 1).map_or(0, |power| states.pow(power as u32) as u16)
            };
            levels.push(from_fn(|at| (unread[at.min(count - 1)], weight(at))));
            unread = &unread[count..];
            let (first, width) = (entries.len(), states.pow(count as u32));
            entries[parents]
                .iter_mut()
                .for_each(|entry| *entry = (first + *entry as usize * width) as u32);
            let mut children = std::mem::take(&mut nodes);
            for _ in 0..count {
                children = children
                    .iter()
                    .flat_map(|&it| &diagram.entries[it as usize..][..states])
                    .copied()
                    .collect();
            }
            let mut positions = AHashMap::new();
            entries.extend(children.into_iter().map(|child| match unread.is_empty() {
                true => child,
                false => *positions.entry(child).or_insert_with(|| {
                    nodes.push(child);
                    nodes.len() as u32 - 1
                }),
            }));
            parents = first..entries.len();
        }
        Lookup::Diagram(Merged { levels, entries })
    }

    /// The new state of the middle cell of a square.
    pub fn next(&self, square: [u8; 9]) -> u8 {
        match self {
            Lookup::Diagram(Merged { levels, entries }) => levels.iter().fold(0, |node, level| {
                let parts =
                    level.map(|(place, weight)| u16::from(square[usize::from(place)]) * weight);
                entries[node as usize + usize::from(parts.iter().sum::<u16>())]
            }) as u8,
            Lookup::Masks(masks) => masks.next(square),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Lookup::Diagram(merged) => size_of_val(&merged.entries[..]),
            Lookup::Masks(masks) => size_of_val(&masks.words[..]) + masks.outputs.len(),
        }
    }

    /// About how many loads a cell takes.
    pub fn cost(&self) -> usize {
        match self {
            Lookup::Diagram(merged) => merged.levels.len(),
            Lookup::Masks(masks) => masks.words.len() / masks.states,
        }
    }

    /// Finds the new states of some rows of `WIDTH` cells. `window` starts a cell above and left of them, its rows
    /// are `STRIDE` apart, and it has at most `MOST` cells.
    ///
    /// All the cells go through each level together, so that their loads overlap.
    #[inline(always)]
    pub fn rows<const WIDTH: usize, const STRIDE: usize, const MOST: usize>(
        &self,
        window: &[u8],
        states: &mut [[u8; WIDTH]],
    ) {
        let start = |place: usize| place / 3 * STRIDE + place % 3;
        let Merged { levels, entries } = match self {
            Lookup::Diagram(merged) => merged,
            Lookup::Masks(masks) => {
                for (at, state) in states.as_flattened_mut().iter_mut().enumerate() {
                    let corner = at / WIDTH * STRIDE + at % WIDTH;
                    *state = masks.next(from_fn(|place| window[corner + start(place)]));
                }
                return;
            }
        };
        let (mut nodes, mut choices, len) = ([0u32; MOST], [0u16; MOST], states.len() * STRIDE);
        let (nodes, choices) = (nodes[..len].as_chunks_mut::<STRIDE>().0, &mut choices[..len]);
        for &[(a, a_weight), (b, b_weight), (c, c_weight)] in levels {
            let cells =
                |place: Place| window[start(place.into())..].iter().map(|&it| u16::from(it));
            for (((choice, a), b), c) in
                choices.iter_mut().zip(cells(a)).zip(cells(b)).zip(cells(c))
            {
                *choice = a * a_weight + b * b_weight + c * c_weight;
            }
            for (nodes, choices) in nodes.iter_mut().zip(choices.as_chunks::<STRIDE>().0) {
                for x in 0..WIDTH {
                    nodes[x] = entries[nodes[x] as usize + usize::from(choices[x])];
                }
            }
        }
        for (states, nodes) in states.iter_mut().zip(nodes) {
            for x in 0..WIDTH {
                states[x] = nodes[x] as u8;
            }
        }
    }
}
