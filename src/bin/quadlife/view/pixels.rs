//! Pixels from the pattern, and the characters that show them.

use std::ops::Range;

use num_traits::{Signed, ToPrimitive};
use quadlife::{BigInt, BigUint, Pattern, Rect, Viewport};
use ratatui::layout::Size;

use super::camera::Scale;
use super::shades;
use super::speed::power_of_two;

/// The most characters that a picture printed among other text takes.
const INLINE: Size = Size::new(78, 20);

/// The bit that Unicode gives each braille dot, by row and column.
const BRAILLE_BITS: [[u32; 2]; 4] = [[0, 3], [1, 4], [2, 5], [6, 7]];
const BRAILLE_BLANK: u32 = 0x2800;

/// The state that each pixel of a viewport shows, or else its shade.
#[derive(Clone, PartialEq)]
pub struct Pixels {
    states: Vec<u8>,
    pub are_shades: bool,
    pub view: Viewport,
}

impl Pixels {
    pub fn none() -> Self {
        Self { states: Vec::new(), are_shades: false, view: Viewport::new(0, 0, 0, 0, 0) }
    }

    /// With no room to tell the states apart, it shows the live cells.
    pub fn of(pattern: &Pattern, view: Viewport) -> Self {
        let states =
            (pattern.rule().states() > 2).then(|| pattern.pixel_states(&view).ok()).flatten();
        states.map_or_else(
            || Self::of_live_cells(pattern, view.clone()),
            |states| Self { states, are_shades: false, view: view.clone() },
        )
    }

    /// The density of the live cells. It needs the room to count them.
    pub fn shaded(pattern: &Pattern, view: Viewport) -> Self {
        Self { states: shades::of(&pattern.density(&view)), are_shades: true, view }
    }

    fn of_live_cells(pattern: &Pattern, view: Viewport) -> Self {
        Self {
            states: pattern.occupancy(&view).into_iter().map(u8::from).collect(),
            are_shades: false,
            view,
        }
    }

    pub fn is_blank(&self) -> bool {
        self.states.iter().all(|&state| state == 0)
    }

    fn state(&self, x: u32, y: u32) -> u8 {
        let (width, height) = (self.view.width(), self.view.height());
        if x < width && y < height {
            self.states[y as usize * width as usize + x as usize]
        } else {
            0
        }
    }

    fn is_alive(&self, x: u32, y: u32) -> bool {
        self.state(x, y) != 0
    }

    /// Of the pixels above 0 in these columns and rows, the lowest state or the mean shade. With none, it is 0.
    pub fn summary(&self, columns: &Range<u32>, rows: &Range<u32>) -> u8 {
        let states = rows.clone().flat_map(|y| columns.clone().map(move |x| self.state(x, y)));
        let lit = states.filter(|&state| state != 0);
        if self.are_shades {
            let (sum, count) =
                lit.fold((0, 0), |(sum, count), it| (sum + u64::from(it), count + 1));
            sum.checked_div(count).unwrap_or(0) as u8
        } else {
            lit.min().unwrap_or(0)
        }
    }

    /// The state to colour a character by. A half block may also have one for its lower half.
    pub fn states_at(&self, scale: Scale, column: u16, row: u16) -> (u8, Option<u8>) {
        let ([x, y], [width, height]) =
            (scale.whole_pixels(column, row), scale.pixels_in_character());
        match (self.state(x, y), self.state(x, y + 1)) {
            (upper @ 1.., lower @ 1..) if scale == Scale::HALF_BLOCKS && upper != lower => {
                (upper, Some(lower))
            }
            _ => (self.summary(&(x..x + width), &(y..y + height)), None),
        }
    }

    /// What these pixels tell of another view, to show until its own arrive.
    pub fn seen_through(&self, view: Viewport) -> Self {
        let (from, to) = (self.view.area(), view.area());
        let sources = |offset: BigInt, count: u32, limit: u32| -> Vec<Range<u32>> {
            let source = |cell: BigInt| cell >> self.view.zoom();
            let edge = |pixel: u32| &offset + (BigInt::from(pixel) << view.zoom());
            (0..count)
                .map(|at| {
                    clamp(source(edge(at)), limit)..clamp(source(edge(at + 1) - 1) + 1, limit)
                })
                .collect()
        };
        let columns = sources(to.x - from.x, view.width(), self.view.width());
        let rows = sources(to.y - from.y, view.height(), self.view.height());
        let states = rows.iter().flat_map(|ys| columns.iter().map(|xs| self.summary(xs, ys)));
        Self { states: states.collect(), are_shades: self.are_shades, view }
    }

