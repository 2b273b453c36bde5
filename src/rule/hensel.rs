//! Hensel's letters, which name each arrangement of live neighbours up to rotation and reflection.

use std::sync::LazyLock;

use super::table::{NEIGHBOURS, Square, turned};
use crate::Orientation;

const NW: Square = 256;
const N: Square = 128;
const NE: Square = 64;
const W: Square = 32;
const E: Square = 8;
const SW: Square = 4;
const S: Square = 2;
const SE: Square = 1;

/// One example of each arrangement of up to four. For more, it gives the dead neighbours.
const EXAMPLES: [(char, &[Square]); 13] = [
    ('a', &[N | NE, N | NE | E, N | NE | E | SE]),
    ('c', &[NE, NE | SE, NE | SE | SW, NE | SE | SW | NW]),
    ('e', &[N, N | E, N | E | S, N | E | S | W]),
    ('i', &[N | S, NE | E | SE, N | NE | SE | S]),
    ('j', &[N | E | SE, N | E | S | SW]),
    ('k', &[N | SE, N | E | SW, N | E | SE | SW]),
    ('n', &[NE | SW, N | NE | SE, NE | E | SE | SW]),
    ('q', &[N | NE | SW, N | NE | E | SW]),
    ('r', &[N | NE | S, N | NE | E | S]),
    ('t', &[N | SE | S | SW]),
    ('w', &[NE | E | S | SW]),
    ('y', &[N | SE | SW, N | NE | SE | SW]),
    ('z', &[N | NE | S | SW]),
];

/// The letter for the neighbours in a square. There is none if all are alike.
pub(super) fn letter(square: Square) -> Option<char> {
    static LETTERS: LazyLock<[Option<char>; 512]> = LazyLock::new(|| {
        let mut letters = [None; 512];
        for (letter, examples) in EXAMPLES {
            for &example in examples {
                for square in Orientation::ALL.map(|orientation| turned(example, orientation)) {
                    letters[square] = Some(letter);
                    if square.count_ones() < 4 {
                        letters[NEIGHBOURS ^ square] = Some(letter);
                    }
                }
            }
        }
        letters
    });
    LETTERS[square & NEIGHBOURS]
}
