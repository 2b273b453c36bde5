//! The rows from which a tile's other phase is computed, with their neighbours on each side.

use super::Tile;
use super::logic::Row;
use super::vector::Words;

/// The four rows that give a new even row and a new odd one, for the pairs of rows from `at` on.
/// `near` is the tile and the one beside it, and `far` is the two above or below those.
#[inline(always)]
pub(super) fn rows<V: Words, const SHIFTED: bool>(
    near: [&Tile; 2],
    far: [&Tile; 2],
    at: usize,
) -> [Row<V>; 4] {
    let ([own, beside], [upright, diagonal]) = (near, far);
    let [even, odd] =
        [column::<V, SHIFTED>(own, upright, 0, at), column::<V, SHIFTED>(own, upright, 1, at)];
    let [even_beside, odd_beside] = [
        column::<V, SHIFTED>(beside, diagonal, 0, at),
        column::<V, SHIFTED>(beside, diagonal, 1, at),
    ];
    [
        row::<V, SHIFTED>(even[0], even_beside[0]),
        row::<V, SHIFTED>(odd[0], odd_beside[0]),
        row::<V, SHIFTED>(even[1], even_beside[1]),
        row::<V, SHIFTED>(odd[1], odd_beside[1]),
    ]
}

/// Some rows of one parity, and those two further down.
#[inline(always)]
fn column<V: Words, const SHIFTED: bool>(
    near: &Tile,
    far: &Tile,
    parity: usize,
    at: usize,
) -> [V; 2] {
    let (near, far, last) = (&near.0[parity], &far.0[parity], Tile::SIDE / 2 - V::WORDS);
    let own = V::read(&near[at..]);
    if SHIFTED {
        [own, own.then_first_of(V::read(if at == last { far } else { &near[at + V::WORDS..] }))]
    } else {
        [
            own.after_last_of(V::read(if at == 0 { &far[last..] } else { &near[at - V::WORDS..] })),
            own,
        ]
    }
}

#[inline(always)]
fn row<V: Words, const SHIFTED: bool>(own: V, beside: V) -> Row<V> {
    if SHIFTED {
        [own, own.east_by(1, beside), own.east_by(2, beside)]
    } else {
        [own.west_by(2, beside), own.west_by(1, beside), own]
    }
}
