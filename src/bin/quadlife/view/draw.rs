//! Painting the window: the cells, the status line, and whatever lies over them.

use std::ops::Range;

use num_traits::Signed;
use quadlife::{BigInt, Viewport};
use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Clear, Padding, Paragraph, Widget};

use super::app::App;
use super::camera::Scale;
use super::dialog::Dialog;
use super::events::Notice;
use super::graphics::{Graphics, Scene, in_detail};
use super::keys::HELP;
use super::mailbox::Activity;
use super::pixels::{Pixels, touching};
use super::shades;
use crate::report::numbers::compact;
use crate::report::terminal::escape_controls;

const BEYOND_THE_EDGE: char = '░';
const DEAD_CELL: char = '·';

/// Only this much of a name or a message is looked at, since a file can make them any length.
const LONGEST_TEXT: usize = 1000;

/// Whether the cells are an image just now.
pub fn has_image(app: &App, activity: &Activity) -> bool {
    app.shows_image() && waiting(activity).is_none()
}

/// The cells are an image if there are `graphics`.
pub fn everything(
    frame: &mut Frame,
    app: &App,
    activity: &Activity,
    graphics: Option<&mut Graphics>,
) {
    let window = frame.area();
    if window.is_empty() {
        return;
    }
    let mut free = window;
    let status_row = take_rows(&mut free, 1);
    let cursor_row = take_rows(&mut free, 1);
    if let Some(graphics) = graphics {
        image(frame.buffer_mut(), free, app, graphics);
    } else {
        cells(frame.buffer_mut(), free, app);
        highlights(frame.buffer_mut(), free, app);
    }
    cursor_line(frame.buffer_mut(), cursor_row, app);
    status(frame.buffer_mut(), status_row, app, activity);
    if let Some(line) = app.dialog.as_ref().and_then(Dialog::line) {
        let row = if free.is_empty() { status_row } else { take_rows(&mut free, 1) };
        let cursor = prompt(frame.buffer_mut(), row, &line);
        frame.set_cursor_position(cursor);
    }
    if let Some(message) = app.notice.as_ref().or(waiting(activity).as_ref()) {
        notice(frame.buffer_mut(), free, message);
    }
    if let Some(Dialog::Help) = app.dialog {
        help(frame.buffer_mut(), window);
    }
}

/// Splits rows off the bottom, as far as there are any.
fn take_rows(area: &mut Rect, count: usize) -> Rect {
    let height = count.min(area.height.into()) as u16;
    area.height -= height;
    Rect { y: area.bottom(), height, ..*area }
}

/// The latest pixels, made to fit a view if they are of another, and their colours unless they are plain.
fn pixels_for(app: &App, view: Viewport) -> (Pixels, Option<Vec<[u8; 3]>>) {
    let pixels = &app.frame.pixels;
    let colours = if pixels.are_shades { Some(shades::colours()) } else { app.colours.clone() };
    (if pixels.view == view { pixels.clone() } else { pixels.seen_through(view) }, colours)
}

fn image(buffer: &mut Buffer, area: Rect, app: &App, graphics: &mut Graphics) {
    let (pixels, colours) = pixels_for(app, in_detail(&app.camera.viewport()));
    let (selection, cursor) = (app.cursor.selection(&app.camera), app.cursor.area(&app.camera));
    let scene = Scene { pixels, edges: app.edges, selection, cursor, size: area.as_size() };
    let plain = || shades::colours().into_iter().step_by(shades::DENSEST.into()).collect();
    graphics.draw(scene, &colours.unwrap_or_else(plain), area, buffer);
}

