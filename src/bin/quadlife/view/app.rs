//! The state of the screen, and how each event changes it.

use std::io;

use crossterm::event::{
    Event as Input, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind,
};
use num_traits::ToPrimitive;
use quadlife::{BigInt, Orientation, Rect, Universe, Viewport};
use ratatui::layout::{Position, Size};

use super::camera::{Camera, Cell, Scale};
use super::cursor::Cursor;
use super::dialog::{Dialog, Reply};
use super::edges::Edges;
use super::events::{Event, Notice};
use super::keys::{self, Action};
use super::mailbox::{Frame, Mailbox, Order, Sight};
use super::pixels::Pixels;
use super::save::Saving;
use crate::process::signals::Signal;

/// Why the screen closes.
pub enum Exit {
    Quit,
    Signal(Signal),
    TerminalLost(io::Error),
    WorkerEnded,
}

pub struct App<'a> {
    pub mailbox: &'a Mailbox,
    pub camera: Camera,
    pub cursor: Cursor,
    /// The last that the worker sent.
    pub frame: Frame,
    pub edges: Edges,
    pub rule: String,
    /// Whether the terminal can show an image of the cells, in a window of this size.
    pub has_graphics: bool,
    /// Text that is waiting to go to the terminal's clipboard.
    pub clipboard: Option<String>,
    /// The colour of each state, if there are more than two, and the state that a click draws in.
    pub colours: Option<Vec<[u8; 3]>>,
    pub pen: u8,
    pub name: Option<String>,
    pub dialog: Option<Dialog>,
    pub notice: Option<Notice>,
    saving: Saving<'a>,
    /// A bounding box to fit, once the window has a size.
    first_fit: Option<Option<Rect>>,
    drag: Option<DragStart>,
    /// The view before a zoom by keys, until a frame has shown where that landed.
    zoomed_from: Option<Viewport>,
}

/// Where the mouse button went down.
struct DragStart {
    cell: Cell,
    place: Position,
    has_moved: bool,
}

impl<'a> App<'a> {
    pub fn new(universe: &Universe, mailbox: &'a Mailbox, saving: Saving<'a>) -> Self {
        Self {
            mailbox,
            camera: Camera::new(),
            cursor: Cursor::default(),
            frame: Frame {
                pixels: Pixels::none(),
                generation: universe.generation(),
                population: None,
                live_cell: None,
                label: None,
            },
            edges: Edges::of(universe.rule()),
            rule: universe.rule().to_string(),
            has_graphics: false,
            clipboard: None,
            colours: (universe.rule().states() > 2).then(|| universe.rule().colours()),
            pen: 1,
            name: universe.metadata().name.clone(),
            dialog: None,
            notice: None,
            saving,
            first_fit: Some(universe.extent()),
            drag: None,
            zoomed_from: None,
        }
    }

    /// The pattern gets all of the window but the cursor's line and the status line.
    pub fn resize(&mut self, window: Size) {
        self.camera.size = Size::new(window.width, window.height.saturating_sub(2));
        if window.width > 0
            && let Some(bounds) = self.first_fit.take()
        {
            self.fit(bounds);
        }
    }

    /// Larger cells are as clear in characters.
    fn wants_detail(&self) -> bool {
        self.has_graphics && self.camera.scale >= Scale::BRAILLE
    }

    /// Whether the cells are to be an image. Nothing can be written over one.
    pub fn shows_image(&self) -> bool {
        self.wants_detail() && self.dialog.is_none() && self.notice.is_none()
    }

    /// Tells the worker where the camera is, and says whether that has changed.
    pub fn ask_for_pixels(&self) -> bool {
        let is_paused = !self.mailbox.activity().is_playing;
        self.mailbox.look_at(Sight {
            view: self.camera.viewport(),
            wants_detail: self.wants_detail(),
            zoomed_from: self.zoomed_from.clone(),
            cursor: is_paused.then(|| self.cursor.area(&self.camera)),
        })
    }

