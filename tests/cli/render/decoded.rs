//! PNG and GIF files, decoded to what a viewer would show.

use std::fs;
use std::io::Cursor;
use std::path::Path;

pub struct Image {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Image {
    pub fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    /// Whether the pixel is dark enough to be a live cell in the light theme.
    pub fn is_dark(&self, x: usize, y: usize) -> bool {
        self.at(x, y).iter().all(|&channel| channel < 100)
    }

    pub fn dark_pixels(&self) -> usize {
        (0..self.pixels.len()).filter(|at| self.is_dark(at % self.width, at / self.width)).count()
    }
}

pub fn png(path: &Path) -> Image {
    let mut decoder = png::Decoder::new(Cursor::new(fs::read(path).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    let pixels = bytes.as_chunks().0.to_vec();
    Image { width: info.width as usize, height: info.height as usize, pixels }
}

/// Each frame laid over those before, with its delay.
pub fn gif(path: &Path) -> Vec<(Image, u16)> {
    let mut decoder = gif::Decoder::new(fs::File::open(path).unwrap()).unwrap();
    let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
    let palette: Vec<[u8; 3]> = decoder.global_palette().unwrap().as_chunks().0.to_vec();
    let (mut pixels, mut frames) = (vec![[255, 0, 255]; width * height], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert_eq!(frame.dispose, gif::DisposalMethod::Keep);
        for (y, row) in (usize::from(frame.top)..).zip(frame.buffer.chunks(frame.width.into())) {
            for (x, &index) in (usize::from(frame.left)..).zip(row) {
                if Some(index) != frame.transparent {
                    pixels[y * width + x] = palette[usize::from(index)];
                }
            }
        }
        frames.push((Image { width, height, pixels: pixels.clone() }, frame.delay));
    }
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    frames
}
