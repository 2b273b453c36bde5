//! All that can wake the screen's thread. It comes through one channel, so nothing is polled.

use std::sync::mpsc::Sender;
use std::{io, thread};

use crossterm::event;
use quadlife::Rect;

use crate::process::signals::{self, Signal};
use crate::report::failure::Failure;

pub enum Event {
    Input(event::Event),
    Signal(Signal),
    TerminalLost(io::Error),
    /// The mailbox holds a new frame.
    Frame,
    /// The bounding box, which was asked for.
    Bounds(Option<Rect>),
    /// The object under the cursor has been given its name.
    Named,
    Notice(Notice),
    /// The selection could not be turned, and is still this.
    NotTurned(Rect),
    /// Text for the clipboard.
    Copied(String),
    Saved(Result<Notice, Failure>),
    /// The worker has quit or panicked.
    WorkerEnded,
}

/// A message that stays on the screen until the next key.
pub struct Notice {
    pub text: String,
    pub is_trouble: bool,
}

impl Notice {
    pub fn news(text: impl ToString) -> Self {
        Self { text: text.to_string(), is_trouble: false }
    }

    pub fn trouble(text: impl ToString) -> Self {
        Self { text: text.to_string(), is_trouble: true }
    }
}

pub fn forward_signals(sender: Sender<Event>) -> io::Result<()> {
    signals::forward(move |signal| drop(sender.send(Event::Signal(signal))))
}

/// Starts a thread that passes on keys, the mouse and changes of size.
pub fn forward_input(sender: Sender<Event>) -> io::Result<()> {
    // The first look at the input starts to listen for changes of size, so none is missed.
    event::poll(std::time::Duration::ZERO)?;
    let forward = move || {
        loop {
            match event::read() {
                Ok(input) => drop(sender.send(Event::Input(input))),
                Err(error) => return drop(sender.send(Event::TerminalLost(error))),
            }
        }
    };
    thread::Builder::new().spawn(forward).map(drop)
}