    /// The character at a place, or `None` if it shows no live cell.
    pub fn character(&self, scale: Scale, column: u16, row: u16) -> Option<char> {
        let [x, y] = scale.whole_pixels(column, row);
        match scale {
            // A gap on two sides parts each tile from the next.
            Scale::TILES if column % 4 == 3 => None,
            Scale::TILES if row % 2 == 1 => self.is_alive(x, y).then_some('▀'),
            Scale::TILES | Scale::BLOCKS => self.is_alive(x, y).then_some('█'),
            Scale::HALF_BLOCKS => match (self.is_alive(x, y), self.is_alive(x, y + 1)) {
                (true, true) => Some('█'),
                (true, false) => Some('▀'),
                (false, true) => Some('▄'),
                (false, false) => None,
            },
            _ => self.braille(x, y),
        }
    }

    fn braille(&self, left: u32, top: u32) -> Option<char> {
        let mut dots = 0;
        for (y, bits) in (top..).zip(BRAILLE_BITS) {
            for (x, bit) in (left..).zip(bits) {
                dots |= u32::from(self.is_alive(x, y)) << bit;
            }
        }
        char::from_u32(BRAILLE_BLANK + dots).filter(|_| dots != 0)
    }
}

/// The columns and the rows of pixels that touch `area`.
pub fn touching(area: &Rect, view: &Viewport) -> [Range<u32>; 2] {
    let Rect { x, y, .. } = view.area();
    let pixels = |first: BigInt, length: &BigUint, count| {
        let last = &first + BigInt::from(length.clone()) - 1u8;
        clamp(first >> view.zoom(), count)..clamp((last >> view.zoom()) + 1, count)
    };
    [
        pixels(&area.x - &x, &area.width, view.width()),
        pixels(&area.y - &y, &area.height, view.height()),
    ]
}

/// The nearest number from 0 to `limit`.
pub fn clamp(number: BigInt, limit: u32) -> u32 {
    if number.is_negative() { 0 } else { number.to_u32().map_or(limit, |it| it.min(limit)) }
}

/// The live cells in `area` as a few lines of text, no wider than `columns`.
pub fn inline(pattern: &Pattern, area: &Rect, columns: u16) -> String {
    let size = Size::new(columns.clamp(1, INLINE.width), INLINE.height);
    let scale = Scale::fitting(area, size, Scale::HALF_BLOCKS);
    let [width, height] = scale.whole_pixels(size.width, size.height);
    let view = Viewport::covering(area, width, height);
    let rows = view.height().div_ceil(scale.pixels_in_character()[1]) as u16;
    let pixels = Pixels::of_live_cells(pattern, view);
    let mut text = String::new();
    for row in 0..rows {
        let character = |column| pixels.character(scale, column, row).unwrap_or(' ');
        text += (0..size.width).map(character).collect::<String>().trim_end();
        text.push('\n');
    }
    if scale.zoom() > 0 {
        text += &format!("A dot is {0} by {0} cells.\n", power_of_two(scale.zoom()));
    }
    text
}

#[cfg(test)]
mod tests {
    use quadlife::Universe;

    use super::*;

    #[test]
    fn old_pixels_stand_in_exactly_for_a_moved_or_coarser_view() {
        let mut universe = Universe::load("patterns/r-pentomino.rle").unwrap();
        universe.advance(150).unwrap();
        let pixels = |view: Viewport| Pixels::of(&universe, view);
        let all = pixels(Viewport::new(-100, -90, 1, 100, 90));
        for (x, y, zoom) in [(-30, -9, 1), (-500, 7, 5), (3, -20, 2), (-1, -1, 300), (900, 0, 1)] {
            let view = Viewport::new(x, y, zoom, 31, 17);
            assert_eq!(all.seen_through(view.clone()).states, pixels(view).states);
        }
    }
}
