//! The colours that Golly gives to states.

use super::marks::Marks;

/// Red, green and blue.
pub(super) type Colour = [u8; 3];

const BACKGROUND: u32 = 0x303030;

const HISTORY: [u32; 7] = [BACKGROUND, 0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060];

const SUPER: [u32; 26] = [
    BACKGROUND, 0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080,
    0x00bfff, 0x004080, 0x40e0d0, 0x008040, 0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500,
    0xf5deb3, 0x00ffff, 0xc0c0c0, 0xc0ff80, 0xffb6c1, 0x00ff7f, 0x010101, 0xff007f,
];

const INVESTIGATOR: [u32; 21] = [
    0x000000, 0x00ec5b, 0x00c0fe, 0xfe0000, 0xfefefe, 0x4b4b4b, 0xef29fe, 0x400080, 0xfee600,
    0x968000, 0x82c800, 0x007828, 0xfe8c00, 0x8c4600, 0x0000fe, 0xc0c0c0, 0x808080, 0xfe708c,
    0xae00a8, 0x00987f, 0x00493b,
];

fn rgb(colour: u32) -> Colour {
    let [_, rgb @ ..] = colour.to_be_bytes();
    rgb
}

/// Fills a list with even steps from one colour to another.
pub(super) fn blend(colours: &mut [Colour], from: Colour, to: Colour) {
    let last = colours.len().max(2) - 1;
    for (at, colour) in colours.iter_mut().enumerate() {
        let mix = |k: usize| (usize::from(from[k]) * (last - at) + usize::from(to[k]) * at) / last;
        *colour = [0, 1, 2].map(|k| mix(k) as u8);
    }
}

/// From red at state 1 to yellow at the last.
pub(super) fn default(states: usize) -> Vec<Colour> {
    let mut colours = vec![rgb(BACKGROUND); states];
    blend(&mut colours[1..], rgb(0xff0000), rgb(0xffff00));
    colours
}

pub(super) fn of_marks(marks: Marks) -> Vec<Colour> {
    [&HISTORY[..], &SUPER, &INVESTIGATOR][marks as usize].iter().copied().map(rgb).collect()
}

/// These follow Golly's hues for each kind of state, but not its exact shades.
pub(super) fn of_von_neumann(states: usize) -> Vec<Colour> {
    let mut colours = default(32);
    for (range, from, to) in [
        (2..9, 0xff7d00, 0xffff00),
        (9..13, 0x5959ff, 0x8b8bff),
        (13..17, 0x1bb01b, 0x6aff6a),
        (17..21, 0xeb2424, 0xff5959),
        (21..25, 0xb938ff, 0xcb6aff),
        (25..26, 0x00ff80, 0),
        (26..28, 0xff8040, 0xffff80),
        (28..29, 0x21d7d7, 0),
        (29..32, 0x1bb0b0, 0x117575),
    ] {
        blend(&mut colours[range], rgb(from), rgb(to));
    }
    colours[..states].to_vec()
}
