//! What tables hold, and how it is hashed.

use bytemuck::{Pod, Zeroable};

use super::{Id, Leaf, Quad};

/// An entry starts with its key. All zeros is the empty node.
pub(crate) trait Entry: Pod + Send + Sync {
    type Key: Pod;
    fn new(key: Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn hash(key: &Self::Key) -> u64;

    /// Compares whole words at once, where `==` would branch on each field.
    #[inline(always)]
    fn same(a: &Self::Key, b: &Self::Key) -> bool {
        bytemuck::bytes_of(a) == bytemuck::bytes_of(b)
    }

    #[inline(always)]
    fn is_empty(key: &Self::Key) -> bool {
        Self::same(key, &Self::Key::zeroed())
    }
}

/// A node above the leaves.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Node {
    pub children: Quad,
    /// The centre of this level-k node, 2^(k-2) generations on.
    pub result: Id,
}

const _: () = assert!(size_of::<Node>() == 20);

/// Digits of pi and the golden ratio: any odd constants with well-mixed bits would do.
const MIX: [u64; 5] = [
    0x243f_6a88_85a3_08d3,
    0x1319_8a2e_0370_7345,
    0xa409_3822_299f_31d1,
    0x082e_fa98_ec4e_6c89,
    0x9e37_79b9_7f4a_7c15,
];

/// A hash of a few words, whose high bits are the best.
#[inline(always)]
pub(crate) fn hash_words(words: &[u64]) -> u64 {
    let pairs = words.chunks(2).zip(1u64..).map(|(pair, at)| {
        let [a, b] = [MIX[0], MIX[1]].map(|it| it.wrapping_mul(2 * at - 1));
        folded_product(pair[0] ^ a, pair.get(1).unwrap_or(&0) ^ b)
    });
    pairs.fold(0, u64::wrapping_add).wrapping_mul(MIX[4])
}

#[inline(always)]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

impl Entry for Node {
    type Key = Quad;

    #[inline(always)]
    fn new(children: Quad) -> Node {
        Node { children, result: Id::UNKNOWN }
    }

    #[inline(always)]
    fn key(&self) -> &Quad {
        &self.children
    }

    #[inline(always)]
    fn hash(key: &Quad) -> u64 {
        let [north, south]: [u64; 2] = bytemuck::cast(*key);
        folded_product(north ^ MIX[0], south ^ MIX[1]).wrapping_mul(MIX[4])
    }
}

impl Entry for Leaf {
    type Key = Leaf;

    #[inline(always)]
    fn new(key: Leaf) -> Leaf {
        key
    }

    #[inline(always)]
    fn key(&self) -> &Leaf {
        self
    }

    #[inline(always)]
    fn hash(key: &Leaf) -> u64 {
        let [a, b, c, d]: [u64; 4] = bytemuck::cast(*key);
        let top = folded_product(a ^ MIX[0], b ^ MIX[1]);
        (top ^ folded_product(c ^ MIX[2], d ^ MIX[3])).wrapping_mul(MIX[4])
    }
}
