//! `quadlife view`: watch a pattern in the terminal.
//!
//! A worker thread owns the universe. This thread owns the screen and waits only for events, so
//! it answers keys however long a step takes. They talk through a [`Link`].

mod app;
mod camera;
mod dialog;
mod draw;
mod edges;
mod events;
mod keys;
mod link;
pub mod pixels;
mod save;
mod screen;
mod speed;
mod timeline;
mod worker;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{io, panic};

use clap::Args;

use self::app::App;
use self::events::{Event, Notice};
use self::link::{Link, Order};
use self::save::Saving;
use self::screen::Screen;
use crate::failure::Failure;
use crate::input::Input;
use crate::number::grouped;
use crate::output::Output;
use crate::signals::Signal;
use crate::supervisor::Stop;
use crate::terminal;

const EXAMPLES: &str = "\
Examples:
  quadlife view gun.rle                Space plays, ? lists the keys, q quits
  quadlife view gun.rle -o later.rle   The s key saves to later.rle
  echo 'b2o$2o$bo!' | quadlife view -  Watch pasted RLE";

/// How often the time that a long step has taken is redrawn.
const TICK: Duration = Duration::from_millis(250);

/// How long a redraw waits for the pixels of a new view, before it makes do with the old ones.
const PATIENCE: Duration = Duration::from_millis(15);

/// How long SIGHUP may lag behind the loss of the terminal.
const HANGUP_LAG: Duration = Duration::from_millis(100);

/// Watch a pattern in the terminal: play, pan, zoom, edit and save
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("output", |arg| arg.help("Make the s key save to OUT: .rle, .mc, .cells or .lif, adding .gz to compress")))]
pub struct View {
    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

/// Why the screen closes.
enum Exit {
    Quit,
    Signal(Signal),
    TerminalLost(io::Error),
    WorkerEnded,
}

impl View {
    pub fn execute(&self) -> Result<(), Failure> {
        let saving = Saving::new(&self.input, &self.output)?;
        screen::check()?;
        let universe = self.input.load_for(saving.default())?;
        let (sender, events) = mpsc::channel();
        let link = Arc::new(Link::new(sender.clone()));
        let mut app = App::new(&universe, &link, saving);
        events::forward_signals(sender.clone()).map_err(cannot_start)?;
        let worker = worker::spawn(universe, Arc::clone(&link)).map_err(cannot_start)?;

        let exit = show(&mut app, &events, sender)?;
        link.give(Order::Quit);
        let ending = wind_down(exit, &events);
        worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        match ending? {
            Exit::Quit | Exit::WorkerEnded => Ok(()),
            Exit::TerminalLost(error) => Err(Failure::Print(error)),
            Exit::Signal(signal) => Err(Failure::Stopped {
                stop: Stop::Signal(signal),
                generation: grouped(&app.frame.generation),
            }),
        }
    }
}

fn cannot_start(error: io::Error) -> Failure {
    Failure::Usage(format!("cannot start the viewer: {error}"))
}

/// Holds the terminal until there is a reason to leave.
fn show(app: &mut App, events: &Receiver<Event>, sender: Sender<Event>) -> Result<Exit, Failure> {
    let mut screen = Screen::open()?;
    events::forward_input(sender).map_err(cannot_start)?;
    loop {
        if let Err(exit) = turn(app, &mut screen, events) {
            return Ok(exit);
        }
    }
}

/// Draws, and then deals with the next events. While nothing is going on it sleeps.
fn turn(app: &mut App, screen: &mut Screen, events: &Receiver<Event>) -> Result<(), Exit> {
    app.resize(screen.size().map_err(Exit::TerminalLost)?);
    if app.ask_for_pixels()
        && let Ok(event) = events.recv_timeout(PATIENCE)
    {
        app.handle(event)?;
        app.ask_for_pixels();
    }
    let activity = app.link.activity();
    screen.draw(|frame| draw::everything(frame, app, &activity)).map_err(Exit::TerminalLost)?;
    let next = if activity.is_idle { events.recv().ok() } else { events.recv_timeout(TICK).ok() };
    next.into_iter().chain(events.try_iter()).try_for_each(|event| app.handle(event))
}

/// Waits for the worker, which may have a save to finish. Another Ctrl-C leaves at once.
fn wind_down(mut exit: Exit, events: &Receiver<Event>) -> Result<Exit, Failure> {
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