    pub fn handle(&mut self, event: Event) -> Result<(), Exit> {
        match event {
            Event::Input(Input::Key(key)) if key.kind != KeyEventKind::Release => {
                self.press(key)?
            }
            Event::Input(Input::Mouse(mouse)) if self.dialog.is_none() => self.point(mouse),
            Event::Input(Input::Paste(text)) => match &mut self.dialog {
                Some(dialog) => dialog.paste(&text),
                None => self.mailbox.give(Order::PasteText(text, self.cursor_cell())),
            },
            Event::Copied(text) => self.clipboard = Some(text),
            Event::Input(_) | Event::Named => {}
            Event::Frame => self.mailbox.take_frame().into_iter().for_each(|it| self.show(it)),
            Event::Bounds(bounds) => self.fit(bounds),
            Event::NotTurned(area) => self.cursor.select(area),
            Event::Notice(notice) => self.notice = Some(notice),
            Event::Saved(outcome) => self.notice = Some(outcome.unwrap_or_else(Notice::trouble)),
            Event::Signal(signal) => return Err(Exit::Signal(signal)),
            Event::TerminalLost(error) => return Err(Exit::TerminalLost(error)),
            Event::WorkerEnded => return Err(Exit::WorkerEnded),
        }
        Ok(())
    }

    /// Takes a frame, and goes to the live cells if it shows that a zoom has lost them.
    fn show(&mut self, mut frame: Frame) {
        if frame.pixels.view.area() == self.camera.viewport().area()
            && self.zoomed_from.take().is_some()
            && let Some(cell) = frame.live_cell.take()
        {
            self.camera.centre_on(cell);
            self.cursor.move_to_middle();
        }
        self.frame = frame;
    }

    fn press(&mut self, key: KeyEvent) -> Result<(), Exit> {
        if keys::is_ctrl(key, 'c') {
            return Err(Exit::Signal(Signal::CTRL_C));
        }
        self.notice = None;
        if let Some(dialog) = self.dialog.take() {
            return self.follow(dialog.press(key, &self.saving));
        }
        keys::action(key).map_or(Ok(()), |action| self.act(action))
    }

    fn act(&mut self, action: Action) -> Result<(), Exit> {
        let activity = self.mailbox.activity();
        match action {
            Action::PlayOrPause if activity.is_playing || activity.is_slow() => self.mailbox.stop(),
            Action::PlayOrPause => self.mailbox.play(),
            Action::Step => self.mailbox.give(Order::Step(activity.speed.step())),
            Action::Speed(times) => self.mailbox.double_speed(times),
            Action::Cancel => {
                self.mailbox.stop();
                self.cursor.select_nothing();
            }
            Action::Pan(eighths) => {
                self.zoomed_from = None;
                self.camera.pan(eighths);
            }
            Action::Zoom(times) => self.zoom(|camera| camera.magnify(times)),
            Action::ZoomToCells => self.zoom(|camera| camera.scale = Scale::BLOCKS),
            Action::MoveCursor(steps) => self.cursor.move_by(steps, &self.camera),
            Action::Pen(steps) => {
                let last = self.colours.as_ref().map_or(1, |it| it.len() as i32 - 1);
                self.pen = ((i32::from(self.pen) - 1 + steps).rem_euclid(last) + 1) as u8;
            }
            Action::Select if self.cursor.is_selecting() => {
                drop(self.cursor.end_selection(&self.camera))
            }
            Action::Select => self.cursor.start_selection(&self.camera),
            Action::Copy => {
                self.selection().into_iter().for_each(|it| self.mailbox.give(Order::Copy(it)))
            }
            Action::Erase => {
                self.selection().into_iter().for_each(|it| self.mailbox.give(Order::Erase(it)))
            }
            Action::Paste => self.mailbox.give(Order::Paste(self.cursor_cell())),
            Action::Toggle => self.toggle(&self.cursor_cell()),
            Action::Turn(orientation) => self.turn(orientation),
            Action::Jump => self.dialog = Some(Dialog::Jump(String::new())),
            Action::Fit => self.mailbox.ask_for_bounds(),
            Action::GoTo => self.dialog = Some(Dialog::GoTo(String::new())),
            Action::Back => self.mailbox.give(Order::Back),
            Action::Reset => self.mailbox.give(Order::Reset),
            Action::Save => self.save(self.saving.default().cloned().map(Dialog::save))?,
            Action::SaveAs => self.save(None)?,
            Action::Help => self.dialog = Some(Dialog::Help),
            Action::Quit if activity.has_unsaved_edits => self.dialog = Some(Dialog::Quit),
            Action::Quit => return Err(Exit::Quit),
        }
        Ok(())
    }

    fn zoom(&mut self, change: impl FnOnce(&mut Camera)) {
        let (view, scale) = (self.camera.viewport(), self.camera.scale);
        change(&mut self.camera);
        if self.camera.scale < scale {
            self.zoomed_from.get_or_insert(view);
        }
    }

