//! A rule as 512 bits, one for each 3x3 neighbourhood.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::LazyLock;

use crate::Orientation;

/// The live cells of a 3x3 square, a bit each:
///
/// ```text
///   256 128  64        NW N NE
///    32  16   8        W  C  E
///     4   2   1        SW S SE
/// ```
pub(crate) type Square = usize;

pub(crate) const CENTRE: Square = 16;
pub(crate) const NEIGHBOURS: Square = 511 - CENTRE;

/// A yes or no for each [`Square`]. As a rule, it says whether the centre is alive next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RuleTable([u64; 8]);

impl RuleTable {
    pub const NEVER: RuleTable = RuleTable([0; 8]);

    pub const LIFE: RuleTable = {
        let (mut words, mut square) = ([0; 8], 0usize);
        while square < 512 {
            let lives =
                square.count_ones() == 3 || square.count_ones() == 4 && square & CENTRE != 0;
            words[square / 64] |= (lives as u64) << (square % 64);
            square += 1;
        }
        RuleTable(words)
    };

    pub fn from_fn(entry: impl Fn(Square) -> bool) -> RuleTable {
        RuleTable(from_fn(|word| (0..64).map(|bit| u64::from(entry(64 * word + bit)) << bit).sum()))
    }

    pub fn get(&self, square: Square) -> bool {
        self.0[square / 64] >> (square % 64) & 1 == 1
    }

    /// How many entries are set.
    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// Whether turning a pattern this way turns its whole future the same way.
    pub fn is_symmetric(&self, orientation: Orientation) -> bool {
        static TURNED: LazyLock<[[u16; 512]; 8]> = LazyLock::new(|| {
            Orientation::ALL.map(|it| from_fn(|square| turned(square, it) as u16))
        });
        let images =
            &TURNED[Orientation::ALL.iter().position(|&it| it == orientation).expect("all eight")];
        (0..512).all(|square| self.get(square) == self.get(images[square].into()))
    }

    /// Whether a dead cell needs at least three live neighbours to be born.
    pub fn needs_three_for_birth(&self) -> bool {
        const SPARSE: RuleTable = {
            let (mut words, mut square) = ([0; 8], 0usize);
            while square < 512 {
                words[square / 64] |=
                    ((square & CENTRE == 0 && square.count_ones() < 3) as u64) << (square % 64);
                square += 1;
            }
            RuleTable(words)
        };
        *self & SPARSE == RuleTable::NEVER
    }

    /// The tables to step with from an even generation and from an odd one. With B0 they track
    /// the cells that differ from the background, so that empty space stays empty.
    pub fn phases(&self) -> [RuleTable; 2] {
        if !self.get(0) {
            return [*self; 2];
        }
        let on_live_background = RuleTable::from_fn(|square| self.get(511 - square));
        if self.get(511) { [!on_live_background; 2] } else { [!*self, on_live_background] }
    }
}

pub(super) fn turned(square: Square, orientation: Orientation) -> Square {
    mapped(square, |cell| orientation.apply(cell))
}

/// The square with each live cell moved to another place in it, as measured from the centre.
pub(super) fn mapped(square: Square, map: impl Fn([i64; 2]) -> [i64; 2]) -> Square {
    let live = (0..9).filter(|bit| square >> bit & 1 == 1);
    let moved = live.map(|bit: i64| map([1 - bit % 3, 1 - bit / 3]));
    moved.map(|[x, y]| 1 << (4 - x - 3 * y)).sum()
}

impl BitAnd for RuleTable {
    type Output = RuleTable;

    fn bitand(self, other: RuleTable) -> RuleTable {
        RuleTable(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for RuleTable {
    type Output = RuleTable;

    fn bitor(self, other: RuleTable) -> RuleTable {
        RuleTable(from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitXor for RuleTable {
    type Output = RuleTable;

    fn bitxor(self, other: RuleTable) -> RuleTable {
        RuleTable(from_fn(|word| self.0[word] ^ other.0[word]))
    }
}

impl Not for RuleTable {
    type Output = RuleTable;

    fn not(self) -> RuleTable {
        RuleTable(self.0.map(|word| !word))
    }
}
