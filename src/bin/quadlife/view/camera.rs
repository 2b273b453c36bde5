//! Which cells the window shows, and how large.
//!
//! Sizes are counted in braille dots, which are close to square: 2 by 4 to a character.

use std::fmt;

use quadlife::{BigInt, BigUint, Rect, Viewport};
use ratatui::layout::{Position, Size};

use super::speed::power_of_two;

/// Dots in a character, across and down.
const DOTS: [u32; 2] = [2, 4];

/// A dot is 2 to this power cells wide. Below 0, a cell takes several dots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scale(i32);

impl Scale {
    /// A cell is 4 characters by 2.
    pub const TILES: Self = Self(-3);
    /// A cell is 2 characters by 1.
    pub const BLOCKS: Self = Self(-2);
    /// A cell is half a character.
    pub const HALF_BLOCKS: Self = Self(-1);
    /// A cell is a dot.
    pub const BRAILLE: Self = Self(0);

    /// The closest scale, `closest` at most, at which `area` fits in so many characters.
    pub fn fitting(area: &Rect, size: Size, closest: Self) -> Self {
        let fits = |scale: &Self| {
            let [width, height] = scale.whole_pixels(size.width, size.height);
            area.width <= width.into() && area.height <= height.into()
        };
        (closest.0..0).map(Self).find(fits).unwrap_or_else(|| {
            let [width, height] = Self::BRAILLE.whole_pixels(size.width, size.height);
            Self(Viewport::covering(area, width, height).zoom() as i32)
        })
    }

    /// A pixel is 2 to this power cells wide.
    pub fn zoom(self) -> u32 {
        self.0.max(0).unsigned_abs()
    }

    /// A pixel is 2 to this power dots wide.
    fn magnification(self) -> u32 {
        self.0.min(0).unsigned_abs()
    }

    /// How many whole pixels lie before a character, which is also the first pixel in it.
    pub fn whole_pixels(self, column: u16, row: u16) -> [u32; 2] {
        [u32::from(column) * DOTS[0], u32::from(row) * DOTS[1]].map(|it| it >> self.magnification())
    }

    /// How many pixels a character touches, across and down.
    pub fn pixels_in_character(self) -> [u32; 2] {
        self.whole_pixels(1, 1).map(|count| count.max(1))
    }

    /// How many characters a pixel touches, across and down.
    pub fn characters_in_pixel(self) -> [u32; 2] {
        DOTS.map(|dots| ((1 << self.magnification()) / dots).max(1))
    }
}

/// Dots to cells: `4:1` when zoomed in, and `1:8` when zoomed out.
impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", power_of_two(self.magnification()), power_of_two(self.zoom()))
    }
}

pub type Cell = [BigInt; 2];

pub struct Camera {
    centre: Cell,
    pub scale: Scale,
    /// In characters.
    pub size: Size,
}

impl Camera {
    pub fn new() -> Self {
        Self { centre: Cell::default(), scale: Scale::BLOCKS, size: Size::ZERO }
    }

    pub fn viewport(&self) -> Viewport {
        let [x, y] = self.cell_at(Position::ORIGIN);
        let [width, height] = self.pixels();
        Viewport::new(x, y, self.scale.zoom(), width, height)
    }

    /// A cell in the first pixel of a character.
    pub fn cell_at(&self, place: Position) -> Cell {
        let offset = self.offset(place);
        [0, 1].map(|axis| &self.centre[axis] + &offset[axis])
    }

    /// All the cells that a character shows.
    pub fn area_at(&self, place: Position) -> Rect {
        let (Rect { x, y, .. }, zoom) = (self.viewport().area(), self.scale.zoom());
        let [left, top] =
            self.scale.whole_pixels(place.x, place.y).map(|it| BigInt::from(it) << zoom);
        let [width, height] = self.scale.pixels_in_character().map(|it| BigUint::from(it) << zoom);
        Rect::new(x + left, y + top, width, height)
    }

