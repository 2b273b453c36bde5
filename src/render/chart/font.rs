//! Plain text on one line: cleaning it, measuring it and cutting it to fit.

use ab_glyph::{Font, FontRef};

use crate::render::text::is_layout_control;

/// More characters than a line can show. It also bounds those that have no width.
const LONGEST: usize = 500;

/// The width, in ems, allowed for a character that a viewer of SVG will take from another font.
const FOREIGN_WIDTH: f64 = 1.25;

/// The embedded font.
pub struct ChartFont(FontRef<'static>);

impl ChartFont {
    pub fn new() -> ChartFont {
        ChartFont(FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is valid"))
    }

    /// The length of one of the font's units at a size of 1.
    fn unit(&self) -> f64 {
        1.0 / f64::from(self.0.units_per_em().expect("the font is valid"))
    }

    /// How far a character moves the pen at a size of 1.
    fn advance(&self, character: char) -> f64 {
        match self.0.glyph_id(character) {
            missing if missing.0 == 0 => FOREIGN_WIDTH,
            glyph => f64::from(self.0.h_advance_unscaled(glyph)) * self.unit(),
        }
    }

    pub fn width(&self, text: &str, size: f64) -> f64 {
        text.chars().map(|character| self.advance(character)).sum::<f64>() * size
    }

    /// The text, or as much of it as fits in `room` with an ellipsis.
    pub fn fit(&self, text: &str, size: f64, room: f64) -> String {
        let mut kept = text.to_owned();
        if self.width(text, size) <= room {
            return kept;
        }
        let room = room - self.width("…", size);
        while self.width(&kept, size) > room && kept.pop().is_some() {}
        kept.trim_end().to_owned() + "…"
    }
}

/// One line, without what XML forbids and the marks that reorder text.
pub fn clean(text: &str) -> String {
    let is_kept = |character: &char| {
        !is_layout_control(*character) && !matches!(character, '\u{fffe}' | '\u{ffff}')
    };
    let words = text.split_whitespace().flat_map(|word| word.chars().chain([' ']));
    let line: String = words.filter(is_kept).take(LONGEST).collect();
    line.trim().to_owned()
}
