//! The letters of isotropic hexagonal rules: ortho, meta and para. Each names an arrangement of
//! two, three or four live neighbours, up to the twelve rotations and reflections of a hexagon.
//!
//! ```text
//!     2o      2m      2p      3o      3m      3p
//!    O O     O .     O .     O O     O O     O .
//!   .   .   .   O   .   .   .   O   .   .   .   O
//!    . .     . .     . O     . .     . O     O .
//! ```
//!
//! For four, the letter is that of the two dead neighbours.

use super::table::Square;

/// The neighbours in order round the cell: NW, N, E, SE, S and W.
const RING: [Square; 6] = [256, 128, 8, 1, 2, 32];

/// The letter for the neighbours in a square. There is none if all are alike.
pub(super) fn letter(square: Square) -> Option<char> {
    let is_alive = |at: usize| square & RING[at % 6] != 0;
    let pairs = |apart| (0..6).filter(|&at| is_alive(at) && is_alive(at + apart)).count();
    // Each cell pairs with itself, so `pairs(0)` is the count. Opposite cells are counted twice.
    match (pairs(0), pairs(1), pairs(3)) {
        (2, 1, _) | (3, 2, _) | (4, 3, _) => Some('o'),
        (2, _, 2) | (3, 0, _) | (4, _, 4) => Some('p'),
        (2..=4, ..) => Some('m'),
        _ => None,
    }
}
