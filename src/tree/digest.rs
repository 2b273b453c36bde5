//! A short name for a shape, wherever it lies.
//!
//! The sum of a^x b^y over a node's cells follows from its children's sums, so the cost is the
//! number of distinct nodes. Moving a shape multiplies the sum by a power, which is divided out.

use std::fmt;

use num_bigint::BigInt;
use num_traits::{Euclid, ToPrimitive};

use super::{bounding_box, corner};
use crate::store::{LEAF_LEVEL, Leaf, Reachable, Store, Tree};

/// A 128-bit fingerprint of a pattern's shape, which does not depend on its position.
///
/// It is two sums of a^x b^y over the live cells, with x and y counted from the bounding box's
/// corner. It is stable between releases and machines, but it is not cryptographic.
///
/// ```
/// let mut glider: quadlife::Universe = "bo$2bo$3o!".parse()?;
/// let before = glider.digest();
/// assert_eq!(before.to_string(), "3e870c90f19878d99b2066f514b75cb3");
/// glider.advance(4)?;
/// assert_eq!(glider.digest(), before);
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest([u64; 2]);

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}{:016x}", self.0[0], self.0[1])
    }
}

/// The number that it displays as.
impl From<Digest> for u128 {
    fn from(Digest([high, low]): Digest) -> u128 {
        u128::from(high) << 64 | u128::from(low)
    }
}

/// Arithmetic modulo the safe prime 2^64 - `gap`, and the two bases used with it.
struct Field {
    gap: u64,
    a: u64,
    b: u64,
}

const FIELDS: [Field; 2] = [
    Field { gap: 1469, a: 0x243f_6a88_85a3_08d3, b: 0x1319_8a2e_0370_7344 },
    Field { gap: 2597, a: 0xa409_3822_299f_31d0, b: 0x082e_fa98_ec4e_6c89 },
];

/// For each field, and each half of each row of a leaf, the sum for every value of that byte.
static BYTE_SUMS: [[[u64; 256]; 2 * Leaf::SIDE]; 2] =
    [FIELDS[0].byte_sums(), FIELDS[1].byte_sums()];

impl Field {
    const fn prime(&self) -> u64 {
        self.gap.wrapping_neg()
    }

    const fn reduce(&self, value: u128) -> u64 {
        // 2^64 is `gap`, so the high word folds into the low. Twice leaves less than 2 primes.
        let once = (value >> 64) * self.gap as u128 + value as u64 as u128;
        let twice = (once >> 64) * self.gap as u128 + once as u64 as u128;
        let prime = self.prime() as u128;
        (if twice >= prime { twice - prime } else { twice }) as u64
    }

    /// sum + x * y
    const fn add_product(&self, sum: u64, x: u64, y: u64) -> u64 {
        self.reduce(sum as u128 + x as u128 * y as u128)
    }

    const fn product(&self, x: u64, y: u64) -> u64 {
        self.add_product(0, x, y)
    }

    const fn power(&self, mut base: u64, mut exponent: u64) -> u64 {
        let mut power = 1;
        while exponent != 0 {
            if exponent & 1 == 1 {
                power = self.product(power, base);
            }
            base = self.product(base, base);
            exponent >>= 1;
        }
        power
    }

    /// A power with any exponent, by Fermat's little theorem.
    fn big_power(&self, base: u64, exponent: &BigInt) -> u64 {
        let reduced = exponent.rem_euclid(&BigInt::from(self.prime() - 1));
        self.power(base, reduced.to_u64().expect("less than the prime"))
    }

    const fn byte_sums(&self) -> [[u64; 256]; 2 * Leaf::SIDE] {
        let mut sums = [[0; 256]; 2 * Leaf::SIDE];
        let mut cell = 0;
        while cell < Leaf::SIDE * Leaf::SIDE {
            let (x, y) = ((cell % Leaf::SIDE) as u64, (cell / Leaf::SIDE) as u64);
            let term = self.product(self.power(self.a, x), self.power(self.b, y));
            let (byte, bit) = (cell / 8, 1 << (cell % 8));
            let mut lower = 0;
            while lower < bit {
                sums[byte][bit | lower] = self.reduce(sums[byte][lower] as u128 + term as u128);
                lower += 1;
            }
            cell += 1;
        }
        sums
    }
}

fn leaf_sums(leaf: &Leaf) -> [u64; 2] {
    [0, 1].map(|i| {
        let bytes = leaf.0.iter().flat_map(|row| row.to_le_bytes());
        FIELDS[i].reduce(
            bytes.zip(&BYTE_SUMS[i]).map(|(byte, sums)| u128::from(sums[usize::from(byte)])).sum(),
        )
    })
}

pub(crate) fn digest(store: &Store, tree: Tree) -> Digest {
    let Some(bounds) = bounding_box(store, tree) else { return Digest([0; 2]) };
    // a and b to the power of the width of a node of level `below`.
    let mut below = LEAF_LEVEL;
    let mut steps =
        FIELDS.map(|field| [field.a, field.b].map(|base| field.power(base, 1 << below)));
    let sums =
        Reachable::of(store, tree).fold(store, tree.level, leaf_sums, |level, [nw, ne, sw, se]| {
            if below < level - 1 {
                below += 1;
                steps = [0, 1].map(|i| steps[i].map(|step| FIELDS[i].product(step, step)));
            }
            [0, 1].map(|i| {
                let (field, [east, south]) = (&FIELDS[i], steps[i]);
                let (top, bottom) =
                    (field.add_product(nw[i], ne[i], east), field.add_product(sw[i], se[i], east));
                field.add_product(top, bottom, south)
            })
        });
    let (left, top) = corner(tree.level);
    let (back, up) = (left - bounds.x, top - bounds.y);
    Digest([0, 1].map(|i| {
        let field = &FIELDS[i];
        field.product(
            sums[1][i],
            field.product(field.big_power(field.a, &back), field.big_power(field.b, &up)),
        )
    }))
}
