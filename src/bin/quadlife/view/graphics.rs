//! The cells as an image, for a terminal that can show real pixels.

use image::{Rgb, RgbImage};
use quadlife::{Rect, Viewport};
use ratatui::buffer::Buffer;
use ratatui::layout::{self, Size};
use ratatui::widgets::Widget;
use ratatui_image::Image;
use ratatui_image::protocol::{Protocol, iterm2::Iterm2, kitty::Kitty, sixel::Sixel};

use super::edges::Edges;
use super::pixels::{Pixels, touching};
use super::probe::ImageProtocol;

/// Images get this much of the memory cap, if that is at least so many times as large.
pub const BYTES: usize = 128 << 20;
pub const LEAST_CAPS: usize = 4;

/// A larger window is drawn in characters.
const MOST_PIXELS: u32 = 1 << 22;

/// A braille dot is split into up to 2 to this power pixels each way.
const DETAIL: u32 = 2;

const BEYOND_THE_EDGE: [u8; 3] = [0x39, 0x41, 0x4f];
const SELECTION: [u8; 3] = [0x20, 0x40, 0xff];
const CURSOR: [u8; 3] = [0xff, 0x30, 0xff];

/// The cells of a view of braille dots, with more pixels.
pub fn in_detail(view: &Viewport) -> Viewport {
    let (Rect { x, y, .. }, detail) = (view.area(), view.zoom().min(DETAIL));
    Viewport::new(x, y, view.zoom() - detail, view.width() << detail, view.height() << detail)
}

/// All that an image shows.
#[derive(PartialEq)]
pub struct Scene {
    pub pixels: Pixels,
    pub edges: Edges,
    pub selection: Option<Rect>,
    pub cursor: Rect,
    /// In characters.
    pub size: Size,
}

pub struct Graphics {
    protocol: ImageProtocol,
    character: [u32; 2],
    latest: Option<(Scene, Protocol)>,
}

impl Graphics {
    pub fn new(protocol: ImageProtocol, character: [u32; 2]) -> Graphics {
        Graphics { protocol, character, latest: None }
    }

    pub fn can_fill(&self, size: Size) -> bool {
        let [width, height] = self.sides(size);
        (1..=MOST_PIXELS).contains(&width.saturating_mul(height))
    }

    fn sides(&self, size: Size) -> [u32; 2] {
        [u32::from(size.width) * self.character[0], u32::from(size.height) * self.character[1]]
    }

    /// Makes the next image be sent, even if it is the same as the last.
    pub fn forget(&mut self) {
        self.latest = None;
    }

    pub fn draw(
        &mut self,
        scene: Scene,
        colours: &[[u8; 3]],
        area: layout::Rect,
        buffer: &mut Buffer,
    ) {
        if self.latest.as_ref().is_none_or(|(latest, _)| *latest != scene) {
            self.latest = None;
            let image = self.paint(&scene, colours).into();
            let encoded = match self.protocol {
                // Each image takes the place of the last, since they have the same number.
                ImageProtocol::Kitty => {
                    Kitty::new(image, scene.size, std::process::id(), false, true, false)
                        .map(Protocol::Kitty)
                }
                ImageProtocol::Iterm2 => {
                    Iterm2::new(image, scene.size, false).map(Protocol::ITerm2)
                }
                ImageProtocol::Sixel => Sixel::new(image, scene.size, false).map(Protocol::Sixel),
            };
            self.latest = encoded.ok().map(|it| (scene, it));
        }
        self.latest.iter().for_each(|(_, image)| Image::new(image).render(area, buffer));
    }

    fn paint(&self, scene: &Scene, colours: &[[u8; 3]]) -> RgbImage {
        let ([width, height], view) = (self.sides(scene.size), &scene.pixels.view);
        let marks = [(scene.selection.as_ref(), SELECTION), (Some(&scene.cursor), CURSOR)];
        let marks = Vec::from_iter(
            marks.into_iter().filter_map(|(area, colour)| Some((touching(area?, view), colour))),
        );
        let grid = scene.edges.within(view);
        // Where the image has fewer pixels than the view, none may be skipped.
        let sources = |count: u32, all: u32| {
            let first = |at: u32| (u64::from(at) * u64::from(all) / u64::from(count)) as u32;
            Vec::from_iter((0..count).map(|at| first(at)..first(at + 1).max(first(at) + 1)))
        };
        let (columns, rows) = (sources(width, view.width()), sources(height, view.height()));
        RgbImage::from_fn(width, height, |x, y| {
            let (columns, rows) = (&columns[x as usize], &rows[y as usize]);
            let is_in = |[xs, ys]: &[std::ops::Range<u32>; 2]| {
                xs.contains(&columns.start) && ys.contains(&rows.start)
            };
            let plain = if is_in(&grid) {
                colours[usize::from(scene.pixels.summary(columns, rows))]
            } else {
                BEYOND_THE_EDGE
            };
            let tinted = |colour: [u8; 3], (_, tint): &(_, [u8; 3])| {
                [0, 1, 2].map(|at| colour[at].midpoint(tint[at]))
            };
            Rgb(marks.iter().filter(|it| is_in(&it.0)).fold(plain, tinted))
        })
    }
}
