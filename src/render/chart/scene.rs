//! What a chart looks like. y grows downwards.

use crate::render::theme::Theme;

pub type Colour = [u8; 3];
pub type Position = (f64, f64);

pub const CURVE_WIDTH: f64 = 2.0;
pub const DOT_RADIUS: f64 = 3.5;

pub struct Scene {
    /// The size in pixels.
    pub size: (u32, u32),
    /// The pixels in a unit of length, which all else is measured in.
    pub zoom: f64,
    pub palette: Palette,
    /// The title before it was cut to fit.
    pub title: String,
    pub lines: Vec<Line>,
    pub texts: Vec<Text>,
    /// It ends in a dot.
    pub curve: Vec<Position>,
}

/// A level or upright line, one unit wide.
pub struct Line {
    pub from: Position,
    pub to: Position,
    pub colour: Colour,
}

pub struct Text {
    pub text: String,
    pub role: Role,
    /// A point on the baseline.
    pub at: Position,
}

/// What a text is for, which settles how it is set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Title,
    Subtitle,
    XTick,
    YTick,
    XName,
    /// It reads upwards.
    YName,
}

impl Role {
    pub fn size(self) -> f64 {
        if self == Role::Title { 20.0 } else { 14.0 }
    }

    pub fn colour(self, palette: &Palette) -> Colour {
        match self {
            Role::Title | Role::XName | Role::YName => palette.text,
            Role::Subtitle | Role::XTick | Role::YTick => palette.soft_text,
        }
    }
}

pub struct Palette {
    pub background: Colour,
    pub minor_grid: Colour,
    pub grid: Colour,
    pub axis: Colour,
    pub soft_text: Colour,
    pub text: Colour,
    pub curve: Colour,
}

impl Palette {
    pub fn of(theme: Theme) -> Palette {
        match theme {
            Theme::Light => Palette {
                background: [255, 255, 255],
                minor_grid: [243, 244, 246],
                grid: [224, 227, 232],
                axis: [140, 147, 158],
                soft_text: [80, 88, 100],
                text: [22, 27, 34],
                curve: [24, 100, 210],
            },
            Theme::Dark => Palette {
                background: [13, 17, 23],
                minor_grid: [24, 29, 37],
                grid: [42, 49, 59],
                axis: [105, 114, 127],
                soft_text: [165, 174, 186],
                text: [235, 240, 246],
                curve: [96, 190, 255],
            },
        }
    }
}
