//! The kernel's vector in plain Rust, shaped so that the compiler can use 128-bit registers.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::program::{Program, UsesLogic};
use super::vector::{Cells, Half, Vector, Words};

#[inline(never)]
pub(super) fn run(program: &Program, odd: bool, job: impl UsesLogic) {
    program.run::<Rows, 1>(odd, job);
}

#[derive(Clone, Copy)]
#[repr(align(16))]
struct Rows([u64; 2]);

macro_rules! bitwise {
    ($trait:ident, $method:ident) => {
        impl $trait for Rows {
            type Output = Rows;

            #[inline(always)]
            fn $method(self, other: Rows) -> Rows {
                Rows(from_fn(|i| self.0[i].$method(other.0[i])))
            }
        }
    };
}

bitwise!(BitAnd, bitand);
bitwise!(BitOr, bitor);
bitwise!(BitXor, bitxor);

impl Not for Rows {
    type Output = Rows;

    #[inline(always)]
    fn not(self) -> Rows {
        Rows(self.0.map(|row| !row))
    }
}

impl Cells for Rows {
    #[inline(always)]
    fn west(self) -> Rows {
        Rows(self.0.map(|row| row << 1))
    }

    #[inline(always)]
    fn east(self) -> Rows {
        Rows(self.0.map(|row| row >> 1))
    }

    #[inline(always)]
    fn eight_east(self) -> Rows {
        Rows(self.0.map(|row| row >> 8))
    }

    #[inline(always)]
    fn eight_above(self) -> Rows {
        Rows([self.0[0] << 32, self.0[1] << 32 | self.0[0] >> 32])
    }

    #[inline(always)]
    fn eight_below(self) -> Rows {
        Rows([self.0[0] >> 32 | self.0[1] << 32, self.0[1] >> 32])
    }
}

impl Rows {
    #[inline(always)]
    fn words(self) -> [u32; 4] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    fn of_words(word: impl Fn(usize) -> u32) -> Rows {
        Rows(bytemuck::cast([word(0), word(1), word(2), word(3)]))
    }
}

impl Words for Rows {
    const WORDS: usize = 4;

    #[inline(always)]
    fn splat(word: u32) -> Rows {
        Rows::of_words(|_| word)
    }

    #[inline(always)]
    fn read(words: &[u32]) -> Rows {
        Rows::of_words(|at| words[at])
    }

    #[inline(always)]
    fn write(self, words: &mut [u32]) {
        words[..4].copy_from_slice(&self.words());
    }

    #[inline(always)]
    fn then_first_of(self, next: Rows) -> Rows {
        Rows::of_words(|at| if at < 3 { self.words()[at + 1] } else { next.words()[0] })
    }

    #[inline(always)]
    fn after_last_of(self, previous: Rows) -> Rows {
        Rows::of_words(|at| if at > 0 { self.words()[at - 1] } else { previous.words()[3] })
    }

    #[inline(always)]
    fn words_right(self, by: u32) -> Rows {
        Rows::of_words(|at| self.words()[at] >> by)
    }

    #[inline(always)]
    fn words_left(self, by: u32) -> Rows {
        Rows::of_words(|at| self.words()[at] << by)
    }

    #[inline(always)]
    fn words_meeting(self, mask: u32) -> u32 {
        (0..4).map(|at| u32::from(self.words()[at] & mask != 0) << at).sum()
    }

    #[inline(always)]
    fn bits_of(bytes: &[u8; 64]) -> u64 {
        /// Moves the low bit of each byte into the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let eights = bytes.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight));
        eights.rfold(0, |bits, eight| bits << 8 | eight.wrapping_mul(GATHER) >> 56)
    }
}

impl Vector<1> for Rows {
    #[inline(always)]
    fn from_lanes([words]: [&Half; 1]) -> Rows {
        Rows(bytemuck::cast::<Half, [u64; 2]>(words.map(u16::to_le)).map(u64::from_le))
    }

    #[inline(always)]
    fn to_lanes(self) -> [Half; 1] {
        [bytemuck::cast::<[u64; 2], Half>(self.0.map(u64::to_le)).map(u16::from_le)]
    }

    #[inline(always)]
    fn zip(self, other: Rows) -> [Rows; 2] {
        let both = [self.to_lanes()[0], other.to_lanes()[0]];
        [0, 4].map(|first| Rows::from_lanes([&from_fn(|at| both[at % 2][first + at / 2])]))
    }
}
