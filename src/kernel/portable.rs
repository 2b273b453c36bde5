//! The kernel's vector in plain Rust, shaped so that the compiler can use 128-bit registers.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::vector::{Cells, Half, Vector};

#[derive(Clone, Copy)]
#[repr(align(16))]
pub(super) struct Rows([u64; 2]);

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
