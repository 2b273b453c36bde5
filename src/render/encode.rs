//! Painted frames as PNG and GIF.

use std::io::{self, BufWriter, Write};
use std::ops::Range;

use super::palette::{Ink, UNCHANGED};
use crate::Error;
use crate::format::write_error;

pub(super) fn png(
    inks: &[Ink],
    [width, height]: [u32; 2],
    colours: &[u8],
    out: &mut dyn Write,
) -> Result<(), Error> {
    let png_error = |error| match error {
        png::EncodingError::IoError(error) => write_error(error),
        other => write_error(io::Error::other(other)),
    };
    let mut encoder = png::Encoder::new(BufWriter::new(out), width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(colours);
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header().map_err(png_error)?;
    writer.write_image_data(inks).and_then(|()| writer.finish()).map_err(png_error)
}

/// An endless GIF under way. Each frame holds only what differs from the one before.
pub(super) struct Gif<'a> {
    encoder: gif::Encoder<BufWriter<&'a mut dyn Write>>,
    width: usize,
    shown: Vec<Ink>,
}

impl<'a> Gif<'a> {
    /// The sides must fit 16 bits, as those of a layout do.
    pub fn begin(size: [u32; 2], colours: &[u8], out: &'a mut dyn Write) -> Result<Gif<'a>, Error> {
        let [width, height] = size.map(|side| side as u16);
        let mut encoder =
            gif::Encoder::new(BufWriter::new(out), width, height, colours).map_err(gif_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
        Ok(Gif { encoder, width: width.into(), shown: Vec::new() })
    }

    /// Adds a frame that lasts `delay` hundredths of a second.
    pub fn add(&mut self, inks: Vec<Ink>, delay: u16) -> Result<(), Error> {
        let is_first = self.shown.is_empty();
        self.shown.resize(inks.len(), UNCHANGED);
        let [columns, rows] = self.changed(&inks).unwrap_or([0..1, 0..1]);
        let mut patch = Vec::with_capacity(columns.len() * rows.len());
        for y in rows.clone() {
            let [old, new] = [&self.shown, &inks].map(|it| &it[y * self.width..][columns.clone()]);
            patch.extend(
                old.iter().zip(new).map(|(old, &new)| if *old == new { UNCHANGED } else { new }),
            );
        }
        self.shown = inks;
        let frame = gif::Frame {
            delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: (!is_first).then_some(UNCHANGED),
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            buffer: patch.into(),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(gif_error)
    }

    pub fn finish(self) -> Result<(), Error> {
        self.encoder.into_inner().map_err(gif_error)?.flush().map_err(write_error)
    }

    /// The columns and rows that hold every change.
    fn changed(&self, inks: &[Ink]) -> Option<[Range<usize>; 2]> {
        let rows = self.shown.chunks(self.width).zip(inks.chunks(self.width)).enumerate();
        rows.filter(|(_, (old, new))| old != new)
            .filter_map(|(y, (old, new))| {
                let differs = || old.iter().zip(new).map(|(old, new)| old != new);
                Some([differs().position(|it| it)?..differs().rposition(|it| it)? + 1, y..y + 1])
            })
            .reduce(|[x, first], [more, last]| {
                [x.start.min(more.start)..x.end.max(more.end), first.start..last.end]
            })
    }
}

fn gif_error(error: gif::EncodingError) -> Error {
    match error {
        gif::EncodingError::Io(error) => write_error(error),
        other => write_error(io::Error::other(other)),
    }
}
