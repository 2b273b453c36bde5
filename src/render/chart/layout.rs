//! Arranges a recorded curve, its axes and its words on the page.

use num_traits::{One, Zero};

use super::axis::{Axis, AxisSpace};
use super::font::{ChartFont, clean};
use super::label;
use super::record::Curve;
use super::scene::{Colour, Line, Palette, Position, Role, Scene, Text};
use crate::BigUint;
use crate::render::theme::Theme;

/// A larger chart than this is the same chart magnified.
const NATURAL_SIZE: Position = (1000.0, 600.0);
/// A smaller chart than this is the same chart reduced, so that its axes keep their labels.
const CRAMPED_SIZE: Position = (560.0, 350.0);
const MARGIN: f64 = 18.0;
const LINE_HEIGHT: f64 = 24.0;
const TICK_LENGTH: f64 = 5.0;
/// The room under the curve, for the labels and the name of the axis.
const FOOT: f64 = 60.0;

/// The rectangle that the curve is drawn in.
struct Frame {
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

/// How a chart was asked to look.
#[derive(Clone, Debug)]
pub struct Style {
    pub log: bool,
    pub size: (u32, u32),
    pub theme: Theme,
    pub title: Option<String>,
}

pub fn scene(curve: &Curve, style: &Style) -> Scene {
    let (width, height) = (f64::from(style.size.0), f64::from(style.size.1));
    let times = |size: Position| (width / size.0).min(height / size.1);
    let zoom = times(NATURAL_SIZE).max(1.0).min(times(CRAMPED_SIZE));
    let (width, height) = (width / zoom, height / zoom);
    let mut scene = Scene {
        size: style.size,
        zoom,
        palette: Palette::of(style.theme),
        title: clean(style.title.as_ref().unwrap_or(&curve.name)),
        lines: Vec::new(),
        texts: Vec::new(),
        curve: Vec::new(),
    };

    let top = add_heading(&mut scene, curve, width - 2.0 * MARGIN);
    let bottom = height - FOOT;
    let y = population_axis(curve, style, bottom - top);
    let widest = y.labels().map(|(_, text)| label_width(text)).fold(0.0, f64::max);
    let left = MARGIN + LINE_HEIGHT + widest + 2.0 * TICK_LENGTH;
    // The last label may stick out past the axis, by as much as a first try shows.
    let trial = generation_axis(curve, style, width - left - MARGIN);
    let overhang = trial.labels().map(|(_, text)| label_width(text) / 2.0).fold(0.0, f64::max);
    let right = width - MARGIN.max(overhang + MARGIN / 2.0);
    let x = generation_axis(curve, style, right - left);

    let frame = Frame { left, right, top, bottom };
    add_grid(&mut scene, &frame, &x, &y);
    let x_name =
        ChartFont::new().fit(&x_name(curve, style), Role::XName.size(), width - 2.0 * MARGIN);
    let x_middle = ((left + right) / 2.0).min(width - MARGIN - label_width(&x_name) / 2.0);
    add_text(&mut scene, Role::XName, x_name, (x_middle, height - 14.0));
    add_text(&mut scene, Role::YName, "Population".into(), (MARGIN + 10.0, (top + bottom) / 2.0));
    let places = curve.points.iter().map(|point| {
        (frame.left + x.place(point.elapsed), frame.bottom - y.place(point.population))
    });
    scene.curve = thinned(&places.collect::<Vec<_>>(), zoom);
    scene
}

/// Adds the title and the line under it, and returns where the frame may begin.
fn add_heading(scene: &mut Scene, curve: &Curve, room: f64) -> f64 {
    let mut baseline = MARGIN / 2.0;
    for (role, text) in [(Role::Title, scene.title.clone()), (Role::Subtitle, subtitle(curve))] {
        if !text.is_empty() {
            baseline += LINE_HEIGHT;
            let text = ChartFont::new().fit(&text, role.size(), room);
            add_text(scene, role, text, (MARGIN, baseline));
        }
    }
    baseline + LINE_HEIGHT
}

fn subtitle(curve: &Curve) -> String {
    if curve.points.is_empty() {
        return String::new();
    }
    let cells = if curve.last_population.is_one() { "cell" } else { "cells" };
    let (population, end) = (label::brief(&curve.last_population), label::brief(&curve.end));
    let stopped = if curve.stopped { "Stopped early · " } else { "" };
    format!("{stopped}{population} {cells} at generation {end} · {}", curve.rule)
}

fn population_axis(curve: &Curve, style: &Style, length: f64) -> Axis {
    let needed_by = |_: &str| 36.0;
    let room = AxisSpace { length, needed_by, ends_on_tick: true };
    if style.log {
        Axis::log(curve.points.iter().map(|point| point.population), &room)
    } else {
        // The headroom keeps a constant population off the edge.
        let peak = &curve.peak_population;
        Axis::linear(&BigUint::ZERO, &(peak + peak / 50u8 + 1u8), &room)
    }
}

fn generation_axis(curve: &Curve, style: &Style, length: f64) -> Axis {
    let needed_by = |text: &str| label_width(text).max(28.0) + 28.0;
    let room = AxisSpace { length, needed_by, ends_on_tick: false };
    if style.log {
        return Axis::log(curve.points.iter().map(|point| point.elapsed), &room);
    }
    let origin = if counts_from_start(curve, style) { &BigUint::ZERO } else { &curve.start };
    Axis::linear(origin, &(&curve.end - &curve.start), &room)
}

/// Whether the axis counts from a late start, since whole generations could not be told apart.
fn counts_from_start(curve: &Curve, style: &Style) -> bool {
    let Curve { start, end, .. } = curve;
    let is_long = end.to_string().len() > label::FULL_DIGITS;
    !start.is_zero() && (style.log || (is_long && (end - start) * 100u8 < *end))
}

fn x_name(curve: &Curve, style: &Style) -> String {
    if counts_from_start(curve, style) {
        format!("Generations after {}", label::brief(&curve.start))
    } else {
        "Generation".into()
    }
}

fn add_grid(scene: &mut Scene, frame: &Frame, x: &Axis, y: &Axis) {
    let &Frame { left, right, top, bottom } = frame;
    let Palette { minor_grid, grid, axis, .. } = scene.palette;
    for (labelled, colour) in [(false, minor_grid), (true, grid)] {
        for tick in x.ticks.iter().filter(|tick| tick.label.is_some() == labelled) {
            add_line(scene, (left + tick.at, top), (left + tick.at, bottom), colour);
        }
        for tick in y.ticks.iter().filter(|tick| tick.label.is_some() == labelled) {
            add_line(scene, (left, bottom - tick.at), (right, bottom - tick.at), colour);
        }
    }
    add_line(scene, (left, top), (left, bottom), axis);
    add_line(scene, (left, bottom), (right, bottom), axis);
    for (at, text) in x.labels() {
        add_line(scene, (left + at, bottom), (left + at, bottom + TICK_LENGTH), axis);
        add_text(scene, Role::XTick, text.into(), (left + at, bottom + 22.0));
    }
    for (at, text) in y.labels() {
        add_line(scene, (left - TICK_LENGTH, bottom - at), (left, bottom - at), axis);
        add_text(scene, Role::YTick, text.into(), (left - 2.0 * TICK_LENGTH, bottom - at + 5.0));
    }
}

/// Lines lie on the middles of pixels, where they are crisp.
fn add_line(scene: &mut Scene, from: Position, to: Position, colour: Colour) {
    let snap = |length: f64| (length + 1e-6).floor() + 0.5;
    let [from, to] = [from, to].map(|(x, y)| (snap(x), snap(y)));
    scene.lines.push(Line { from, to, colour });
}

fn add_text(scene: &mut Scene, role: Role, text: String, at: Position) {
    scene.texts.push(Text { text, role, at });
}

fn label_width(text: &str) -> f64 {
    ChartFont::new().width(text, Role::XTick.size())
}

/// Keeps the first, highest, lowest and last place in each column of pixels, which look like all.
fn thinned(places: &[Position], zoom: f64) -> Vec<Position> {
    let mut kept = Vec::new();
    for column in places.chunk_by(|a, b| (a.0 * zoom).floor() == (b.0 * zoom).floor()) {
        let by_height = |a: &usize, b: &usize| column[*a].1.total_cmp(&column[*b].1);
        let all = 0..column.len();
        let extremes = [all.clone().min_by(by_height), all.clone().max_by(by_height)];
        let mut chosen: Vec<_> = extremes.into_iter().flatten().chain([0, all.end - 1]).collect();
        chosen.sort_unstable();
        kept.extend(chosen.into_iter().map(|index| column[index]));
    }
    kept.dedup();
    kept
}
