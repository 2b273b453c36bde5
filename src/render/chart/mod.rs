//! Charts of population against generation.
//!
//! A chart is made in three stages: `record` runs the pattern and keeps a curve, `layout` turns the
//! curve into a scene of lines and text, and `svg` writes that scene. `png` is a picture of the SVG.

mod axis;
mod font;
mod label;
mod layout;
mod png;
mod record;
mod scene;
mod svg;

use std::io::Write;
use std::ops::RangeInclusive;

use self::layout::Style;
use self::record::Curve;
use crate::format::write_error;
use crate::render::theme::Theme;
use crate::{BigUint, Error, Pattern};

const WIDTHS: RangeInclusive<u32> = 320..=4096;
const HEIGHTS: RangeInclusive<u32> = 200..=4096;
const SAMPLES: RangeInclusive<u32> = 1..=100_000;

/// A chart of population against generation, as SVG or PNG. Numbers may be of any size.
///
/// Choose the options, [`record`](Chart::record) a run, and write the result.
///
/// ```
/// use quadlife::{BigUint, Chart, Universe};
///
/// let mut gun = Universe::load("patterns/gosper-gun.rle")?;
/// let mut chart = Chart::new().log(true).title("A gun");
/// chart.record(&mut gun, &BigUint::from(10u8).pow(12))?;
///
/// let mut svg = Vec::new();
/// chart.write_svg(&mut svg)?;
/// assert!(String::from_utf8_lossy(&svg).contains(">10¹²<"));
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Chart {
    style: Style,
    samples: Option<u32>,
    curve: Curve,
}

impl Default for Chart {
    fn default() -> Chart {
        Chart::new()
    }
}

impl Chart {
    /// An empty chart of 1000 by 600 pixels, with linear axes and the light theme.
    pub fn new() -> Chart {
        let style = Style { log: false, size: (1000, 600), theme: Theme::default(), title: None };
        Chart { style, samples: None, curve: Curve::default() }
    }

    /// Makes both axes logarithmic, and spaces the samples to match. Set it before recording.
    #[must_use]
    pub fn log(self, log: bool) -> Chart {
        Chart { style: Style { log, ..self.style }, ..self }
    }

    /// Samples a run at no more than this many places after its start. Set it before recording.
    ///
    /// By default a short run is sampled at every generation, and a longer one at hundreds of places.
    ///
    /// # Errors
    /// [`Error::Setting`] unless it is from 1 to 100,000.
    pub fn samples(self, samples: u32) -> Result<Chart, Error> {
        Ok(Chart { samples: Some(within("the number of samples", samples, SAMPLES)?), ..self })
    }

    /// Sets the size in pixels.
    ///
    /// # Errors
    /// [`Error::Setting`] unless it is from 320 by 200 to 4096 by 4096.
    pub fn size(self, width: u32, height: u32) -> Result<Chart, Error> {
        let width = within("a chart's width", width, WIDTHS)?;
        let size = (width, within("a chart's height", height, HEIGHTS)?);
        Ok(Chart { style: Style { size, ..self.style }, ..self })
    }

    /// Sets the colours.
    #[must_use]
    pub fn theme(self, theme: Theme) -> Chart {
        Chart { style: Style { theme, ..self.style }, ..self }
    }

    /// Shows this plain text instead of the pattern's name. What does not fit on a line is cut.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Chart {
        Chart { style: Style { title: Some(title.into()), ..self.style }, ..self }
    }

    /// Advances a universe, or a pattern in place, by `generations` and keeps its populations, in place of any kept before.
    ///
    /// # Errors
    /// Those of [`Pattern::advance_big`]. The chart then ends at the generation reached, and can
    /// still be written.
    pub fn record(&mut self, pattern: &mut Pattern, generations: &BigUint) -> Result<(), Error> {
        self.curve = Curve::starting_at(pattern);
        self.curve.follow(pattern, generations, self.samples, self.style.log)
    }

    /// Writes an SVG document, in which text stays text.
    ///
    /// # Errors
    /// [`Error::Write`].
    pub fn write_svg(&self, out: impl Write) -> Result<(), Error> {
        write(self.svg().as_bytes(), out)
    }

    /// Writes a PNG, lettered in the embedded DejaVu Sans. A character that it lacks shows as a box.
    ///
    /// # Errors
    /// [`Error::Write`].
    pub fn write_png(&self, out: impl Write) -> Result<(), Error> {
        write(&png::rasterise(&self.svg(), self.style.size).map_err(write_error)?, out)
    }

    fn svg(&self) -> String {
        svg::encode(&layout::scene(&self.curve, &self.style))
    }
}

fn write(bytes: &[u8], mut out: impl Write) -> Result<(), Error> {
    out.write_all(bytes).and_then(|()| out.flush()).map_err(write_error)
}

fn within(what: &str, value: u32, range: RangeInclusive<u32>) -> Result<u32, Error> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (least, most) = range.into_inner();
    Err(Error::Setting { cause: format!("{what} must be from {least} to {most}, not {value}") })
}
