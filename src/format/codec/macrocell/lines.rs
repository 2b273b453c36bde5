//! What the writers of both forms share with each other and the reader.

use std::io::{self, Write};

use crate::store::Level;

/// This is followed by `golly` or `lifelib`. Without it, each of those assumes its own numbers for the states.
pub(super) const NUMBERING: &str = "#CLL state-numbering ";

/// How many 8x8 squares a writer remembers: as many as fit a hash table of 2^16 slots, which takes
/// about 1 MiB.
pub(super) const REMEMBERED: usize = 7 << 13;

pub(super) fn write_node(out: &mut impl Write, level: Level, quarters: [u64; 4]) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    out.write_all(digits.format(level).as_bytes())?;
    for number in quarters {
        out.write_all(b" ")?;
        out.write_all(digits.format(number).as_bytes())?;
    }
    out.write_all(b"\n")
}
