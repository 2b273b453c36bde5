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
#[expect(clippy::needless_range_loop, reason = "each index serves several arrays")]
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
                let cells = fading::alive(count, #[inline(always)] |plane| V::read(&planes[plane].0[parity][at..]));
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
            let rows @ [a, b, c, d] = rows::<V, SHIFTED>([own, beside], [upright, diagonal], group * V::WORDS);
            (rows, [row_sum(a), row_sum(b), row_sum(c), row_sum(d)])
        },
        #[inline(always)]
        |group, lives| {
            let ([own, beside, upright, diagonal], at) = (tiles, group * V::WORDS);
            for plane in 0..count {
                let (near, far) = ([&own[plane], &beside[plane]], [&upright[plane], &diagonal[plane]]);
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

/// Under any rule, by looking up each cell that has anything near it.
#[inline(always)]
pub(super) fn look_up<V: Words, const SHIFTED: bool>(
    (lookup, encoding): (&Lookup, Encoding),
    [own, beside, upright, diagonal]: Neighbours,
    next: &mut [Tile],
) {
    let line = |plane: usize, y: usize| {
        let y = if SHIFTED { y } else { y.wrapping_sub(2) };
        let (near, far) = if y < Tile::SIDE { (own, beside) } else { (upright, diagonal) };
        let [near, far] = [near, far].map(|it| u64::from(it[plane].row(y % Tile::SIDE)));
        if SHIFTED { near | (far & 3) << Tile::SIDE } else { near << 2 | far >> (Tile::SIDE - 2) }
    };
    let (mut window, mut occupied) = ([[0; 8]; LINES * STRIDE / 8], [0; LINES]);
    for (y, eights) in window.as_chunks_mut::<{ STRIDE / 8 }>().0.iter_mut().enumerate() {
        let mut lines = [0; MOST_STATE_PLANES];
        let lines = &mut lines[..own.len()];
        lines.iter_mut().enumerate().for_each(|(plane, bits)| *bits = line(plane, y));
        occupied[y] = lines.iter().fold(0, |all, bits| all | bits);
        for (at, states) in eights.iter_mut().enumerate().filter(|_| occupied[y] != 0) {
            *states = bytes::states_of(encoding, lines.iter().map(|bits| (bits >> (8 * at)) as u8));
        }
    }
    // In the order of a tile's rows.
    let mut states = [[[0; 8]; Tile::SIDE / 8]; Tile::SIDE];
    for y in 0..Tile::SIDE {
        let near = occupied[y] | occupied[y + 1] | occupied[y + 2];
        for at in (0..Tile::SIDE / 8).filter(|at| near >> (8 * at) & 0x3ff != 0) {
            let window = &window.as_flattened()[y * STRIDE + 8 * at..];
            [states[y % 2 * Tile::SIDE / 2 + y / 2][at]] = lookup.block::<8, 1, STRIDE>(window);
        }
    }
    let pairs_of_rows: &[[u8; 64]] = bytemuck::cast_slice(&states);
    for (at, states) in pairs_of_rows.iter().enumerate() {
        let codes = states.map(|state| encoding.code(state));
        for (plane, tile) in next.iter_mut().enumerate() {
            let bits = V::bits_of(&codes.map(|code| (code >> plane & 1) as u8));
            tile.0.as_flattened_mut()[2 * at..][..2].copy_from_slice(&[bits as u32, (bits >> 32) as u32]);
        }
    }
}
