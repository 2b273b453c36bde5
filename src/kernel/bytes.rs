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

/// The states of eight cells, given their bits in each plane.
#[inline(always)]
pub(crate) fn states_of(encoding: Encoding, planes: impl Iterator<Item = u8>) -> [u8; 8] {
    let parts = (0..).zip(planes).map(|(at, bits)| SPREAD[usize::from(bits)] * u64::from(encoding.state(1 << at)));
    parts.sum::<u64>().to_le_bytes()
}

/// The bits in one plane of eight cells, given their states.
#[inline(always)]
pub(crate) fn bits_of(encoding: Encoding, states: [u8; 8], plane: usize) -> u8 {
    /// Moves the low bit of each byte into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let bits = u64::from_le_bytes(states.map(|state| (encoding.code(state) >> plane & 1) as u8));
    (bits.wrapping_mul(GATHER) >> 56) as u8
}
