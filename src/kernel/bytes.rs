//! Between planes of bits and a byte for each cell.

use crate::rule::Encoding;

/// For each eight cells, a byte for each that is 1 if the cell is set.
static SPREAD: [u64; 256] = {
    let (mut words, mut bits) = ([0; 256], 0);
    while bits < 256 {
        words[bits] = words[bits / 2] << 8 | bits as u64 & 1;
        bits += 1;
    }
    words
};

/// What eight bits of one plane add to the states of their cells, with the first in the lowest byte.
#[inline(always)]
pub(crate) fn in_plane(encoding: Encoding, plane: usize, bits: u8) -> u64 {
    SPREAD[usize::from(bits)] * u64::from(encoding.state(1 << plane))
}

/// The bits in one plane of eight cells, given their states.
#[inline(always)]
pub(crate) fn bits_of(encoding: Encoding, states: [u8; 8], plane: usize) -> u8 {
    /// Moves the low bit of each byte into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let bits = u64::from_le_bytes(states.map(|state| (encoding.code(state) >> plane & 1) as u8));
    (bits.wrapping_mul(GATHER) >> 56) as u8
}