fn cells(buffer: &mut Buffer, area: Rect, app: &App) {
    let (view, scale) = (app.camera.viewport(), app.camera.scale);
    let grid = app.edges.within(&view);
    let (pixels, colours) = pixels_for(app, view);
    let colours = colours.map(|it| {
        Vec::from_iter(it.into_iter().map(|[red, green, blue]| Color::Rgb(red, green, blue)))
    });
    for place @ Position { x, y } in area.positions() {
        if let Some(colours) = &colours {
            buffer[place].set_bg(colours[0]);
        }
        match pixels.character(scale, x, y) {
            Some(character) => {
                match colours.as_ref().map(|it| (it, pixels.states_at(scale, x, y))) {
                    None => buffer[place].set_char(character),
                    Some((colours, (state, None))) => {
                        buffer[place].set_char(character).set_fg(colours[usize::from(state)])
                    }
                    Some((colours, (upper, Some(lower)))) => buffer[place]
                        .set_char('▀')
                        .set_fg(colours[usize::from(upper)])
                        .set_bg(colours[usize::from(lower)]),
                }
            }
            None => match background(scale, &grid, place) {
                Some(character) => buffer[place].set_char(character).set_fg(Color::DarkGray),
                None => continue,
            },
        };
    }
}

/// Colours the background of the selection, and of the cursor.
fn highlights(buffer: &mut Buffer, area: Rect, app: &App) {
    let App { camera, cursor, .. } = app;
    for (cells, colour) in
        [(cursor.selection(camera), Color::Blue), (Some(cursor.area(camera)), Color::Magenta)]
    {
        let Some(pixels) = cells.map(|cells| touching(&cells, &camera.viewport())) else {
            continue;
        };
        for place in area.positions().filter(|place| touches(camera.scale, &pixels, *place)) {
            let character = &mut buffer[place];
            // A cell that fills its character would hide the background.
            if character.symbol() == "█" {
                character.set_fg(Color::Cyan);
            }
            character.set_bg(colour);
        }
    }
}

/// Whether a character shows any of these columns and rows of pixels.
fn touches(scale: Scale, pixels: &[Range<u32>; 2], Position { x, y }: Position) -> bool {
    let (first, count) = (scale.whole_pixels(x, y), scale.pixels_in_character());
    (0..2).all(|axis| {
        first[axis].max(pixels[axis].start) < (first[axis] + count[axis]).min(pixels[axis].end)
    })
}

/// Shade beyond a bounded grid, and a mark for each cell that is large enough to click.
fn background(scale: Scale, grid: &[Range<u32>; 2], place: Position) -> Option<char> {
    let Position { x, y } = place;
    match scale {
        _ if !touches(scale, grid, place) => Some(BEYOND_THE_EDGE),
        Scale::TILES if x % 4 == 1 && y % 2 == 0 => Some(DEAD_CELL),
        Scale::BLOCKS if x % 2 == 0 => Some(DEAD_CELL),
        _ => None,
    }
}

/// Where the cursor is, how much is selected, and what is under the cursor.
fn cursor_line(buffer: &mut Buffer, row: Rect, app: &App) {
    let signed = |at: &BigInt| {
        format!("{}{}", if at.is_negative() { "-" } else { "" }, compact(at.magnitude()))
    };
    let cursor = app.cursor.area(&app.camera);
    let mut text = format!(" x {}  y {}", signed(&cursor.x), signed(&cursor.y));
    if app.colours.is_some() {
        text += &format!("  drawing state {}", app.pen);
    }
    if let Some(area) = app.cursor.selection(&app.camera) {
        let state = if app.cursor.is_selecting() { "selecting" } else { "selected" };
        text += &format!("  {state} {} by {}", compact(&area.width), compact(&area.height));
    }
    let label = app.frame.label.as_ref().filter(|label| label.area == cursor);
    if let Some(name) = label.and_then(|label| label.name.get()) {
        text += &format!("  {name}");
    }
    buffer.set_style(row, Style::new().reversed());
    Line::raw(text).render(row, buffer);
}

