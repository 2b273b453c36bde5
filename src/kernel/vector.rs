//! What the kernels need of a vector register, and the logic of a generation in terms of that.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::Leaf;

/// The top or bottom eight rows of a leaf, which fill a 128-bit lane.
pub(super) type Half = [u16; 8];

#[inline(always)]
pub(super) fn halves(leaf: &Leaf) -> &[Half; 2] {
    bytemuck::cast_ref(leaf)
}

/// A bit for each of many cells.
pub(super) trait Cells:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Each cell's neighbour to the west, within 64 bits.
    fn west(self) -> Self;
    fn east(self) -> Self;
    fn eight_east(self) -> Self;
    /// In the narrow layout, the rows eight above these: a shift of each lane by 32 bits.
    fn eight_above(self) -> Self;
    fn eight_below(self) -> Self;

    /// The low and high bits of a + b + c.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        [a ^ b ^ c, a & b | (a ^ b) & c]
    }

    /// Life: a cell lives if its 3x3 square holds 3, or holds 4 and the cell is one of them.
    #[inline(always)]
    fn life(self, Total { one, two, other_two, four }: Total<Self>) -> Self {
        (one | self) & !(one ^ two ^ other_two) & ((two | other_two) ^ four)
    }
}

/// The live cells in a 3x3 square, as a sum of bits with these weights.
pub(super) struct Total<V> {
    pub one: V,
    pub two: V,
    pub other_two: V,
    pub four: V,
}

impl<V: Cells> Total<V> {
    /// The total in binary, lowest bit first.
    #[inline(always)]
    pub fn bits(self) -> [V; 4] {
        let carry = self.two & self.other_two;
        [self.one, self.two ^ self.other_two, carry ^ self.four, carry & self.four]
    }
}

/// Counts each cell with its two neighbours in the row.
#[inline(always)]
pub(super) fn row_sum<V: Cells>([west, cells, east]: [V; 3]) -> [V; 2] {
    V::add(west, east, cells)
}

/// Adds the sums of three rows.
#[inline(always)]
pub(super) fn total<V: Cells>(a: [V; 2], b: [V; 2], c: [V; 2]) -> Total<V> {
    let ([one, two], [other_two, four]) = (V::add(a[0], b[0], c[0]), V::add(a[1], b[1], c[1]));
    Total { one, two, other_two, four }
}

/// A vector seen as 32-bit words, each of which is a row of a tile.
pub(super) trait Words: Cells {
    const WORDS: usize;

    fn splat(word: u32) -> Self;
    /// From the start of a slice.
    fn read(words: &[u32]) -> Self;
    fn write(self, words: &mut [u32]);
    /// Without its first word, and with that of `next` at the end.
    fn then_first_of(self, next: Self) -> Self;
    /// Without its last word, and with that of `previous` at the start.
    fn after_last_of(self, previous: Self) -> Self;
    /// Each word shifted towards its low bits, or its high ones.
    fn words_right(self, by: u32) -> Self;
    fn words_left(self, by: u32) -> Self;
    /// A bit for each word, which is set if the word shares a bit with `mask`.
    fn words_meeting(self, mask: u32) -> u32;
    /// Packs bytes that are 0 or 1.
    fn bits_of(bytes: &[u8; 64]) -> u64;

    /// The cells that lie `by` to the east of these, where `east` carries on each row.
    #[inline(always)]
    fn east_by(self, by: u32, east: Self) -> Self {
        self.words_right(by) | east.words_left(32 - by)
    }

    #[inline(always)]
    fn west_by(self, by: u32, west: Self) -> Self {
        west.east_by(32 - by, self)
    }
}

/// A vector of `N` 128-bit lanes, each of eight 16-bit words.
pub(super) trait Vector<const N: usize>: Words {
    fn from_lanes(lanes: [&Half; N]) -> Self;
    fn to_lanes(self) -> [Half; N];
    /// Interleaves the words of the low halves of each lane, and those of the high halves.
    fn zip(self, other: Self) -> [Self; 2];

    /// Transposes the 8 by 8 words in each lane, by three perfect shuffles.
    #[inline(always)]
    fn transpose(mut vectors: [Self; 8]) -> [Self; 8] {
        for _ in 0..3 {
            let old = vectors;
            for i in 0..4 {
                [vectors[2 * i], vectors[2 * i + 1]] = old[i].zip(old[i + 4]);
            }
        }
        vectors
    }

    /// Eight vectors, in which word w of a lane of vector j is row j of `half(lane, w)`.
    #[inline(always)]
    fn load<'a>(half: impl Fn(usize, usize) -> &'a Half) -> [Self; 8] {
        let mut vectors = [Self::from_lanes([&[0; 8]; N]); 8];
        for (word, vector) in vectors.iter_mut().enumerate() {
            *vector = Self::from_lanes(std::array::from_fn(|lane| half(lane, word)));
        }
        Self::transpose(vectors)
    }
}
