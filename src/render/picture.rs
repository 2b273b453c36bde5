//! A still picture, and what it shows.

use std::io::Write;

use num_bigint::BigUint;

use super::framing::{Framing, Size};
use super::layout::{Layout, extent_of};
use super::memory::PixelMemory;
use super::shading::Shading;
use super::theme::Theme;
use super::{encode, paint, palette};
use crate::{Error, Pattern, Rect};

/// The frame, and at worst as much again once compressed.
const COPIES: u64 = 2;

/// How to draw a pattern. By default it is fitted, with a margin, into about 1000 pixels.
///
/// Cells of 5 pixels or more are parted by a faint grid. Where a pixel holds many cells it is
/// shaded by their density, and the cost follows the pixels rather than the cells. A pattern that
/// [keeps history](Pattern::with_history) is drawn with its trail and marks. Any other with more than
/// two states has the [colours of its rule](crate::Rule::colours), whatever the theme.
///
/// ```
/// use quadlife::{Picture, Rect, Theme, Universe};
///
/// let glider: Universe = "bo$2bo$3o!".parse()?;
/// let picture = Picture::new().region(Rect::new(-1, -1, 5u8, 5u8)).cell_size(20);
/// let mut png = Vec::new();
/// let drawing = picture.theme(Theme::Dark).write_png(&glider, &mut png)?;
/// assert_eq!((drawing.width, drawing.height), (100, 100));
/// assert!(png.starts_with(b"\x89PNG"));
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Picture {
    pub(super) framing: Framing,
    pub(super) theme: Theme,
    no_dots: bool,
}

impl Picture {
    /// The defaults.
    pub fn new() -> Picture {
        Picture::default()
    }

    /// Makes the image exactly this many pixels, with the pattern in the middle.
    #[must_use]
    pub fn size(self, width: u32, height: u32) -> Picture {
        Picture { framing: Framing { size: Size::Exact([width, height]), ..self.framing }, ..self }
    }

    /// Gives the image the pattern's shape, with no side over `pixels`. This replaces
    /// [`Picture::size`].
    #[must_use]
    pub fn within(self, pixels: u32) -> Picture {
        Picture { framing: Framing { size: Size::Within(pixels), ..self.framing }, ..self }
    }

    /// Draws these cells, with no margin. Where a pixel holds many, the region is rounded outwards
    /// to whole pixels.
    #[must_use]
    pub fn region(self, region: Rect) -> Picture {
        Picture { framing: Framing { region: Some(region), ..self.framing }, ..self }
    }

    /// Draws each cell this many pixels wide. If a size is set too, what does not fit is cut off.
    #[must_use]
    pub fn cell_size(self, pixels: u32) -> Picture {
        Picture { framing: Framing { cell_size: Some(pixels), ..self.framing }, ..self }
    }

    /// Uses these colours.
    #[must_use]
    pub fn theme(self, theme: Theme) -> Picture {
        Picture { theme, ..self }
    }

    /// Where cells share pixels, enlarges each isolated pixel to a dot, so that a lone glider can
    /// be found. This is on by default. Without it, only pixels that hold live cells are drawn.
    #[must_use]
    pub fn dots(self, dots: bool) -> Picture {
        Picture { no_dots: !dots, ..self }
    }

    /// Checks that the pattern could be drawn as it is now, so as to fail before a long advance.
    ///
    /// # Errors
    ///
    /// [`Error::Setting`] for a side below 8 pixels, an empty region or a cell size of 0.
    /// [`Error::TooLarge`] for a side over 65,535 pixels, more than 2^28 in all, or more than three
    /// quarters of the memory cap would hold.
    pub fn check(&self, pattern: &Pattern) -> Result<(), Error> {
        PixelMemory::claim(pattern, &self.layout(pattern)?, COPIES).map(drop)
    }

    /// Writes a PNG to `out`, and flushes it. The pixels count against the memory cap,
    /// so the engine may forget remembered results.
    ///
    /// # Errors
    ///
    /// Those of [`Picture::check`], [`Error::OutOfMemory`] if the cap cannot hold both the pattern
    /// and the pixels, and [`Error::Write`].
    pub fn write_png(&self, pattern: &Pattern, mut out: impl Write) -> Result<Drawing, Error> {
        let layout = self.layout(pattern)?;
        let _pixels = PixelMemory::claim(pattern, &layout, COPIES)?.reserve(pattern)?;
        let mut shading = self.shading();
        if layout.scale.zoom > 0 {
            shading.learn(pattern, &layout.viewport());
        }
        encode::png(
            &paint::frame(pattern, &layout, &shading)?,
            layout.size,
            &self.colours(pattern),
            &mut out,
        )?;
        Ok(Drawing::of(&layout))
    }

    pub(super) fn layout(&self, pattern: &Pattern) -> Result<Layout, Error> {
        Layout::new(&self.framing, pattern.extent().as_ref().map(extent_of), pattern.rule())
    }

    pub(super) fn shading(&self) -> Shading {
        Shading::new(!self.no_dots)
    }

    pub(super) fn colours(&self, pattern: &Pattern) -> Vec<u8> {
        palette::colours(self.theme, pattern.rule())
    }
}

/// What a [`Picture`] or an [`Animation`](crate::Animation) came to.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Drawing {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// The cells that the first frame spans. Those at its edge may show only in part.
    pub area: Rect,
    /// How many pixels wide a cell is, or 1 if cells share pixels.
    pub cell_size: u32,
    /// A pixel is 2 to this power cells wide. It is 0 if cells do not share pixels.
    pub zoom: u32,
    /// The number of frames.
    pub frames: u32,
    /// The generations from one frame to the next, or 0 for a PNG.
    #[serde(serialize_with = "crate::json::text")]
    pub step: BigUint,
}

impl Drawing {
    pub(super) fn of(layout: &Layout) -> Drawing {
        Drawing {
            width: layout.size[0],
            height: layout.size[1],
            area: layout.viewport().area(),
            cell_size: layout.scale.pixels,
            zoom: layout.scale.zoom,
            frames: 1,
            step: BigUint::ZERO,
        }
    }
}
