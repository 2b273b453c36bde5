//! The screen's thread: draw, wait for an event, and in the end wait for the worker.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{io, panic};

use crossterm::event::{Event as Input, KeyCode};
use quadlife::Loaded;

use super::app::{App, Exit};
use super::events::{self, Event, Notice};
use super::graphics::{self, Graphics};
use super::mailbox::{Activity, Mailbox, Order};
use super::probe::{Probe, probe};
use super::save::Saving;
use super::screen::Screen;
use super::{draw, worker};
use crate::process::signals::Signal;
use crate::report::failure::Failure;
use crate::report::terminal;
use crate::report::text::grouped;

/// How often the time that a long step has taken is redrawn.
const TICK: Duration = Duration::from_millis(250);

/// How long a redraw waits for the pixels of a new view, before it makes do with the old ones.
const PIXEL_WAIT: Duration = Duration::from_millis(15);

/// How long SIGHUP may lag behind the loss of the terminal.
const HANGUP_LAG: Duration = Duration::from_millis(100);

/// Shows a universe until the user leaves.
pub fn run(loaded: Loaded, saving: Saving<'_>) -> Result<(), Failure> {
    let Loaded { mut universe, warnings, .. } = loaded;
    let cap = universe.stats().memory_cap_bytes;
    let has_room_for_images = cap >= graphics::LEAST_CAPS * graphics::BYTES;
    let (sender, events) = mpsc::channel();
    let mailbox = Arc::new(Mailbox::new(sender.clone()));
    let mut app = App::new(&universe, &mailbox, saving);
    let warnings = Vec::from_iter(warnings.iter().map(|warning| format!("warning: {warning}")));
    app.notice = (!warnings.is_empty()).then(|| Notice::trouble(warnings.join("; ")));
    events::forward_signals(sender.clone()).map_err(cannot_start)?;
    let screen = Screen::open()?;
    let Probe { protocol, character, typed } = probe();
    for key in typed.chars().filter(|it| !it.is_control()) {
        drop(sender.send(Event::Input(Input::Key(KeyCode::Char(key).into()))));
    }
    let graphics = protocol.filter(|_| has_room_for_images).map(|it| Graphics::new(it, character));
    if graphics.is_some() {
        universe.set_settings(universe.engine().settings().memory_cap(cap - graphics::BYTES));
    }
    let worker = worker::spawn(universe, Arc::clone(&mailbox)).map_err(cannot_start)?;

    let exit = show(&mut app, Display { screen, graphics, has_image: false }, &events, sender)?;
    mailbox.give(Order::Quit);
    let ending = wait_for_worker(exit, &events);
    worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
    match ending? {
        Exit::Quit | Exit::WorkerEnded => Ok(()),
        Exit::TerminalLost(error) => Err(Failure::Print(error)),
        Exit::Signal(signal) => Err(Failure::Stopped {
            cause: format!("received {signal}"),
            code: signal.exit_code(),
            place: format!("generation {}", grouped(&app.frame.generation)),
        }),
    }
}

fn cannot_start(error: io::Error) -> Failure {
    Failure::Usage(format!("cannot start the viewer: {error}"))
}

struct Display {
    screen: Screen,
    graphics: Option<Graphics>,
    /// Whether the last frame had one.
    has_image: bool,
}

impl Display {
    fn draw(&mut self, app: &mut App, activity: &Activity) -> io::Result<()> {
        let has_image = draw::has_image(app, activity);
        // Blank characters do not wipe an image away.
        if std::mem::replace(&mut self.has_image, has_image) != has_image {
            self.graphics.iter_mut().for_each(Graphics::forget);
            self.screen.clear()?;
        }
        app.clipboard.take().map_or(Ok(()), |text| self.screen.copy(&text))?;
        let graphics = self.graphics.as_mut().filter(|_| has_image);
        self.screen.draw(|frame| draw::everything(frame, app, activity, graphics))
    }
}

/// Holds the terminal until there is a reason to leave.
fn show(
    app: &mut App,
    mut display: Display,
    events: &Receiver<Event>,
    sender: Sender<Event>,
) -> Result<Exit, Failure> {
    events::forward_input(sender).map_err(cannot_start)?;
    loop {
        if let Err(exit) = draw_and_wait(app, &mut display, events) {
            return Ok(exit);
        }
    }
}

/// Draws, and then deals with the next events. While nothing is going on it sleeps.
fn draw_and_wait(
    app: &mut App,
    display: &mut Display,
    events: &Receiver<Event>,
) -> Result<(), Exit> {
    app.resize(display.screen.size().map_err(Exit::TerminalLost)?);
    app.has_graphics = display.graphics.as_ref().is_some_and(|it| it.can_fill(app.camera.size));
    if app.ask_for_pixels()
        && let Ok(event) = events.recv_timeout(PIXEL_WAIT)
    {
        app.handle(event)?;
        app.ask_for_pixels();
    }
    let activity = app.mailbox.activity();
    display.draw(app, &activity).map_err(Exit::TerminalLost)?;
    let next = if activity.is_idle { events.recv().ok() } else { events.recv_timeout(TICK).ok() };
    next.into_iter().chain(events.try_iter()).try_for_each(|event| app.handle(event))
}

/// Waits for the worker, which may have a save to finish. Another Ctrl-C leaves at once.
fn wait_for_worker(mut exit: Exit, events: &Receiver<Event>) -> Result<Exit, Failure> {
    let (mut ended, mut saved) = (matches!(exit, Exit::WorkerEnded), Ok(()));
    loop {
        let event = match exit {
            _ if !ended => events.recv().ok(),
            Exit::TerminalLost(_) => events.recv_timeout(HANGUP_LAG).ok(),
            _ => None,
        };
        match event {
            None => return saved.map(|()| exit),
            Some(Event::WorkerEnded) => ended = true,
            Some(Event::Signal(Signal::CTRL_C)) => Signal::CTRL_C.leave(),
            Some(Event::Signal(signal)) => exit = Exit::Signal(signal),
            Some(Event::Saved(Ok(Notice { text, .. }))) => terminal::note(&text),
            Some(Event::Saved(Err(failure))) => saved = Err(failure),
            Some(_) => {}
        }
    }
}
