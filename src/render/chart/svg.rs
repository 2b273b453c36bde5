//! A scene as an SVG document.

use super::scene::{CURVE_WIDTH, Colour, DOT_RADIUS, Line, Role, Scene, Text};

/// The layout is measured in the first of these.
const FONTS: &str = "'DejaVu Sans', Verdana, sans-serif";

pub fn encode(scene: &Scene) -> String {
    let (width, height) = scene.size;
    let title = if scene.title.is_empty() { "Population" } else { &scene.title };
    let mut rows = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">"#
        ),
        format!("<title>{}</title>", escaped(title)),
        format!(r#"<rect width="100%" height="100%" fill="{}"/>"#, hex(scene.palette.background)),
        format!(r#"<g transform="scale({})" font-family="{FONTS}">"#, scene.zoom),
    ];
    rows.extend(scene.lines.iter().map(line));
    rows.extend(scene.texts.iter().map(|it| text(it, scene)));
    if let Some((x, y)) = scene.curve.last() {
        let colour = hex(scene.palette.curve);
        let points: Vec<_> = scene.curve.iter().map(|(x, y)| format!("{x:.2},{y:.2}")).collect();
        rows.push(format!(
            r#"<polyline class="curve" fill="none" stroke="{colour}" stroke-width="{CURVE_WIDTH}" stroke-linejoin="round" stroke-linecap="round" points="{}"/>"#,
            points.join(" ")
        ));
        rows.push(format!(r#"<circle cx="{x:.2}" cy="{y:.2}" r="{DOT_RADIUS}" fill="{colour}"/>"#));
    }
    rows.push("</g>\n</svg>\n".into());
    rows.join("\n")
}

fn line(&Line { from: (x1, y1), to: (x2, y2), colour }: &Line) -> String {
    format!(r#"<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{}"/>"#, hex(colour))
}

fn text(Text { text, role, at: (x, y) }: &Text, scene: &Scene) -> String {
    let (class, anchor) = match role {
        Role::Title => ("title", "start"),
        Role::Subtitle => ("subtitle", "start"),
        Role::XTick => ("x-tick", "middle"),
        Role::YTick => ("y-tick", "end"),
        Role::XName => ("x-name", "middle"),
        Role::YName => ("y-name", "middle"),
    };
    let turn = match role {
        Role::YName => format!(r#" transform="rotate(-90 {x:.2} {y:.2})""#),
        _ => String::new(),
    };
    format!(
        r#"<text class="{class}" x="{x:.2}" y="{y:.2}" font-size="{}" text-anchor="{anchor}" fill="{}"{turn}>{}</text>"#,
        role.size(),
        hex(role.colour(&scene.palette)),
        escaped(text)
    )
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