    /// The character that shows the centre.
    pub fn middle(&self) -> Position {
        let pixels = self.pixels();
        let [x, y] =
            [0, 1].map(|axis| ((pixels[axis] / 2) << self.scale.magnification()) / DOTS[axis]);
        Position::new(x as u16, y as u16)
    }

    pub fn centre_on(&mut self, cell: Cell) {
        self.centre = cell;
    }

    /// Moves so that `cell` is at `place`.
    pub fn hold(&mut self, cell: &Cell, place: Position) {
        let offset = self.offset(place);
        self.centre = [0, 1].map(|axis| &cell[axis] - &offset[axis]);
    }

    /// Moves by eighths of the window's shorter side.
    pub fn pan(&mut self, eighths: [i32; 2]) {
        let [width, height] = self.pixels();
        // Whole characters, so that shapes keep their look.
        let stride =
            (width.min(height) / 8).max(1).next_multiple_of(self.scale.pixels_in_character()[1]);
        for (at, count) in self.centre.iter_mut().zip(eighths) {
            *at += (BigInt::from(count) * stride) << self.scale.zoom();
        }
    }

    /// Doubles the size of the cells so many times, about the centre.
    pub fn magnify(&mut self, times: i32) {
        self.scale = Scale(self.scale.0.saturating_sub(times)).max(Scale::TILES);
    }

    pub fn magnify_about(&mut self, times: i32, place: Position) {
        let cell = self.cell_at(place);
        self.magnify(times);
        self.hold(&cell, place);
    }

    /// The scale at which `area` shows whole, with a margin.
    pub fn scale_for(&self, area: &Rect) -> Scale {
        let room = Size::new(self.size.width.saturating_sub(4), self.size.height.saturating_sub(2));
        Scale::fitting(area, room, Scale::BLOCKS)
    }

    pub fn fit(&mut self, area: &Rect) {
        self.scale = self.scale_for(area);
        self.centre = [(&area.x, &area.width), (&area.y, &area.height)]
            .map(|(start, length)| start + BigInt::from(length / 2u8));
    }

    /// The pixels that the window touches, across and down.
    fn pixels(&self) -> [u32; 2] {
        let Size { width, height } = self.size;
        let last = self.scale.whole_pixels(width.saturating_sub(1), height.saturating_sub(1));
        [0, 1].map(|axis| last[axis] + self.scale.pixels_in_character()[axis])
    }

    /// From the centre to a character, in cells.
    fn offset(&self, place: Position) -> Cell {
        let (pixel, pixels) = (self.scale.whole_pixels(place.x, place.y), self.pixels());
        [0, 1].map(|axis| (BigInt::from(pixel[axis]) - pixels[axis] / 2) << self.scale.zoom())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fitted_area_is_inside_the_window_at_any_size_and_place() {
        let sides =
            (1..200u32).map(BigUint::from).chain((8..400).map(|bit| BigUint::from(3u8) << bit));
        for (side, shift) in sides.zip(-300i32..) {
            for size in [Size::new(80, 23), Size::new(7, 40), Size::new(31, 3)] {
                let area =
                    Rect::new(BigInt::from(shift).pow(9), shift, side.clone(), &side / 2u8 + 1u8);
                let mut camera = Camera { size, ..Camera::new() };
                camera.fit(&area);
                let shown = camera.viewport().area();
                let end = |start: &BigInt, length: &BigUint| start + BigInt::from(length.clone());
                assert!(shown.x <= area.x && shown.y <= area.y, "{area:?} in {size}");
                assert!(
                    end(&shown.x, &shown.width) >= end(&area.x, &area.width),
                    "{area:?} in {size}"
                );
                assert!(
                    end(&shown.y, &shown.height) >= end(&area.y, &area.height),
                    "{area:?} in {size}"
                );
            }
        }
    }
}