fn status(buffer: &mut Buffer, row: Rect, app: &App, activity: &Activity) {
    let state = match activity {
        Activity { is_playing: true, .. } => "playing",
        _ if activity.is_slow() => "working",
        _ => "paused",
    };
    let facts = format!(
        " {state:<7}  gen {}  pop {}  step {}  zoom {}  {}",
        compact(&app.frame.generation),
        app.frame.population.as_ref().map_or("…".into(), compact),
        activity.speed,
        app.camera.scale,
        app.rule,
    );
    let room = usize::from(row.width).saturating_sub(Span::raw(&facts).width() + 2);
    let named = app.name.as_ref().map(|name| format!("{}  ? help ", shown(name)));
    let hints = named.into_iter().chain(["? help ".into()]).map(Line::raw);
    buffer.set_style(row, Style::new().reversed());
    Line::raw(facts).render(row, buffer);
    if let Some(hint) = hints.into_iter().find(|hint| hint.width() <= room) {
        hint.right_aligned().render(row, buffer);
    }
}

/// What to say of an order that is taking its time. Play says so only when it seems stuck.
fn waiting(activity: &Activity) -> Option<Notice> {
    let seconds = activity.busy_for.as_secs();
    match activity {
        _ if !activity.is_slow() || (activity.is_playing && seconds == 0) => None,
        Activity { is_saving: true, .. } => Some(Notice::news(format!("saving for {seconds} s"))),
        _ => Some(Notice::news(format!("stepping for {seconds} s; Esc cancels"))),
    }
}

/// Draws as much of the end of a line as fits, and returns the place after it.
fn prompt(buffer: &mut Buffer, row: Rect, text: &str) -> Position {
    let start = text.char_indices().rev().take(LONGEST_TEXT).last().map_or(0, |(at, _)| at);
    let line = Line::raw(shown(&text[start..])).bold().right_aligned();
    let width = line.width().min(usize::from(row.width) - 1) as u16;
    Clear.render(row, buffer);
    line.render(Rect { width, ..row }, buffer);
    Position::new(width, row.y)
}

fn notice(buffer: &mut Buffer, mut free: Rect, notice: &Notice) {
    let colour = if notice.is_trouble { Color::Yellow } else { Color::Reset };
    let lines = wrapped(&shown(&notice.text), free.width.into());
    let area = take_rows(&mut free, lines.len());
    Clear.render(area, buffer);
    Paragraph::new(lines).fg(colour).bold().render(area, buffer);
}

/// Breaks text between words, or within one that is longer than a line.
fn wrapped(text: &str, width: usize) -> Vec<Line<'static>> {
    let mut lines = vec![Line::default()];
    for word in text.split_inclusive(' ') {
        let fits_a_line = Span::raw(word).width() <= width;
        let pieces =
            if fits_a_line { vec![word.into()] } else { word.chars().map(String::from).collect() };
        for piece in pieces.into_iter().map(Span::raw) {
            match lines.last_mut() {
                Some(line) if line.width() + piece.width() <= width => line.push_span(piece),
                _ => lines.push(piece.into()),
            }
        }
    }
    lines
}

fn help(buffer: &mut Buffer, window: Rect) {
    let row = |(keys, job): (&str, &'static str)| {
        Line::from(vec![format!("{keys:<14}").bold(), job.into()])
    };
    let lines = HELP.map(row).to_vec();
    let width = lines.iter().map(Line::width).max().unwrap_or(0) as u16 + 4;
    let height = lines.len() as u16 + 2;
    let spare = Margin::new(
        window.width.saturating_sub(width) / 2,
        window.height.saturating_sub(height) / 2,
    );
    let area = window.inner(spare);
    let area = Rect { width: area.width.min(width), height: area.height.min(height), ..area };
    Clear.render(area, buffer);
    let border = Block::bordered().title(" Keys ").padding(Padding::horizontal(1));
    Paragraph::new(lines).block(border).render(area, buffer);
}

/// Text from a file or a person, safe to put on the screen.
fn shown(text: &str) -> String {
    escape_controls(&text.chars().take(LONGEST_TEXT).collect::<String>()).replace('\t', " ")
}
