//! A scene as a PNG image. Letters are filled outlines from the embedded font.

use std::io;

use ab_glyph::{Font, OutlineCurve};
use tiny_skia::{Color, FillRule, LineCap, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use super::font::ChartFont;
use super::scene::{Anchor, CURVE_WIDTH, Colour, DOT_RADIUS, Place, Role, Scene, Text};

pub fn encode(scene: &Scene) -> io::Result<Vec<u8>> {
    let mut pixels = Pixmap::new(scene.size.0, scene.size.1).expect("the size was checked");
    let [red, green, blue] = scene.palette.background;
    pixels.fill(Color::from_rgba8(red, green, blue, u8::MAX));
    let zoom = Transform::from_scale(scene.zoom as f32, scene.zoom as f32);
    let mut canvas = Canvas { pixels, zoom, font: ChartFont::new() };

    for line in &scene.lines {
        canvas.segment(line.from, line.to, 1.0, LineCap::Square, line.colour);
    }
    for text in &scene.texts {
        canvas.text(text, text.role.colour(&scene.palette));
    }
    // One path that crosses itself thousands of times would be far slower to fill.
    for pair in scene.curve.windows(2) {
        canvas.segment(pair[0], pair[1], CURVE_WIDTH, LineCap::Round, scene.palette.curve);
    }
    if let Some(&(x, y)) = scene.curve.last() {
        let dot = PathBuilder::from_circle(x as f32, y as f32, DOT_RADIUS as f32);
        canvas.fill(dot, zoom, scene.palette.curve);
    }
    canvas.pixels.encode_png().map_err(io::Error::other)
}

struct Canvas {
    pixels: Pixmap,
    zoom: Transform,
    font: ChartFont,
}

impl Canvas {
    fn segment(&mut self, from: Place, to: Place, width: f64, line_cap: LineCap, colour: Colour) {
        let mut path = PathBuilder::new();
        path.move_to(from.0 as f32, from.1 as f32);
        path.line_to(to.0 as f32, to.1 as f32);
        let stroke = Stroke { width: width as f32, line_cap, ..Stroke::default() };
        let outline = path.finish().and_then(|path| path.stroke(&stroke, self.zoom.sx));
        self.fill(outline, self.zoom, colour);
    }

    fn text(&mut self, Text { text, role, at }: &Text, colour: Colour) {
        let size = role.size();
        let mut pen = match role.anchor() {
            Anchor::Start => 0.0,
            Anchor::Middle => -self.font.width(text, size) / 2.0,
            Anchor::End => -self.font.width(text, size),
        };
        let angle = if *role == Role::YName { -90.0 } else { 0.0 };
        let origin = self.zoom.pre_translate(at.0.round() as f32, at.1.round() as f32);
        let scale = (size * self.font.unit()) as f32;
        for character in text.chars() {
            let place = origin.pre_rotate(angle).pre_translate(pen as f32, 0.0);
            self.fill(self.glyph(character), place.pre_scale(scale, -scale), colour);
            pen += self.font.advance(character) * size;
        }
    }

    /// A character's outline in the font's units, with y growing upwards. A space has none.
    fn glyph(&self, character: char) -> Option<Path> {
        let font = &self.font.0;
        let mut path = PathBuilder::new();
        let mut pen = None;
        for curve in font.outline(font.glyph_id(character))?.curves {
            let (OutlineCurve::Line(from, to)
            | OutlineCurve::Quad(from, _, to)
            | OutlineCurve::Cubic(from, _, _, to)) = curve;
            if pen.replace(to) != Some(from) {
                path.move_to(from.x, from.y);
            }
            match curve {
                OutlineCurve::Line(..) => path.line_to(to.x, to.y),
                OutlineCurve::Quad(_, a, _) => path.quad_to(a.x, a.y, to.x, to.y),
                OutlineCurve::Cubic(_, a, b, _) => path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
            }
        }
        path.finish()
    }

    fn fill(&mut self, path: Option<Path>, transform: Transform, [red, green, blue]: Colour) {
        let Some(path) = path else { return };
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, u8::MAX);
        self.pixels.fill_path(&path, &paint, FillRule::Winding, transform, None);
    }
}
