//! Generations rules, on planes: the cells that are not in state 0, and then the bits of their ages.
//!
//! A cell of age 0 is alive. One that does not stay so grows older until it is gone.

use super::vector::Cells;

/// The live cells, given each plane in turn.
#[inline(always)]
pub(super) fn alive<V: Cells>(planes: usize, plane: impl Fn(usize) -> V) -> V {
    let mut cells = plane(0);
    for at in 1..planes {
        cells = cells & !plane(at);
    }
    cells
}

/// Takes some cells to the next generation, given those that the two-state rule would have alive.
#[inline(always)]
pub(super) fn next<V: Cells>(planes: &mut [V], states: usize, lives: V) {
    let (present, ages) = planes.split_first_mut().expect("plane 0");
    let (mut is_alive, mut is_last) = (lives, *present);
    for (bit, &age) in ages.iter().enumerate() {
        is_alive = is_alive & !age;
        is_last = is_last & if (states - 2) >> bit & 1 == 1 { age } else { !age };
    }
    let fading = *present & !is_alive & !is_last;
    let mut carry = fading;
    for age in ages {
        (*age, carry) = ((*age ^ carry) & fading, carry & *age);
    }
    *present = is_alive | fading;
}
