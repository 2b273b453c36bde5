//! One generation of one tile, under a rule with more than two states. A tile is then several planes.

use super::logic::Logic;
use super::tile_rows::rows;
use super::vector::{Words, row_sum};
use super::{Tile, bytes, fading};
use crate::rule::{Encoding, Lookup, MOST_STATE_PLANES};

/// The planes of a tile, and of those beside it, upright from it and diagonal to it.
pub(super) type Neighbours<'a> = [&'a [Tile]; 4];

/// Under a Generations rule.
#[inline(always)]
pub(super) fn fade<V: Words, const SHIFTED: bool>(
    logic: &mut impl Logic<V>,
    states: usize,
    tiles: Neighbours,
    next: &mut [Tile],
) {
    let (count, mut alive) = (next.len().min(MOST_STATE_PLANES), [Tile::EMPTY; 4]);
    for (alive, planes) in alive.iter_mut().zip(tiles) {
        for parity in 0..2 {
            for at in (0..Tile::SIDE / 2).step_by(V::WORDS) {
                let cells = fading::alive(
                    count,
                    #[inline(always)]
                    |plane| V::read(&planes[plane].0[parity][at..]),
                );
                cells.write(&mut alive.0[parity][at..]);
            }
        }
    }
    let mut cells = [[V::splat(0); MOST_STATE_PLANES]; 2];
    logic.groups(
        Tile::SIDE / 2 / V::WORDS,
        0,
        #[inline(always)]
        |group| {
            let [own, beside, upright, diagonal] = &alive;
            let rows @ [a, b, c, d] =
                rows::<V, SHIFTED>([own, beside], [upright, diagonal], group * V::WORDS);
            (rows, [row_sum(a), row_sum(b), row_sum(c), row_sum(d)])
        },
        #[inline(always)]
        |group, lives| {
            let ([own, beside, upright, diagonal], at) = (tiles, group * V::WORDS);
            for plane in 0..count {
                let (near, far) =
                    ([&own[plane], &beside[plane]], [&upright[plane], &diagonal[plane]]);
                let [_, even, odd, _] = rows::<V, SHIFTED>(near, far, at);
                (cells[0][plane], cells[1][plane]) = (even[1], odd[1]);
            }
            for parity in 0..2 {
                fading::next(&mut cells[parity][..count], states, lives[parity]);
                for plane in 0..count {
                    cells[parity][plane].write(&mut next[plane].0[parity][at..]);
                }
            }
        },
    );
}

/// The rows and columns that the new cells are computed from, and the bytes in such a row.
const LINES: usize = Tile::SIDE + 2;
const STRIDE: usize = LINES.next_multiple_of(8);

/// Under any rule, by looking up each cell of the rows that have anything near them.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "plain loops are inlined, and become vector code")]
pub(super) fn look_up<V: Words, const SHIFTED: bool>(
    (lookup, encoding): (&Lookup, Encoding),
    [own, beside, upright, diagonal]: Neighbours,
    next: &mut [Tile],
) {
    let line = |plane: usize, y: usize| {
        let y = if SHIFTED { y } else { y.wrapping_sub(2) };
        let (near, far) = if y < Tile::SIDE { (own, beside) } else { (upright, diagonal) };
        let (near, far) =
            (u64::from(near[plane].row(y % Tile::SIDE)), u64::from(far[plane].row(y % Tile::SIDE)));
        if SHIFTED { near | (far & 3) << Tile::SIDE } else { near << 2 | far >> (Tile::SIDE - 2) }
    };
    let (mut window, mut occupied) = ([[0; STRIDE / 8]; LINES], [0; LINES]);
    for plane in 0..own.len() {
        for y in 0..LINES {
            let bits = line(plane, y);
            occupied[y] |= bits;
            for at in 0..STRIDE / 8 {
                window[y][at] += bytes::in_plane(encoding, plane, (bits >> (8 * at)) as u8).to_le();
            }
        }
    }
    let first = occupied.iter().position(|&it| it != 0).map_or(0, |y| y.saturating_sub(2));
    let end = occupied.iter().rposition(|&it| it != 0).map_or(0, |y| Tile::SIDE.min(y + 1));
    let (window, mut states) =
        (&bytemuck::bytes_of(&window)[first * STRIDE..], [[0; Tile::SIDE]; Tile::SIDE]);
    lookup.rows::<{ Tile::SIDE }, STRIDE, { Tile::SIDE * STRIDE }>(window, &mut states[first..end]);
    for (at, states) in bytemuck::cast_slice::<_, [u8; 64]>(&states).iter().enumerate() {
        let (mut codes, mut bytes) = ([0; 64], [0; 64]);
        for x in 0..64 {
            codes[x] = encoding.code(states[x]);
        }
        for (plane, tile) in next.iter_mut().enumerate() {
            for x in 0..64 {
                bytes[x] = u8::from(codes[x] & 1 << plane != 0);
            }
            let bits = V::bits_of(&bytes);
            (tile.0[0][at], tile.0[1][at]) = (bits as u32, (bits >> 32) as u32);
        }
    }
}