    fn cursor_cell(&self) -> Cell {
        let Rect { x, y, .. } = self.cursor.area(&self.camera);
        [x, y]
    }

    /// Ends the selection, or says that there is none.
    fn selection(&mut self) -> Option<Rect> {
        let area = self.cursor.end_selection(&self.camera);
        if area.is_none() {
            self.notice = Some(Notice::news("nothing is selected; v starts a selection"));
        }
        area
    }

    /// Turns the selection about its middle. The rounding brings it back after four turns.
    fn turn(&mut self, orientation: Orientation) {
        let Some(from) = self.selection() else { return };
        let mut to = from.clone();
        if matches!(orientation, Orientation::RotateCw | Orientation::RotateCcw) {
            let shift: BigInt =
                (BigInt::from(from.width.clone()) - BigInt::from(from.height.clone())) / 2;
            to = Rect::new(&from.x + &shift, &from.y - shift, to.height, to.width);
        }
        self.cursor.select(to.clone());
        self.mailbox.give(Order::Turn(from, orientation, to));
    }

    /// Stops first, so that what is saved is what is on the screen.
    fn save(&mut self, to_default: Option<Reply>) -> Result<(), Exit> {
        self.mailbox.stop();
        self.follow(to_default.unwrap_or(Reply::Open(Dialog::SaveAs(String::new()))))
    }

    fn follow(&mut self, reply: Reply) -> Result<(), Exit> {
        match reply {
            Reply::Open(dialog) => self.dialog = Some(dialog),
            Reply::Refused(dialog, notice) => {
                (self.dialog, self.notice) = (Some(dialog), Some(notice))
            }
            Reply::Closed(notice) => self.notice = notice,
            Reply::Ordered(order) => self.mailbox.give(order),
            Reply::Jump(cell) => {
                self.zoomed_from = None;
                self.camera.centre_on(cell);
                self.cursor.move_to_middle();
            }
            Reply::Save => self.act(Action::Save)?,
            Reply::Quit => return Err(Exit::Quit),
        }
        Ok(())
    }

    /// Shows a bounded grid whole if its single cells can still be seen, and else the live cells.
    fn fit(&mut self, bounds: Option<Rect>) {
        let grid = self.edges.area().filter(|grid| self.camera.scale_for(grid) <= Scale::BRAILLE);
        self.camera.fit(&grid.or(bounds).unwrap_or_else(|| Rect::new(0, 0, 1u8, 1u8)));
        self.zoomed_from = None;
    }

    fn point(&mut self, mouse: MouseEvent) {
        let place = Position::new(mouse.column, mouse.row);
        self.cursor.move_to(place);
        if mouse.kind != MouseEventKind::Moved {
            self.zoomed_from = None;
        }
        match mouse.kind {
            MouseEventKind::Down(MouseButton::Right) => self.cursor.start_selection(&self.camera),
            MouseEventKind::Up(MouseButton::Right) => drop(self.cursor.end_selection(&self.camera)),
            MouseEventKind::ScrollUp => self.camera.magnify_about(1, place),
            MouseEventKind::ScrollDown => self.camera.magnify_about(-1, place),
            MouseEventKind::Down(MouseButton::Left) if place.y < self.camera.size.height => {
                self.notice = None;
                self.drag =
                    Some(DragStart { cell: self.camera.cell_at(place), place, has_moved: false });
            }
            MouseEventKind::Drag(MouseButton::Left) => {
                if let Some(drag) = &mut self.drag {
                    drag.has_moved |= place != drag.place;
                    self.camera.hold(&drag.cell, place);
                }
            }
            MouseEventKind::Up(MouseButton::Left) => {
                if let Some(drag) = self.drag.take().filter(|drag| !drag.has_moved) {
                    self.toggle(&drag.cell);
                }
            }
            _ => {}
        }
    }

    fn toggle(&mut self, [x, y]: &Cell) {
        if self.camera.scale > Scale::BLOCKS {
            self.notice = Some(Notice::news(format!("zoom in to {} to edit cells", Scale::BLOCKS)));
        } else if let (Some(x), Some(y)) = (x.to_i64(), y.to_i64()) {
            self.mailbox.give(Order::Toggle(x, y, self.pen));
        } else {
            self.notice = Some(Notice::trouble("cells beyond 2^63 cannot be edited"));
        }
    }
}
