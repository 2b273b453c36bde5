//! The kernel's vector in plain Rust, shaped so that the compiler can use 128-bit registers.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Blocks, Cells, Leaf};

#[derive(Clone, Copy)]
#[repr(align(16))]
pub(super) struct Rows([u32; 4]);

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
    fn eight_above(self) -> Rows {
        Rows(from_fn(|i| self.0[(i + 3) % 4]))
    }

    #[inline(always)]
    fn eight_below(self) -> Rows {
        Rows(from_fn(|i| self.0[(i + 1) % 4]))
    }
}

impl Blocks<1> for Rows {
    #[inline(always)]
    fn load([[nw, ne, sw, se]]: [[&Leaf; 4]; 1]) -> [Rows; 8] {
        let row =
            |west: &Leaf, east: &Leaf, y: usize| u32::from(west.0[y]) | u32::from(east.0[y]) << 16;
        from_fn(|j| Rows([row(nw, ne, j), row(nw, ne, j + 8), row(sw, se, j), row(sw, se, j + 8)]))
    }

    #[inline(always)]
    fn centres(rows: [Rows; 8]) -> [Leaf; 1] {
        [Leaf(from_fn(|y| (rows[y % 8].0[1 + y / 8] >> 8) as u16))]
    }
}
